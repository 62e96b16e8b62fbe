#include "blocks/window/window.h"

#include "block/action.h"
#include "block/bindings.h"
#include "block/naming.h"

typedef struct {
  TnList by, order_by, columns;
} WindowSettings;

typedef struct {
  TnGrouping grouping;
  TnRowOrder order;
  TnGroups *groups;
  TnWindowColumn *windows;
  guint n_windows;
  GArray *passes;          /* of TnWindowPass */
  TnWindowColumn **makers; /* of each column, by the windows that are done; NULL for one of the input's */
} WindowState;

const TnChoice tn_window_choices[] = {
  { "rowNumber", N_ ("Row number"), .help = N_ ("1, 2, 3 and so on.") },
  { "rank", N_ ("Rank"), .help = N_ ("Ties share a rank and leave a gap: 1, 2, 2, 4.") },
  { "denseRank", N_ ("Dense rank"), .help = N_ ("Ties share a rank and leave no gap: 1, 2, 2, 3.") },
  { "percentRank", N_ ("Percent rank"),
    .help = N_ ("The share of the other rows that come before it, from 0 to 1.") },
  { "tile", N_ ("Tile"),
    .help =
      N_ ("Which of some equal parts of the group it is in. The first parts take any rows left over.") },
  { "previous", N_ ("Previous value"), .help = N_ ("From the row before, or that many rows before.") },
  { "next", N_ ("Next value"), .help = N_ ("From the row after, or that many rows after.") },
  { "fillDown", N_ ("Fill down"), .help = N_ ("A blank takes the nearest value before it.") },
  { "fillUp", N_ ("Fill up"), .help = N_ ("A blank takes the nearest value after it.") },
  { "runningTotal", N_ ("Running total"), .help = N_ ("The sum up to this row.") },
  { "runningAverage", N_ ("Running average"), .help = N_ ("The mean up to this row.") },
  { "runningCount", N_ ("Running count"), .help = N_ ("The values up to this row that are not blank.") },
  { "runningMin", N_ ("Running minimum"), .help = N_ ("The least value up to this row.") },
  { "runningMax", N_ ("Running maximum"), .help = N_ ("The greatest value up to this row.") },
  { "movingTotal", N_ ("Moving total"),
    .help = N_ ("The sum of the rows, or the span, that end with this one.") },
  { "movingAverage", N_ ("Moving average"), .help = N_ ("Their mean.") },
  { "movingCount", N_ ("Moving count"),
    .help = N_ ("Their values that are not blank; without a column, how many they are.") },
  { "movingMin", N_ ("Moving minimum"), .help = N_ ("Their least value.") },
  { "movingMax", N_ ("Moving maximum"), .help = N_ ("Their greatest value.") },
  { "formula", N_ ("Formula"),
    .help =
      N_ ("Any expression, with previous(column) and next(column). It can read its own earlier results.") },
  { "total", N_ ("Group total"),
    .help = N_ ("The sum of the whole group, on each of its rows. So are the measures that follow.") },
  TN_MEASURE_CHOICES,
  { 0 },
};

#define MOVING "movingTotal", "movingAverage", "movingCount", "movingMin", "movingMax"

