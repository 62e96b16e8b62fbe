/* Dealing a table's rows into parts on disk. Each task takes a batch of chunks, and writes a page for each
 * part. */
#include "engine/spill/internal.h"

/* What kernels add for each row: keys, ids, words and lists. */
#define WORK_BYTES_PER_ROW 56U
#define RESERVE ((guint64) 16 << 20)
/* Larger parts would leave little to the kernel's cache of the files. */
#define MOST_ALLOWANCE ((guint64) 256 << 20)
/* One of this cost stays in the processor's cache. */
#define QUICK_PART_BYTES ((guint64) 16 << 20)
#define LEAST_BATCH_BYTES ((guint64) 256 << 10)
#define MOST_BATCH_BYTES ((guint64) 16 << 20)
#define LEAST_PAGE_BYTES ((guint64) 8 << 10)
#define ROWS_PER_SAMPLED_CHUNK 8U

guint64
tn_table_cost (const TnTable *table)
{
  return tn_table_size (table) + (guint64) table->n_rows * WORK_BYTES_PER_ROW;
}

guint64
tn_spill_allowance (const TnWorkers *workers)
{
  if (tn_memory_forced_part () > 0)
    return tn_memory_forced_part ();

  const guint64 available = tn_memory_available ();
  return CLAMP ((MAX (available, RESERVE) - RESERVE) / 2 / tn_workers_count (workers), LEAST_BATCH_BYTES,
                MOST_ALLOWANCE);
}

static guint64
batch_bytes (const TnWorkers *workers)
{
  const guint64 share = tn_spill_allowance (workers) / 2; /* they are there twice */
  return CLAMP (share, LEAST_BATCH_BYTES, MOST_BATCH_BYTES);
}

/* With a margin, since parts are uneven and the allowance changes. */
guint
tn_count_parts (guint64 cost, const TnWorkers *workers)
{
  const guint64 allowance = tn_spill_allowance (workers), most = batch_bytes (workers) / LEAST_PAGE_BYTES;
  const guint64 wanted = cost / MIN (allowance * 2 / 3 + 1, QUICK_PART_BYTES) + 2;

  return (guint) MIN (wanted, most);
}

TnCells *
tn_numbers_new (guint32 n_rows)
{
  return tn_cells_new_typed (tn_type_of (TN_INTEGER), n_rows, FALSE);
}

void
tn_numbers_read (const TnChunk *chunk, guint column, guint32 *numbers)
{
  TnWords words;

  for (guint32 first = 0; first < tn_chunk_n_rows (chunk); first += TN_BATCH) {
    const guint32 count = MIN (TN_BATCH, tn_chunk_n_rows (chunk) - first);

    tn_chunk_pick_words (chunk, column, (TnPicks){ first, .count = count }, tn_type_of (TN_INTEGER), &words);
    for (guint32 i = 0; i < count; i++)
      numbers[first + i] = (guint32) words.values[i];
  }
}

typedef struct {
  TnTable *table; /* its own, which loses each chunk once that is read */
  const TnDealer *dealer;
  GArray *firsts;  /* the first chunk of each batch, and then the count */
  TnChunk **pages; /* of each batch, for each part; or NULL */
} Deal;

static TnChunk *
load_batch (const Deal *deal, guint first, guint end)
{
  g_autoptr (TnWorkers) alone = tn_workers_new (1, NULL);
  g_autoptr (TnTable) batch = tn_table_new (deal->table->schema);

  for (guint i = first; i < end; i++) {
    g_autoptr (TnChunk) stored = g_steal_pointer (&deal->table->chunks[i]);
    g_autoptr (TnChunk) loaded = tn_chunk_load (stored, tn_alloc);
    if (loaded == NULL)
      return NULL;

    g_autoptr (TnChunk) needed =
      deal->dealer->needed != NULL ? tn_chunk_prune (loaded, deal->dealer->needed) : tn_chunk_ref (loaded);
    tn_table_append (batch, needed);
  }
  return tn_table_flatten (batch, alone);
}

