/* A pivot is a summary by its rows and its columns together, laid out wide. */
#include "blocks/pivot/pivot.h"
#include "aggregation/summary.h"
#include "block/action.h"
#include "block/naming.h"
#include "values/values.h"

typedef enum { ORDER_APPEARANCE, ORDER_SORTED } ColumnOrder;

typedef struct {
  TnList by;
  const char *names_from;
  TnMeasureSettings values;
  ColumnOrder column_order;
  const char *fill;
  gboolean totals;
} PivotSettings;

typedef struct {
  const PivotSettings *settings;
  TnSummary *summary, *totals[TN_N_PIVOT_TOTALS],
    *adders[TN_N_PIVOT_TOTALS]; /* each of the latter may be NULL */
  TnMeasureSpec measure, total;
  TnSpread spread;
  TnKeyPart *parts;
  guint names_from;
  gboolean takes_as_is; /* there is no function, so the summary also counts each cell's values */
  TnArena arena;
} PivotState;

static const TnChoice orders[] = {
  { "appearance", N_ ("As they appear"), .help = N_ ("In the order in which the names first appear.") },
  { "sorted", N_ ("Sorted"), .help = N_ ("Numbers and dates by value, text by code point.") },
  { 0 },
};

static const TnSetting declared[] = {
  { "by", N_ ("Rows"), TN_SETTING_LIST, offsetof (PivotSettings, by), .item = &tn_column_item,
    .help = N_ ("Rows that agree in these columns become one row. Unless set, all other columns count.") },
  { "namesFrom", N_ ("Columns"), TN_SETTING_COLUMN, offsetof (PivotSettings, names_from), .port = "table",
    .required = TRUE, .help = N_ ("Each different value of this column becomes a column.") },
  { "valuesFrom", N_ ("Values"), TN_SETTING_COLUMN, offsetof (PivotSettings, values.column), .port = "table",
    .help = N_ ("What goes into the new columns. Only a count can do without it.") },
  { "function", N_ ("Function"), TN_SETTING_CHOICE, offsetof (PivotSettings, values.function),
    .choices = tn_measure_choices,
    .help = N_ ("Makes one value of those that fall in one cell. Unless set, a cell may have only one.") },
  TN_MEASURE_OPTIONS (offsetof (PivotSettings, values)),
  { "totals", N_ ("Totals"), TN_SETTING_BOOLEAN, offsetof (PivotSettings, totals), .fallback = "false",
    .help =
      N_ ("Adds a last column and a last row, each with the function, or else the sum, of all its values.") },
  { "columnOrder", N_ ("Order of columns"), TN_SETTING_CHOICE, offsetof (PivotSettings, column_order),
    .choices = orders, .fallback = "\"appearance\"", .help = N_ ("The order of the new columns.") },
  { "fill", N_ ("Fill blanks with"), TN_SETTING_TEXT, offsetof (PivotSettings, fill), .or_number = TRUE,
    .advanced = TRUE, .help = N_ ("For the new cells that would be blank, such as 0.") },
  { 0 },
};

static char *
describe (const PivotSettings *settings)
{
  GString *text = g_string_new (NULL);

  if (settings->values.function == TN_MEASURE_UNSET)
    g_string_append (text, settings->values.column != NULL ? settings->values.column : "");
  else
    tn_describe_call (text, tn_measure_choices[settings->values.function].name, settings->values.column);
  g_string_append_printf (text, " across %s", settings->names_from);
  return g_string_free (text, FALSE);
}

static gboolean
validate (const PivotSettings *settings, TnLog *log)
{
  if (settings->values.column != NULL || settings->values.function == TN_MEASURE_COUNT)
    return TRUE;
  tn_log_refuse (log, "valuesFrom",
                 "values-column-missing|Name the column that fills the new cells in `valuesFrom`, or set "
                 "`function` to count.");
  tn_message_add_fix (log->messages[log->n_messages - 1], N_ ("Count Rows"), "{\"function\": \"count\"}");
  return FALSE;
}

