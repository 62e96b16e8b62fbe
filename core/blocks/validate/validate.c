#include "blocks/validate/validate.h"
#include "block/parts.h"
#include "calculation/conversion.h"
#include "calculation/items.h"

enum { RESULT, REJECTED };

typedef struct {
  const char *column;
  TnList values;
} Allowed;

typedef struct {
  const char *expression;
  const char *reason;
} Condition;

typedef struct {
  TnList required, types, not_blank, unique, allowed, conditions;
  gboolean fail;
  const char *reason_column;
} ValidateSettings;

typedef struct {
  TnRules *rules;
  gboolean fails;
  _Atomic guint64 n_rows, n_rejected;
} ValidateState;

static const TnSetting allowed_fields[] = {
  { "column", N_ ("Column"), TN_SETTING_COLUMN, offsetof (Allowed, column), .port = "table", .required = TRUE,
    .help = N_ ("The column to check.") },
  { "values", N_ ("Values"), TN_SETTING_LIST, offsetof (Allowed, values), .item = &tn_value_item,
    .required = TRUE, .min_length = 1, .help = N_ ("All that it may hold.") },
  { 0 },
};

static const TnSetting allowed_item = { .kind = TN_SETTING_RECORD,
                                        .fields = allowed_fields,
                                        .size = sizeof (Allowed) };

static const TnSetting condition_fields[] = {
  { "expression", N_ ("Condition"), TN_SETTING_EXPRESSION, offsetof (Condition, expression), .port = "table",
    .required = TRUE, .help = N_ ("What has to be true, such as shipped >= ordered.") },
  { "reason", N_ ("Reason"), TN_SETTING_TEXT, offsetof (Condition, reason), .min_length = 1,
    .help = N_ ("What a rejected row says.") },
  { 0 },
};

static const TnSetting condition_item = { .kind = TN_SETTING_RECORD,
                                          .fields = condition_fields,
                                          .size = sizeof (Condition),
                                          .shorthand = TN_NAMES ("expression"),
                                          .typed.usage = "CONDITION" };

static const TnSetting declared[] = {
  { "required", N_ ("Required columns"), TN_SETTING_LIST, offsetof (ValidateSettings, required),
    .item = &tn_column_item, .help = N_ ("The run fails if the table lacks one of these.") },
  { "notBlank", N_ ("Never blank"), TN_SETTING_LIST, offsetof (ValidateSettings, not_blank),
    .item = &tn_column_item, .help = N_ ("Columns that need a value in every row.") },
  { "types", N_ ("Types"), TN_SETTING_MAP, offsetof (ValidateSettings, types), .item = &tn_kind_item,
    .port = "table", .help = N_ ("The type that each value of a column has to fit.") },
  { "unique", N_ ("Unique"), TN_SETTING_LIST, offsetof (ValidateSettings, unique), .item = &tn_column_item,
    .help = N_ (
      "Columns that together tell each row from all others. Every row that shares its values is rejected.") },
  { "allowed", N_ ("Allowed values"), TN_SETTING_LIST, offsetof (ValidateSettings, allowed),
    .item = &allowed_item, .help = N_ ("Columns that may hold only certain values.") },
  { "rules", N_ ("Conditions"), TN_SETTING_LIST, offsetof (ValidateSettings, conditions),
    .item = &condition_item,
    .help = N_ ("Expressions that have to be true; a blank result rejects the row.") },
  { "fail", N_ ("Fail the run"), TN_SETTING_BOOLEAN, offsetof (ValidateSettings, fail),
    .section = N_ ("When a row is rejected"), .help = N_ ("Stops the run, so that no file is written.") },
  { "reasonColumn", N_ ("Reason column"), TN_SETTING_TEXT, offsetof (ValidateSettings, reason_column),
    .fallback = "\"reason\"", .min_length = 1, .advanced = TRUE, .section = N_ ("When a row is rejected"),
    .help = N_ ("The column that rejected rows gain.") },
  { 0 },
};

static const TnPort outputs[] = {
  [RESULT] = { "result", .label = N_ ("result") },
  [REJECTED] = { "rejected", N_ ("rejected"), .leftover = TRUE },
  { 0 },
};

