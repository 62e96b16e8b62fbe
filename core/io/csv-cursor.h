/* Reads CSV one cell at a time: headers, and the rows that the vector kernel leaves because they are odd. */
#pragma once

#include "base/text.h"
#include "io/csv-dialect.h"

typedef enum { TN_CSV_FINE, TN_CSV_OPEN_QUOTE, TN_CSV_TEXT_AFTER_QUOTE } TnCsvFault;

typedef struct {
  const char *at, *end;
  TnCsvDialect dialect;
} TnCsvCursor;

typedef struct {
  gsize length;
  gboolean quoted;
  gboolean ends_row;
} TnCsvCell;

/* Decodes the next cell into `out`, which has room for the rest of the input. On a fault the cursor stays at
 * the cell's start. */
TnCsvFault tn_csv_next_cell (TnCsvCursor *cursor, char *out, TnCsvCell *cell);
/* Moves past one physical line, whatever quotes it has. */
void tn_csv_skip_line (TnCsvCursor *cursor);
/* How many lines end between the two places. */
guint64 tn_csv_count_lines (const char *from, const char *to);
