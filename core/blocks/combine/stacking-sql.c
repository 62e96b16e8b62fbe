/* Union and Zip as SQL. */
#include "blocks/combine/combine-sql.h"

void
tn_union_to_sql (TnSqlJob *step, const guint *sources, gboolean names_sources)
{
  TnSql *sql = step->sql;
  const TnSchema *schema = step->job->outputs[0].schema;
  const guint n_inputs = step->job->n_inputs;
  g_autofree TnSqlSelect *selects = g_new (TnSqlSelect, n_inputs);
  g_autofree TnSqlValue *values = g_new (TnSqlValue, n_inputs);
  g_autofree const char **froms = g_new (const char *, n_inputs);

  for (guint input = 0; input < n_inputs; input++) {
    selects[input] = tn_select_new (schema);
    tn_select_order_as (sql, &selects[input], &step->inputs[input]);
    froms[input] = step->inputs[input].name;
  }
  for (guint column = 0; column < schema->n_columns; column++) {
    const gboolean is_source = names_sources && column + 1 == schema->n_columns;

    for (guint input = 0; input < n_inputs; input++) {
      const guint source = is_source ? TN_NO_COLUMN : sources[(gsize) column * n_inputs + input];
      values[input] = is_source ? tn_sql_constant (sql, step->job->inputs[input].node, tn_type_of (TN_TEXT))
                      : source != TN_NO_COLUMN ? step->inputs[input].columns[source]
                                               : (TnSqlValue){ 0 };
    }
    tn_sql_unify (sql, values, n_inputs, schema->columns[column].type);
    for (guint input = 0; input < n_inputs; input++)
      tn_select_add (sql, &selects[input], values[input]);
  }
  step->outputs[0] = tn_select_stack (sql, selects, froms, n_inputs, NULL);
}

void
tn_zip_to_sql (TnSqlJob *step, const TnLayout *layout)
{
  TnSql *sql = step->sql;
  TnSqlSelect select = tn_select_new (step->job->outputs[0].schema);
  TnSqlTable sides[2];
  const char *numbers[2];

  for (TnSide side = TN_LEFT; side <= TN_RIGHT; side++) {
    TnSqlTable table = step->inputs[side];
    numbers[side] =
      tn_sql_hold (sql, &table, "number",
                   tn_sqlf (sql, "row_number() OVER (ORDER BY %s)", tn_sql_order_by (sql, &table, FALSE)));
    tn_sql_settle (sql, &table, side == TN_LEFT ? "left" : "right");
    sides[side] = tn_sql_qualify (sql, &table, side == TN_LEFT ? "l" : "r");
  }
  tn_sql_check_empty (
    sql,
    tn_sqlf (sql,
             "(SELECT count(*) AS n FROM %s) AS l\nJOIN (SELECT count(*) AS n FROM %s) AS r ON l.n <> r.n",
             step->inputs[TN_LEFT].name, step->inputs[TN_RIGHT].name),
    "The tables have different numbers of rows, so they cannot be put side by side.", NULL);
  tn_layout_to_sql (layout, sql, &select, &sides[TN_LEFT], &sides[TN_RIGHT]);
  tn_select_order_as (sql, &select, &sides[TN_LEFT]);
  tn_sql_job_give (step, 0, &select,
                   tn_sqlf (sql, "%s\nJOIN %s ON l.%s = r.%s", sides[TN_LEFT].name, sides[TN_RIGHT].name,
                            numbers[TN_LEFT], numbers[TN_RIGHT]));
}