static const TnSetting fields[] = {
  { "name", N_ ("Name"), TN_SETTING_TEXT, offsetof (TnWindowSettings, name), .min_length = 1,
    .help = N_ (
      "A column of this name is replaced. Unless set, a fill works in place and the rest add a column.") },
  { "function", N_ ("Function"), TN_SETTING_CHOICE, offsetof (TnWindowSettings, function),
    .choices = tn_window_choices, .fallback = "\"formula\"", .initial = "\"rowNumber\"",
    .help = N_ ("What to work out.") },
  { "column", N_ ("Column"), TN_SETTING_COLUMN, offsetof (TnWindowSettings, measure.column), .port = "table",
    .when = { "function", TN_NAMES ("previous", "next", "fillDown", "fillUp", "runningTotal",
                                    "runningAverage", "runningCount", "runningMin", "runningMax", MOVING,
                                    "total", "count", TN_MEASURES_OF_COLUMN) },
    .help = N_ ("The column whose values are used. Only a count can do without one. A pattern such as q* "
                "does the same for each.") },
  { "expression", N_ ("Formula"), TN_SETTING_EXPRESSION, offsetof (TnWindowSettings, expression),
    .port = "table", .required = TRUE, .when = { "function", TN_NAMES ("formula") },
    .help = N_ ("Such as price - previous(price), or for a column named stock, coalesce(previous(stock), 0) "
                "+ change.") },
  { "rows", N_ ("Rows"), TN_SETTING_INTEGER, offsetof (TnWindowSettings, rows), .minimum = "1",
    .when = { "function", TN_NAMES ("previous", "next", MOVING) },
    .help = N_ ("How many rows a moving window holds, or how far away the previous or next value is.") },
  { "span", N_ ("Or a span"), TN_SETTING_DISTANCE, offsetof (TnWindowSettings, span),
    .when = { "function", TN_NAMES (MOVING) },
    .help = N_ (
      "In place of rows: those whose \"Order by\" lies less than this before the row's own, such as 7d.") },
  { "months", N_ ("Or months"), TN_SETTING_INTEGER, offsetof (TnWindowSettings, months), .minimum = "1",
    .maximum = "12000", .when = { "function", TN_NAMES (MOVING) },
    .help = N_ ("In place of rows: a span of calendar months, where \"Order by\" is a date.") },
  { "tiles", N_ ("Tiles"), TN_SETTING_INTEGER, offsetof (TnWindowSettings, tiles), .minimum = "1",
    .required = TRUE, .when = { "function", TN_NAMES ("tile") },
    .help = N_ ("How many parts there are: 4 for quartiles.") },
  TN_MEASURE_OPTIONS (offsetof (TnWindowSettings, measure)),
  { TN_MEASURE_CONDITION (offsetof (TnWindowSettings, measure)),
    .when = { "function", TN_NAMES ("total", "count", TN_MEASURES_OF_COLUMN) } },
  { 0 },
};

/* After a name, what does not begin like one of the functions is a formula. */
#define TYPED_START                                                                                          \
  "(?:(?<name>[^=]+?)\\s*=\\s*(?=r[ao][nw]|running|moving|fill|dense|percent|t[io][lt]|previous|next|count|" \
  "sum|me[ad]|m(?:in|ax|ode)\\b|first|last\\b|std|concat(?:Distinct)?\\([^,]*$|var|corr))?"

static const TnSetting item = {
  "column",
  N_ ("Column"),
  TN_SETTING_RECORD,
  0,
  .fields = fields,
  .size = sizeof (TnWindowSettings),
  .assignment = { "name", "expression" },
  .typed = { "^" TYPED_START "(?:(?<function>tile):(?<tiles>\\d+)|(?<function>\\w+)(?:\\((?<column>(?:[^(),]|"
             "\\([^()]*\\))+)?\\))?"
             "(?::(?:(?<rows>\\d+)|(?<months>\\d+)mo|(?<span>[\\d.]+[a-z]+)))?" TN_MEASURE_OPTIONS_TYPED ")$",
             "NAME = FUNCTION(COLUMN)[:ROWS|:SPAN|:MONTHSmo] | NAME = tile:TILES" },
};

static const TnSetting declared[] = {
  { "by", N_ ("Group by"), TN_SETTING_LIST, offsetof (WindowSettings, by), .item = &tn_column_item,
    .help = N_ ("Each group starts afresh. With none, the whole table is one group.") },
  { "orderBy", N_ ("Order by"), TN_SETTING_LIST, offsetof (WindowSettings, order_by),
    .item = &tn_sort_key_item, .help = N_ ("The order within a group. With none, it is the table's.") },
  { "columns", N_ ("Columns"), TN_SETTING_LIST, offsetof (WindowSettings, columns), .item = &item,
    .required = TRUE, .min_length = 1, .initial = "[{\"function\": \"rowNumber\"}]",
    .help = N_ ("What to work out for each row.") },
  { 0 },
};

