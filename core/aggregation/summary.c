#include "aggregation/summary.h"

#include "aggregation/measure-source.h"
#include "aggregation/partitions.h"
#include "aggregation/totals.h"

typedef struct {
  char *name;
  guint source, other_source; /* or TN_NO_COLUMN */
  guint where;
  gboolean shares_slot; /* with an earlier one, which fills it */
  TnMeasure work;       /* as each partition starts with it */
} Measure;

/* The groups that one chunk was the first to hold. */
typedef struct {
  TnChunk *keys; /* NULL without grouping columns */
  guint32 *ids;
  guint32 n_groups;
  TnSummary *summary;
} Piece;

struct TnSummary {
  const char *setting;
  TnGrouping grouping;
  GArray *sources, *measures, *pieces;
  TnIdRecords layout;
  TnGroupPartitions partitions;
  guint8 *counted; /* for TnParting */
};

static void
clear_source (gpointer source)
{
  tn_dictionary_free (((TnMeasureSource *) source)->pairs);
}

static void
clear_measure (gpointer data)
{
  g_free (((Measure *) data)->name);
}

static void
clear_piece (gpointer data)
{
  Piece *piece = data;

  g_clear_pointer (&piece->keys, tn_chunk_unref);
  tn_free (piece->ids);
}

static GArray *
new_array (guint size, GDestroyNotify clear)
{
  GArray *array = g_array_new (FALSE, FALSE, size);
  g_array_set_clear_func (array, clear);
  return array;
}

TnSummary *
tn_summary_new (TnGrouping *grouping, const char *setting)
{
  TnSummary *summary = g_new (TnSummary, 1);

  *summary = (TnSummary){
    .setting = setting,
    .grouping = *grouping,
    .sources = new_array (sizeof (TnMeasureSource), clear_source),
    .measures = new_array (sizeof (Measure), clear_measure),
    .pieces = new_array (sizeof (Piece), clear_piece),
  };
  *grouping = (TnGrouping){ 0 };
  tn_id_records_reserve (&summary->layout, sizeof (guint32));
  return summary;
}

void
tn_summary_free (TnSummary *summary)
{
  tn_grouping_clear (&summary->grouping);
  g_array_unref (summary->sources);
  g_array_unref (summary->measures);
  g_array_unref (summary->pieces);
  tn_group_partitions_clear (&summary->partitions);
  g_free (summary->counted);
  g_free (summary);
}

static guint
find_source (TnSummary *summary, TnPlan *plan, guint column, TnValueForm form)
{
  TnMeasureSource source = { column, plan->inputs[0].schema->columns[column].type, form, .n_blanks = 0 };

  for (guint i = 0; i < summary->sources->len; i++) {
    const TnMeasureSource *other = &g_array_index (summary->sources, TnMeasureSource, i);
    if (other->column == column && other->form == source.form)
      return i;
  }
  if (source.form == TN_FORM_PAIR)
    tn_plan_rely_on (plan, 0, column, summary->setting);
  g_array_append_val (summary->sources, source);
  return summary->sources->len - 1;
}

/* A mean needs nothing that its sum lacks. */
static void
find_slot (TnSummary *summary, Measure *measure)
{
  const TnAccumulator *accumulator = measure->work.accumulator;
  const gboolean is_mean =
    accumulator == &tn_accumulate_exact_mean || accumulator == &tn_accumulate_float_mean;

  for (guint i = 0; is_mean && i < summary->measures->len; i++) {
    const Measure *other = &g_array_index (summary->measures, Measure, i);

    if (other->work.accumulator->add == accumulator->add && other->source == measure->source &&
        other->where == measure->where) {
      measure->work.offset = other->work.offset;
      measure->shares_slot = TRUE;
      return;
    }
  }
  measure->work.offset = tn_id_records_reserve (&summary->layout, accumulator->slot_size);
}

