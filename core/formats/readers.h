/* The readers behind tn_grid_read, with its contract. */
#pragma once

#include "formats/grid.h"

/* For these two `source->bytes` is set. */
gboolean tn_xlsx_read (TnGrid *grid, const TnGridSource *source, TnWorkers *workers, TnLog *log);
gboolean tn_json_read (TnGrid *grid, const TnGridSource *source, TnWorkers *workers, TnLog *log);

gboolean tn_sqlite_read (TnGrid *grid, const TnGridSource *source, TnWorkers *workers, TnLog *log);

/* Sets `grid->chosen` to the one of `grid->choices` that `wanted` names, exactly or but for letter case and
 * outer spaces, or to the only one where `wanted` is NULL, and returns its index. Otherwise fails with the
 * choices and returns -1. `setting` is "sheet" or "table", and `noun` is what the file calls one. */
int tn_grid_choose (TnGrid *grid, const char *wanted, const char *setting, const char *noun,
                    const char *shown, TnLog *log);

/* A whole file; NULL on failure. */
GBytes *tn_grid_load (const char *path, const char *shown, TnLog *log);

/* Whether reading `source` from the database reads `table`: it is that table, or a view of it. */
gboolean tn_sqlite_draws_on (const char *path, const char *source, const char *table);