static gboolean
plan_grouping (TnPlan *plan, PivotState *state, const PivotSettings *settings, TnGrouping *grouping)
{
  if (!tn_grouping_bind (grouping, plan, settings->by, "by"))
    return FALSE;
  if (tn_grouping_has (grouping, state->names_from))
    return tn_log_fail (
      plan->log, "by",
      "pivot-column-used-twice|%s cannot make both the rows and the columns. Take it out of `by`.",
      TN_NAME (settings->names_from));
  for (guint column = 0; !settings->by.set && column < plan->inputs[0].schema->n_columns; column++)
    if (column != state->names_from && column != state->measure.column && column != state->measure.with)
      tn_grouping_add (grouping, plan, column, "by");

  for (guint i = 0; i < grouping->n_parts; i++)
    tn_plan_carry (plan, 0, 0, grouping->parts[i].column, NULL)->role = TN_ROLE_KEY;
  state->spread.n_row_parts = grouping->n_parts;
  tn_grouping_add (grouping, plan, state->names_from, "namesFrom");

  state->spread.parts = state->parts = g_new (TnKeyPart, grouping->n_parts);
  for (guint i = 0; i < grouping->n_parts; i++)
    state->parts[i] = (TnKeyPart){ i, grouping->parts[i].type, 0 };
  return TRUE;
}

static gboolean
plan_measures (TnPlan *plan, PivotState *state, const PivotSettings *settings)
{
  TnMeasureSettings values = settings->values, total = values;

  state->takes_as_is = values.function == TN_MEASURE_UNSET;
  if (state->takes_as_is) {
    values.function = TN_MEASURE_FIRST;
    total.function = TN_MEASURE_SUM;
  }
  if (!tn_measure_bind (plan, &values, "valuesFrom", &state->measure))
    return FALSE;
  state->total = state->measure;
  return !settings->totals || !state->takes_as_is || tn_measure_bind (plan, &total, "totals", &state->total);
}

static void
plan_values (TnPlan *plan, PivotState *state, const char *name)
{
  const TnMeasureSpec *measure = &state->measure;
  const gboolean counts =
    measure->function == TN_MEASURE_COUNT || measure->function == TN_MEASURE_COUNT_DISTINCT;
  const char *fill = state->settings->fill;
  TnSpread *spread = &state->spread;

  tn_summary_add_measure (state->summary, plan, name, measure);
  if (state->takes_as_is)
    tn_summary_add_measure (state->summary, plan, name,
                            &(TnMeasureSpec){ TN_MEASURE_COUNT, measure->column, TN_NO_COLUMN, TN_NO_COLUMN,
                                              .separator = "", .result = tn_type_of (TN_INTEGER) });
  if (measure->column != TN_NO_COLUMN)
    tn_plan_rely_quietly (plan, 0, measure->column);
  if (tn_measure_picks_a_cell (measure->function)) {
    spread->values.ambiguity = plan->inputs[0].schema->columns[measure->column].ambiguity;
    spread->values.ambiguous_uses = plan->inputs[0].schema->columns[measure->column].ambiguous_uses;
  }
  spread->sorted = state->settings->column_order == ORDER_SORTED;
  spread->fill = tn_arena_copy (&state->arena, tn_text (fill != NULL ? fill : counts ? "0" : ""));
  spread->total_type = tn_type_widen (state->total.result, tn_value_type (spread->fill));
  spread->values.type = tn_type_widen (measure->result, spread->total_type);
  spread->values.type.ragged |= state->settings->totals && state->takes_as_is && measure->result.ragged;
}

static TnSummary *
plan_total_of_values (TnPlan *plan, const PivotState *state, guint which, const char *name)
{
  const TnGrouping *cells = tn_summary_grouping (state->summary);
  TnGrouping grouping = { 0 };

  for (guint i = 0; i < cells->n_parts; i++)
    if (which == (i < state->spread.n_row_parts ? TN_TOTAL_OF_ROWS : TN_TOTAL_OF_COLUMNS))
      tn_grouping_add (&grouping, plan, cells->parts[i].column, "by");

  TnSummary *summary = tn_summary_new (&grouping, "totals");
  tn_summary_add_measure (summary, plan, name, &state->total);
  return summary;
}

