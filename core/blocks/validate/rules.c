#include "blocks/validate/validate.h"

#include "base/array.h"
#include "block/parts.h"
#include "calculation/conversion.h"
#include "calculation/items.h"
#include "values/blank.h"
#include "values/scan.h"

typedef enum { NOT_BLANK, TYPE, CONDITION, UNIQUE } Check;

typedef struct {
  Check check;
  char *reason;
  TnRowCount broken;

  guint column;
  TnKind kind;
  TnCalculation condition;
  const char *source; /* or NULL, for one of `allowed` */
  TnList allowed;
  TnKeyPart *parts;
  guint n_parts;
  guint8 *repeated;     /* for each row of the table */
  gboolean has_one_key; /* and so all are */
} Rule;

struct TnRules {
  Rule *at;
  guint count;
  TnDeclaredTypes types;
  gboolean converts; /* some column, for a condition */
};

TnRules *
tn_rules_new (const TnPlan *plan)
{
  TnRules *rules = g_new0 (TnRules, 1);

  tn_declared_types_init (&rules->types, plan);
  return rules;
}

void
tn_rules_free (TnRules *rules)
{
  for (Rule *rule = rules->at; rules->count-- > 0; rule++) {
    g_free (rule->reason);

    g_free (rule->parts);
    tn_free (rule->repeated);
    tn_calculation_clear (&rule->condition);
  }
  tn_declared_types_clear (&rules->types);
  g_free (rules->at);
  g_free (rules);
}

/* Takes the reason. */
static Rule *
add_rule (TnRules *rules, Check check, char *reason)
{
  rules->at = g_renew (Rule, rules->at, rules->count + 1);
  rules->at[rules->count] = (Rule){ check, .reason = reason };
  return &rules->at[rules->count++];
}

static const TnColumn *
column_at (const TnPlan *plan, guint column)
{
  return &plan->inputs[0].schema->columns[column];
}

void
tn_rules_add_not_blank (TnRules *rules, TnPlan *plan, guint column)
{
  add_rule (rules, NOT_BLANK, g_strconcat (column_at (plan, column)->name, " is blank", NULL))->column =
    column;
}

void
tn_rules_add_type (TnRules *rules, TnPlan *plan, guint column, TnKind kind)
{
  g_autofree char *wanted =
    tn_phrase_spell (kind == TN_TIMESTAMP ? "a timestamp" : tn_type_describe (tn_type_of (kind)), NULL);
  Rule *rule = add_rule (rules, TYPE, g_strconcat (column_at (plan, column)->name, " is not ", wanted, NULL));

  rule->column = column;
  rule->kind = kind;
  tn_declared_types_add (&rules->types, plan, column, kind);
}

/* A value that the column's type rules out is left out, since this month's file may happen to lack it. */
static char *
write_allowed (const TnColumn *checked, TnList values)
{
  g_autofree char *name = tn_expression_quote_name (checked->name);
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint i = 0; i < values.length; i++) {
    const char *value = tn_list_items (values, const char *)[i];
    g_autofree char *literal = tn_expression_quote_text (value);
    TnType common;

    if (*value != '\0' && (checked->type.kind == TN_TEXT ||
                           tn_type_common (checked->type, tn_scan_type (tn_text (value)), &common)))
      tn_describe_call (list, literal, NULL);
  }
  return list->len > 0 ? g_strdup_printf ("%s is null or %s in (%s)", name, name, list->str)
                       : g_strdup_printf ("%s is null", name);
}

static gboolean
plan_condition (const TnRules *rules, Rule *rule, TnPlan *plan)
{
  g_autofree char *written =
    rule->source == NULL ? write_allowed (&rules->types.schema->columns[rule->column], rule->allowed) : NULL;

  tn_calculation_clear (&rule->condition);
  rule->condition = (TnCalculation){ written != NULL ? "allowed" : "rules", .is_condition = TRUE };
  return tn_calculation_plan_on (&rule->condition, plan, written != NULL ? written : rule->source,
                                 rules->types.schema, rules->types.origins);
}

static gboolean
add_condition (TnRules *rules, Rule *rule, TnPlan *plan)
{
  plan->loads_input = rules->converts = tn_declared_types_convert_any (&rules->types);
  return plan_condition (rules, rule, plan);
}

gboolean
tn_rules_add_condition (TnRules *rules, TnPlan *plan, const char *source, const char *reason)
{
  g_autofree char *line = tn_one_line (source);
  Rule *rule = add_rule (rules, CONDITION,
                         reason != NULL ? g_strdup (reason) : g_strconcat (line, " does not hold", NULL));

  rule->source = source;
  return add_condition (rules, rule, plan);
}

gboolean
tn_rules_add_allowed (TnRules *rules, TnPlan *plan, guint column, TnList values)
{
  Rule *rule = add_rule (rules, CONDITION,
                         g_strconcat (column_at (plan, column)->name, " is not an allowed value", NULL));

  rule->column = column;
  rule->allowed = values;
  return add_condition (rules, rule, plan);
}

