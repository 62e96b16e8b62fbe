/* The rows of one key as slices that each fit in memory: ranges of the block's order, whose rows keep the
 * table's. */
#include "engine/spill/internal.h"

#include "base/limits.h"

typedef struct {
  TnTable *table;
  guint32 first, count;
  TnSliceRound round;
  TnTable *others; /* or NULL: the other input's rows that fall in it */
} Range;

struct TnSlicer {
  TnInputPart part; /* the slice at hand */
  TnSlice slice;
  const TnSlicing *slicing;
  TnSorting sorting;
  guint64 allowance;
  guint input;           /* that is sliced */
  gboolean has_said_all; /* with its first slice */
  GArray *ranges;        /* those of the surveys come first */
  GPtrArray *corners;    /* of each, where the other input is dealt with them */
  guint *next_filled;    /* for each column, a range that is at or before the next one with a value */
  GPtrArray *firsts;
  guint next;
};

static void
clear_range (gpointer data)
{
  Range *range = data;

  g_clear_pointer (&range->table, tn_table_unref);
  g_clear_pointer (&range->others, tn_table_unref);
}

static Range *
range_at (const TnSlicer *self, guint index)
{
  return &g_array_index (self->ranges, Range, index);
}

/* Takes its `others`. */
static void
add_range (TnSlicer *self, Range range)
{
  tn_table_ref (range.table);
  g_array_append_val (self->ranges, range);
}

/* All but `margin` rows at either end. */
static void
cut (TnSlicer *self, TnTable *table, guint32 margin, TnSliceRound round)
{
  const guint32 most = (guint32) MAX (table->n_rows / (tn_table_cost (table) / self->allowance + 1), 1);

  for (guint32 first = margin; first < table->n_rows - margin; first += most)
    add_range (self, (Range){ table, first, MIN (most, table->n_rows - margin - first), .round = round });
}

/* Takes both tables. `n_dealt` counts the rows of the one that they are a part of. */
static gboolean
deal (TnSlicer *self, TnTable *taken, TnTable *others, guint32 n_dealt)
{
  g_autoptr (TnTable) table = taken;
  const guint32 n_rows = table->n_rows;
  TnFollower follower = { others, .keys = self->slicing->other_key };

  if (n_rows <= 1 || n_rows == n_dealt || tn_table_cost (table) < self->allowance) {
    if (n_rows > 0)
      add_range (self, (Range){ table, .count = n_rows, .others = others });
    return TRUE;
  }

  g_autoptr (GPtrArray) parts =
    tn_deal_ranges (&self->sorting, g_steal_pointer (&table), others != NULL ? &follower : NULL);
  g_autoptr (GPtrArray) other_parts = follower.parts;
  tn_table_unref (follower.table);
  for (guint i = 0; parts != NULL && i < parts->len; i++)
    if (!deal (self, g_steal_pointer (&parts->pdata[i]),
               other_parts != NULL ? g_steal_pointer (&other_parts->pdata[i]) : NULL, n_rows))
      return FALSE;
  return parts != NULL;
}

/* A join that would blow up is left to refuse, with its count. */
gboolean
tn_slices_are_needed (const TnStage *stage, const TnInputPart *part)
{
  const TnSlicing *slicing = &stage->plan.bindings->parting.slicing;
  const TnTable *table = part->tables[stage->feeds->len - 1];

  return part->has_one_key && part->slice == NULL && slicing->order != NULL && table->n_rows > 2 &&
         tn_table_cost (table) > tn_spill_allowance (stage->job.workers) &&
         (stage->feeds->len == 1 || slicing->meets_ends || slicing->other_key != NULL ||
          (guint64) part->tables[0]->n_rows * table->n_rows <= TN_MAX_ROWS);
}

/* The same ranges come once more. */
static void
survey_in_order (TnSlicer *self, guint first)
{
  for (guint i = first, end = self->ranges->len; i < end; i++) {
    add_range (self, *range_at (self, i));
    range_at (self, i)->round = TN_SLICE_SURVEYED_IN_ORDER;
  }
}

