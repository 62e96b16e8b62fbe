/* Files and text as settings spell them. */
#pragma once

#include <gio/gio.h>

/* Text for a setting, in which nothing stands for a parameter. */
char *tn_spell_literally (const char *text);

/* The paths of the files in that folder that a read of the pattern would take, in its order. */
GPtrArray *tn_list_files (const char *folder, const char *pattern);
/* The pattern that best describes these paths (NULL-terminated), such as "sales-*.csv" in their folder, and
 * how many files it matches. NULL unless there are several, with one folder and one ending. */
char *tn_common_pattern (const char *const *paths, guint *n_matches);