static char *
describe (const WindowSettings *settings)
{
  GString *text = g_string_new (NULL);
  g_autofree char *by = tn_join_columns (settings->by);

  for (guint i = 0; i < settings->columns.length; i++) {
    const TnWindowSettings *wanted = &tn_list_items (settings->columns, TnWindowSettings)[i];
    tn_describe_call (text,
                      wanted->expression != NULL && wanted->name != NULL
                        ? wanted->name
                        : tn_window_choices[wanted->function].name,
                      wanted->measure.column);
  }
  if (*by != '\0')
    g_string_append_printf (text, " by %s", by);
  return g_string_free (text, FALSE);
}

static gboolean
validate_column (const TnWindowSettings *wanted, guint number, guint n_keys, TnLog *log)
{
  const TnWindowFunction function = wanted->function;
  const char *name = tn_window_choices[function].name,
             *source = wanted->expression != NULL ? wanted->expression : wanted->measure.where;
  const gboolean counts = g_str_has_suffix (name, "ount"), has_months = wanted->months != TN_UNSET_INTEGER,
                 moves = function >= TN_WINDOW_MOVING && function < TN_WINDOW_FORMULA;

  if (tn_window_needs_ties (function) && n_keys == 0)
    return tn_log_refuse (log, "orderBy",
                          "window-needs-order|%s needs \"orderBy\": the columns to rank the rows by.",
                          TN_CHOICE (name));
  if (function >= TN_WINDOW_PREVIOUS && function != TN_WINDOW_FORMULA && !counts &&
      wanted->measure.column == NULL)
    return tn_log_refuse (log, "columns", "window-needs-column|Column %u needs a `column` to take the %s of.",
                          number, TN_CHOICE (name));
  if (moves && (wanted->rows != TN_UNSET_INTEGER) + wanted->span.set + has_months != 1)
    return tn_log_refuse (log, "columns",
                          "window-needs-rows|%s of %s needs just one of \"rows\", \"span\" and \"months\": "
                          "how much the window holds.",
                          TN_CHOICE (name),
                          TN_NAME (wanted->measure.column != NULL ? wanted->measure.column : "*"));
  if (wanted->span.set && (n_keys != 1 || wanted->span.amount.mantissa == 0))
    return tn_log_refuse (
      log, "orderBy",
      "span-needs-order|A `span` has to be above zero, and needs one column in `orderBy` to be measured in.");
  if (has_months && n_keys != 1)
    return tn_log_refuse (
      log, "orderBy", "months-need-order|`months` needs one column of dates in `orderBy` to be measured in.");
  return source == NULL || tn_expression_validate (source, NULL, "columns", log);
}

static gboolean
validate (const WindowSettings *settings, TnLog *log)
{
  for (guint i = 0; i < settings->columns.length; i++)
    if (!validate_column (&tn_list_items (settings->columns, TnWindowSettings)[i], i + 1,
                          settings->order_by.length, log))
      return FALSE;
  return TRUE;
}

/* Outside slices, there is one for all the columns. */
static TnWindowPass
pass_of (const WindowState *state, const TnJob *job)
{
  return tn_job_slice (job) != NULL ? g_array_index (state->passes, TnWindowPass, tn_job_slice (job)->pass)
                                    : (TnWindowPass){ .end = state->n_windows };
}

static void
allow_parts (WindowState *state, TnPlan *plan)
{
  state->passes =
    tn_windows_plan_passes (state->windows, state->n_windows, plan->inputs[0].schema, &state->order);
  tn_plan_allow_parts (plan,
                       (TnParting){ { tn_grouping_rule (&state->grouping) },
                                    .slicing = g_array_index (state->passes, TnWindowPass, 0).slicing });
}

