#include "blocks/pivot/pivot.h"

#include "base/limits.h"
#include "settings/json.h"

#define CELLS_PER_TASK 65536U
#define BLANK_NAME "(blank)"

/* The rows or the columns of the wide table. */
typedef struct {
  guint32 length, n_ids;
  guint32 *ids;         /* of each cell */
  guint32 *places;      /* of each id */
  guint32 *heads;       /* the first cell at each place */
  guint32 *appearances; /* once sorted: the place that each had before */
} Axis;

static void
axis_clear (Axis *axis)
{
  tn_free (axis->ids);
  tn_free (axis->places);
  tn_free (axis->heads);
  tn_free (axis->appearances);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Axis, axis_clear)

static void
place_heads (Axis *axis)
{
  for (guint32 place = 0; place < axis->length; place++)
    axis->places[axis->ids[axis->heads[place]]] = place;
}

static gboolean
axis_init (Axis *axis, const TnChunk *cells, const TnKeyPart *parts, guint n_parts, TnWorkers *workers)
{
  g_autoptr (TnGroups) groups =
    tn_groups_new (&(TnKeyRule){ parts, n_parts, TN_BLANK_IS_A_VALUE }, cells, workers);

  if (groups == NULL)
    return FALSE;
  *axis = (Axis){ tn_dictionary_n_keys (groups->dictionary),
                  groups->n_groups,
                  g_steal_pointer (&groups->ids),
                  tn_new (guint32, groups->n_groups),
                  tn_dictionary_list (groups->dictionary, workers),
                  NULL };
  if (axis->places == NULL || axis->heads == NULL)
    return FALSE;
  tn_dictionary_to_rows (groups->dictionary, axis->heads, axis->length);
  place_heads (axis);
  return TRUE;
}

static gboolean
axis_sort (Axis *axis, const TnChunk *cells, const TnKeyPart *part, TnWorkers *workers)
{
  g_autoptr (TnChunk) heads = tn_chunk_take (cells, axis->heads, axis->length);
  TnRowOrder order = { &(TnSortKey){ part->column, part->type, FALSE }, .n_keys = 1 };
  const gboolean sorted =
    heads != NULL && tn_row_order_sort (&order, heads, (guint32[]){ 0, axis->length }, 1, FALSE, workers);
  tn_autofree guint32 *old_heads = axis->heads;

  axis->appearances = order.rows;
  if ((axis->heads = tn_new (guint32, axis->length)) == NULL || !sorted)
    return FALSE;
  for (guint32 place = 0; place < axis->length; place++)
    axis->heads[place] = old_heads[axis->appearances[place]];
  place_heads (axis);
  return TRUE;
}

static void
add_columns (const TnSpread *spread, const TnChunk *named, const Axis *columns, TnPlan *plan)
{
  TnSchema *result = plan->outputs[0].schema;
  GString *details = g_string_new ("{\"headings\": [");

  for (guint32 place = 0; place < columns->length; place++) {
    const TnText value = tn_chunk_cell (named, spread->n_row_parts, columns->heads[place]);
    g_autofree char *wanted =
      value.length > 0 ? g_strndup (value.bytes, value.length) : g_strdup (BLANK_NAME);
    g_autofree char *name = tn_schema_free_name (result, wanted);

    if (!g_str_equal (name, wanted))
      tn_log_note (plan->log, "namesFrom",
                   "pivot-column-renamed|The name %s is taken, so the column for that value is %s.",
                   TN_NAME (wanted), TN_NAME (name));
    tn_schema_add_like (result, name, &spread->values)->role = TN_ROLE_ADDED;
    tn_json_append_string (g_string_append (details, place > 0 ? ", " : ""), value.length > 0 ? wanted : "");
  }
  if (spread->has_totals) {
    g_autofree char *name = tn_schema_free_name (result, TN_PIVOT_TOTAL_NAME);
    tn_schema_add (result, name, spread->total_type)->role = TN_ROLE_ADDED;
  }
  tn_plan_give_details (plan, g_string_free_to_bytes (g_string_append (details, "]}")));
}

typedef struct {
  const TnSpread *spread;
  const Axis *rows, *columns;
  guint32 width;
  guint32 rows_per_task;
  guint32 *grid; /* row after row: one more than each cell's row in the long table, or 0 */
  TnChunk **chunks;
} Layout;

static gboolean
place_cells (gpointer context, guint32 first, guint32 count, G_GNUC_UNUSED TnWorker *worker)
{
  const Layout layout = *(const Layout *) context;
  const Axis rows = *layout.rows, columns = *layout.columns;

  for (guint32 cell = first; cell < first + count; cell++)
    layout.grid[(gsize) rows.places[rows.ids[cell]] * layout.width + columns.places[columns.ids[cell]]] =
      cell + 1;
  return TRUE;
}

