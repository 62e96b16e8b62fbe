#include "blocks/window/window.h"

#include "compute/sort.h"

typedef struct {
  TnWindowColumn *window;
  const TnWindowRows *rows;
  guint8 *present; /* for a fill */
} Work;

guint32
tn_window_groups_in (const TnWindowRows *rows, guint32 first, guint32 count, guint32 *end)
{
  *end = tn_lower_bound (rows->starts, 0, rows->n_groups, first + count);
  return tn_lower_bound (rows->starts, 0, rows->n_groups, first);
}

static gboolean
read_presence (gpointer context, guint32 first, guint32 count, G_GNUC_UNUSED TnWorker *worker)
{
  const Work *work = context;

  for (guint32 at = first; at < first + count; at += TN_BATCH)
    tn_chunk_pick_filled (work->window->cells, 0,
                          (TnPicks){ at, .count = MIN (TN_BATCH, first + count - at) }, work->present + at);
  return TRUE;
}

static void
number_group (const Work *work, guint32 group)
{
  const TnWindowColumn window = *work->window;
  const TnRowOrder order = *work->rows->order;
  const TnSlice own = tn_window_own_places (work->rows, group);
  guint32 number = window.latest.count;

  for (guint32 place = own.start; place < own.end; place++) {
    if (window.function == TN_WINDOW_ROW_NUMBER || !order.tied[place])
      number = window.function == TN_WINDOW_DENSE_RANK ? number + 1 : own.n_earlier + place - own.start + 1;
    if (window.function == TN_WINDOW_PERCENT_RANK)
      window.values[order.rows[place]].floating = (double) (number - 1) / MAX (own.n_all - 1, 1);
    else
      window.numbers[order.rows[place]] = number;
  }
  if (work->rows->slice != NULL)
    work->window->latest.count = number;
}

/* The first tiles take the rows that are left over. */
static void
tile_group (const Work *work, guint32 group)
{
  const TnSlice own = tn_window_own_places (work->rows, group);
  const guint32 size = own.n_all / work->window->reach, n_larger = own.n_all % work->window->reach;

  for (guint32 place = own.start, depth = own.n_earlier; place < own.end; place++, depth++)
    work->window->numbers[work->rows->order->rows[place]] =
      1 + (depth < n_larger * (size + 1) ? depth / (size + 1) : (depth - n_larger) / size);
}

static void
shift_group (const Work *work, guint32 group)
{
  const guint32 start = work->rows->starts[group], end = work->rows->starts[group + 1];
  const gint64 reach = work->window->reach;
  const gint64 shift = work->window->function == TN_WINDOW_PREVIOUS ? -reach : reach;
  const guint32 *rows = work->rows->order->rows;
  guint32 *sources = work->window->numbers;

  for (gint64 place = start; place < end; place++)
    sources[rows[place]] = place + shift >= start && place + shift < end ? rows[place + shift] : TN_NO_ROW;
}

static void
fill_group (const Work *work, guint32 group)
{
  const guint32 start = work->rows->starts[group], end = work->rows->starts[group + 1];
  const gboolean down = work->window->function == TN_WINDOW_FILL_DOWN;
  guint32 source = TN_NO_ROW;

  for (guint32 i = 0; i < end - start; i++) {
    const guint32 row = work->rows->order->rows[down ? start + i : end - 1 - i];
    source = work->present[row] ? row : source;
    work->window->numbers[row] = source;
  }
}

static gboolean
compute_span (gpointer context, guint32 first, guint32 count, G_GNUC_UNUSED TnWorker *worker)
{
  const Work *work = context;
  const TnWindowFunction function = work->window->function;
  guint32 end_group;

  for (guint32 group = tn_window_groups_in (work->rows, first, count, &end_group); group < end_group; group++)
    (function < TN_WINDOW_TILE    ? number_group
     : function == TN_WINDOW_TILE ? tile_group
     : function <= TN_WINDOW_NEXT ? shift_group
                                  : fill_group) (work, group);
  return TRUE;
}