gboolean
tn_rules_add_unique (TnRules *rules, TnPlan *plan, TnList names)
{
  g_autofree char *list = tn_join_columns (names);
  Rule *rule =
    add_rule (rules, UNIQUE,
              g_strconcat (list, names.length > 1 ? " are not unique together" : " is not unique", NULL));

  rule->parts = g_new0 (TnKeyPart, names.length);
  for (; rule->n_parts < names.length; rule->n_parts++) {
    TnKeyPart *part = &rule->parts[rule->n_parts];
    if (!tn_plan_bind_typed (plan, 0, tn_list_items (names, const char *)[rule->n_parts], "unique",
                             &part->column))
      return FALSE;
    part->type = column_at (plan, part->column)->type;
  }
  rule->has_one_key = plan->part != NULL && plan->part->has_one_key;
  tn_plan_allow_parts (plan,
                       (TnParting){ .rules = { { rule->parts, rule->n_parts, TN_BLANK_IS_LEFT_OUT } } });
  plan->wants_whole = !rule->has_one_key;
  return TRUE;
}

static gboolean
find_repeats (Rule *rule, TnJob *job)
{
  const TnKeyRule key = { rule->parts, rule->n_parts, TN_BLANK_IS_LEFT_OUT };
  g_autoptr (TnGroups) groups = tn_groups_new (&key, job->inputs[0].whole, job->workers);
  if (groups == NULL)
    return FALSE;

  tn_autofree guint8 *sightings = tn_new0 (guint8, groups->n_groups);
  rule->repeated = tn_new (guint8, groups->n_rows);
  if (sightings == NULL || rule->repeated == NULL)
    return FALSE;
  for (guint32 row = 0; row < groups->n_rows; row++)
    if (groups->ids[row] != TN_NO_ID)
      sightings[groups->ids[row]] += sightings[groups->ids[row]] < 2;
  for (guint32 row = 0; row < groups->n_rows; row++)
    rule->repeated[row] = groups->ids[row] != TN_NO_ID && sightings[groups->ids[row]] == 2;
  return TRUE;
}

/* With the types that the values turned out to have. Only an error is news. */
static gboolean
plan_again (const TnRules *rules, TnJob *job)
{
  g_auto (TnLog) said_before = { 0 };
  g_auto (TnPlan) plan = tn_plan_new (job);

  plan.log = &said_before;
  for (Rule *rule = rules->at; rule != TN_END (rules->at, rules->count); rule++)
    if (rule->check == CONDITION && !plan_condition (rules, rule, &plan)) {
      tn_log_move (&job->log, &said_before);
      return FALSE;
    }
  return TRUE;
}

gboolean
tn_rules_prepare (TnRules *rules, const TnRules *all, TnJob *job)
{
  for (guint column = 0; all != NULL && column < all->types.schema->n_columns; column++)
    rules->types.schema->columns[column].type = all->types.schema->columns[column].type;
  if (rules->converts &&
      !((all != NULL || tn_declared_types_find (&rules->types, job)) && plan_again (rules, job)))
    return FALSE;
  for (guint i = 0; i < rules->count; i++)
    if (rules->at[i].check == UNIQUE && !rules->at[i].has_one_key && !find_repeats (&rules->at[i], job))
      return FALSE;
  return TRUE;
}

static void
mark_cells (const Rule *rule, TnKind converted_to, const TnChunk *chunk, guint8 *broken)
{
  const guint32 n_rows = tn_chunk_n_rows (chunk);
  char room[TN_SPELLING];
  TnText cells[TN_BATCH];

  for (guint32 first = 0; first < n_rows; first += TN_BATCH) {
    const guint32 count = MIN (TN_BATCH, n_rows - first);
    tn_chunk_read (chunk, rule->column, first, count, cells);
    for (guint32 i = 0; i < count; i++)
      broken[first + i] = rule->check == TYPE ? !tn_convert_cell (&cells[i], rule->kind, room)
                                              : cells[i].length == 0 ||
                                                  (converted_to != TN_ANY && tn_text_is_marker (cells[i]));
  }
}

/* For each row, whether it breaks the rule; or NULL. */
static const guint8 *
mark_rows (const TnRules *rules, Rule *rule, TnStep *step, const TnChunk *chunk, const TnChunk *converted)
{
  const guint32 n_rows = tn_chunk_n_rows (chunk);

  if (rule->repeated != NULL)
    return rule->repeated + step->first_row;

  guint8 *broken = memset (tn_arena_alloc (&step->worker->arena, n_rows), 1, n_rows);
  if (rule->has_one_key)
    return broken;
  if (rule->check != CONDITION) {
    mark_cells (rule, rules->types.kinds[rule->column], chunk, broken);
    return broken;
  }
  guint32 count = 0;
  const guint32 *rows =
    tn_calculation_select (&rule->condition, step, converted != NULL ? converted : chunk, &count);
  for (guint32 i = 0; rows != NULL && i < count; i++)
    broken[rows[i]] = 0;
  return rows != NULL ? broken : NULL;
}