void
tn_summary_add_measure (TnSummary *summary, TnPlan *plan, const char *name, const TnMeasureSpec *spec)
{
  const gboolean has_column = spec->column != TN_NO_COLUMN;
  Measure measure = { g_strdup (name),
                      TN_NO_COLUMN,
                      TN_NO_COLUMN,
                      spec->where,
                      FALSE,
                      tn_measure_new (spec, has_column ? plan->inputs[0].schema->columns[spec->column].type
                                                       : tn_type_of (TN_ANY)) };
  const TnAccumulator *accumulator = measure.work.accumulator;

  if (has_column) {
    measure.source = find_source (summary, plan, spec->column, accumulator->form);

    TnMeasureSource *source = &g_array_index (summary->sources, TnMeasureSource, measure.source);
    source->needs_texts |=
      tn_measure_picks_a_cell (spec->function) || tn_measure_follows_order (spec->function);
    source->needs_pairs |= spec->function != TN_MEASURE_COUNT_DISTINCT || spec->where != TN_NO_COLUMN;
  }
  if (spec->with != TN_NO_COLUMN)
    measure.other_source = find_source (summary, plan, spec->with, accumulator->form);
  /* Every record begins with its count of rows. */
  if (has_column || spec->where != TN_NO_COLUMN)
    find_slot (summary, &measure);
  g_array_append_val (summary->measures, measure);
}

static gboolean
is_counted (const TnMeasureSource *source)
{
  return source->form == TN_FORM_PAIR && !source->needs_pairs;
}

const guint8 *
tn_summary_list_counted (TnSummary *summary, guint n_columns)
{
  for (guint i = 0; i < summary->sources->len; i++) {
    const TnMeasureSource *source = &g_array_index (summary->sources, TnMeasureSource, i);

    if (!is_counted (source))
      continue;
    if (summary->counted == NULL)
      summary->counted = g_new0 (guint8, n_columns);
    summary->counted[source->column] = TRUE;
  }
  return summary->counted;
}

void
tn_summary_use_firsts (TnSummary *summary, guint column, const guint8 *firsts)
{
  for (guint i = 0; i < summary->sources->len; i++) {
    TnMeasureSource *source = &g_array_index (summary->sources, TnMeasureSource, i);

    if (is_counted (source) && source->column == column)
      source->firsts = firsts;
  }
}

gboolean
tn_summary_prepare (TnSummary *summary, const TnJob *job)
{
  for (guint column = 0;
       job->part != NULL && job->part->firsts != NULL && column < job->inputs[0].schema->n_columns; column++)
    tn_summary_use_firsts (summary, column, job->part->firsts[column]);
  tn_grouping_watch (&summary->grouping, job);
  return tn_summary_start (summary, job);
}

gboolean
tn_summary_start (TnSummary *summary, const TnJob *job)
{
  g_autofree TnMeasure *works = g_new (TnMeasure, summary->measures->len);

  for (guint i = 0; i < summary->measures->len; i++)
    works[i] = g_array_index (summary->measures, Measure, i).work;
  tn_group_partitions_init (&summary->partitions, &summary->layout, works, summary->measures->len,
                            tn_workers_count (job->workers));
  for (guint i = 0; i < summary->sources->len; i++) {
    TnMeasureSource *source = &g_array_index (summary->sources, TnMeasureSource, i);
    if (source->form == TN_FORM_PAIR && (source->pairs = tn_dictionary_new (0, job->workers)) == NULL)
      return FALSE;
  }
  return tn_grouping_start (&summary->grouping, job);
}

/* Blanks the values of the rows where the condition is not true, or that lack the other value. */
static const TnMeasured *
narrow (const Measure *measure, const TnMeasured *readings, const TnChunk *chunk, TnArena *arena)
{
  const guint32 n_rows = tn_chunk_n_rows (chunk);
  TnMeasured *values = tn_arena_new (arena, TnMeasured, 1);
  guint8 *present = memset (tn_arena_new (arena, guint8, n_rows), TRUE, n_rows);
  TnWords truths;

  *values = measure->source != TN_NO_COLUMN ? readings[measure->source] : (TnMeasured){ .present = present };
  memmove (present, values->present, n_rows);
  values->present = present;
  for (guint32 first = 0; measure->where != TN_NO_COLUMN && first < n_rows; first += TN_BATCH) {
    const TnPicks picks = { first, .count = MIN (TN_BATCH, n_rows - first) };

    tn_chunk_pick_words (chunk, measure->where, picks, tn_type_of (TN_BOOLEAN), &truths);
    for (guint32 i = 0; i < picks.count; i++)
      present[first + i] &= truths.values[i] != 0;
  }
  if (measure->other_source != TN_NO_COLUMN) {
    const TnMeasured *other = &readings[measure->other_source];

    values->others = other->floats;
    for (guint32 row = 0; row < n_rows; row++)
      present[row] &= other->present[row];
  }
  return values;
}