static guint
count_rules (const ValidateSettings *settings)
{
  return settings->required.length + settings->not_blank.length + settings->types.length +
         (settings->unique.length > 0) + settings->allowed.length + settings->conditions.length;
}

static char *
describe (const ValidateSettings *settings)
{
  return g_strconcat (tn_counted (count_rules (settings), "rule", "rules").text,
                      settings->fail ? ", or the run fails" : "", NULL);
}

static gboolean
validate (const ValidateSettings *settings, TnLog *log)
{
  gboolean valid = count_rules (settings) > 0 ||
                   tn_log_refuse (log, NULL,
                                  "rules-missing|There is no rule to check. Set \"required\", \"notBlank\", "
                                  "\"types\", \"unique\", \"allowed\" or \"rules\".");

  for (guint i = 0; i < settings->conditions.length; i++)
    valid &= tn_expression_validate (tn_list_items (settings->conditions, Condition)[i].expression, NULL,
                                     "rules", log);
  return valid;
}

static gboolean
add_column_rules (TnPlan *plan, TnRules *rules, const ValidateSettings *settings)
{
  gboolean complete = TRUE;
  guint column = 0;

  for (guint i = 0; i < settings->required.length; i++)
    complete &=
      tn_plan_bind (plan, 0, tn_list_items (settings->required, const char *)[i], "required", &column);
  for (guint i = 0; complete && i < settings->not_blank.length; i++) {
    complete =
      tn_plan_bind (plan, 0, tn_list_items (settings->not_blank, const char *)[i], "notBlank", &column);
    if (complete)
      tn_rules_add_not_blank (rules, plan, column);
  }
  for (guint i = 0; complete && i < settings->types.length; i++) {
    complete = tn_plan_bind (plan, 0, settings->types.keys[i], "types", &column);
    if (complete)
      tn_rules_add_type (rules, plan, column, tn_kind_of_choice (tn_list_items (settings->types, int)[i]));
  }
  for (guint i = 0; complete && i < settings->allowed.length; i++) {
    const Allowed *allowed = &tn_list_items (settings->allowed, Allowed)[i];
    complete = tn_plan_bind (plan, 0, allowed->column, "allowed", &column) &&
               tn_rules_add_allowed (rules, plan, column, allowed->values);
  }
  return complete && (settings->unique.length == 0 || tn_rules_add_unique (rules, plan, settings->unique));
}

static gboolean
plan (TnPlan *plan, ValidateState *state, const ValidateSettings *settings)
{
  state->rules = tn_rules_new (plan);
  state->fails = settings->fail;
  if (!add_column_rules (plan, state->rules, settings))
    return FALSE;
  for (guint i = 0; i < settings->conditions.length; i++) {
    const Condition *condition = &tn_list_items (settings->conditions, Condition)[i];
    if (!tn_rules_add_condition (state->rules, plan, condition->expression, condition->reason))
      return FALSE;
  }

  tn_plan_carry_all (plan, RESULT, 0);
  tn_plan_carry_all (plan, REJECTED, 0);
  g_autofree char *name = tn_schema_free_name (plan->outputs[REJECTED].schema, settings->reason_column);
  tn_schema_add (plan->outputs[REJECTED].schema, name, tn_type_of (TN_TEXT))->role = TN_ROLE_ADDED;
  plan->traced = TRUE;
  return TRUE;
}

static gboolean
prepare (TnJob *job, ValidateState *state)
{
  return tn_rules_prepare (
    state->rules, job->part != NULL ? ((const ValidateState *) job->survey->whole)->rules : NULL, job);
}

static gboolean
take_chunk (TnStep *step, ValidateState *state, TnChunk *chunk)
{
  const guint32 n_rows = tn_chunk_n_rows (chunk);
  guint32 *rows = tn_arena_new (&step->worker->arena, guint32, n_rows);
  g_auto (TnCellsBuilder) reasons = { 0 };
  guint32 count = 0;

  tn_cells_builder_init (&reasons, 1, 1);
  if (!tn_rules_apply (state->rules, step, chunk, rows, &count, &reasons))
    return FALSE;
  state->n_rows += n_rows;
  state->n_rejected += count;
  if (!tn_emit_rows (step, RESULT, chunk, tn_other_rows (rows, count, n_rows, &step->worker->arena),
                     n_rows - count))
    return FALSE;
  if (count == 0 || !step->job->outputs[REJECTED].wanted)
    return TRUE;

  g_autoptr (TnChunk) rejected = tn_chunk_take (chunk, rows, count);
  return rejected != NULL && tn_chunk_add_built (rejected, &reasons) &&
         tn_step_emit (step, REJECTED, g_steal_pointer (&rejected));
}

