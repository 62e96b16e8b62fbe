/* Sorting on disk. Rows of a sample cut the order into ranges, each of which is sorted in memory and sent, so
 * nothing is merged. Rows that tie are cut by their numbers, so that no value is too common. */
#include "engine/spill/internal.h"

#include "compute/order.h"

#define SAMPLED_PER_PART 128U

typedef struct {
  TnDealer dealer; /* first */
  const TnSorting *sorting;
  const TnSortKey *keys; /* in the table that is being dealt */
  GPtrArray *orders;     /* for each key */
  guint64 *bounds;       /* of each part but the first: a word for each key, and then the row's number */
} Ranges;

/* Blanks come last in either direction. */
static inline guint64
directed (guint64 word, const TnSortKey *key)
{
  return word == TN_WORD_BLANK ? G_MAXUINT64 : key->descending ? ~word : word;
}

static inline gboolean
is_before (const guint64 *row, const guint64 *bound, guint n_keys)
{
  guint key = 0;

  while (key < n_keys && row[key] == bound[key])
    key++;
  return row[key] < bound[key];
}

static void
choose_range (const TnDealer *dealer, const TnChunk *rows, guint32 first_row, TnArena *arena, guint32 *parts)
{
  const Ranges *ranges = (const Ranges *) dealer;
  const guint n_keys = ranges->sorting->n_keys;
  const gsize width = n_keys + 1;
  const guint32 n_rows = tn_chunk_n_rows (rows);
  guint64 *places = tn_arena_new (arena, guint64, n_rows * width), words[TN_BATCH];

  for (guint k = 0; k < n_keys; k++) {
    const TnSortKey *key = &ranges->keys[k];

    tn_order_words (ranges->orders->pdata[k], rows, key->column, arena, words);
    for (guint32 row = 0; row < n_rows; row++)
      places[row * width + k] = directed (words[row], key);
  }
  for (guint32 row = 0; row < n_rows; row++) {
    guint32 part = 0;

    places[row * width + n_keys] = first_row + row;
    for (guint count = dealer->n_parts; count > 1; count -= count / 2)
      part += is_before (places + row * width, ranges->bounds + (part + count / 2 - 1) * width, n_keys)
                ? 0
                : count / 2;
    parts[row] = part;
  }
}

guint32 *
tn_sort_rows (const TnSorting *sorting, const TnChunk *rows, TnWorkers *workers)
{
  TnRowOrder order = { (TnSortKey *) sorting->keys, .n_keys = sorting->n_keys };

  if (rows != NULL &&
      tn_row_order_sort (&order, rows, (guint32[]){ 0, tn_chunk_n_rows (rows) }, 1, FALSE, workers))
    return order.rows;
  tn_free (order.rows);
  return NULL;
}

static gboolean
set_bounds (Ranges *ranges, const TnChunk *sample, const guint32 *chosen, const GArray *numbers)
{
  const TnSorting *sorting = ranges->sorting;
  const guint n_bounds = ranges->dealer.n_parts - 1;
  const gsize width = sorting->n_keys + 1;
  g_autoptr (TnChunk) bounds = tn_chunk_take (sample, chosen, n_bounds);
  g_autofree guint64 *words = g_new (guint64, n_bounds);

  for (guint k = 0; bounds != NULL && k < sorting->n_keys; k++) {
    const TnSortKey *key = &sorting->keys[k];
    TnOrder *order = tn_order_new (bounds, key->column, key->type, sorting->stage->job.workers, words);

    if (order == NULL)
      return FALSE;
    g_ptr_array_add (ranges->orders, order);
    for (guint i = 0; i < n_bounds; i++)
      ranges->bounds[i * width + k] = directed (words[i], key);
  }
  for (guint i = 0; i < n_bounds; i++)
    ranges->bounds[i * width + sorting->n_keys] =
      sorting->keeps_ties ? 0 : g_array_index (numbers, guint32, chosen[i]);
  return bounds != NULL;
}

GPtrArray *
tn_deal_ranges (const TnSorting *sorting, TnTable *taken, TnFollower *follower)
{
  g_autoptr (TnTable) table = taken;
  TnWorkers *workers = sorting->stage->job.workers;
  const guint wanted = tn_count_parts (tn_table_cost (table), workers);
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (TnChunk) sample = tn_sample (table, wanted * SAMPLED_PER_PART, numbers, workers);
  tn_autofree guint32 *chosen = tn_sort_rows (sorting, sample, workers);

  if (chosen == NULL)
    return NULL;

  const guint n_parts = MIN (wanted, numbers->len);
  g_autoptr (GPtrArray) orders = g_ptr_array_new_with_free_func ((GDestroyNotify) tn_order_free);
  g_autofree guint64 *bounds = g_new (guint64, (gsize) n_parts * (sorting->n_keys + 1));
  Ranges ranges = { { choose_range, .n_parts = n_parts }, sorting, sorting->keys, orders, bounds };

  for (guint part = 1; part < n_parts; part++)
    chosen[part - 1] = chosen[(guint64) part * numbers->len / n_parts];

  g_autoptr (GPtrArray) parts = set_bounds (&ranges, sample, chosen, numbers)
                                  ? tn_deal (g_steal_pointer (&table), &ranges.dealer, workers)
                                  : NULL;
  if (parts == NULL || follower == NULL)
    return g_steal_pointer (&parts);
  ranges.keys = follower->keys;
  follower->parts = tn_deal (g_steal_pointer (&follower->table), &ranges.dealer, workers);
  return follower->parts != NULL ? g_steal_pointer (&parts) : NULL;
}

