#include "table/sheet.h"

#include "base/limits.h"

/* Few enough of the directory's entries then straddle two cells for the search past it to be predictable. */
#define ENTRIES_PER_CELLS 32
#define NEAR_BYTES (1U << 19)

static guint
choose_shift (guint32 n_rows, guint n_cells)
{
  return n_cells == 1 ? 31 : g_bit_storage (n_rows / n_cells / ENTRIES_PER_CELLS) - 1;
}

/* One is made for every chunk, so it is a single block. */
TnSheet *
tn_sheet_new (TnCells *const *cells, guint n_cells)
{
  const guint n_columns = cells[0]->n_columns;
  guint32 n_rows = 0;

  for (guint i = 0; i < n_cells; i++)
    n_rows += cells[i]->n_rows;

  const guint shift = choose_shift (n_rows, n_cells);
  const gsize n_entries = (n_rows >> shift) + 1;
  TnSheet *sheet = g_malloc0 (sizeof (TnSheet) + n_cells * sizeof (TnCells *) +
                              (n_cells + 1 + n_entries) * sizeof (guint32) + n_columns);
  *sheet = (TnSheet){ .n_cells = n_cells, .cells = (TnCells **) (sheet + 1), .shift = shift };
  sheet->first_rows = (guint32 *) (sheet->cells + n_cells);
  sheet->directory = sheet->first_rows + n_cells + 1;
  sheet->special = (guint8 *) (sheet->directory + n_entries);
  for (guint i = 0; i < n_cells; i++) {
    sheet->cells[i] = tn_cells_ref (cells[i]);
    sheet->first_rows[i + 1] = sheet->first_rows[i] + cells[i]->n_rows;
    for (guint column = 0; column < n_columns; column++)
      sheet->special[column] |= cells[i]->special[column];
  }
  for (guint32 entry = 0, at = 0; entry < n_entries; entry++) {
    while (at + 1 < n_cells && sheet->first_rows[at + 1] <= entry << shift)
      at++;
    sheet->directory[entry] = at;
  }
  return sheet;
}

void
tn_sheet_unref (TnSheet *sheet)
{
  if (!tn_shared_release (&sheet->shared))
    return;
  for (guint i = 0; i < sheet->n_cells; i++)
    tn_cells_unref (sheet->cells[i]);
  g_free (sheet);
}

TnText
tn_blank_run (guint width)
{
  static const char commas[] = { [0 ... TN_MAX_COLUMNS + TN_PADDING] = ',' };
  return (TnText){ commas, width - 1 };
}

/* A copy that stays in registers, without the fields that other threads change. */
static inline TnCells
layout_of (const TnCells *cells)
{
  return (TnCells){
    .n_rows = cells->n_rows, .n_columns = cells->n_columns, .text = cells->text, .starts = cells->starts
  };
}

static inline guint32
find_cells (const TnSheet *sheet, guint32 row)
{
  guint32 at = sheet->directory[row >> sheet->shift];
  while (G_UNLIKELY (row >= sheet->first_rows[at + 1]))
    at++;
  return at;
}

void
tn_sheet_read_span (const TnSheet *sheet, TnColumnRun run, guint32 first, guint32 count, TnText *texts)
{
  while (count > 0) {
    const guint32 at = find_cells (sheet, first);
    tn_cells_spell (sheet->cells[at]);
    const TnCells cells = layout_of (sheet->cells[at]);
    const guint32 row = first - sheet->first_rows[at];
    const guint32 here = MIN (count, cells.n_rows - row);

    for (guint32 i = 0; i < here; i++)
      texts[i] = tn_cells_run (&cells, row + i, run.column, run.width);
    texts += here;
    first += here;
    count -= here;
  }
}

/* Scattered rows miss the cache twice each, for the offsets and for the text. Two passes let the misses of a
 * whole batch overlap. */
static void
read_batch (const TnSheet *sheet, TnColumnRun run, const guint32 *rows, guint32 count, TnText *texts)
{
  const gsize n_columns = sheet->cells[0]->n_columns;
  const TnText blank = tn_blank_run (run.width);
  const guint32 *starts[TN_BATCH];

  for (guint32 i = 0; i < count; i++) {
    if (rows[i] == TN_NO_ROW) {
      starts[i] = NULL;
      texts[i] = blank;
      continue;
    }
    const guint32 at = find_cells (sheet, rows[i]);
    const TnCells *cells = sheet->cells[at];
    starts[i] = cells->starts + (rows[i] - sheet->first_rows[at]) * n_columns + run.column;
    texts[i].bytes = cells->text;
    __builtin_prefetch (starts[i]);
  }
  for (guint32 i = 0; i < count; i++) {
    if (starts[i] == NULL)
      continue;
    texts[i] = (TnText){ texts[i].bytes + starts[i][0], starts[i][run.width] - starts[i][0] - 1 };
    __builtin_prefetch (texts[i].bytes);
    __builtin_prefetch (texts[i].bytes + texts[i].length);
  }
}

