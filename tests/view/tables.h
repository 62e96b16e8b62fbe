/* Tables for tests, cut into chunks of uneven sizes. */
#pragma once

#include "table/table.h"

/* Returns a new string in plain spelling. */
typedef char *(*CellMaker) (guint32 row, guint column);

/* `names` has commas between them. Types come from the cells. */
TnTable *table_make (const char *names, guint32 n_rows, CellMaker make);
/* From CSV without quotes. */
TnTable *table_parse (const char *csv);
char *table_cell (const TnTable *table, guint column, guint32 row);
