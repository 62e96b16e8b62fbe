/* A group that memory cannot hold comes in slices: see TnSlice. A column carries its count or its total from
 * one to the next, and the rows that it looks back at are kept. */
#include "blocks/window/window.h"

#include "base/limits.h"

/* The last of the windows before this one to write the column, or NULL. */
static const TnWindowColumn *
find_maker (const TnWindowColumn *windows, const TnWindowColumn *window, guint column)
{
  while (window-- > windows)
    if (window->writes == column)
      return window;
  return NULL;
}

static gboolean
keeps_source (const TnWindowColumn *window)
{
  return window->function == TN_WINDOW_FILL_DOWN ||
         (window->function == TN_WINDOW_RUNNING && tn_measure_picks_a_cell (window->measure.function));
}

TnSliceRound
tn_window_round (const TnWindowColumn *window, const TnRowOrder *order)
{
  if (window->function != TN_WINDOW_MEASURE)
    return TN_SLICE_OWN;
  return tn_measure_follows_order (window->measure.function) && order->n_keys > 0 ? TN_SLICE_SURVEYED_IN_ORDER
                                                                                  : TN_SLICE_SURVEYED;
}

gboolean
tn_window_needs_order (const TnWindowColumn *window, const TnRowOrder *order)
{
  if (window->function == TN_WINDOW_FORMULA)
    return window->calculation.context.neighbours->len > 0;
  return tn_window_round (window, order) != TN_SLICE_SURVEYED;
}

/* How far a formula looks ahead, or with a `sign` of -1 behind. */
static guint32
reach_of (const TnWindowColumn *window, int sign)
{
  const GArray *neighbours = window->calculation.context.neighbours;
  gint64 reach = 0;

  for (guint i = 0; i < neighbours->len; i++)
    if (g_array_index (neighbours, TnNeighbour, i).column != TN_NO_COLUMN)
      reach = MAX (reach, sign * (gint64) g_array_index (neighbours, TnNeighbour, i).offset);
  return (guint32) MIN (reach, TN_MAX_ROWS);
}

/* What a pass makes is not known for the rows after a slice, or in a survey. */
static gboolean
needs_another_pass (const TnWindowColumn *first, const TnWindowColumn *window)
{
  const TnWindowFunction function = window->function;
  const gboolean sees_later = function == TN_WINDOW_MEASURE || function == TN_WINDOW_NEXT ||
                              function == TN_WINDOW_FILL_UP ||
                              (function == TN_WINDOW_FORMULA && reach_of (window, 1) > 0);

  for (guint column = 0; sees_later && column < window->n_seen; column++)
    if (window->reads[column] && find_maker (first, window, column) != NULL)
      return TRUE;
  return FALSE;
}

static void
add_to_pass (TnWindowPass *pass, const TnWindowColumn *window, const TnRowOrder *order)
{
  TnSlicing *slicing = &pass->slicing;
  guint32 behind = 0, ahead = 0;

  switch (window->function) {
  case TN_WINDOW_FORMULA:
    behind = reach_of (window, -1);
    ahead = reach_of (window, 1);
    break;
  case TN_WINDOW_MEASURE:
    *(tn_window_round (window, order) == TN_SLICE_SURVEYED ? &slicing->surveys : &slicing->surveys_in_order) =
      TRUE;
    if (tn_summary_list_counted (window->summary, window->n_seen) != NULL)
      pass->counted[window->sliced_column] = TRUE;
    break;
  case TN_WINDOW_FILL_UP:
    pass->sought[window->sliced_column] = TRUE;
    break;
  case TN_WINDOW_NEXT:
    ahead = window->reach;
    break;
  case TN_WINDOW_PREVIOUS:
    behind = window->reach;
    break;
  default:
    behind = (guint32) tn_window_needs_ties (window->function);
    slicing->keeps_ties |= window->span > 0;
  }
  if (tn_window_needs_order (window, order))
    slicing->order = order;
  slicing->n_ahead = MAX (slicing->n_ahead, ahead);
  pass->n_behind = MAX (pass->n_behind, behind);
  pass->end++;
}

static void
clear_pass (gpointer data)
{
  TnWindowPass *pass = data;

  tn_schema_unref (pass->slicing.schema);
  g_free (pass->sought);
  g_free (pass->counted);
}

static TnWindowPass *
add_pass (GArray *passes, guint first, guint n_columns)
{
  TnWindowPass pass = { { .order = &tn_table_order },
                        first,
                        first,
                        .sought = g_new0 (guint8, n_columns),
                        g_new0 (guint8, n_columns) };

  pass.slicing.sought = pass.sought;
  pass.slicing.counted = pass.counted;
  g_array_append_val (passes, pass);
  return &g_array_index (passes, TnWindowPass, passes->len - 1);
}

static TnSchema *
list_results (const TnSchema *input, const TnWindowColumn *windows, guint n_windows)
{
  TnSchema *schema = tn_schema_new ();

  for (guint column = 0; column < input->n_columns + n_windows; column++) {
    g_autofree char *name = g_strdup_printf ("%u", column);

    tn_schema_add (schema, name,
                   column < input->n_columns ? input->columns[column].type
                                             : windows[column - input->n_columns].measure.result);
  }
  return schema;
}

GArray *
tn_windows_plan_passes (TnWindowColumn *windows, guint n_windows, const TnSchema *input,
                        const TnRowOrder *order)
{
  GArray *passes = g_array_new (FALSE, FALSE, sizeof (TnWindowPass));
  TnWindowPass *pass = add_pass (passes, 0, input->n_columns + 1);

  g_array_set_clear_func (passes, clear_pass);
  for (guint i = 0; i < n_windows; i++) {
    const TnWindowColumn *maker = find_maker (windows, &windows[i], windows[i].measure.column);

    if (needs_another_pass (&windows[pass->first], &windows[i])) {
      pass->slicing.schema = list_results (input, windows, i);
      pass = add_pass (passes, i, input->n_columns + i);
    }
    windows[i].sliced_column =
      maker != NULL ? input->n_columns + (guint) (maker - windows) : windows[i].measure.column;
    add_to_pass (pass, &windows[i], order);
  }
  for (guint i = 1; i < passes->len; i++)
    g_array_index (passes, TnWindowPass, i - 1).slicing.then =
      &g_array_index (passes, TnWindowPass, i).slicing;
  return passes;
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
tn_windows_keep_rows (TnWindowColumn *windows, const TnWindowPass *pass, const TnWindowRows *rows)
{
  TnSlice *slice = rows->slice;
  guint32 n_behind = pass->n_behind;
  tn_autofree guint8 *is_source = tn_new0 (guint8, rows->n_rows);
  g_autoptr (GArray) kept = g_array_new (FALSE, FALSE, sizeof (guint32));

  if (is_source == NULL)
    return FALSE;
  for (const TnWindowColumn *window = windows + pass->first; window < windows + pass->end; window++) {
    if (window->latest_source < rows->n_rows)
      is_source[window->latest_source] = TRUE;
    n_behind = MAX (n_behind, window->n_in_frame);
  }
  for (guint32 place = 0; rows->order->rows != NULL && place < slice->end; place++)
    if (slice->end - place <= n_behind || is_source[rows->order->rows[place]])
      g_array_append_val (kept, rows->order->rows[place]);
  for (TnWindowColumn *window = windows + pass->first; window < windows + pass->end; window++)
    if (!keep_results (window, kept))
      return FALSE;
  return kept->len == 0 || (slice->kept = tn_chunk_take (rows->job->inputs[0].whole,
                                                         (const guint32 *) kept->data, kept->len)) != NULL;
}