static gboolean
add_to_measure (TnWindowColumn *window, const TnWindowRows *rows, const TnChunk *table)
{
  const guint32 *ids = rows->groups != NULL ? rows->groups->ids : NULL;
  g_autoptr (TnChunk) measured = tn_chunk_new (rows->n_rows);
  tn_autofree guint32 *ordered_ids = NULL;

  tn_chunk_add_columns (measured, table);
  if (window->calculation.expression != NULL) {
    g_autoptr (TnChunk) truths = tn_window_evaluate (&window->calculation, rows, table);
    if (truths == NULL)
      return FALSE;
    tn_chunk_add_columns (measured, truths);
  }
  if (window->has_failed)
    return TRUE;
  if (rows->slice != NULL && window->measure.column != TN_NO_COLUMN)
    tn_summary_use_firsts (window->summary, window->measure.column,
                           rows->job->part->firsts[window->sliced_column]);
  if (tn_window_round (window, rows->order) == TN_SLICE_SURVEYED_IN_ORDER) {
    g_autoptr (TnChunk) unordered = measured;

    if ((measured = tn_chunk_take (unordered, rows->order->rows, rows->n_rows)) == NULL ||
        (ids = ordered_ids = tn_new (guint32, rows->n_rows)) == NULL)
      return FALSE;
    for (guint32 group = 0; group < rows->n_groups; group++)
      for (guint32 place = rows->starts[group]; place < rows->starts[group + 1]; place++)
        ordered_ids[place] = group;
  }
  return tn_summary_add_to_groups (window->summary, rows->job, measured, ids, rows->n_groups,
                                   rows->slice != NULL ? rows->slice->n_earlier : 0);
}

static gboolean
measure_groups (TnWindowColumn *window, const TnWindowRows *rows, const TnChunk *table)
{
  if (rows->slice != NULL && rows->slice->round != TN_SLICE_OWN)
    return add_to_measure (window, rows, table) || !(window->has_failed = TRUE);
  /* The survey has said why. */
  if (window->has_failed)
    return !(rows->slice->is_last = TRUE);
  if (rows->slice == NULL && !add_to_measure (window, rows, table))
    return FALSE;
  if (window->summary != NULL)
    window->measured = tn_summary_end_groups (window->summary, rows->job);
  g_clear_pointer (&window->summary, tn_summary_free);
  window->borrows_numbers = rows->groups != NULL;
  window->numbers = window->borrows_numbers ? rows->groups->ids : tn_new0 (guint32, rows->n_rows);
  window->cells = window->measured != NULL ? tn_chunk_ref (window->measured) : NULL;
  return window->numbers != NULL && window->cells != NULL;
}

gboolean
tn_window_compute (TnWindowColumn *window, const TnWindowRows *rows, const TnChunk *table)
{
  const TnWindowFunction function = window->function;
  const gboolean fills = function == TN_WINDOW_FILL_DOWN || function == TN_WINDOW_FILL_UP;
  tn_autofree guint8 *present = fills ? tn_new (guint8, rows->n_rows) : NULL;
  Work work = { window, rows, present };

  if (function == TN_WINDOW_MEASURE)
    return measure_groups (window, rows, table);
  if (function == TN_WINDOW_FORMULA)
    return tn_window_calculate (window, rows, table);
  if (tn_measure_picks_a_cell (window->measure.function)) {
    window->cells = tn_chunk_new (rows->n_rows);
    tn_chunk_add_column (window->cells, table, window->measure.column);
  }
  if (function >= TN_WINDOW_RUNNING)
    return tn_window_slide (window, rows, table);
  if (function == TN_WINDOW_PERCENT_RANK)
    window->values = tn_new0 (TnWindowValue, rows->n_rows);
  else
    window->numbers = tn_new0 (guint32, rows->n_rows);
  return (window->values != NULL || window->numbers != NULL) &&
         (!fills || (present != NULL && tn_workers_span (rows->job->workers, rows->n_rows, TN_WINDOW_SPAN,
                                                         read_presence, &work))) &&
         tn_workers_span (rows->job->workers, rows->n_rows, TN_WINDOW_SPAN, compute_span, &work);
}

static gboolean
spell_row (const TnWindowColumn *window, guint32 row, TnCellsBuilder *builder)
{
  const TnType type = window->measure.result;

  if (window->values == NULL)
    return tn_add_exact_cell (builder, window->numbers[row], type);

  const TnWindowValue value = window->values[row];
  if (value.exact == TN_WINDOW_BLANK)
    return tn_add_blank_cell (builder);
  return type.kind == TN_FLOAT ? tn_add_float_cell (builder, value.floating)
                               : tn_add_exact_cell (builder, value.exact, type);
}