static gboolean
plan (TnPlan *plan, WindowState *state, const WindowSettings *settings)
{
  const TnSchema *input = plan->inputs[0].schema;
  g_autoptr (TnSchema) seen = tn_schema_new ();
  g_autofree guint *origins = g_new (guint, input->n_columns + settings->columns.length);

  if (!tn_grouping_bind (&state->grouping, plan, settings->by, "by") ||
      !tn_row_order_bind (&state->order, plan, settings->order_by, "orderBy"))
    return FALSE;
  tn_grouping_allow_filters (&state->grouping, plan);
  state->windows = g_new0 (TnWindowColumn, settings->columns.length);
  for (guint column = 0; column < input->n_columns; column++) {
    tn_schema_add_like (seen, input->columns[column].name, &input->columns[column])->role =
      tn_grouping_has (&state->grouping, column) ? TN_ROLE_KEY : TN_ROLE_CARRIED;
    origins[column] = column;
  }
  for (guint i = 0; i < settings->columns.length; i++)
    if (!tn_window_plan (&state->windows[state->n_windows++], plan,
                         &tn_list_items (settings->columns, TnWindowSettings)[i], &state->order, seen,
                         origins))
      return FALSE;

  for (guint i = 0; i < seen->n_columns; i++) {
    const TnColumn *column = &seen->columns[i];
    TnColumn *added = origins[i] != TN_NO_COLUMN
                        ? tn_plan_carry (plan, 0, 0, origins[i], column->name)
                        : tn_schema_add (plan->outputs[0].schema, column->name, column->type);
    added->role = column->role;
  }
  if (state->n_windows == 1 && state->windows->function <= TN_WINDOW_RANK)
    plan->bindings->ordering =
      (TnOrdering){ &state->order, &state->grouping, .rank_column = state->windows->writes };
  allow_parts (state, plan);
  state->makers = g_new0 (TnWindowColumn *, seen->n_columns);
  plan->traced = TRUE;
  return TRUE;
}

/* The table as the windows before it have left it, with blanks in the columns that it does not read. */
static TnChunk *
table_for (const WindowState *state, const TnWindowColumn *window, const TnWindowRows *rows)
{
  g_autoptr (TnChunk) table = tn_chunk_new (rows->n_rows);

  for (guint column = 0; column < window->n_seen; column++) {
    TnWindowColumn *maker = state->makers[column];

    if (!window->reads[column])
      tn_chunk_add_blank (table);
    else if (maker == NULL)
      tn_chunk_add_column (table, rows->job->inputs[0].whole, column);
    else if (tn_window_whole_column (maker, rows) != NULL)
      tn_chunk_add_column (table, maker->cells, 0);
    else
      return NULL;
  }
  return g_steal_pointer (&table);
}

static gboolean
arrange_rows (TnJob *job, WindowState *state, TnWindowRows *rows)
{
  const TnWindowPass pass = pass_of (state, job);
  gboolean sorts = FALSE, wants_ties = FALSE;

  for (guint i = pass.first; i < pass.end; i++) {
    sorts |= tn_window_needs_order (&state->windows[i], &state->order);
    wants_ties |= tn_window_needs_ties (state->windows[i].function);
  }
  sorts &= tn_window_own_rows (job).round != TN_SLICE_SURVEYED;
  if (state->grouping.n_parts > 0 && !(job->part != NULL && job->part->has_one_key)) {
    TnGroups *groups = rows->groups = state->groups =
      (sorts ? tn_grouping_list : tn_grouping_find) (&state->grouping, job);

    if (groups == NULL)
      return FALSE;
    state->order.rows = g_steal_pointer (&groups->rows);
    rows->starts = groups->starts;
    rows->n_groups = groups->n_groups;
  }
  return !sorts || tn_row_order_sort (&state->order, job->inputs[0].whole, rows->starts, rows->n_groups,
                                      wants_ties, job->workers);
}

/* Among the errors of parts, an earlier column's comes first. */
static gboolean
fail_at (const TnWindowRows *rows, guint64 column)
{
  const TnLog *log = &rows->job->log;

  if (log->n_messages > 0 && log->messages[log->n_messages - 1]->place > 0)
    log->messages[log->n_messages - 1]->place += column << 32;
  return FALSE;
}

