#include "aggregation/partitions.h"

#include "values/digit-kernel.h"

#define MOST_BITS 4U
#define LEAST_SHARED_BITS 3U
/* A chunk is added up apart if its ids are below this, and it has this many rows for each group. */
#define MOST_FOLDED_IDS 8192U
#define ROWS_PER_FOLDED_GROUP 4U
/* With so few groups, rows would wait for each other's additions, so each group is added up in turn. */
#define FEW_GROUPS 6U

void
tn_group_partitions_init (TnGroupPartitions *partitions, const TnIdRecords *layout, const TnMeasure *measures,
                          guint n_measures, guint n_workers)
{
  partitions->bits = n_workers > 1 ? CLAMP (g_bit_storage (n_workers - 1), LEAST_SHARED_BITS, MOST_BITS) : 0;
  partitions->n_measures = n_measures;
  partitions->blank_measures = g_memdup2 (measures, n_measures * sizeof *measures);
  partitions->record_size = layout->size;
  partitions->can_fold = TRUE;
  for (guint m = 0; m < n_measures; m++)
    partitions->can_fold &= measures[m].accumulator->merge != NULL;
  partitions->partitions = g_new (TnGroupPartition, tn_group_partitions_count (partitions));
  for (TnGroupPartition *partition = partitions->partitions;
       partition < partitions->partitions + tn_group_partitions_count (partitions); partition++) {
    *partition = (TnGroupPartition){ .records = *layout,
                                     .measures = g_memdup2 (measures, n_measures * sizeof *measures) };
    tn_turn_init (&partition->turn);
  }
}

void
tn_group_partitions_clear (TnGroupPartitions *partitions)
{
  for (guint i = 0; partitions->partitions != NULL && i < tn_group_partitions_count (partitions); i++) {
    TnGroupPartition *partition = &partitions->partitions[i];
    for (guint m = 0; m < partitions->n_measures; m++)
      tn_pile_store_clear (&partition->measures[m].store);
    tn_id_records_clear (&partition->records);
    tn_turn_clear (&partition->turn);
    g_free (partition->measures);
  }
  g_free (partitions->partitions);
  g_free (partitions->blank_measures);
}

/* A chunk's groups, each added up on its own. */
typedef struct {
  guint32 n_groups;
  guint32 *ids, *first_rows;
  char *records;
  TnMeasure *measures;
} Fold;

/* What a chunk brings: its rows, or else the groups of its fold. */
typedef struct {
  const guint32 *ids;
  guint32 count;
  const TnMeasured *const *values;
  const Fold *fold;
  guint8 *fresh;
} Load;

static gboolean
add_values (const TnGroupPartitions *partitions, TnMeasure *measures, const TnMeasured *const *values,
            const guint32 *rows, guint32 count, char *const *records, gboolean is_one_group)
{
  for (guint m = 0; m < partitions->n_measures; m++)
    if (values[m] != NULL &&
        !measures[m].accumulator->add (&measures[m], (TnMeasureBatch){ *values[m], rows, count, records,
                                                                       .offset = measures[m].offset,
                                                                       .is_one_group = is_one_group }))
      return FALSE;
  return TRUE;
}

/* Gives each row its group's place in the fold. FALSE if there are too many groups. */
static gboolean
number_groups (const guint32 *ids, guint32 n_rows, TnArena *arena, Fold *fold, guint16 *places)
{
  const guint32 most_groups = n_rows / ROWS_PER_FOLDED_GROUP;
  guint32 bits = 0;

  for (guint32 row = 0; row < n_rows; row++)
    bits |= ids[row];
  if (bits >= MOST_FOLDED_IDS)
    return FALSE;

  guint16 *known = memset (tn_arena_new (arena, guint16, bits + 1), 0, (bits + 1) * sizeof (guint16));
  fold->ids = tn_arena_new (arena, guint32, most_groups);
  fold->first_rows = tn_arena_new (arena, guint32, most_groups);
  for (guint32 row = 0; row < n_rows; row++) {
    if (G_UNLIKELY (known[ids[row]] == 0)) {
      if (fold->n_groups == most_groups)
        return FALSE;
      fold->ids[fold->n_groups] = ids[row];
      fold->first_rows[fold->n_groups] = row;
      known[ids[row]] = (guint16) ++fold->n_groups;
    }
    places[row] = known[ids[row]] - 1;
  }
  return TRUE;
}

static gboolean
fold_rows (const TnGroupPartitions *partitions, const Load *load, const guint16 *places, TnArena *arena,
           Fold *fold)
{
  const gsize size = partitions->record_size;
  char *const all = fold->records =
    memset (tn_arena_alloc (arena, fold->n_groups * size), 0, fold->n_groups * size);
  char *records[TN_BATCH];
  guint32 rows[TN_BATCH + 16];

  fold->measures = g_memdup2 (partitions->blank_measures, partitions->n_measures * sizeof (TnMeasure));
  for (guint32 first = 0; first < load->count; first += TN_BATCH) {
    const guint32 count = MIN (TN_BATCH, load->count - first);

    for (guint32 group = 0; fold->n_groups <= FEW_GROUPS && group < fold->n_groups; group++) {
      const guint32 n_own =
        tn_best_kernel (tn_digit_kernel)->list_equal (places, first, count, (guint16) group, rows);

      for (guint32 i = 0; i < n_own; i++)
        records[i] = all + group * size;
      *(guint32 *) (all + group * size) += n_own;
      if (n_own > 0 && !add_values (partitions, fold->measures, load->values, rows, n_own, records, TRUE))
        return FALSE;
    }
    if (fold->n_groups <= FEW_GROUPS)
      continue;
    for (guint32 i = 0; i < count; i++) {
      rows[i] = first + i;
      records[i] = all + places[first + i] * size;
      ++*(guint32 *) records[i];
    }
    if (!add_values (partitions, fold->measures, load->values, rows, count, records, FALSE))
      return FALSE;
  }
  return TRUE;
}