TnChunk *
tn_window_column (const TnWindowColumn *window, guint32 first, guint32 count, TnLog *log)
{
  if (window->cells != NULL)
    return window->numbers != NULL ? tn_chunk_take (window->cells, window->numbers + first, count)
                                   : tn_chunk_slice (window->cells, first, count);

  g_autoptr (TnChunk) chunk = tn_chunk_new (count);
  g_auto (TnCellsBuilder) builder = { 0 };
  tn_cells_builder_init (&builder, 1, count);
  for (guint32 row = first; row < first + count; row++)
    if (!spell_row (window, row, &builder)) {
      tn_fail_too_large (log, "columns", window->name, window->measure.result);
      return NULL;
    }
  return tn_chunk_add_built (chunk, &builder) ? g_steal_pointer (&chunk) : NULL;
}

typedef struct {
  TnTable *pieces;
  TnLog log;
} Span;

typedef struct {
  const TnJob *job;
  TnWindowMaker make;
  gpointer context;
  Span *spans;
} Collection;

static gboolean
collect_span (gpointer context, guint32 first, guint32 count, TnWorker *worker)
{
  const Collection *collection = context;
  Span *span = &collection->spans[first / TN_WINDOW_SPAN];

  return collection->make (collection->context,
                           &(TnStep){ collection->job, &span->log, worker, .first_row = first }, count,
                           span->pieces);
}

TnChunk *
tn_window_collect (const TnWindowRows *rows, TnType type, TnWindowMaker make, gpointer context)
{
  const guint32 n_spans = (rows->n_rows - 1) / TN_WINDOW_SPAN + 1;
  TnJob *job = rows->job;
  g_autoptr (TnSchema) schema = tn_schema_new ();
  g_autofree Span *spans = g_new0 (Span, n_spans);

  tn_schema_add (schema, "result", type);
  for (guint32 i = 0; i < n_spans; i++)
    spans[i].pieces = tn_table_new (schema);

  const gboolean done = tn_workers_span (job->workers, rows->n_rows, TN_WINDOW_SPAN, collect_span,
                                         &(Collection){ job, make, context, spans });
  g_autoptr (TnTable) all = tn_table_new (schema);
  for (Span *span = spans; span < spans + n_spans; span++) {
    for (guint i = 0; i < span->pieces->n_chunks; i++)
      tn_table_append (all, span->pieces->chunks[i]);
    if (tn_log_find (&job->log, TN_ERROR) == NULL)
      tn_log_move (&job->log, &span->log);
    tn_log_clear (&span->log);
    tn_table_unref (span->pieces);
  }
  return done ? tn_table_flatten (all, job->workers) : NULL;
}

static gboolean
spell_span (gpointer window, TnStep *step, guint32 count, TnTable *pieces)
{
  g_autoptr (TnChunk) piece = tn_window_column (window, (guint32) step->first_row, count, step->log);

  if (piece != NULL)
    tn_table_append (pieces, piece);
  return piece != NULL;
}

void
tn_window_clear_result (TnWindowColumn *window)
{
  g_clear_pointer (&window->cells, tn_chunk_unref);
  g_clear_pointer (&window->values, tn_free);
  tn_free (window->borrows_numbers ? NULL : window->numbers);
  window->numbers = NULL;
  window->is_read = FALSE;
}

TnChunk *
tn_window_whole_column (TnWindowColumn *window, const TnWindowRows *rows)
{
  if (window->is_read)
    return window->cells;

  g_autoptr (TnChunk) whole = window->cells != NULL
                                ? tn_window_column (window, 0, rows->n_rows, NULL)
                                : tn_window_collect (rows, window->measure.result, spell_span, window);
  const guint32 n_kept = window->kept != NULL ? tn_chunk_n_rows (window->kept) : 0;
  g_autoptr (TnChunk) rest = whole != NULL ? tn_chunk_slice (whole, n_kept, rows->n_rows - n_kept) : NULL;

  tn_window_clear_result (window);
  window->cells = n_kept > 0 && rest != NULL
                    ? tn_chunks_flatten ((TnChunk *[]){ window->kept, rest }, 2, rows->job->workers)
                    : g_steal_pointer (&whole);
  window->is_read = window->cells != NULL;
  return window->cells;
}

void
tn_window_clear (TnWindowColumn *window)
{
  tn_window_clear_result (window);
  tn_calculation_clear (&window->calculation);
  g_clear_pointer (&window->calculation.context.neighbours, g_array_unref);
  g_clear_pointer (&window->summary, tn_summary_free);
  g_clear_pointer (&window->waves, tn_waves_free);
  tn_chunk_unref (window->measured);
  tn_chunk_unref (window->kept);
  g_free (window->name);
  g_free (window->reads);
}
