#include "aggregation/sql.h"
#include "aggregation/summary.h"
#include "block/action.h"
#include "block/bindings.h"
#include "block/naming.h"
#include "calculation/calculation.h"

typedef struct {
  const char *name;
  TnMeasureSettings what;
} Measure;

typedef struct {
  TnList by, measures;
} SummarizeSettings;

typedef struct {
  TnSummary *summary;
  TnMeasureSpec *specs;
  TnCalculation *conditions; /* whose results follow the input's columns */
  guint n_measures, n_conditions;
} SummarizeState;

static const TnSetting measure_fields[] = {
  { "name", N_ ("Name"), TN_SETTING_TEXT, offsetof (Measure, name), .min_length = 1,
    .help = N_ ("Of the new column. Unless set, it is like amount_sum.") },
  { "function", N_ ("Function"), TN_SETTING_CHOICE, offsetof (Measure, what.function), .required = TRUE,
    .choices = tn_measure_choices, .initial = "\"sum\"", .help = N_ ("What to work out.") },
  { "column", N_ ("Column"), TN_SETTING_COLUMN, offsetof (Measure, what.column), .port = "table",
    .help = N_ ("The column to measure. Only a count can do without one. A pattern such as q* gives a "
                "measure for each.") },
  TN_MEASURE_OPTIONS (offsetof (Measure, what)),
  { TN_MEASURE_CONDITION (offsetof (Measure, what)) },
  { 0 },
};

static const TnSetting measure_item = {
  "measure",
  N_ ("Measure"),
  TN_SETTING_RECORD,
  0,
  .fields = measure_fields,
  .size = sizeof (Measure),
  .typed = { "^(?:(?<name>.+?)\\s*=\\s*)?\?(?<function>\\w+)(?:\\((?<column>.+?)?\\))"
             "?" TN_MEASURE_OPTIONS_TYPED "$",
             "NAME = FUNCTION(COLUMN)[:FRACTION] [with COLUMN] [where CONDITION]" },
};

static const TnSetting declared[] = {
  { "by", N_ ("Group by"), TN_SETTING_LIST, offsetof (SummarizeSettings, by), .item = &tn_column_item,
    .help = N_ ("Rows that agree in these columns become one row. With none, the whole table does.") },
  { "measures", N_ ("Measures"), TN_SETTING_LIST, offsetof (SummarizeSettings, measures),
    .item = &measure_item, .required = TRUE, .initial = "[{\"function\": \"count\"}]",
    .help = N_ ("What to work out for each group.") },
  { 0 },
};

static char *
describe (const SummarizeSettings *settings)
{
  GString *text = g_string_new (NULL);
  g_autofree char *by = tn_join_columns (settings->by);

  for (guint i = 0; i < settings->measures.length; i++) {
    const Measure *measure = &tn_list_items (settings->measures, Measure)[i];
    tn_describe_call (text, tn_measure_choices[measure->what.function].name, measure->what.column);
  }
  if (*by != '\0')
    g_string_append_printf (text, "%sby %s", text->len > 0 ? " " : "", by);
  return g_string_free (text, FALSE);
}

static gboolean
validate (const SummarizeSettings *settings, TnLog *log)
{
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);

  if (settings->by.length + settings->measures.length == 0)
    return tn_log_refuse (
      log, "measures",
      "measures-missing|There is nothing to work out. Add a measure, or a column to group by.");
  for (guint i = 0; i < settings->by.length; i++)
    g_hash_table_add (names, (gpointer) tn_list_items (settings->by, const char *)[i]);
  for (guint i = 0; i < settings->measures.length; i++) {
    const Measure *measure = &tn_list_items (settings->measures, Measure)[i];
    if (measure->what.column == NULL && measure->what.function != TN_MEASURE_COUNT)
      return tn_log_refuse (log, "measures",
                            "measure-needs-column|Measure %u needs a `column` to take the %s of.", i + 1,
                            TN_CHOICE (tn_measure_choices[measure->what.function].name));
    if (measure->what.where != NULL && !tn_expression_validate (measure->what.where, NULL, "measures", log))
      return FALSE;
    if (measure->name != NULL && !g_hash_table_add (names, (gpointer) measure->name))
      return tn_log_refuse (
        log, "measures",
        "measure-name-repeated|The result would have two columns named %s. Give measure %u another name.",
        TN_NAME (measure->name), i + 1);
  }
  return TRUE;
}