/* How many of the rows that are left make the next chunk. */
static guint32
count_chunk_rows (const TnTable *cuts, const guint32 *numbers, const guint32 *rows, guint32 n_left)
{
  guint32 count = MIN (n_left, TN_CHUNK_ROWS);

  if (cuts == NULL || numbers[rows[0]] >= cuts->n_rows)
    return count;

  const guint at = tn_table_chunk_at (cuts, numbers[rows[0]]);
  const guint32 end = cuts->first_rows[at] + tn_chunk_n_rows (cuts->chunks[at]);
  for (count = 0; n_left > 1; n_left -= n_left / 2)
    count += numbers[rows[count + n_left / 2]] < end ? n_left / 2 : 0;
  return count + 1;
}

static TnTable *
sort_in_memory (const TnSorting *sorting, const TnTable *table, TnWorkers *workers)
{
  g_autoptr (TnChunk) whole = tn_table_flatten (table, workers);
  tn_autofree guint32 *rows = tn_sort_rows (sorting, whole, workers);
  tn_autofree guint32 *numbers = tn_new (guint32, sorting->cuts != NULL ? table->n_rows : 0);

  if (rows == NULL || numbers == NULL)
    return NULL;
  if (sorting->cuts != NULL)
    tn_numbers_read (whole, sorting->keys->column, numbers);

  g_autoptr (TnChunk) shown = tn_chunk_pick_columns (whole, NULL, sorting->n_columns);
  g_autoptr (TnTable) sorted = tn_table_new (table->schema);
  while (sorted->n_rows < table->n_rows) {
    const guint32 *next = rows + sorted->n_rows;
    g_autoptr (TnChunk) chunk = tn_chunk_take (
      shown, next, count_chunk_rows (sorting->cuts, numbers, next, table->n_rows - sorted->n_rows));

    if (chunk == NULL)
      return NULL;
    tn_table_append (sorted, chunk);
  }
  return g_steal_pointer (&sorted);
}

static gboolean
send_table (const TnSorting *sorting, const TnTable *sorted)
{
  for (guint i = 0; sorting->into != NULL && i < sorted->n_chunks; i++) {
    g_autoptr (TnChunk) stored = tn_chunk_store (sorted->chunks[i]);

    if (stored == NULL)
      return FALSE;
    tn_table_append (sorting->into, stored);
  }
  return sorting->into != NULL || sorting->send (sorting->stage, sorting->port, sorted);
}

/* Takes the table. */
static gboolean
send_large (const TnSorting *sorting, TnTable *taken)
{
  TnWorkers *workers = sorting->stage->job.workers;
  g_autoptr (TnTable) table = taken;

  if (table->n_rows == 0)
    return TRUE;
  tn_memory_give_back ();
  if (table->n_rows == 1 ||
      tn_table_cost (table) <= tn_spill_allowance (workers) * tn_workers_count (workers)) {
    g_autoptr (TnTable) sorted = sort_in_memory (sorting, table, workers);

    if (sorted != NULL)
      return send_table (sorting, sorted);
    if (table->n_rows <= TN_CHUNK_ROWS || tn_disk_has_failed ())
      return tn_stage_fail (sorting->stage, &sorting->stage->job.log);
  }

  g_autoptr (GPtrArray) parts = tn_deal_ranges (sorting, g_steal_pointer (&table), NULL);
  return parts != NULL ? tn_send_sorted (sorting, (TnTable **) parts->pdata, parts->len)
                       : tn_stage_fail (sorting->stage, &sorting->stage->job.log);
}

/* A table for each worker. */
typedef struct {
  const TnSorting *sorting;
  guint64 allowance;
  TnTable **tables, **sorted;
} Round;

static gboolean
sort_small (gpointer context, gsize index, G_GNUC_UNUSED TnWorker *worker)
{
  const Round *round = context;
  g_autoptr (TnWorkers) alone = tn_workers_new_alone (round->sorting->stage->job.workers);

  if (tn_table_cost (round->tables[index]) <= round->allowance)
    round->sorted[index] = sort_in_memory (round->sorting, round->tables[index], alone);
  return TRUE;
}

gboolean
tn_send_sorted (const TnSorting *sorting, TnTable **tables, guint n_tables)
{
  TnWorkers *workers = sorting->stage->job.workers;
  const guint64 allowance = tn_spill_allowance (workers);
  g_autofree TnTable **sorted = g_new0 (TnTable *, n_tables + 1);
  gboolean goes_on = TRUE;

  for (guint i = 0; i < n_tables; i++) {
    if (goes_on && i % tn_workers_count (workers) == 0)
      goes_on = tn_workers_run (workers, MIN (n_tables - i, tn_workers_count (workers)), sort_small,
                                &(Round){ sorting, allowance, tables + i, sorted + i });
    goes_on = goes_on && (sorted[i] != NULL ? send_table (sorting, sorted[i])
                                            : send_large (sorting, g_steal_pointer (&tables[i])));
    tn_table_unref (sorted[i]);
    g_clear_pointer (&tables[i], tn_table_unref);
  }
  return goes_on;
}