/* Adds the rows to their groups, and gives which of them began one. NULL when memory runs out. */
static const guint8 *
add_rows (TnSummary *summary, const TnStep *step, const TnChunk *chunk, const guint32 *ids)
{
  TnArena *arena = &step->worker->arena;
  TnMeasured *readings = tn_arena_new (arena, TnMeasured, summary->sources->len);
  const TnMeasured **of_measures = tn_arena_new (arena, const TnMeasured *, summary->measures->len);
  guint8 *fresh = tn_arena_new (arena, guint8, tn_chunk_n_rows (chunk));

  for (guint i = 0; i < summary->sources->len; i++)
    if (!tn_measure_source_read (&g_array_index (summary->sources, TnMeasureSource, i), step, chunk, ids,
                                 &readings[i])) {
      tn_summary_skip (summary, step, chunk);
      return NULL;
    }
  for (guint i = 0; i < summary->measures->len; i++) {
    const Measure *measure = &g_array_index (summary->measures, Measure, i);

    of_measures[i] = measure->shares_slot ? NULL
                     : measure->where != TN_NO_COLUMN || measure->other_source != TN_NO_COLUMN
                       ? narrow (measure, readings, chunk, arena)
                     : measure->source != TN_NO_COLUMN ? &readings[measure->source]
                                                       : NULL;
  }
  return tn_group_partitions_add (&summary->partitions, step, ids, tn_chunk_n_rows (chunk), of_measures,
                                  fresh)
           ? fresh
           : NULL;
}

void
tn_summary_skip (TnSummary *summary, const TnStep *step, const TnChunk *chunk)
{
  tn_group_partitions_skip (&summary->partitions, step, tn_chunk_n_rows (chunk));
}

/* A column that follows from others was looked up in a table that is held anyway, so a view of it will do. */
static TnChunk *
copy_keys (const TnGrouping *grouping, const TnStep *step, const TnChunk *chunk, const guint32 *rows,
           guint32 n_groups)
{
  const guint8 *determined = step->job->inputs[0].determined;
  g_autofree guint8 *is_copied = g_new (guint8, grouping->n_parts);
  g_autoptr (TnChunk) columns = tn_chunk_new (tn_chunk_n_rows (chunk));

  for (guint i = 0; i < grouping->n_parts; i++) {
    tn_chunk_add_column (columns, chunk, grouping->parts[i].column);
    is_copied[i] = determined == NULL || !determined[grouping->parts[i].column];
  }

  g_autoptr (TnChunk) taken = tn_chunk_take (columns, rows, n_groups);
  g_autoptr (TnChunk) own = taken != NULL ? tn_chunk_prune (taken, is_copied) : NULL;
  g_autoptr (TnChunk) copy = own != NULL ? tn_chunk_copy (own, n_groups >= TN_BATCH) : NULL;
  TnChunk *keys = copy != NULL ? tn_chunk_new_for (taken) : NULL;
  for (guint i = 0; keys != NULL && i < grouping->n_parts; i++)
    tn_chunk_add_column (keys, is_copied[i] ? copy : taken, i);
  return keys;
}

/* Keeps a copy of the grouping cells of the rows that began a group. */
static gboolean
defer_piece (TnSummary *summary, TnStep *step, const TnChunk *chunk, const guint32 *ids, const guint8 *fresh)
{
  const guint32 n_rows = tn_chunk_n_rows (chunk);
  guint32 *rows = tn_arena_new (&step->worker->arena, guint32, n_rows + 1);
  guint32 n_groups = 0;

  if (memchr (fresh, TRUE, n_rows) == NULL)
    return TRUE;
  for (guint32 row = 0; row < n_rows; row++) {
    rows[n_groups] = row;
    n_groups += fresh[row];
  }

  const gboolean has_keys = summary->grouping.n_parts > 0;
  Piece piece = { has_keys ? copy_keys (&summary->grouping, step, chunk, rows, n_groups) : NULL,
                  tn_new (guint32, n_groups), n_groups, summary };
  if (piece.ids == NULL || (has_keys && piece.keys == NULL)) {
    clear_piece (&piece);
    return FALSE;
  }
  for (guint32 i = 0; i < n_groups; i++)
    piece.ids[i] = ids[rows[i]];
  return tn_step_defer (step, g_memdup2 (&piece, sizeof piece), sizeof piece);
}