static TnSummary *
plan_total_of_cells (const PivotState *state, const char *name)
{
  g_autoptr (TnSchema) cells = tn_schema_new ();
  TnSummary *summary = tn_summary_new (&(TnGrouping){ 0 }, "totals");
  TnMeasureSpec sum = state->total;

  tn_schema_add (cells, name, state->measure.result);
  sum.function = TN_MEASURE_SUM;
  sum.column = 0;
  tn_summary_add_measure (summary, &(TnPlan){ .inputs = &(TnPlanInput){ .schema = cells }, .n_inputs = 1 },
                          name, &sum);
  return summary;
}

/* A total is measured from the values themselves, so that a mean is not one of means; but counts and exact
 * sums add up to the same from the cells, which are fewer. With no columns to tell rows apart, the one row is
 * its own total. */
static void
plan_totals (TnPlan *plan, PivotState *state, const char *name)
{
  const TnMeasureSpec *total = &state->total;
  const gboolean adds_cells = (total->function == TN_MEASURE_SUM || total->function == TN_MEASURE_COUNT) &&
                              total->result.kind != TN_FLOAT;

  for (guint which = 0; which < (state->spread.n_row_parts > 0 ? TN_N_PIVOT_TOTALS : 1); which++) {
    if (adds_cells)
      state->adders[which] = plan_total_of_cells (state, name);
    state->totals[which] = plan_total_of_values (plan, state, which, name);
  }
  state->spread.has_totals = TRUE;
  if (state->spread.n_row_parts > 0)
    plan->outputs[0].schema->columns[0].type = tn_type_of (TN_TEXT);
}

/* A column's total is measured over all the rows. */
static void
allow_parts (TnPlan *plan, const PivotState *state)
{
  const TnKeyPart *parts = tn_summary_grouping (state->summary)->parts;
  const guint n_row_parts = state->spread.n_row_parts;

  if (n_row_parts > 0)
    tn_plan_allow_parts (plan, (TnParting){ { { parts, n_row_parts, TN_BLANK_IS_A_VALUE } },
                                            .listed = &parts[n_row_parts],
                                            .counted = tn_summary_list_counted (
                                              state->summary, plan->inputs[0].schema->n_columns),
                                            .revisits = state->settings->totals });
}

static gboolean
plan (TnPlan *plan, PivotState *state, const PivotSettings *settings)
{
  const char *name = settings->values.column != NULL ? settings->values.column : "count";
  g_auto (TnGrouping) grouping = { 0 };

  state->settings = settings;
  state->spread.adders = state->adders;
  if (!tn_plan_bind (plan, 0, settings->names_from, "namesFrom", &state->names_from) ||
      !plan_measures (plan, state, settings) || !plan_grouping (plan, state, settings, &grouping))
    return FALSE;
  state->summary = tn_summary_new (&grouping, "valuesFrom");
  plan->traced = plan->columns_follow = TRUE;
  plan_values (plan, state, name);
  if (settings->totals)
    plan_totals (plan, state, name);
  allow_parts (plan, state);
  return TRUE;
}

/* In parts, it has no cells. */
static gboolean
only_totals (const TnJob *job)
{
  return job->survey != NULL && job->part == NULL;
}

/* A part has its rows' totals, and the node's own job the others. */
static gboolean
prepare (TnJob *job, PivotState *state)
{
  for (guint i = 0; i < TN_N_PIVOT_TOTALS; i++) {
    const gboolean is_elsewhere = job->survey != NULL && (i == TN_TOTAL_OF_ROWS) == only_totals (job);

    if (is_elsewhere || only_totals (job))
      g_clear_pointer (&state->adders[i], tn_summary_free);
    if (is_elsewhere || state->adders[i] != NULL)
      g_clear_pointer (&state->totals[i], tn_summary_free);
    if (state->totals[i] != NULL && !tn_summary_start (state->totals[i], job))
      return FALSE;
  }
  return tn_summary_prepare (state->summary, job);
}

/* Each takes its turn, even after another has failed. */
static gboolean
take_chunk (TnStep *step, PivotState *state, TnChunk *chunk)
{
  gboolean done = only_totals (step->job) || tn_summary_step (state->summary, step, chunk);

  for (guint i = 0; i < TN_N_PIVOT_TOTALS; i++)
    done &= state->totals[i] == NULL || tn_summary_step (state->totals[i], step, chunk);
  return done;
}

