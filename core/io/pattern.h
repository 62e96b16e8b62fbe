/* Paths with `*`, `?` or `[…]` in them. */
#pragma once

#include <glib.h>

typedef struct {
  char *path;
  const char *name; /* the end of `path`, from the first part that was a pattern */
} TnPatternMatch;

/* The files that match, as TnPatternMatch in name order, without `targets` (NULL-terminated, or NULL).
 * NULL if the path is no pattern: a file or folder that exists under a name is always itself. Letter case
 * does not count, and hidden files and a spreadsheet's lock files (`~$…`) match only where they are asked
 * for. */
GPtrArray *tn_pattern_expand (const char *path, const char *const *targets);
/* The pattern as the user typed it, with the match's name in place of its end. */
char *tn_pattern_show (const char *typed, const TnPatternMatch *match);