gboolean
tn_summary_step (TnSummary *summary, TnStep *step, TnChunk *chunk)
{
  guint32 *ids = tn_arena_new (&step->worker->arena, guint32, tn_chunk_n_rows (chunk));

  if (!tn_grouping_identify (&summary->grouping, step, chunk, ids)) {
    tn_summary_skip (summary, step, chunk);
    return FALSE;
  }

  const guint8 *fresh = add_rows (summary, step, chunk, ids);
  return fresh != NULL && defer_piece (summary, step, chunk, ids, fresh);
}

void
tn_summary_free_deferred (TnDeferred *deferred)
{
  clear_piece ((Piece *) deferred);
  g_free (deferred);
}

gboolean
tn_summary_gather (TnDeferred *deferred)
{
  g_array_append_vals (((Piece *) deferred)->summary->pieces, deferred, 1);
  *(Piece *) deferred = (Piece){ 0 };
  return TRUE;
}

gboolean
tn_summary_finish (TnSummary *summary, TnJob *job)
{
  job->serial_microseconds = tn_group_partitions_serial_microseconds (&summary->partitions);
  for (guint i = 0; i < summary->measures->len; i++) {
    const Measure *measure = &g_array_index (summary->measures, Measure, i);
    for (guint partition = 0; partition < tn_group_partitions_count (&summary->partitions); partition++)
      if (summary->partitions.partitions[partition].measures[i].overflowed)
        return tn_fail_too_large (&job->log, summary->setting, measure->name, measure->work.type);
  }
  if (!tn_grouping_report (&summary->grouping, job))
    return FALSE;
  if (summary->grouping.n_parts > 0 || summary->pieces->len > 0)
    return TRUE;

  /* The whole table is one group, even without rows. */
  const Piece piece = { NULL, tn_new0 (guint32, 1), 1, summary };
  g_array_append_val (summary->pieces, piece);
  return piece.ids != NULL && tn_id_records_cover (&summary->partitions.partitions[0].records, piece.ids, 1);
}

void
tn_summary_absorb (const TnSummary *summary, TnSummary *all)
{
  for (guint i = 0; i < summary->sources->len; i++)
    g_array_index (all->sources, TnMeasureSource, i).n_blanks +=
      g_array_index (summary->sources, TnMeasureSource, i).n_blanks;
}

void
tn_summary_note_blanks (const TnSummary *summary, TnJob *job)
{
  const TnSchema *schema = job->inputs[0].schema;
  g_autofree guint8 *noted = g_new0 (guint8, schema->n_columns);
  g_autoptr (GString) counts = g_string_new (NULL);

  for (guint i = 0; i < summary->sources->len; i++) {
    const TnMeasureSource *source = &g_array_index (summary->sources, TnMeasureSource, i);
    if (source->n_blanks == 0 || noted[source->column])
      continue;
    noted[source->column] = TRUE;
    tn_append_phrase (g_string_append (counts, counts->len > 0 ? ", " : ""), "blanks-in-column|%s in %s",
                      TN_COUNTED (source->n_blanks, "%s blank", "%s blanks"),
                      TN_NAME (schema->columns[source->column].name));
  }
  if (counts->len > 0)
    tn_log_note (&job->log, NULL, "blanks-passed-over|Passed over %s.", counts->str);
}

gsize
tn_summary_n_pieces (const TnSummary *summary)
{
  return summary->pieces->len;
}

static gboolean
spell_measures (const TnSummary *summary, const Piece *piece, TnCellsBuilder *builder, TnLog *log)
{
  for (guint32 group = 0; group < piece->n_groups; group++) {
    const TnMeasure *works = tn_group_partition_of (&summary->partitions, piece->ids[group])->measures;
    char *record = tn_group_partitions_record (&summary->partitions, piece->ids[group]);
    for (guint i = 0; i < summary->measures->len; i++) {
      const Measure *measure = &g_array_index (summary->measures, Measure, i);
      if (!works[i].accumulator->spell (&works[i], record, builder))
        return tn_fail_too_large (log, summary->setting, measure->name, measure->work.result);
    }
  }
  return TRUE;
}

