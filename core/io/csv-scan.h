/* Whole rows of CSV become cells. */
#pragma once

#include "base/arena.h"
#include "io/csv-faults.h"
#include "table/cells.h"

typedef struct {
  TnCsvDialect dialect;
  guint n_columns;
  gboolean keep_empty_rows;
} TnCsvShape;

/* Rows of one odd kind. */
typedef struct {
  guint64 count;
  guint64 first_line;
} TnOddRows;

void tn_odd_rows_merge (TnOddRows *rows, TnOddRows other);

typedef struct {
  TnExcerpt raw; /* padded, and ending in a line end */
  gsize most_cells;
  gsize unchecked; /* the first bytes, which may not all be ASCII */
  gboolean kept;   /* the cells will stay in memory */

  /* Filled by the scan. */
  TnCells *cells;
  TnOddRows empty_rows, short_rows;
} TnCsvRows;

/* FALSE, with an error unless memory ran out. */
gboolean tn_csv_scan (TnCsvRows *rows, const TnCsvShape *shape, TnLog *log);

/* The line on which each of the scanned rows begins. Slow: for messages. */
const guint64 *tn_csv_row_lines (const TnCsvRows *rows, const TnCsvShape *shape, TnArena *arena);