TnTable *
tn_number_rows (const TnTable *table, const guint8 *needed)
{
  const guint n_columns = table->schema->n_columns;
  g_autoptr (TnTable) numbered = tn_table_new (table->schema);
  g_autofree guint *columns = g_new (guint, n_columns + 1);

  for (guint column = 0; column < n_columns; column++)
    columns[column] = needed[column] ? column : TN_NO_COLUMN;
  for (guint i = 0; i < table->n_chunks; i++) {
    g_autoptr (TnChunk) chunk = tn_chunk_pick_columns (table->chunks[i], columns, n_columns);

    if (!tn_chunk_add_numbers (chunk, table->first_rows[i]))
      return NULL;
    tn_table_append (numbered, chunk);
  }
  return g_steal_pointer (&numbered);
}

static TnChunk *
number_rows (const TnChunk *rows, guint32 first_row)
{
  g_autoptr (TnChunk) numbered = tn_chunk_pick_columns (rows, NULL, tn_chunk_n_columns (rows));
  return tn_chunk_add_numbers (numbered, first_row) ? g_steal_pointer (&numbered) : NULL;
}

/* Takes the rows, and closes up `parts`. */
static TnChunk *
drop_rows (TnChunk *taken, guint32 *parts)
{
  g_autoptr (TnChunk) rows = taken;
  const guint32 n_rows = tn_chunk_n_rows (rows);
  tn_autofree guint32 *kept = tn_new (guint32, n_rows);
  guint32 count = 0;

  if (kept == NULL)
    return NULL;
  for (guint32 row = 0; row < n_rows; row++) {
    kept[count] = row;
    parts[count] = parts[row];
    count += parts[row] != TN_NO_ROW;
  }
  return count < n_rows ? tn_chunk_take (rows, kept, count) : g_steal_pointer (&rows);
}

static gboolean
deal_batch (gpointer context, gsize index, TnWorker *worker)
{
  const Deal *deal = context;
  const guint first = g_array_index (deal->firsts, guint, index);
  const guint32 first_row = deal->table->first_rows[first];
  g_autoptr (TnChunk) rows = load_batch (deal, first, g_array_index (deal->firsts, guint, index + 1));
  tn_autofree guint32 *parts = rows != NULL ? tn_new (guint32, tn_chunk_n_rows (rows)) : NULL;

  if (parts == NULL)
    return FALSE;
  for (guint32 at = 0; at < tn_chunk_n_rows (rows); at += TN_BATCH) {
    g_autoptr (TnChunk) some = tn_chunk_slice (rows, at, MIN (TN_BATCH, tn_chunk_n_rows (rows) - at));

    deal->dealer->choose (deal->dealer, some, first_row + at, &worker->arena, parts + at);
    tn_arena_reset (&worker->arena);
  }

  g_autoptr (TnChunk) dealt = deal->dealer->numbers ? number_rows (rows, first_row) : tn_chunk_ref (rows);
  return dealt != NULL && (dealt = drop_rows (dealt, parts)) != NULL &&
         tn_chunk_store_apart (dealt, parts, deal->dealer->n_parts,
                               deal->pages + index * deal->dealer->n_parts);
}

static GArray *
cut_batches (const TnTable *table, guint64 most_bytes)
{
  GArray *firsts = g_array_new (FALSE, FALSE, sizeof (guint));
  guint64 bytes = most_bytes;

  for (guint i = 0; i < table->n_chunks; i++) {
    if (bytes >= most_bytes) {
      g_array_append_val (firsts, i);
      bytes = 0;
    }
    bytes +=
      tn_chunk_size (table->chunks[i]) + (guint64) tn_chunk_n_rows (table->chunks[i]) * 2 * sizeof (guint64);
  }
  return g_array_append_val (firsts, table->n_chunks);
}