static gboolean
compute_all (WindowState *state, const TnWindowRows *rows)
{
  const TnSliceRound round = tn_window_own_rows (rows->job).round;
  const gboolean is_survey = round != TN_SLICE_OWN;
  const TnWindowPass pass = pass_of (state, rows->job);
  const TnInput *input = rows->job->inputs;

  memset (state->makers, 0, rows->job->outputs[0].schema->n_columns * sizeof (TnWindowColumn *));
  for (guint i = 0; i < state->n_windows; i++)
    tn_window_clear_result (&state->windows[i]);
  for (guint i = 0; i < pass.first; i++) {
    TnWindowColumn *window = state->makers[state->windows[i].writes] = &state->windows[i];

    window->cells = tn_chunk_pick_columns (input->whole, &(guint){ input->schema->n_columns + i }, 1);
    window->is_read = TRUE;
  }
  for (TnWindowColumn *window = state->windows + pass.first; window < state->windows + pass.end; window++) {
    if (is_survey && tn_window_round (window, &state->order) != round)
      continue;

    g_autoptr (TnChunk) table = table_for (state, window, rows);
    if (table == NULL || !tn_window_compute (window, rows, table))
      return fail_at (rows, (guint64) (window - state->windows));
    if (is_survey)
      continue;
    state->makers[window->writes] = window;
    if (rows->slice != NULL)
      tn_window_note_source (window, rows);
  }
  return TRUE;
}

static gboolean
finish (TnJob *job, WindowState *state)
{
  const guint32 n_rows = tn_chunk_n_rows (job->inputs[0].whole);
  TnWindowRows rows = { job, &state->order, (const guint32[]){ 0, n_rows },
                        1,   n_rows,        .slice = tn_job_slice (job) };
  const TnSlice own = tn_window_own_rows (job);
  const TnWindowPass pass = pass_of (state, job);

  job->n_tasks = own.round != TN_SLICE_OWN ? 0 : tn_count_tasks (own.end - own.start);
  if (n_rows == 0) {
    tn_grouping_watch (&state->grouping, job);
    return tn_grouping_report (&state->grouping, job);
  }
  if (!arrange_rows (job, state, &rows))
    return FALSE;

  const gboolean is_computed = compute_all (state, &rows);
  const gboolean is_kept =
    rows.slice == NULL || own.round != TN_SLICE_OWN || tn_windows_keep_rows (state->windows, &pass, &rows);
  g_clear_pointer (&state->order.rows, tn_free);
  g_clear_pointer (&state->order.tied, tn_free);
  return is_computed && is_kept;
}

static gboolean
generate (TnStep *step, WindowState *state, gsize task)
{
  const TnChunk *table = step->job->inputs[0].whole;
  const TnSlice own = tn_window_own_rows (step->job);
  const guint32 first = own.start + (guint32) task * TN_CHUNK_ROWS,
                count = tn_task_rows (own.end - own.start, task);
  const guint n_inputs = step->job->inputs[0].schema->n_columns;
  const TnSchema *relayed = pass_of (state, step->job).slicing.schema;
  g_autoptr (TnChunk) rows = tn_chunk_slice (table, first, count);
  g_autoptr (TnChunk) result = tn_chunk_new_for (rows);

  for (guint i = 0; i < (relayed != NULL ? relayed : step->job->outputs[0].schema)->n_columns; i++) {
    const TnWindowColumn *maker = relayed == NULL ? state->makers[i]
                                  : i >= n_inputs ? &state->windows[i - n_inputs]
                                                  : NULL;

    if (maker == NULL) {
      tn_chunk_add_column (result, rows, i);
      continue;
    }

    g_autoptr (TnChunk) column = tn_window_column (maker, first, count, step->log);
    if (column == NULL)
      return FALSE;
    tn_chunk_add_column (result, column, 0);
  }
  return tn_step_emit (step, 0, g_steal_pointer (&result));
}

static gboolean
absorb (TnJob *job, WindowState *state, WindowState *all)
{
  for (guint i = 0; i < state->n_windows; i++)
    tn_calculation_absorb (job, &state->windows[i].calculation, &all->windows[i].calculation);
  return TRUE;
}

static gboolean
conclude (TnJob *job, WindowState *state)
{
  for (guint i = 0; i < state->n_windows; i++)
    tn_calculation_conclude (&state->windows[i].calculation, job);
  return TRUE;
}