static gboolean
gather (G_GNUC_UNUSED TnJob *job, G_GNUC_UNUSED PivotState *state, TnDeferred *deferred)
{
  return tn_summary_gather (deferred);
}

static gboolean
fail_crowded (TnJob *job, const PivotState *state, guint32 cell, TnText count)
{
  static const TnMeasureFunction offers[] = { TN_MEASURE_SUM, TN_MEASURE_FIRST, TN_MEASURE_CONCAT,
                                              TN_MEASURE_COUNT };
  const TnSpread *spread = &state->spread;
  g_autoptr (GString) where = g_string_new (NULL);

  for (guint i = 0; i <= spread->n_row_parts; i++) {
    const TnColumn *column = i < spread->n_row_parts ? &job->outputs[0].schema->columns[i]
                                                     : &job->inputs[0].schema->columns[state->names_from];
    tn_append_phrase (where, "column-value|%s%s is %s",
                      i == 0                    ? ""
                      : i < spread->n_row_parts ? ", "
                                                : TN_ (" and "),
                      TN_NAME (column->name), TN_VALUE (tn_chunk_cell (spread->cells, i, cell)));
  }
  TnMessage *error =
    tn_log_error (&job->log, "function",
                  "pivot-cell-crowded|%s values fall in one cell, where %s. Set `function` to say how to "
                  "combine them, or add a column to `by` that tells them apart.",
                  tn_piece (TN_PIECE_NUMBER, count).text, where->str);
  for (gsize i = tn_kind_is_number (spread->values.type.kind) ? 0 : 1; i < G_N_ELEMENTS (offers); i++) {
    g_autofree char *patch = g_strdup_printf ("{\"function\": \"%s\"}", tn_measure_choices[offers[i]].name);
    tn_message_add_fix (error, tn_measure_choices[offers[i]].label, patch);
  }
  return tn_log_place_error (&job->log, tn_chunk_marked_row (spread->cells, 0, cell));
}

static gboolean
check_one_value_each (TnJob *job, const PivotState *state)
{
  const TnChunk *cells = state->spread.cells;
  TnText counts[TN_BATCH];

  for (guint32 first = 0; first < tn_chunk_n_rows (cells); first += TN_BATCH) {
    const guint32 n = MIN (TN_BATCH, tn_chunk_n_rows (cells) - first);
    tn_chunk_read (cells, state->spread.n_row_parts + 2, first, n, counts);
    for (guint32 i = 0; i < n; i++)
      if (counts[i].length > 1 || counts[i].bytes[0] > '1')
        return fail_crowded (job, state, first + i, counts[i]);
  }
  return TRUE;
}

static gboolean
finish_totals (TnJob *job, PivotState *state)
{
  for (guint i = 0; i < TN_N_PIVOT_TOTALS; i++)
    if (state->totals[i] != NULL && tn_summary_n_pieces (state->totals[i]) > 0 &&
        (!tn_summary_finish (state->totals[i], job) ||
         (state->spread.totals[i] = tn_summary_whole (state->totals[i], job)) == NULL))
      return FALSE;
  return TRUE;
}

static gboolean
settle (TnPlan *plan, TnJob *job, PivotState *state)
{
  if (!tn_summary_finish (state->summary, job))
    return FALSE;
  if (!state->takes_as_is)
    tn_summary_note_blanks (state->summary, job);
  if (tn_summary_n_pieces (state->summary) == 0)
    return finish_totals (job, state) && tn_spread (&state->spread, plan, job);

  g_autoptr (TnChunk) cells = tn_summary_whole (state->summary, job);
  if (job->part == NULL)
    g_clear_pointer (&state->summary, tn_summary_free);
  state->spread.cells = cells;
  return cells != NULL && finish_totals (job, state) &&
         (!state->takes_as_is || check_one_value_each (job, state)) && tn_spread (&state->spread, plan, job);
}

static gboolean
absorb (G_GNUC_UNUSED TnJob *job, PivotState *state, PivotState *all)
{
  tn_summary_absorb (state->summary, all->summary);
  return TRUE;
}

