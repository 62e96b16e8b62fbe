/* Parts by key. A key that a sample shows to be common gets a part of its own, which no dealing could make
 * smaller. */
#include "engine/spill/internal.h"

#include <xxhash.h>

#define SAMPLED_PER_PART 64U

typedef struct {
  TnDealer dealer; /* first */
  const TnKeyRule *rule;
  guint64 seed;
  guint n_shared;            /* parts, before those of the common keys */
  GArray *common;            /* their hashes */
  const GPtrArray *partners; /* or NULL: the parts of the input that rows count for nothing without */
} Hashing;

/* For at most TN_BATCH rows. A key that matches nothing may go anywhere, and has the hash 0. */
static void
hash_keys (const Hashing *hashing, const TnChunk *rows, guint32 first, guint32 count, TnArena *arena,
           guint64 *hashes)
{
  TnKey keys[TN_BATCH];

  tn_keys_make (hashing->rule, rows, first, count, arena, keys);
  for (guint32 i = 0; i < count; i++)
    hashes[i] = tn_key_is_blank (keys[i]) ? 0
                : tn_key_is_long (keys[i])
                  ? XXH3_64bits_withSeed (keys[i].bytes, tn_key_length (keys[i]), hashing->seed) | 1
                  : XXH3_64bits_withSeed (&keys[i], sizeof keys[i], hashing->seed) | 1;
}

/* One in a batch stays, since the block may have something to say of the key itself. */
static void
drop_part (guint32 part, guint32 n_rows, guint32 *parts)
{
  guint32 row = 0;

  while (row < n_rows && parts[row] != part)
    row++;
  while (++row < n_rows)
    parts[row] = parts[row] != part ? parts[row] : TN_NO_ROW;
}

static void
choose_by_key (const TnDealer *dealer, const TnChunk *rows, guint32 first_row, TnArena *arena, guint32 *parts)
{
  const Hashing *hashing = (const Hashing *) dealer;
  const guint32 n_rows = tn_chunk_n_rows (rows);
  guint64 hashes[TN_BATCH];

  hash_keys (hashing, rows, 0, n_rows, arena, hashes);
  for (guint32 row = 0; row < n_rows; row++)
    parts[row] = hashes[row] != 0 ? (guint32) ((hashes[row] >> 32) * hashing->n_shared >> 32)
                                  : (first_row + row) % hashing->n_shared;
  for (guint i = 0, part = hashing->n_shared; i < hashing->common->len; i++, part++) {
    for (guint32 row = 0; row < n_rows; row++)
      parts[row] = hashes[row] == g_array_index (hashing->common, guint64, i) ? part : parts[row];
    if (hashing->partners != NULL && ((const TnTable *) hashing->partners->pdata[part])->n_rows == 0)
      drop_part (part, n_rows, parts);
  }
}

static int
compare_hashes (gconstpointer a, gconstpointer b)
{
  return (*(const guint64 *) a > *(const guint64 *) b) - (*(const guint64 *) a < *(const guint64 *) b);
}

/* Those with half a part's share of the rows. */
static gboolean
find_common_keys (Hashing *hashing, const TnTable *table, TnWorkers *workers)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (TnChunk) sample = tn_sample (table, hashing->n_shared * SAMPLED_PER_PART, rows, workers);
  const guint32 n_rows = rows->len, enough = MAX (2, n_rows / hashing->n_shared / 2);
  g_autofree guint64 *hashes = g_new (guint64, n_rows + 1);
  g_auto (TnArena) arena = { 0 };

  if (sample == NULL)
    return FALSE;
  for (guint32 first = 0; first < n_rows; first += TN_BATCH)
    hash_keys (hashing, sample, first, MIN (TN_BATCH, n_rows - first), &arena, hashes + first);
  qsort (hashes, n_rows, sizeof *hashes, compare_hashes);
  for (guint32 i = 0; i + enough <= n_rows; i++)
    if (hashes[i] != 0 && hashes[i] == hashes[i + enough - 1] && (i == 0 || hashes[i] != hashes[i - 1]))
      g_array_append_val (hashing->common, hashes[i]);
  return TRUE;
}

static guint64
cost_of (const TnKeyedWork *work, TnTable *const *tables, gboolean *is_divisible)
{
  guint64 cost = 0;

  for (guint input = 0; input < work->n_inputs; input++) {
    cost += work->is_held[input] ? tn_table_cost (tables[input]) : 0;
    *is_divisible |= work->is_held[input] && tables[input]->n_rows > 1;
  }
  return cost;
}

typedef struct {
  TnKeyedWork *work;
  TnInputPart *parts; /* each loses its tables once it is done */
  guint64 allowance;
} Visits;

static void
clear_part (TnInputPart *part)
{
  for (guint input = 0; input < TN_MAX_PARTED; input++)
    g_clear_pointer (&part->tables[input], tn_table_unref);
}