/* Adds `width` columns, of those rows of the source's column that the grid names, or with NULL of all in
 * order. */
static gboolean
add_values (TnChunk *chunk, const TnSpread *spread, const TnChunk *source, guint column, const guint32 *grid,
            guint32 width, TnArena *arena)
{
  const guint32 n_cells = tn_chunk_n_rows (chunk) * width;
  TnText *values = tn_arena_new (arena, TnText, n_cells);
  g_autoptr (TnChunk) cells = grid != NULL ? tn_chunk_take (source, grid, n_cells) : NULL;
  g_auto (TnCellsBuilder) builder = { 0 };

  if (grid != NULL && cells == NULL)
    return FALSE;
  tn_chunk_read (grid != NULL ? cells : source, column, 0, n_cells, values);
  tn_cells_builder_init (&builder, width, tn_chunk_n_rows (chunk));
  for (guint32 i = 0; i < n_cells; i++)
    tn_cells_builder_add (&builder, values[i].length > 0 ? values[i] : spread->fill);
  return tn_chunk_add_built (chunk, &builder);
}

static gboolean
lay_out_rows (gpointer context, guint32 first, guint32 count, TnWorker *worker)
{
  const Layout *layout = context;
  const TnSpread *spread = layout->spread;
  const TnChunk *all_totals = spread->totals[TN_TOTAL_OF_ROWS];
  guint32 *grid = layout->grid + (gsize) first * layout->width;
  g_autoptr (TnChunk) heads = tn_chunk_take (spread->cells, layout->rows->heads + first, count);
  g_autoptr (TnChunk) totals = all_totals != NULL ? tn_chunk_slice (all_totals, first, count) : NULL;

  G_STATIC_ASSERT (0U - 1 == TN_NO_ROW);
  for (guint32 i = 0; i < count * layout->width; i++)
    grid[i]--;
  if (heads == NULL)
    return FALSE;

  TnChunk *chunk = layout->chunks[first / layout->rows_per_task] = tn_chunk_new (count);
  for (guint column = 0; column < spread->n_row_parts; column++)
    tn_chunk_add_column (chunk, heads, column);
  return add_values (chunk, spread, spread->cells, spread->n_row_parts + 1, grid, layout->width,
                     &worker->arena) &&
         (totals == NULL ||
          add_values (chunk, spread, totals, tn_chunk_n_columns (totals) - 1, NULL, 1, &worker->arena));
}

static gboolean
add_total_row (const TnSpread *spread, const Axis *columns, TnTable *result)
{
  const TnChunk *totals = spread->totals[TN_TOTAL_OF_COLUMNS];
  g_autoptr (TnChunk) chunk = tn_chunk_new (1);
  g_auto (TnArena) arena = { 0 };

  if (!tn_chunk_add_constant (chunk, tn_text (TN_PIVOT_TOTAL_NAME)))
    return FALSE;
  for (guint column = 1; column < spread->n_row_parts; column++)
    tn_chunk_add_blank (chunk);
  if (!add_values (chunk, spread, totals, tn_chunk_n_columns (totals) - 1, columns->appearances,
                   columns->length, &arena) ||
      !add_values (chunk, spread, spread->totals[TN_TOTAL_OF_ALL], 0, NULL, 1, &arena))
    return FALSE;
  tn_table_append (result, chunk);
  return TRUE;
}

static gboolean
lay_out (const TnSpread *spread, const Axis *rows, const Axis *columns, TnJob *job)
{
  const guint32 rows_per_task = CELLS_PER_TASK / columns->length;
  const guint32 n_tasks = (rows->length - 1) / rows_per_task + 1;
  const guint64 n_cells = (guint64) rows->length * columns->length;

  /* Each cell takes a place in the grid, an offset and at least a comma. */
  if (n_cells * (2 * sizeof (guint32) + 1 + spread->fill.length) > tn_memory_available () &&
      !tn_memory_may_page ())
    return tn_log_fail (&job->log, "namesFrom",
                        "pivot-exceeds-memory|%s by %s will not fit in memory. Take the names from a column "
                        "with fewer different values, or filter the rows first.",
                        TN_COUNTED (rows->length, "%s row", "%s rows"),
                        TN_COUNTED (columns->length, "%s column", "%s columns"));

  tn_autofree guint32 *grid = tn_new0 (guint32, n_cells);
  g_autofree TnChunk **chunks = g_new0 (TnChunk *, n_tasks);
  Layout layout = { spread, rows, columns, columns->length, rows_per_task, grid, chunks };
  const gboolean done =
    grid != NULL &&
    tn_workers_span (job->workers, tn_chunk_n_rows (spread->cells), CELLS_PER_TASK, place_cells, &layout) &&
    tn_workers_span (job->workers, rows->length, rows_per_task, lay_out_rows, &layout);

  for (guint32 task = 0; task < n_tasks; task++) {
    if (done)
      tn_table_append (job->result, chunks[task]);
    tn_chunk_unref (chunks[task]);
  }
  return done;
}

