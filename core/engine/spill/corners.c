/* Seen from outside a range of values, only a few of its rows can be the nearest: its corners. */
#include "engine/spill/internal.h"

#include "compute/order.h"

/* The least or the greatest word of some rows, and the first and last rows that have it. */
typedef struct {
  guint64 word;
  guint32 first, last;
} End;

static End
find_end (const guint64 *words, guint32 n_rows, gboolean is_greatest, guint64 passed_over)
{
  End end = { TN_WORD_BLANK, TN_NO_ROW, TN_NO_ROW };

  for (guint32 row = 0; row < n_rows; row++) {
    if (words[row] == TN_WORD_BLANK || words[row] == passed_over)
      continue;
    if (words[row] == end.word)
      end.last = row;
    else if (end.word == TN_WORD_BLANK || (words[row] > end.word) == is_greatest)
      end = (End){ words[row], row, row };
  }
  return end;
}

TnChunk *
tn_find_corners (const TnTable *range, const TnSortKey *key, TnWorkers *workers)
{
  g_autoptr (TnChunk) whole = tn_table_flatten (range, workers);
  tn_autofree guint64 *words = tn_new (guint64, range->n_rows);
  g_autoptr (TnOrder) order =
    whole != NULL && words != NULL ? tn_order_new (whole, key->column, key->type, workers, words) : NULL;

  if (order == NULL)
    return NULL;

  const End least = find_end (words, range->n_rows, FALSE, TN_WORD_BLANK);
  const End greatest = find_end (words, range->n_rows, TRUE, TN_WORD_BLANK);
  const guint32 corners[] = { least.first,
                              least.last,
                              find_end (words, range->n_rows, FALSE, least.word).first,
                              find_end (words, range->n_rows, TRUE, greatest.word).last,
                              greatest.first,
                              greatest.last };
  guint32 rows[G_N_ELEMENTS (corners)], count = 0;
  for (guint32 row = 0; row < range->n_rows; row++) {
    gboolean is_corner = FALSE;

    for (gsize i = 0; i < G_N_ELEMENTS (corners); i++)
      is_corner |= corners[i] == row;
    if (is_corner)
      rows[count++] = row;
  }

  g_autoptr (TnChunk) taken = tn_chunk_take (whole, rows, count);
  return taken != NULL ? tn_chunk_store (taken) : NULL;
}
