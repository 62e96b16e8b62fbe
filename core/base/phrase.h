/* Pieces of messages. Those returned by value need no freeing: `tn_counted (n, "row", "rows").text`. */
#pragma once

#include "base/text.h"

typedef struct {
  char text[256];
} TnPhrase;

/* "1,234,567", in any locale. */
TnPhrase tn_count (guint64 count);
/* "1 row", "2,000 rows". */
TnPhrase tn_counted (guint64 count, const char *one, const char *many);
/* A user's value in double quotes, shortened if long, with control characters spelled out. */
TnPhrase tn_quoted (TnText value);
/* The same for a name. */
TnPhrase tn_named (const char *name);

/* `"a", "b" and "c"`; a very long list ends in "and 12 more". */
char *tn_list_names (const char *const *names, gsize n_names);
/* The candidate that `name` most likely stands for, or NULL if none is close. */
const char *tn_nearest_name (const char *name, const char *const *candidates, gsize n_candidates);