gboolean
tn_rules_apply (TnRules *rules, TnStep *step, const TnChunk *chunk, guint32 *rows, guint32 *count,
                TnCellsBuilder *reasons)
{
  const guint32 n_rows = tn_chunk_n_rows (chunk);
  const guint8 **marks = tn_arena_new (&step->worker->arena, const guint8 *, rules->count);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (TnChunk) converted =
    rules->converts ? tn_declared_types_convert (&rules->types, chunk, NULL) : NULL;

  if (rules->converts && converted == NULL)
    return FALSE;
  for (guint i = 0; i < rules->count; i++) {
    marks[i] = mark_rows (rules, &rules->at[i], step, chunk, converted);
    if (marks[i] == NULL)
      return FALSE;
    guint32 n_broken = 0;
    for (guint32 row = 0; row < n_rows; row++)
      n_broken += marks[i][row];
    if (n_broken > 0)
      tn_row_count_add (&rules->at[i].broken, n_broken,
                        step->first_row +
                          (guint64) ((const guint8 *) memchr (marks[i], 1, n_rows) - marks[i]));
  }
  *count = 0;
  for (guint32 row = 0; row < n_rows; row++) {
    for (guint i = 0; i < rules->count; i++)
      if (marks[i][row]) {
        g_string_append (text, text->len > 0 ? "; " : "");
        g_string_append (text, rules->at[i].reason);
      }
    if (text->len == 0)
      continue;
    rows[(*count)++] = row;
    tn_cells_builder_add (reasons, (TnText){ text->str, text->len });
    g_string_truncate (text, 0);
  }
  return TRUE;
}

void
tn_rules_absorb (const TnJob *job, const TnRules *rules, TnRules *all)
{
  for (guint i = 0; i < rules->count; i++) {
    tn_row_count_absorb (job, &rules->at[i].broken, &all->at[i].broken);
    tn_calculation_absorb (job, &rules->at[i].condition, &all->at[i].condition);
  }
}

char *
tn_rules_conclude (const TnRules *rules, TnJob *job)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < rules->count; i++) {
    const Rule *rule = &rules->at[i];
    tn_calculation_conclude (&rule->condition, job);
    if (rule->broken.count == 0)
      continue;
    g_autofree char *rows = tn_row_count_describe (&rule->broken);
    g_string_append_printf (text, "%s%s (%s)", text->len > 0 ? "; " : "", rule->reason, rows);
  }
  return g_string_free (text, FALSE);
}

static const char *
repeats_in_sql (const Rule *rule, TnSql *sql, TnSqlTable *table)
{
  GString *keys = tn_sql_list (sql), *present = tn_sql_list (sql);

  for (const TnKeyPart *part = rule->parts; part != TN_END (rule->parts, rule->n_parts); part++) {
    const char *key =
      tn_sql_hold (sql, table, "key", tn_sql_key (sql, table->columns[part->column], part->type, 0));
    tn_sql_append (keys, ", ", key);
    g_string_append_printf (present, "%s IS NOT NULL AND ", key);
  }
  tn_sql_settle (sql, table, "keys");
  return tn_sqlf (sql, "%scount(*) OVER (PARTITION BY %s) > 1", present->str, keys->str);
}

static const char *
is_broken_in_sql (const Rule *rule, TnSql *sql, TnSqlTable *table)
{
  if (rule->check == UNIQUE)
    return repeats_in_sql (rule, sql, table);
  if (rule->check == CONDITION) {
    const TnSqlValue value =
      tn_expression_to_sql (rule->condition.expression, sql, table->columns, rule->condition.setting);
    return tn_sqlf (sql, "%s IS NOT TRUE", tn_sql_read_as (sql, value, value.type));
  }

  const TnSqlValue value = table->columns[rule->column];
  if (rule->check == NOT_BLANK)
    return tn_sqlf (sql, "%s IS NULL", value.sql);
  /* Where the type already holds, the script checks the input for it. */
  if (rule->kind == TN_TEXT || value.type.kind == rule->kind ||
      (tn_kind_is_number (value.type.kind) && tn_kind_is_number (rule->kind) && value.type.kind < rule->kind))
    return "false";
  return tn_sql_refuse (sql, "types", TN_ ("`types` that a column does not have already"));
}

const char *
tn_rules_to_sql (const TnRules *rules, TnSql *sql, TnSqlTable *table)
{
  GString *reasons = tn_sql_list (sql);

  for (const Rule *rule = rules->at; rule != TN_END (rules->at, rules->count); rule++)
    g_string_append_printf (reasons, ",\n    CASE WHEN %s THEN %s END", is_broken_in_sql (rule, sql, table),
                            tn_sql_text (sql, rule->reason));

  const char *column = tn_sql_hold (
    sql, table, "reasons",
    rules->count > 0 ? tn_sqlf (sql, "concat_ws(%s%s)", tn_sql_text (sql, "; "), reasons->str) : "''");
  tn_sql_settle (sql, table, "checked");
  return column;
}