static void
clear (PivotState *state)
{
  g_clear_pointer (&state->summary, tn_summary_free);
  for (guint i = 0; i < TN_N_PIVOT_TOTALS; i++) {
    g_clear_pointer (&state->totals[i], tn_summary_free);
    g_clear_pointer (&state->adders[i], tn_summary_free);
    tn_chunk_unref (state->spread.totals[i]);
  }
  g_free (state->parts);
  tn_arena_clear (&state->arena);
}

static void
to_sql (TnSqlJob *step, const PivotState *state)
{
  tn_pivot_to_sql (step, tn_summary_grouping (state->summary), &state->measure,
                   state->settings->totals ? &state->total : NULL, state->takes_as_is, state->spread.fill);
}

/* The last column of numbers, or else the last: of the chosen if there are several, and else of the others.
 */
static guint
choose_values (const TnAct *act)
{
  const TnSchema *schema = act->table->schema;
  const guint count = act->n_columns > 1 ? act->n_columns : schema->n_columns;
  guint last = TN_NO_COLUMN;

  for (guint i = count; i-- > 0;) {
    const guint column = act->n_columns > 1 ? act->columns[i] : i;
    if (act->n_columns == 1 && column == act->columns[0])
      continue;
    if (tn_kind_is_number (schema->columns[column].type.kind))
      return column;
    last = last != TN_NO_COLUMN ? last : column;
  }
  return last;
}

static gboolean
has_two_columns (const TnAct *act)
{
  return act->table->schema->n_columns > 1;
}

/* The last of the other chosen columns gives the names, and any before it the rows. */
static gboolean
pivot_chosen (const TnAct *act, json_object *settings)
{
  if (!tn_settings_are_new (settings))
    return FALSE;

  const TnColumn *values = &act->table->schema->columns[choose_values (act)];
  json_object *names = NULL;
  for (guint i = 0; i < act->n_columns; i++) {
    if (tn_act_column (act, i) == values)
      continue;
    if (names != NULL)
      json_object_array_add (tn_settings_list (settings, "by"), names);
    names = tn_act_name (act, i);
  }
  json_object_object_add (settings, "namesFrom", names);
  json_object_object_add (settings, "valuesFrom", tn_setting_text (values->name));
  tn_json_add_string (settings, "function", tn_kind_is_number (values->type.kind) ? "sum" : NULL);
  return TRUE;
}

static const TnAction actions[] = {
  { "pivot", N_ ("Pivot into Columns"), TN_MENU_RESHAPE, pivot_chosen, .submenu = N_ ("Pivot"),
    .suits = has_two_columns },
  { 0 },
};

const TnBlock tn_block_pivot = {
  .name = "pivot",
  .title = N_("Pivot"),
  .summary = N_("Turns a column's values into columns, so that a long table becomes a wide one."),
  .help = N_("The new columns come from the data, so a month that is new in next month's file gets its own. Rows "
             "come in order of first appearance, and a blank name becomes the column (blank).\n\n"
             "The functions are those of Summarize. Without one, values are placed as they are, and two for one "
             "cell are an error, so none is ever lost.\n\n"
             "A total is worked out from the values themselves, so a mean is not a mean of means. The last row has the "
             "word Total in the first column, which is then text."),
  .aliases = TN_NAMES ("pivot table", "cross tab", "long to wide", "pivot_wider", "spread", "crosstab",
                       "rows to columns", "pivot column", "grand total"),
  .category = TN_CATEGORY_SHAPE,
  .inputs = tn_numbered_table,
  .outputs = tn_result_port,
  .settings = declared,
  .actions = actions,
  .example = {
    .settings = "{\"by\": [\"region\"], \"namesFrom\": \"month\", \"valuesFrom\": \"amount\", \"function\": \"sum\"}",
    .inputs = { "region,month,amount\nWest,Jan,10\nWest,Feb,4\nEast,Feb,7\nWest,Jan,5\n" },
    .result = "region,Jan,Feb\nWest,15,4\nEast,,7\n",
  },
  .merges_rows = TRUE,
  TN_COLLECTOR (PivotSettings, PivotState, .describe = describe, .validate = validate, .plan = plan,
                .to_sql = to_sql, .prepare = prepare, .step = take_chunk, .gather = gather,
                .free_deferred = tn_summary_free_deferred, .settle = settle, .absorb = absorb, .clear = clear),
};
