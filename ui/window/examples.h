/* The example pipelines, whether the program is installed or runs from its build folder. */
#pragma once

#include <gio/gio.h>

/* The paths of their pipeline files, sorted. */
GPtrArray *tn_examples_list (void);
/* The user's own copy of that example, to change and to run; it is made on first use. */
GFile *tn_example_check_out (const char *path, GError **error);