static gboolean
merge_groups (const TnGroupPartitions *partitions, TnGroupPartition *partition, const Load *load,
              const guint32 *groups, guint32 count, char *const *records)
{
  for (guint32 i = 0; i < count; i++) {
    char *later = load->fold->records + groups[i] * partitions->record_size;

    load->fresh[load->fold->first_rows[groups[i]]] = *(guint32 *) records[i] == 0;
    *(guint32 *) records[i] += *(guint32 *) later;
    for (guint m = 0; m < partitions->n_measures; m++) {
      partition->measures[m].overflowed |= load->fold->measures[m].overflowed;
      if (load->values[m] != NULL &&
          !partition->measures[m].accumulator->merge (&partition->measures[m], records[i], later))
        return FALSE;
    }
  }
  return TRUE;
}

/* A load's items, partition by partition. */
typedef struct {
  guint32 starts[(1U << MOST_BITS) + 1];
  guint32 *items;
  guint32 *ids; /* within the partition */
} Dealt;

static void
deal (const TnGroupPartitions *partitions, const Load *load, TnArena *arena, Dealt *dealt)
{
  const guint32 mask = tn_group_partitions_count (partitions) - 1, count = load->count;
  const guint32 *ids = load->ids;
  const guint bits = partitions->bits;
  guint32 *items = dealt->items = tn_arena_new (arena, guint32, count);
  guint32 *own_ids = dealt->ids = tn_arena_new (arena, guint32, count);
  guint32 next[1U << MOST_BITS];

  dealt->starts[0] = 0;
  for (guint32 partition = 0; partition <= mask; partition++) {
    guint32 n_here = 0;

    for (guint32 item = 0; item < count; item++)
      n_here += (ids[item] & mask) == partition;
    next[partition] = dealt->starts[partition];
    dealt->starts[partition + 1] = next[partition] + n_here;
  }
  for (guint32 item = 0; item < count; item++) {
    const guint32 place = next[ids[item] & mask]++;
    items[place] = item;
    own_ids[place] = ids[item] >> bits;
  }
}

static gboolean
add_batch (const TnGroupPartitions *partitions, TnGroupPartition *partition, const Load *load,
           const guint32 *items, const guint32 *ids, guint32 count)
{
  const TnIdRecords all = partition->records;
  char *records[TN_BATCH];

  for (guint32 i = 0; i < count; i++) {
    records[i] = tn_id_records_at (&all, ids[i]);
    __builtin_prefetch (records[i], 1);
    __builtin_prefetch (records[i] + all.size - 1, 1);
  }
  if (load->fold != NULL)
    return merge_groups (partitions, partition, load, items, count, records);
  for (guint32 i = 0; i < count; i++)
    if (G_UNLIKELY ((*(guint32 *) records[i])++ == 0))
      load->fresh[items[i]] = TRUE;
  return add_values (partitions, partition->measures, load->values, items, count, records, FALSE);
}

static gboolean
carry (TnGroupPartitions *partitions, const TnStep *step, const Load *load, guint32 n_rows)
{
  gboolean added = TRUE;
  Dealt dealt;

  deal (partitions, load, &step->worker->arena, &dealt);
  for (guint i = 0; i < tn_group_partitions_count (partitions); i++) {
    TnGroupPartition *partition = &partitions->partitions[i];
    const guint32 start = dealt.starts[i], end = dealt.starts[i + 1];

    tn_turn_enter (&partition->turn, step->first_row);
    added = added && tn_id_records_cover (&partition->records, dealt.ids + start, end - start);
    for (guint32 first = start; added && first < end; first += TN_BATCH)
      added = add_batch (partitions, partition, load, dealt.items + first, dealt.ids + first,
                         MIN (TN_BATCH, end - first));
    tn_turn_pass_many (&partition->turn, step->first_row, n_rows);
  }
  return added;
}

gboolean
tn_group_partitions_add (TnGroupPartitions *partitions, const TnStep *step, const guint32 *ids,
                         guint32 n_rows, const TnMeasured *const *values, guint8 *fresh)
{
  const Load rows = { ids, n_rows, values, NULL, memset (fresh, FALSE, n_rows) };
  guint16 *places = tn_arena_new (&step->worker->arena, guint16, n_rows);
  Fold fold = { 0 };

  if (!partitions->can_fold || !number_groups (ids, n_rows, &step->worker->arena, &fold, places))
    return carry (partitions, step, &rows, n_rows);

  const gboolean folded = fold_rows (partitions, &rows, places, &step->worker->arena, &fold);
  const gboolean added =
    carry (partitions, step, &(Load){ fold.ids, folded ? fold.n_groups : 0, values, &fold, fresh }, n_rows);
  for (guint m = 0; m < partitions->n_measures; m++)
    tn_pile_store_clear (&fold.measures[m].store);
  g_free (fold.measures);
  return folded && added;
}

void
tn_group_partitions_skip (TnGroupPartitions *partitions, const TnStep *step, guint32 n_rows)
{
  for (guint i = 0; i < tn_group_partitions_count (partitions); i++)
    tn_turn_pass_many (&partitions->partitions[i].turn, step->first_row, n_rows);
}

gint64
tn_group_partitions_serial_microseconds (const TnGroupPartitions *partitions)
{
  gint64 most = 0;

  for (guint i = 0; i < tn_group_partitions_count (partitions); i++)
    most = MAX (most, partitions->partitions[i].turn.microseconds);
  return most;
}