static gboolean
find_corners (gpointer context, gsize index, G_GNUC_UNUSED TnWorker *worker)
{
  const TnSlicer *self = context;
  g_autoptr (TnWorkers) alone = tn_workers_new_alone (self->sorting.stage->job.workers);

  self->corners->pdata[index] =
    tn_find_corners (range_at (self, (guint) index)->table, self->sorting.keys, alone);
  return self->corners->pdata[index] != NULL;
}

static gboolean
list_ranges (TnSlicer *self, TnTable *table, TnTable *others)
{
  const TnSlicing *slicing = self->slicing;

  if (slicing->surveys)
    cut (self, table, 0, TN_SLICE_SURVEYED);
  if (slicing->meets_ends) {
    add_range (self, (Range){ table, .count = 1 });
    add_range (self, (Range){ table, table->n_rows - 1, .count = 1 });
  }

  const guint first = self->ranges->len;
  if (self->sorting.n_keys == 0)
    cut (self, table, (guint32) slicing->meets_ends, TN_SLICE_OWN);
  else if (!deal (self, tn_table_ref (table), slicing->other_key != NULL ? tn_table_ref (others) : NULL, 0))
    return FALSE;
  if (slicing->surveys_in_order)
    survey_in_order (self, first);
  g_ptr_array_set_size (self->corners, slicing->other_key != NULL ? (int) self->ranges->len : 0);
  return tn_workers_run (self->sorting.stage->job.workers, self->corners->len, find_corners, self);
}

TnSlicer *
tn_slicer_new (TnStage *stage, const TnInputPart *part, const TnSlicing *slicing, guint pass)
{
  const guint input = stage->feeds->len - 1;
  const gboolean is_met = part->tables[0]->n_rows > 0;
  TnTable *table = part->tables[input];
  g_autoptr (TnSlicer) self = g_new (TnSlicer, 1);

  *self = (TnSlicer){
    { { tn_table_ref (part->tables[0]) }, TRUE, .slice = &self->slice },
    { .n_all = table->n_rows, .pass = pass },
    slicing,
    { slicing->order->keys, slicing->order->n_keys, .stage = stage, .keeps_ties = slicing->keeps_ties },
    tn_spill_allowance (stage->job.workers),
    input,
    input > 0 && ((stage->plan.bindings->inputs[input].needs_partner && (slicing->meets_ends || !is_met)) ||
                  (slicing->meets_all && is_met)),
    g_array_new (FALSE, FALSE, sizeof (Range)),
    g_ptr_array_new_with_free_func ((GDestroyNotify) tn_chunk_unref),
    .next_filled = g_new0 (guint, table->schema->n_columns),
  };
  g_array_set_clear_func (self->ranges, clear_range);
  if ((self->firsts = tn_find_firsts (table, slicing->counted, NULL, stage->job.workers)) == NULL)
    return NULL;
  self->part.firsts = (guint8 *const *) self->firsts->pdata;
  return list_ranges (self, table, part->tables[0]) ? g_steal_pointer (&self) : NULL;
}

void
tn_slicer_free (TnSlicer *self)
{
  for (guint input = 0; input <= self->input; input++)
    tn_table_unref (self->part.tables[input]);
  tn_chunk_unref (self->slice.kept);
  g_array_unref (self->ranges);
  g_ptr_array_unref (self->corners);
  g_clear_pointer (&self->firsts, g_ptr_array_unref);
  g_free (self->next_filled);
  g_free (self);
}

gboolean
tn_slicer_has_more (const TnSlicer *self)
{
  return self->next < self->ranges->len && !self->slice.is_last && !(self->next > 0 && self->has_said_all);
}

static gboolean
append_range (TnTable *rows, const Range *range)
{
  for (guint32 row = range->first, count = 0; row < range->first + range->count; row += count) {
    const guint at = tn_table_chunk_at (range->table, row);
    const guint32 first = row - range->table->first_rows[at];
    TnChunk *stored = range->table->chunks[at];

    count = MIN (tn_chunk_n_rows (stored) - first, range->first + range->count - row);
    if (count == tn_chunk_n_rows (stored)) {
      tn_table_append (rows, stored);
      continue;
    }

    g_autoptr (TnChunk) chunk = tn_chunk_load (stored, tn_alloc);
    if (chunk == NULL)
      return FALSE;

    g_autoptr (TnChunk) some = tn_chunk_slice (chunk, first, count);
    tn_table_append (rows, some);
  }
  return TRUE;
}