static gboolean
conclude (TnJob *job, ValidateState *state)
{
  g_autofree char *broken = tn_rules_conclude (state->rules, job);

  if (state->n_rejected == 0)
    return TRUE;
  TnMessage *message = tn_log_add (
    &job->log,
    tn_message_new (state->fails ? TN_ERROR : TN_WARNING, state->fails ? "fail" : NULL,
                    "rows-rejected|Rejected %s of %s: %s. %s", TN_COUNT (state->n_rejected),
                    TN_COUNTED (state->n_rows, "%s row", "%s rows"), broken,
                    state->fails
                      ? TN_ ("Correct the data, or turn \"fail\" off to see them in the \"rejected\" output.")
                      : TN_ ("The \"rejected\" output has them.")));
  if (state->fails)
    tn_message_add_fix (message, N_ ("Set Them Aside Instead"), "{\"fail\": null}");
  return !state->fails;
}

static gboolean
absorb (TnJob *job, ValidateState *state, ValidateState *all)
{
  all->n_rows += state->n_rows;
  all->n_rejected += state->n_rejected;
  tn_rules_absorb (job, state->rules, all->rules);
  return TRUE;
}

static void
clear (ValidateState *state)
{
  g_clear_pointer (&state->rules, tn_rules_free);
}

static void
to_sql (TnSqlJob *step, const ValidateState *state)
{
  TnSql *sql = step->sql;
  TnSqlTable *table = step->inputs;
  const char *reasons = tn_rules_to_sql (state->rules, sql, table);
  const char *rejected = tn_sqlf (sql, "%s\nWHERE %s <> ''", table->name, reasons);
  TnSqlSelect select = tn_select_new (step->job->outputs[REJECTED].schema);

  if (state->fails)
    tn_sql_check (sql, rejected, "Rejected ",
                  tn_sqlf (sql, "CAST(count(*) AS STRING) || ' row(s), as where ' || min(%s)", reasons));
  tn_sql_job_give_rows (step, RESULT, table, tn_sqlf (sql, "%s\nWHERE %s = ''", table->name, reasons));
  tn_select_add_all (sql, &select, table);
  tn_select_add (sql, &select, tn_sql_value (reasons, tn_type_of (TN_TEXT)));
  tn_select_order_as (sql, &select, table);
  tn_sql_job_give (step, REJECTED, &select, rejected);
}

const TnBlock tn_block_validate = {
  .name = "validate",
  .title = N_("Validate"),
  .summary = N_("Checks every row against rules, and says why a row is rejected."),
  .help = N_("Rows that keep every rule go on unchanged. The others go to \"rejected\" with all their reasons, and a "
             "warning counts them by rule; or the run fails, if you ask for that.\n\n"
             "A blank passes the rules for types, unique and allowed values, so add its column to those that are never "
             "blank. A condition is stricter: write \"or discount is null\" to let a blank pass.\n\n"
"Conditions and allowed values read a column as its type in \"types\", even where a bad value has made it text. To work with it "
"afterwards, give it that type in a Select."),
  .aliases = TN_NAMES ("check", "assert", "test", "data quality", "rules", "expect"),
  .category = TN_CATEGORY_CHECK,
  .inputs = tn_numbered_table,
  .outputs = outputs,
  .settings = declared,
  .example = {
    .settings = "{\"notBlank\": [\"email\"], \"unique\": [\"id\"], \"rules\": [\"age >= 18\"]}",
    .inputs = { "id,email,age\n1,ada@example.com,36\n2,,41\n3,cy@example.com,12\n" },
    .result = "id,email,age\n1,ada@example.com,36\n",
  },
  TN_TRANSFORM (ValidateSettings, ValidateState, .describe = describe, .validate = validate, .plan = plan,
                .to_sql = to_sql, .prepare = prepare, .step = take_chunk, .conclude = conclude, .absorb = absorb,
                .clear = clear),
};