GPtrArray *
tn_deal (TnTable *taken, const TnDealer *dealer, TnWorkers *workers)
{
  g_autoptr (TnTable) table = tn_table_new (taken->schema);
  g_autoptr (GArray) firsts = cut_batches (taken, batch_bytes (workers));
  const gsize n_pages = (gsize) (firsts->len - 1) * dealer->n_parts;
  tn_autofree TnChunk **pages = tn_new0 (TnChunk *, n_pages);
  g_autoptr (GPtrArray) parts = g_ptr_array_new_with_free_func ((GDestroyNotify) tn_table_unref);

  for (guint i = 0; i < taken->n_chunks; i++)
    tn_table_append (table, taken->chunks[i]);
  tn_table_unref (taken);
  if (pages == NULL)
    return NULL;

  const gboolean is_dealt =
    tn_workers_run (workers, firsts->len - 1, deal_batch, &(Deal){ table, dealer, firsts, pages });
  for (guint part = 0; part < dealer->n_parts; part++)
    g_ptr_array_add (parts, tn_table_new (table->schema));
  for (gsize i = 0; i < n_pages; i++) {
    if (pages[i] != NULL)
      tn_table_append (parts->pdata[i % dealer->n_parts], pages[i]);
    tn_chunk_unref (pages[i]);
  }
  tn_memory_give_back ();
  return is_dealt ? g_steal_pointer (&parts) : NULL;
}

typedef struct {
  const TnTable *table;
  const guint32 *rows;
  GArray *starts; /* in `rows`, of each chunk's; and then the count */
  TnChunk **samples;
} Sampling;

static gboolean
sample_chunk (gpointer context, gsize index, TnWorker *worker)
{
  const Sampling *sampling = context;
  const guint32 start = g_array_index (sampling->starts, guint32, index);
  const guint32 count = g_array_index (sampling->starts, guint32, index + 1) - start;
  const guint at = tn_table_chunk_at (sampling->table, sampling->rows[start]);
  guint32 *rows = tn_arena_new (&worker->arena, guint32, count);

  for (guint32 i = 0; i < count; i++)
    rows[i] = sampling->rows[start + i] - sampling->table->first_rows[at];

  g_autoptr (TnChunk) chunk = tn_chunk_load (sampling->table->chunks[at], tn_alloc);
  g_autoptr (TnChunk) taken = chunk != NULL ? tn_chunk_take (chunk, rows, count) : NULL;
  return taken != NULL && (sampling->samples[index] = tn_chunk_copy (taken, FALSE)) != NULL;
}

/* Clusters of rows lie evenly over the table, so that few chunks are read. */
static void
choose_rows (const TnTable *table, guint32 count, GArray *rows)
{
  const guint32 n_clusters = count / ROWS_PER_SAMPLED_CHUNK + 1;
  const double gap = (double) table->n_rows / n_clusters;
  const double width = MIN (gap, (double) table->n_rows / table->n_chunks / 2);
  g_autoptr (GRand) random = g_rand_new_with_seed (table->n_rows);

  for (guint32 i = 0; i < n_clusters * ROWS_PER_SAMPLED_CHUNK; i++) {
    const guint32 cluster = i / ROWS_PER_SAMPLED_CHUNK;
    const double within = (i % ROWS_PER_SAMPLED_CHUNK + g_rand_double (random)) / ROWS_PER_SAMPLED_CHUNK;
    const guint32 row = table->n_rows <= count ? i : (guint32) (cluster * gap + within * width);

    if (row < table->n_rows && (rows->len == 0 || row > g_array_index (rows, guint32, rows->len - 1)))
      g_array_append_val (rows, row);
  }
}

TnChunk *
tn_sample (const TnTable *table, guint32 count, GArray *rows, TnWorkers *workers)
{
  g_autoptr (GArray) starts = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (TnTable) sample = tn_table_new (table->schema);

  if (table->n_rows > 0)
    choose_rows (table, count, rows);
  for (guint32 i = 0; i < rows->len; i++)
    if (i == 0 || tn_table_chunk_at (table, g_array_index (rows, guint32, i)) !=
                    tn_table_chunk_at (table, g_array_index (rows, guint32, i - 1)))
      g_array_append_val (starts, i);
  g_array_append_val (starts, rows->len);

  g_autofree TnChunk **samples = g_new0 (TnChunk *, starts->len);
  const gboolean is_sampled =
    tn_workers_run (workers, starts->len - 1, sample_chunk,
                    &(Sampling){ table, (const guint32 *) rows->data, starts, samples });
  for (guint i = 0; i + 1 < starts->len; i++) {
    if (is_sampled)
      tn_table_append (sample, samples[i]);
    tn_chunk_unref (samples[i]);
  }
  return is_sampled ? tn_table_flatten (sample, workers) : NULL;
}