static gboolean
plan_measure (TnPlan *plan, SummarizeState *state, const Measure *measure)
{
  TnSchema *result = plan->outputs[0].schema;
  TnMeasureSpec *spec = &state->specs[state->n_measures++];
  g_autofree char *name = tn_name_call (
    result, measure->name, tn_measure_choices[measure->what.function].name, measure->what.column);

  if (!tn_measure_bind (plan, &measure->what, "measures", spec))
    return FALSE;
  if (measure->what.where != NULL) {
    TnCalculation *condition = &state->conditions[state->n_conditions];

    spec->where = plan->inputs[0].schema->n_columns + state->n_conditions++;
    *condition =
      (TnCalculation){ "measures", tn_phrase ("measure|Measure %s", TN_NAME (name)), .is_condition = TRUE };
    if (!tn_calculation_plan (condition, plan, measure->what.where))
      return FALSE;
  }
  tn_summary_add_measure (state->summary, plan, name, spec);
  if (!tn_measure_picks_a_cell (spec->function)) {
    tn_schema_add (result, name, spec->result)->role = TN_ROLE_ADDED;
    return TRUE;
  }
  tn_plan_carry (plan, 0, 0, spec->column, name)->role = TN_ROLE_ADDED;
  /* With a condition, it can be blank where the group's key is not. */
  plan->bindings->inputs[0].filterable[spec->column] &= measure->what.where == NULL;
  return TRUE;
}

static gboolean
plan (TnPlan *plan, SummarizeState *state, const SummarizeSettings *settings)
{
  g_auto (TnGrouping) grouping = { 0 };

  if (!tn_grouping_bind (&grouping, plan, settings->by, "by"))
    return FALSE;
  for (guint i = 0; i < grouping.n_parts; i++)
    tn_plan_carry (plan, 0, 0, grouping.parts[i].column, NULL)->role = TN_ROLE_KEY;

  tn_grouping_allow_filters (&grouping, plan);
  state->summary = tn_summary_new (&grouping, "measures");
  state->specs = g_new (TnMeasureSpec, settings->measures.length);
  state->conditions = g_new0 (TnCalculation, settings->measures.length);
  for (guint i = 0; i < settings->measures.length; i++)
    if (!plan_measure (plan, state, &tn_list_items (settings->measures, Measure)[i]))
      return FALSE;
  tn_plan_allow_parts (plan, (TnParting){ { tn_grouping_rule (tn_summary_grouping (state->summary)) },
                                          .counted = tn_summary_list_counted (
                                            state->summary, plan->inputs[0].schema->n_columns) });
  plan->traced = TRUE;
  return TRUE;
}

static gboolean
prepare (TnJob *job, SummarizeState *state)
{
  return tn_summary_prepare (state->summary, job);
}

static gboolean
take_chunk (TnStep *step, SummarizeState *state, TnChunk *chunk)
{
  g_autoptr (TnChunk) rows = tn_chunk_new_for (chunk);

  tn_chunk_add_columns (rows, chunk);
  for (guint i = 0; i < state->n_conditions; i++)
    if (!tn_calculation_add_column (&state->conditions[i], step, chunk, rows)) {
      tn_summary_skip (state->summary, step, chunk);
      return FALSE;
    }
  return tn_summary_step (state->summary, step, rows);
}

static gboolean
gather (G_GNUC_UNUSED TnJob *job, G_GNUC_UNUSED SummarizeState *state, TnDeferred *deferred)
{
  return tn_summary_gather (deferred);
}

static gboolean
finish (TnJob *job, SummarizeState *state)
{
  if (!tn_summary_finish (state->summary, job))
    return FALSE;
  tn_summary_note_blanks (state->summary, job);
  for (guint i = 0; i < state->n_conditions; i++)
    tn_calculation_conclude (&state->conditions[i], job);
  job->n_tasks = tn_summary_n_pieces (state->summary);
  return TRUE;
}

static gboolean
generate (TnStep *step, SummarizeState *state, gsize task)
{
  TnChunk *piece = tn_summary_piece (state->summary, task, step->log);

  /* The row for the whole table comes from none in particular. */
  if (piece != NULL && step->job->part != NULL)
    tn_chunk_mark (piece, 0, 0);
  return tn_step_emit (step, 0, piece);
}

static gboolean
absorb (TnJob *job, SummarizeState *state, SummarizeState *all)
{
  tn_summary_absorb (state->summary, all->summary);
  for (guint i = 0; i < state->n_conditions; i++)
    tn_calculation_absorb (job, &state->conditions[i], &all->conditions[i]);
  return TRUE;
}

static void
clear (SummarizeState *state)
{
  g_clear_pointer (&state->summary, tn_summary_free);
  for (guint i = 0; i < state->n_conditions; i++)
    tn_calculation_clear (&state->conditions[i]);
  g_free (state->conditions);
  g_free (state->specs);
}