TnChunk *
tn_store_numbered (const TnChunk *rows)
{
  g_autoptr (TnCells) numbers = tn_find_places (rows, 0);
  g_autoptr (TnChunk) numbered = tn_chunk_pick_columns (rows, NULL, tn_chunk_n_columns (rows));

  if (numbers == NULL)
    return NULL;
  tn_chunk_add_cells (numbered, numbers);
  return tn_chunk_store (numbered);
}

/* By way of the disk, so that they are laid out as the others and pin nothing. */
static gboolean
append_kept (TnTable *rows, const TnChunk *kept)
{
  g_autoptr (TnChunk) stored = tn_store_numbered (kept);

  if (stored != NULL)
    tn_table_append (rows, stored);
  return stored != NULL;
}

/* In the table's order, which their last column gives. */
static gboolean
append_merged (const TnSlicer *self, TnTable *rows, const TnTable *ranges)
{
  TnWorkers *workers = self->sorting.stage->job.workers;
  const TnSortKey number = { rows->schema->n_columns, tn_type_of (TN_INTEGER), FALSE };
  g_autoptr (TnChunk) whole = tn_table_flatten (ranges, workers);
  tn_autofree guint32 *order = tn_sort_rows (&(TnSorting){ &number, .n_keys = 1 }, whole, workers);

  for (guint32 first = 0; order != NULL && first < ranges->n_rows; first += TN_CHUNK_ROWS) {
    g_autoptr (TnChunk) some =
      tn_chunk_take (whole, order + first, MIN (TN_CHUNK_ROWS, ranges->n_rows - first));
    g_autoptr (TnChunk) stored = some != NULL ? tn_chunk_store (some) : NULL;

    if (stored == NULL)
      return FALSE;
    tn_table_append (rows, stored);
  }
  return order != NULL;
}

/* A slice has at least a quarter as many rows of its own as it needs beside them, or the work would be
 * quadratic. */
static gboolean
append_own (TnSlicer *self, TnTable *rows, guint32 n_beside)
{
  g_autoptr (TnTable) own = tn_table_new (rows->schema);
  const guint first = self->next;

  do {
    if (!append_range (own, range_at (self, self->next)))
      return FALSE;
    clear_range (range_at (self, self->next++));
  } while (self->next < self->ranges->len &&
           (own->n_rows < n_beside / 4 || (self->slicing->meets_ends && self->next == 1)));
  if (self->next > first + 1 && self->sorting.n_keys > 0)
    return append_merged (self, rows, own);
  for (guint i = 0; i < own->n_chunks; i++)
    tn_table_append (rows, own->chunks[i]);
  return TRUE;
}

/* FALSE after a failure. */
static gboolean
find_value (const Range *range, guint column, gboolean *has_value)
{
  g_autoptr (TnTable) rows = tn_table_new (range->table->schema);
  guint8 filled[TN_BATCH];

  if (!append_range (rows, range))
    return FALSE;
  for (guint i = 0; !*has_value && i < rows->n_chunks; i++) {
    g_autoptr (TnChunk) chunk = tn_chunk_load (rows->chunks[i], tn_alloc);

    if (chunk == NULL)
      return FALSE;
    for (guint32 first = 0; first < tn_chunk_n_rows (chunk); first += TN_BATCH) {
      const guint32 count = MIN (TN_BATCH, tn_chunk_n_rows (chunk) - first);

      tn_chunk_pick_filled (chunk, column, (TnPicks){ first, .count = count }, filled);
      *has_value |= memchr (filled, TRUE, count) != NULL;
    }
  }
  return TRUE;
}

/* Marks the next range that has a value in the column, if there is one. */
static gboolean
seek_value (TnSlicer *self, guint column, guint8 *is_wanted)
{
  guint *next = &self->next_filled[column];

  for (*next = MAX (*next, self->next); *next < self->ranges->len; ++*next) {
    gboolean has_value = FALSE;

    if (!find_value (range_at (self, *next), column, &has_value))
      return FALSE;
    if (has_value)
      return is_wanted[*next] = TRUE;
  }
  return TRUE;
}