/* Along an axis that is still in order of first appearance, or with NULL of all cells. */
static gboolean
add_up_cells (TnSpread *spread, guint which, const Axis *axis, TnJob *job)
{
  if (spread->adders[which] == NULL)
    return TRUE;

  const guint32 length = axis != NULL ? axis->length : 1;
  g_autoptr (TnChunk) values = tn_chunk_new (tn_chunk_n_rows (spread->cells));
  tn_autofree guint32 *ids = tn_new0 (guint32, length);
  tn_chunk_add_column (values, spread->cells, spread->n_row_parts + 1);

  g_autoptr (TnChunk) totals =
    tn_summary_add_to_groups (spread->adders[which], job, values, axis != NULL ? axis->ids : NULL,
                              axis != NULL ? axis->n_ids : 1, 0)
      ? tn_summary_end_groups (spread->adders[which], job)
      : NULL;
  if (totals == NULL || ids == NULL)
    return FALSE;
  for (guint32 place = 0; axis != NULL && place < length; place++)
    ids[place] = axis->ids[axis->heads[place]];
  return (spread->totals[which] = tn_chunk_take (totals, ids, length)) != NULL;
}

/* Gives the cells their ids, on an axis that was made of other rows. */
static gboolean
axis_find (Axis *axis, const TnChunk *named, const TnChunk *cells, const TnKeyPart *part, TnWorkers *workers)
{
  const TnKeyRule rule = { part, 1, TN_BLANK_IS_A_VALUE };
  g_autoptr (TnGroups) groups = tn_groups_new (&rule, named, workers);
  tn_autofree guint32 *named_ids = axis->ids;

  axis->ids = tn_new (guint32, tn_chunk_n_rows (cells));
  if (groups == NULL || axis->ids == NULL || !tn_groups_find_whole (groups, &rule, cells, workers, axis->ids))
    return FALSE;
  tn_dictionary_to_rows (groups->dictionary, axis->ids, tn_chunk_n_rows (cells));
  for (guint32 cell = 0; cell < tn_chunk_n_rows (cells); cell++)
    axis->ids[cell] = named_ids[axis->ids[cell]];
  return TRUE;
}

/* In parts, the names are those of all the rows. */
gboolean
tn_spread (TnSpread *spread, TnPlan *plan, TnJob *job)
{
  const TnKeyPart *names = &spread->parts[spread->n_row_parts];
  g_auto (Axis) rows = { 0 };
  g_auto (Axis) columns = { 0 };
  g_autoptr (TnChunk) surveyed =
    job->survey != NULL ? tn_chunk_place (job->survey->values, &names->column, names->column + 1) : NULL;
  const TnChunk *named = surveyed != NULL ? surveyed : spread->cells;

  job->result = tn_table_new (job->outputs[0].schema);
  if (named == NULL || tn_chunk_n_rows (named) == 0)
    return TRUE;
  if (!axis_init (&columns, named, names, 1, job->workers))
    return FALSE;
  if (spread->n_row_parts + columns.length > TN_MAX_COLUMNS)
    return tn_log_fail (&job->log, "namesFrom",
                        "pivot-too-many-columns|The column in `namesFrom` has %s, and a table can have only "
                        "%s columns. Choose one with fewer, or filter the rows first.",
                        TN_COUNTED (columns.length, "%s different value", "%s different values"),
                        TN_COUNT (TN_MAX_COLUMNS));
  if (!add_up_cells (spread, TN_TOTAL_OF_COLUMNS, &columns, job) ||
      (spread->sorted && !axis_sort (&columns, named, names, job->workers)))
    return FALSE;
  if (spread->cells != NULL &&
      ((surveyed != NULL && !axis_find (&columns, named, spread->cells, names, job->workers)) ||
       !axis_init (&rows, spread->cells, spread->parts, spread->n_row_parts, job->workers) ||
       !add_up_cells (spread, TN_TOTAL_OF_ROWS, &rows, job) ||
       !add_up_cells (spread, TN_TOTAL_OF_ALL, NULL, job)))
    return FALSE;

  add_columns (spread, named, &columns, plan);
  return (rows.length == 0 || lay_out (spread, &rows, &columns, job)) &&
         (spread->totals[TN_TOTAL_OF_ALL] == NULL || add_total_row (spread, &columns, job->result));
}
