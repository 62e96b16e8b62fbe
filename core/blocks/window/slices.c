/* A group that memory cannot hold comes in slices: see TnSlice. A column carries its count or its total from
 * one to the next, and the rows that it looks back at are kept. */
#include "blocks/window/window.h"

#include "base/limits.h"

/* As the windows before this one have left it. Theirs are not known for the rows after a slice, or in a
 * survey. */
static gboolean
is_input (const TnWindowColumn *windows, const TnWindowColumn *window, guint column)
{
  for (const TnWindowColumn *earlier = windows; earlier < window; earlier++)
    if (earlier->writes == column)
      return FALSE;
  return TRUE;
}

static gboolean
reads_only_input (const TnWindowColumn *windows, const TnWindowColumn *window)
{
  for (guint column = 0; column < window->n_seen; column++)
    if (window->reads[column] && !is_input (windows, window, column))
      return FALSE;
  return TRUE;
}

static gboolean
keeps_source (const TnWindowColumn *window)
{
  return window->function == TN_WINDOW_FILL_DOWN ||
         (window->function == TN_WINDOW_RUNNING && tn_measure_picks_a_cell (window->measure.function));
}

static gboolean
reach_neighbours (const TnWindowColumn *windows, const TnWindowColumn *window, TnWindowReach *reach,
                  TnSlicing *slicing)
{
  const GArray *neighbours = window->calculation.context.neighbours;

  for (guint i = 0; i < neighbours->len; i++) {
    const TnNeighbour neighbour = g_array_index (neighbours, TnNeighbour, i);
    guint32 *side = neighbour.offset < 0 ? &reach->n_behind : &slicing->n_ahead;

    if (neighbour.column == TN_NO_COLUMN)
      continue;
    if (neighbour.offset > 0 && !is_input (windows, window, neighbour.column))
      return FALSE;
    *side = (guint32) CLAMP ((guint64) ABS (neighbour.offset), *side, TN_MAX_ROWS);
  }
  return TRUE;
}

TnSliceRound
tn_window_round (const TnWindowColumn *window, const TnRowOrder *order)
{
  if (window->function != TN_WINDOW_MEASURE)
    return TN_SLICE_OWN;
  return tn_measure_follows_order (window->measure.function) && order->n_keys > 0 ? TN_SLICE_SURVEYED_IN_ORDER
                                                                                  : TN_SLICE_SURVEYED;
}

/* FALSE if it needs rows that no slice can have. */
static gboolean
find_reach (const TnWindowColumn *windows, const TnWindowColumn *window, TnWindowReach *reach,
            TnSlicing *slicing)
{
  const gboolean is_in_order = tn_window_round (window, slicing->order) == TN_SLICE_SURVEYED_IN_ORDER;

  switch (window->function) {
  case TN_WINDOW_FORMULA:
    return reach_neighbours (windows, window, reach, slicing);
  case TN_WINDOW_MEASURE:
    *(is_in_order ? &slicing->surveys_in_order : &slicing->surveys) = TRUE;
    /* A condition's first fault is looked for in the table's order. */
    return reads_only_input (windows, window) && !(is_in_order && window->calculation.expression != NULL);
  case TN_WINDOW_FILL_UP:
    reach->sought[window->measure.column] = TRUE;
    return reads_only_input (windows, window);
  case TN_WINDOW_NEXT:
    slicing->n_ahead = MAX (slicing->n_ahead, window->reach);
    return reads_only_input (windows, window);
  case TN_WINDOW_PREVIOUS:
    reach->n_behind = MAX (reach->n_behind, window->reach);
    return TRUE;
  default:
    reach->n_behind = MAX (reach->n_behind, (guint32) tn_window_needs_ties (window->function));
    slicing->keeps_ties |= window->span > 0;
    return TRUE;
  }
}

TnSlicing
tn_windows_plan_slices (const TnWindowColumn *windows, guint n_windows, const TnRowOrder *order,
                        TnWindowReach *reach)
{
  reach->sought = g_new0 (guint8, windows[n_windows - 1].n_seen + 1);

  TnSlicing slicing = { order, .sought = reach->sought };
  for (const TnWindowColumn *window = windows; window < windows + n_windows; window++)
    if (!find_reach (windows, window, reach, &slicing))
      return (TnSlicing){ 0 };
  return slicing;
}

void
tn_window_note_source (TnWindowColumn *window, const TnWindowRows *rows)
{
  window->latest_source =
    keeps_source (window) ? window->numbers[rows->order->rows[rows->slice->end - 1]] : TN_NO_ROW;
}

/* Only a column that a later one has read has all its rows as cells. */
static gboolean
keep_results (TnWindowColumn *window, const GArray *kept)
{
  g_clear_pointer (&window->kept, tn_chunk_unref);
  if (!window->is_read || kept->len == 0)
    return TRUE;

  g_autoptr (TnChunk) rows = tn_chunk_take (window->cells, (const guint32 *) kept->data, kept->len);
  return rows != NULL && (window->kept = tn_chunk_copy (rows, FALSE)) != NULL;
}

gboolean
tn_windows_keep_rows (TnWindowColumn *windows, guint n_windows, const TnWindowRows *rows, guint32 n_behind)
{
  TnSlice *slice = rows->slice;
  tn_autofree guint8 *is_source = tn_new0 (guint8, rows->n_rows);
  g_autoptr (GArray) kept = g_array_new (FALSE, FALSE, sizeof (guint32));

  if (is_source == NULL)
    return FALSE;
  for (const TnWindowColumn *window = windows; window < windows + n_windows; window++) {
    if (window->latest_source < rows->n_rows)
      is_source[window->latest_source] = TRUE;
    n_behind = MAX (n_behind, window->n_in_frame);
  }
  for (guint32 place = 0; rows->order->rows != NULL && place < slice->end; place++)
    if (slice->end - place <= n_behind || is_source[rows->order->rows[place]])
      g_array_append_val (kept, rows->order->rows[place]);
  for (TnWindowColumn *window = windows; window < windows + n_windows; window++)
    if (!keep_results (window, kept))
      return FALSE;
  return kept->len == 0 || (slice->kept = tn_chunk_take (rows->job->inputs[0].whole,
                                                         (const guint32 *) kept->data, kept->len)) != NULL;
}