/* It leaves any that needs more than one worker's share of the memory, or of the time. */
static gboolean
visit_small (gpointer context, gsize index, G_GNUC_UNUSED TnWorker *worker)
{
  const Visits *visits = context;
  TnKeyedWork *work = visits->work;
  TnInputPart *part = &visits->parts[index];
  g_autoptr (TnWorkers) alone = tn_workers_new_alone (work->workers);
  gboolean is_divisible = FALSE, has_rows = FALSE;

  for (guint input = 0; input < work->n_inputs; input++)
    has_rows |= part->tables[input]->n_rows > 0;
  if (has_rows && (part->has_one_key || cost_of (work, part->tables, &is_divisible) > visits->allowance))
    return TRUE;

  const TnPartOutcome outcome = has_rows ? work->visit (work, part, alone) : TN_PART_DONE;
  if (outcome == TN_PART_DONE)
    clear_part (part);
  return outcome != TN_PART_FAILED && !tn_disk_has_failed ();
}

static gboolean deal_and_visit (TnKeyedWork *work, TnTable **tables, gboolean is_first);

static gboolean
visit_large (TnKeyedWork *work, TnInputPart *part)
{
  gboolean is_divisible = FALSE;
  const guint64 cost = cost_of (work, part->tables, &is_divisible);

  tn_memory_give_back ();
  is_divisible &= !part->has_one_key;
  if (is_divisible && cost > tn_spill_allowance (work->workers) * tn_workers_count (work->workers))
    return deal_and_visit (work, part->tables, FALSE);

  const gboolean could_page = tn_memory_allow_paging (!is_divisible || tn_memory_may_page ());
  const TnPartOutcome outcome = work->visit (work, part, work->workers);
  tn_memory_allow_paging (could_page);
  if (outcome != TN_PART_TOO_LARGE)
    return outcome == TN_PART_DONE;
  tn_memory_give_back ();
  /* What a few rows have no room for, fewer will not have either. */
  return is_divisible && cost > (guint64) TN_BATCH * TN_BATCH && !tn_disk_has_failed () &&
         deal_and_visit (work, part->tables, FALSE);
}

static gboolean
deal_inputs (const TnKeyedWork *work, Hashing *hashing, TnTable **tables, gboolean is_first, GPtrArray *dealt)
{
  for (guint input = 0; input < work->n_inputs; input++) {
    hashing->rule = &work->rules[input];
    if (work->is_held[input] && !find_common_keys (hashing, tables[input], work->workers))
      return FALSE;
  }
  for (guint input = 0; input < work->n_inputs; input++) {
    hashing->rule = &work->rules[input];
    hashing->partners = input > 0 && work->needs_partner ? dealt->pdata[0] : NULL;
    hashing->dealer = (TnDealer){ choose_by_key, hashing->n_shared + hashing->common->len,
                                  is_first ? work->needed[input] : NULL, is_first };

    GPtrArray *parts = tn_deal (g_steal_pointer (&tables[input]), &hashing->dealer, work->workers);
    if (parts == NULL)
      return FALSE;
    g_ptr_array_add (dealt, parts);
  }
  return TRUE;
}

/* Lets go of each table once it is dealt. */
static gboolean
deal_and_visit (TnKeyedWork *work, TnTable **tables, gboolean is_first)
{
  gboolean is_divisible = FALSE;
  g_autoptr (GArray) common = g_array_new (FALSE, FALSE, sizeof (guint64));
  g_autoptr (GPtrArray) dealt = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  Hashing hashing = { .seed = (guint64) g_random_int () << 32 | g_random_int (),
                      .n_shared = tn_count_parts (cost_of (work, tables, &is_divisible), work->workers),
                      .common = common };

  if (!deal_inputs (work, &hashing, tables, is_first, dealt))
    return FALSE;

  const guint n_parts = hashing.dealer.n_parts;
  g_autofree TnInputPart *parts = g_new0 (TnInputPart, n_parts);
  for (guint index = 0; index < n_parts; index++) {
    parts[index].has_one_key = index >= hashing.n_shared;
    for (guint input = 0; input < work->n_inputs; input++)
      parts[index].tables[input] = g_steal_pointer (&((GPtrArray *) dealt->pdata[input])->pdata[index]);
  }

  gboolean goes_on = tn_workers_run (work->workers, n_parts, visit_small,
                                     &(Visits){ work, parts, tn_spill_allowance (work->workers) });
  for (TnInputPart *part = parts; part < parts + n_parts; part++) {
    goes_on = goes_on && (part->tables[0] == NULL || visit_large (work, part));
    clear_part (part);
  }
  return goes_on;
}

/* Without a key, the rows need only be numbered. */
static gboolean
visit_all (TnKeyedWork *work, TnTable **tables)
{
  TnInputPart part = { .has_one_key = TRUE };
  gboolean goes_on = TRUE;

  for (guint input = 0; input < work->n_inputs; input++) {
    g_autoptr (TnTable) table = g_steal_pointer (&tables[input]);
    goes_on &= (part.tables[input] = tn_number_rows (table, work->needed[input])) != NULL;
  }
  goes_on = goes_on && visit_large (work, &part);
  clear_part (&part);
  return goes_on;
}

gboolean
tn_for_each_part (TnKeyedWork *work, TnTable **tables)
{
  work->lock = (pthread_mutex_t) PTHREAD_MUTEX_INITIALIZER;

  const gboolean is_done =
    work->rules[0].n_parts > 0 ? deal_and_visit (work, tables, TRUE) : visit_all (work, tables);
  for (guint input = 0; input < work->n_inputs; input++)
    g_clear_pointer (&tables[input], tn_table_unref);
  return is_done;
}