void
tn_sheet_locate (const TnSheet *sheet, guint column, TnSheetRows rows, const guint32 **starts,
                 const char **texts)
{
  const gsize n_columns = sheet->cells[0]->n_columns;

  for (guint32 i = 0; i < rows.count; i++) {
    const guint32 row = rows.list != NULL ? rows.list[i] : rows.first + i;
    const guint32 at = row != TN_NO_ROW ? find_cells (sheet, row) : 0;

    starts[i] =
      row != TN_NO_ROW ? sheet->cells[at]->starts + (row - sheet->first_rows[at]) * n_columns + column : NULL;
    texts[i] = sheet->cells[at]->text;
    __builtin_prefetch (starts[i]);
  }
  for (guint32 i = 0; rows.list != NULL && i < rows.count; i++)
    if (starts[i] != NULL) {
      __builtin_prefetch (texts[i] + *starts[i]);
      __builtin_prefetch (texts[i] + *starts[i] + 63);
    }
}

/* The cells of one streamed chunk are in the cache already. */
static void
read_near (const TnCells *from, TnColumnRun run, const guint32 *rows, guint32 count, TnText *texts)
{
  const TnCells cells = layout_of (from);
  const TnText blank = tn_blank_run (run.width);

  for (guint32 i = 0; i < count; i++)
    texts[i] = rows[i] == TN_NO_ROW ? blank : tn_cells_run (&cells, rows[i], run.column, run.width);
}

void
tn_sheet_read_rows (const TnSheet *sheet, TnColumnRun run, const guint32 *rows, guint32 count, TnText *texts)
{
  const TnCells *first = sheet->cells[0];

  if (sheet->n_cells == 1)
    tn_cells_spell (sheet->cells[0]);
  for (guint32 i = 0; sheet->n_cells > 1 && first->typed != NULL && i < count; i++)
    if (rows[i] != TN_NO_ROW)
      tn_cells_spell (sheet->cells[find_cells (sheet, rows[i])]);
  if (sheet->n_cells == 1 && first->starts[(gsize) first->n_rows * first->n_columns] <= NEAR_BYTES) {
    read_near (first, run, rows, count, texts);
    return;
  }
  for (guint32 at = 0; at < count; at += TN_BATCH)
    read_batch (sheet, run, rows + at, MIN (TN_BATCH, count - at), texts + at);
}

void
tn_typed_read (const TnTyped *typed, TnSheetRows rows, TnWords *words)
{
  const TnTyped from = *typed;
  const gboolean has_gaps = rows.list != NULL && tn_rows_have_gaps (rows.list, rows.count);

  words->values = rows.list != NULL ? words->own_values : from.values + rows.first;
  words->present = from.validity != NULL || has_gaps ? words->own_present : NULL;
  if (rows.list == NULL) {
    for (guint32 i = 0; words->present != NULL && i < rows.count; i++)
      words->own_present[i] = (guint8) tn_typed_has_value (&from, rows.first + i);
  } else if (words->present == NULL) {
#pragma GCC unroll 8
    for (guint32 i = 0; i < rows.count; i++)
      words->own_values[i] = from.values[rows.list[i]];
  } else {
    for (guint32 i = 0; i < rows.count; i++) {
      words->own_present[i] = rows.list[i] != TN_NO_ROW && tn_typed_has_value (&from, rows.list[i]);
      words->own_values[i] = words->own_present[i] ? from.values[rows.list[i]] : 0;
    }
  }
}

void
tn_sheet_read_words (const TnSheet *sheet, TnSheetRows rows, TnWords *words)
{
  static const TnWord blank = 0;
  const guint32 start = rows.list == NULL && rows.count > 0 ? find_cells (sheet, rows.first) : 0;
  const TnWord *places[TN_BATCH];

  if (sheet->n_cells == 1 || (rows.list == NULL && rows.first + rows.count <= sheet->first_rows[start + 1])) {
    rows.first -= sheet->first_rows[start];
    tn_typed_read (sheet->cells[start]->typed, rows, words);
    return;
  }
  for (guint32 i = 0; i < rows.count; i++) {
    const guint32 row = rows.list != NULL ? rows.list[i] : rows.first + i;
    const guint32 at = row != TN_NO_ROW ? find_cells (sheet, row) : 0;
    const TnTyped *typed = sheet->cells[at]->typed;

    words->own_present[i] = row != TN_NO_ROW && tn_typed_has_value (typed, row - sheet->first_rows[at]);
    __builtin_prefetch (places[i] =
                          row != TN_NO_ROW ? typed->values + (row - sheet->first_rows[at]) : &blank);
  }
  for (guint32 i = 0; i < rows.count; i++)
    words->own_values[i] = *places[i];
  words->values = words->own_values;
  words->present = words->own_present;
}