static void
to_sql (TnSqlJob *step, const SummarizeState *state)
{
  const TnGrouping *grouping = tn_summary_grouping (state->summary);
  const TnCalculation *condition = state->conditions;
  TnSqlTable *table = step->inputs;
  g_autofree TnSqlMeasure *measures = g_new (TnSqlMeasure, state->n_measures);

  for (guint i = 0; i < state->n_measures; i++) {
    const char *where =
      state->specs[i].where != TN_NO_COLUMN
        ? tn_sql_hold (step->sql, table, "where",
                       tn_condition_to_sql ((condition++)->expression, step->sql, table->columns, "measures"))
        : NULL;
    measures[i] = tn_sql_measure (step->sql, &state->specs[i], table->columns, where);
  }
  tn_sql_settle (step->sql, table, "conditions");
  step->outputs[0] = tn_summary_to_sql (step->sql, *table, grouping->parts, grouping->n_parts, measures,
                                        state->n_measures, step->job->outputs[0].schema, NULL);
}

static gboolean
has_keys_and_numbers (const TnAct *act)
{
  guint n_numbers = 0;

  for (guint i = 0; i < act->n_columns; i++)
    n_numbers += tn_kind_is_number (tn_act_column (act, i)->type.kind);
  return n_numbers > 0 && n_numbers < act->n_columns;
}

/* With an argument, that is the function for the chosen numbers, and the other columns are the keys. */
static gboolean
group_by_chosen (const TnAct *act, json_object *settings)
{
  if (!tn_settings_are_new (settings))
    return FALSE;

  json_object *by = tn_settings_list (settings, "by"), *measures = tn_settings_list (settings, "measures");
  json_object_array_add (measures, tn_json_build ("{\"function\": \"count\"}"));
  for (guint i = 0; i < act->n_columns; i++) {
    if (act->argument == NULL || !tn_kind_is_number (tn_act_column (act, i)->type.kind)) {
      json_object_array_add (by, tn_act_name (act, i));
      continue;
    }
    json_object *measure = tn_json_wrap ("function", json_object_new_string (act->argument));
    json_object_object_add (measure, "column", tn_act_name (act, i));
    json_object_array_add (measures, measure);
  }
  return TRUE;
}

static const TnAction actions[] = {
  { "group", N_ ("Group By"), TN_MENU_RESHAPE, .apply = group_by_chosen },
  { "group-and-sum", N_ ("Group and Sum"), TN_MENU_RESHAPE, group_by_chosen, "sum",
    .suits = has_keys_and_numbers },
  { 0 },
};

const TnBlock tn_block_summarize = {
  .name = "summarize",
  .title = N_("Summarize"),
  .summary = N_("Makes one row for each group, with totals, counts and other measures."),
  .help = N_("Groups come in order of first appearance, and rows with a blank make a group too. Measures pass "
             "over blanks; where a group has no values, counts are 0 and the rest are blank.\n\n"
             "Sums, medians and percentiles of integers and decimals are exact, so money adds up to the cent. The minimum, "
             "maximum, first, last and commonest value keep their spelling. A measure with a condition sees only some of "
             "its group's rows, as SUMIFS does."),
  .aliases = TN_NAMES ("group by", "aggregate", "total", "subtotal", "SUMIF", "COUNTIF", "average",
                       "summarise", "SUMIFS", "COUNTIFS", "groupby", "percentile", "median", "correlation",
                       "concatenate rows", "count records"),
  .category = TN_CATEGORY_SHAPE,
  .inputs = tn_numbered_table,
  .outputs = tn_result_port,
  .settings = declared,
  .actions = actions,
  .example = {
    .settings = "{\"by\": [\"region\"], \"measures\": [{\"name\": \"orders\", \"function\": \"count\"}, "
                "{\"name\": \"total\", \"function\": \"sum\", \"column\": \"amount\"}]}",
    .inputs = { "region,amount\nWest,10.10\nEast,7.00\nWest,0.20\n" },
    .result = "region,orders,total\nWest,2,10.30\nEast,1,7.00\n",
  },
  .merges_rows = TRUE,
  TN_COLLECTOR (SummarizeSettings, SummarizeState, .describe = describe, .validate = validate, .plan = plan,
                .to_sql = to_sql, .prepare = prepare, .step = take_chunk, .gather = gather,
                .free_deferred = tn_summary_free_deferred, .finish = finish, .generate = generate, .absorb = absorb,
                .clear = clear),
};
