/* Finding the cells like 6e-7 far quicker than the rows can be read. It begins in the middle of rows, so a
 * cell with a line end can mislead it. */
#include "formats/csv/csv.h"

#include "formats/csv/kernel.h"
#include "values/values.h"

#define BLOCK_BYTES ((guint64) 1 << 18)
/* In a block, since another column may be full of them. */
#define MOST_EXAMINED 64U

typedef struct {
  const TnInputFile *input;
  const TnCsvLayout *layout;
  TnExponents *columns;
  guint n_sought;
} Search;

static void
examine (Search *search, TnText block, gsize sign)
{
  const TnCsvDialect dialect = search->layout->shape.dialect;
  gsize row = sign, end = sign + 1;
  gboolean in_quotes = FALSE;
  guint column = 0;

  while (end < block.length && g_ascii_isdigit (block.bytes[end]))
    end++;
  if (end == block.length || (block.bytes[end] != dialect.separator && !g_ascii_isspace (block.bytes[end])))
    return;
  while (row > 0 && block.bytes[row - 1] != '\n' && block.bytes[row - 1] != '\r')
    row--;

  gsize cell = row;
  for (gsize at = row; at < sign; at++) {
    in_quotes ^= block.bytes[at] == dialect.quote;
    if (!in_quotes && block.bytes[at] == dialect.separator) {
      column++;
      cell = at + 1;
    }
  }

  TnExponents sought = TN_EXPONENTS_SOUGHT;
  if (row > 0 && column < search->layout->shape.n_columns &&
      tn_value_type ((TnText){ block.bytes + cell, end - cell }).kind == TN_FLOAT &&
      __atomic_compare_exchange_n (&search->columns[column], &sought, TN_EXPONENTS_FOUND, FALSE,
                                   __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    __atomic_fetch_sub (&search->n_sought, 1, __ATOMIC_RELAXED);
}

/* From the end, since a pass soon finds those near the start for itself. */
static gboolean
search_block (gpointer context, gsize index, TnWorker *worker)
{
  Search *search = context;
  const guint64 end = search->layout->end - index * BLOCK_BYTES;
  const gsize length = MIN (BLOCK_BYTES, end - search->layout->offset);
  char *bytes = tn_arena_alloc (&worker->arena, length);
  g_auto (TnLog) ignored = { 0 }; /* the pass will meet the same fault */

  if (!tn_input_file_read (search->input, end - length, length, bytes, &ignored))
    return FALSE;
  for (gsize at = 0, n_examined = 0; at < length && n_examined < MOST_EXAMINED; n_examined++)
    if ((at += tn_csv_kernel ()->find_exponent ((TnText){ bytes + at, length - at })) < length)
      examine (search, (TnText){ bytes, length }, at);
  return __atomic_load_n (&search->n_sought, __ATOMIC_RELAXED) > 0;
}

void
tn_csv_seek_exponents (const TnInputFile *input, const TnCsvLayout *layout, TnWorkers *workers,
                       TnExponents *columns)
{
  Search search = { input, layout, .columns = columns };

  for (guint column = 0; column < layout->shape.n_columns; column++)
    search.n_sought += columns[column] == TN_EXPONENTS_SOUGHT;
  /* A file that the kernel cannot keep would come from the disk twice. */
  if (search.n_sought > 0 && layout->end <= tn_memory_available ())
    tn_workers_run (workers, (layout->end - layout->offset + BLOCK_BYTES - 1) / BLOCK_BYTES, search_block,
                    &search);
}