TnChunk *
tn_summary_piece (const TnSummary *summary, gsize index, TnLog *log)
{
  const Piece *piece = &g_array_index (summary->pieces, Piece, index);
  g_autoptr (TnChunk) chunk = tn_chunk_new (piece->n_groups);
  g_auto (TnCellsBuilder) builder = { 0 };

  if (piece->keys != NULL)
    tn_chunk_add_columns (chunk, piece->keys);
  if (summary->measures->len > 0) {
    tn_cells_builder_init (&builder, summary->measures->len, piece->n_groups);
    if (!spell_measures (summary, piece, &builder, log) || !tn_chunk_add_built (chunk, &builder))
      return NULL;
  }
  return g_steal_pointer (&chunk);
}

typedef struct {
  const TnSummary *summary;
  TnChunk **chunks;
} Whole;

static gboolean
make_piece (gpointer context, gsize index, G_GNUC_UNUSED TnWorker *worker)
{
  const Whole *whole = context;
  g_auto (TnLog) unheard = { 0 };

  whole->chunks[index] = tn_summary_piece (whole->summary, index, &unheard);
  return whole->chunks[index] != NULL;
}

TnChunk *
tn_summary_whole (const TnSummary *summary, TnJob *job)
{
  const guint n_pieces = summary->pieces->len;
  g_autofree TnChunk **chunks = g_new0 (TnChunk *, n_pieces);
  TnChunk *all = NULL;

  if (tn_workers_run (job->workers, n_pieces, make_piece, &(Whole){ summary, chunks }))
    all = tn_chunks_flatten (chunks, n_pieces, job->workers);
  /* The first piece that failed is made again for its error, which so does not depend on the threads. */
  for (guint i = 0; all == NULL && i < n_pieces; i++)
    if (chunks[i] == NULL && (chunks[i] = tn_summary_piece (summary, i, &job->log)) == NULL)
      break;
  for (guint i = 0; i < n_pieces; i++)
    tn_chunk_unref (chunks[i]);
  return all;
}

const TnGrouping *
tn_summary_grouping (const TnSummary *summary)
{
  return &summary->grouping;
}

typedef struct {
  TnSummary *summary;
  const TnJob *job;
  const TnChunk *table;
  const guint32 *ids;
  guint32 first_row;
} Grouped;

static gboolean
add_span (gpointer context, guint32 first, guint32 count, TnWorker *worker)
{
  static const guint32 all_one[TN_CHUNK_ROWS];
  const Grouped *grouped = context;
  const guint32 *ids = grouped->ids != NULL ? grouped->ids + first : all_one;
  const guint64 row = (guint64) grouped->first_row + first;
  const TnStep step = { grouped->job, .worker = worker, .first_row = row, .place = row };
  g_autoptr (TnChunk) chunk = tn_chunk_slice (grouped->table, first, count);

  return add_rows (grouped->summary, &step, chunk, ids) != NULL;
}

/* Those that no row has get a record too. */
static gboolean
list_groups (TnSummary *summary, guint32 n_groups)
{
  for (gsize task = 0; task < tn_count_tasks (n_groups); task++) {
    const Piece piece = { NULL, tn_new (guint32, tn_task_rows (n_groups, task)),
                          tn_task_rows (n_groups, task), summary };

    g_array_append_val (summary->pieces, piece);
    if (piece.ids == NULL)
      return FALSE;
    for (guint32 i = 0; i < piece.n_groups; i++) {
      const guint32 id = piece.ids[i] = (guint32) task * TN_CHUNK_ROWS + i,
                    own_id = id >> summary->partitions.bits;
      if (own_id % TN_RECORDS_PER_PAGE == 0 &&
          !tn_id_records_cover (&tn_group_partition_of (&summary->partitions, id)->records, &own_id, 1))
        return FALSE;
    }
  }
  return TRUE;
}

gboolean
tn_summary_add_to_groups (TnSummary *summary, TnJob *job, const TnChunk *table, const guint32 *ids,
                          guint32 n_groups, guint32 first_row)
{
  return (first_row > 0 || (tn_summary_start (summary, job) && list_groups (summary, n_groups))) &&
         tn_workers_span (job->workers, tn_chunk_n_rows (table), TN_CHUNK_ROWS, add_span,
                          &(Grouped){ summary, job, table, ids, first_row });
}

TnChunk *
tn_summary_end_groups (TnSummary *summary, TnJob *job)
{
  return tn_summary_finish (summary, job) ? tn_summary_whole (summary, job) : NULL;
}