static void
clear (WindowState *state)
{
  tn_grouping_clear (&state->grouping);
  tn_row_order_clear (&state->order);
  for (guint i = 0; i < state->n_windows; i++)
    tn_window_clear (&state->windows[i]);
  tn_groups_free (state->groups);
  g_free (state->windows);
  g_free (state->makers);
  g_clear_pointer (&state->passes, g_array_unref);
}

static void
to_sql (TnSqlJob *step, const WindowState *state)
{
  TnSqlTable *table = step->inputs;
  TnSqlSelect select = tn_select_new (step->job->outputs[0].schema);
  g_autofree TnSqlValue *columns = g_new0 (TnSqlValue, select.schema->n_columns);

  tn_windows_to_sql (step->sql, table, &state->grouping, &state->order, state->windows, state->n_windows,
                     columns);
  for (guint i = 0; i < select.schema->n_columns; i++)
    tn_select_add (step->sql, &select, columns[i]);
  tn_select_order_as (step->sql, &select, table);
  tn_sql_job_give (step, 0, &select, table->name);
}

static gboolean
fill_chosen (const TnAct *act, json_object *settings)
{
  json_object *columns = tn_settings_list (settings, "columns");
  if (columns == NULL || !tn_settings_have_only (settings, TN_NAMES ("columns")))
    return FALSE;

  for (guint i = 0; i < act->n_columns; i++) {
    json_object *fill = tn_json_wrap ("function", json_object_new_string (act->argument));
    json_object_object_add (fill, "column", tn_act_name (act, i));
    json_object_array_add (columns, fill);
  }
  return TRUE;
}

static const TnAction actions[] = {
  { "fill-down", N_ ("From Above"), TN_MENU_VALUES, fill_chosen, "fillDown",
    .submenu = N_ ("Fill Blanks from Other Rows") },
  { "fill-up", N_ ("From Below"), TN_MENU_VALUES, fill_chosen, "fillUp",
    .submenu = N_ ("Fill Blanks from Other Rows") },
  { 0 },
};

const TnBlock tn_block_window = {
  .name = "window",
  .title = N_("Window"),
  .summary = N_("Gives each row something from the rows around it: a number, a running total, the value before, its group's mean."),
  .help = N_("Rows keep their order in the table; \"Order by\" only decides which row counts as before which, and "
             "rows that tie go by the table's order. Totals and averages pass over blanks, and at the start of a "
             "group a moving window holds the rows that there are.\n\n"
             "Every measure of Summarize can be put on each row of its group. A moving window with a span holds the rows "
             "that tie with the row too, and a row without a value in \"Order by\" gets a blank.\n\n"
             "Each column sees those before it in the list, so you can take a group's total and then each row's share. "
             "In a formula, previous(column, rows) and next(column, rows) read other rows of the group, and previous may "
             "name the column that is being made."),
  .aliases = TN_NAMES ("row number", "rank", "lag", "lead", "running total", "cumulative sum",
                       "moving average", "rolling", "fill down", "forward fill", "multi-row formula",
                       "record ID", "tile", "ntile", "quartile", "percent of total", "fixed LOD", "transform",
                       "index column"),
  .category = TN_CATEGORY_SHAPE,
  .inputs = tn_whole_table,
  .outputs = tn_result_port,
  .settings = declared,
  .actions = actions,
  .example = {
    .settings = "{\"by\": [\"account\"], \"orderBy\": [\"day\"], "
                "\"columns\": [{\"name\": \"balance\", \"function\": \"runningTotal\", \"column\": \"amount\"}]}",
    .inputs = { "account,day,amount\nA,2026-03-02,10.00\nB,2026-03-02,5.00\nA,2026-03-03,-2.50\n" },
    .result = "account,day,amount,balance\nA,2026-03-02,10.00,10.00\nB,2026-03-02,5.00,5.00\nA,2026-03-03,-2.50,7.50\n",
  },
  TN_COLLECTOR (WindowSettings, WindowState, .describe = describe, .validate = validate, .plan = plan,
                .to_sql = to_sql, .finish = finish, .generate = generate, .absorb = absorb, .conclude = conclude, .clear = clear),
};