static gboolean
append_later (TnSlicer *self, TnTable *rows)
{
  const guint64 n_wanted = (guint64) rows->n_rows + self->slicing->n_ahead;
  g_autofree guint8 *is_wanted = g_new0 (guint8, self->ranges->len);

  for (guint column = 0; self->slicing->sought != NULL && column < rows->schema->n_columns; column++)
    if (self->slicing->sought[column] && !seek_value (self, column, is_wanted))
      return FALSE;
  for (guint i = self->next; i < self->ranges->len; i++)
    if ((rows->n_rows < n_wanted || is_wanted[i]) && !append_range (rows, range_at (self, i)))
      return FALSE;
  return TRUE;
}

static void
append_corners (const TnSlicer *self, TnTable *rows, guint first, guint end)
{
  for (guint i = first; i < MIN (end, self->corners->len); i++)
    tn_table_append (rows, self->corners->pdata[i]);
}

static void
set_table (TnSlicer *self, guint input, TnTable *taken)
{
  tn_table_unref (self->part.tables[input]);
  self->part.tables[input] = taken;
}

const TnInputPart *
tn_slicer_next (TnSlicer *self)
{
  Range *range = range_at (self, self->next);
  TnSlice *slice = &self->slice;
  TnTable *rows = tn_table_new (range->table->schema);
  const gboolean is_first = self->next == 0 || range->round != slice->round || range->others != NULL;

  set_table (self, self->input, rows);
  if (range->others != NULL)
    set_table (self, 0, g_steal_pointer (&range->others));
  else if (self->slicing->meets_ends && !is_first)
    set_table (self, 0, tn_table_new (self->part.tables[0]->schema));
  slice->n_earlier = is_first ? 0 : slice->n_earlier + slice->end - slice->start;
  slice->round = range->round;
  if (slice->kept != NULL && !append_kept (rows, slice->kept))
    return NULL;
  g_clear_pointer (&slice->kept, tn_chunk_unref);

  const guint32 n_beside = slice->round == TN_SLICE_OWN ? MAX (rows->n_rows, self->slicing->n_ahead) : 0;
  append_corners (self, rows, 0, self->next);
  slice->start = rows->n_rows;
  if (!append_own (self, rows, n_beside))
    return NULL;
  slice->end = rows->n_rows;
  append_corners (self, rows, self->next, G_MAXUINT);
  return slice->round != TN_SLICE_OWN || append_later (self, rows) ? &self->part : NULL;
}

typedef struct {
  TnSlicer *slicer;
  TnKeyedWork *work;
  TnSliceVisitor visit;
} Visits;

static gboolean
visit_next (gpointer context, G_GNUC_UNUSED gsize index, G_GNUC_UNUSED TnWorker *worker)
{
  const Visits *visits = context;
  g_autoptr (TnWorkers) alone = tn_workers_new_alone (visits->work->workers);

  pthread_mutex_lock (&visits->work->lock);
  const gboolean is_made = tn_slicer_next (visits->slicer) != NULL;
  g_autoptr (TnTable) others = tn_table_ref (visits->slicer->part.tables[0]);
  g_autoptr (TnTable) rows = tn_table_ref (visits->slicer->part.tables[1]);
  TnSlice slice = visits->slicer->slice;
  pthread_mutex_unlock (&visits->work->lock);

  return is_made && visits->visit (visits->work, &(TnInputPart){ { others, rows }, TRUE, .slice = &slice },
                                   alone) == TN_PART_DONE;
}

/* Those that share out the other input's rows need no order among them. */
TnPartOutcome
tn_slicer_visit (TnSlicer *self, TnKeyedWork *work, TnSliceVisitor visit, TnWorkers *workers)
{
  TnPartOutcome outcome = TN_PART_DONE;

  if (self->slicing->other_key != NULL && !self->has_said_all)
    return tn_workers_run (workers, self->ranges->len, visit_next, &(Visits){ self, work, visit })
             ? TN_PART_DONE
             : TN_PART_FAILED;
  while (outcome == TN_PART_DONE && tn_slicer_has_more (self))
    outcome = tn_slicer_next (self) != NULL ? visit (work, &self->part, workers) : TN_PART_FAILED;
  return outcome;
}
