#include "blocks/tidy/tidy-sql.h"

#include "sql/fit.h"

#define SPACES "[\\p{Z}\\t-\\r]+"
#define INVISIBLE "[\\x{1}-\\x{8}\\x{E}-\\x{1F}\\x{7F}-\\x{9F}]|[^\\P{Cf}\\x{200C}\\x{200D}]"

static const char *
trim (TnSql *sql, const char *text)
{
  return tn_sql_replace (sql, text, "^" SPACES "|" SPACES "\\z", "");
}

static const char *
composed_literal (TnSql *sql, const char *text)
{
  g_autofree char *composed = g_utf8_normalize (text, -1, G_NORMALIZE_NFC);
  return tn_sql_text (sql, composed);
}

/* Text in which nothing is found stays as it was, composed or not. */
static const char *
replace (TnSql *sql, const TnSqlCleaning *cleaning, const char *text)
{
  const char *composed = tn_sql_call (sql, TN_SQL_COMPOSED, text), *replaced = composed;
  GString *wholes = tn_sql_list (sql);

  for (guint i = 0; i < cleaning->replacements.length; i++) {
    const TnReplacement *one = &tn_list_items (cleaning->replacements, TnReplacement)[i];
    const char *find = composed_literal (sql, one->find), *with = tn_sql_text (sql, one->with);

    if (one->match == TN_FIND_PATTERN || one->ignore_case ||
        (one->match == TN_FIND_PART && (wholes->len > 0 || strchr (one->with, '\\') != NULL)))
      tn_sql_refuse (
        sql, "replace",
        "`replace` with a pattern, `ignoreCase` or a backslash, or of a part after a whole text");
    else if (one->match == TN_FIND_PART)
      replaced = tn_sqlf (sql, "replace(%s, %s, %s)", replaced, find, with);
    else
      g_string_append_printf (wholes, "WHEN %s THEN %s ", find, with);
  }
  for (guint i = 0; i < cleaning->blanks.length; i++)
    g_string_append_printf (wholes, "WHEN %s THEN '' ",
                            composed_literal (sql, tn_list_items (cleaning->blanks, const char *)[i]));
  return tn_sqlf (sql, "CASE %1$s %2$sWHEN %3$s THEN %4$s ELSE %1$s END", replaced, wholes->str, composed,
                  text);
}

static const char *
sift (TnSql *sql, const TnEdits *edits, const char *text)
{
  if (edits->remove_invisible)
    text = tn_sql_replace (sql, text, INVISIBLE, "");
  if (edits->collapse_spaces)
    text = tn_sql_replace (sql, text, SPACES, " ");
  return edits->trim ? trim (sql, text) : text;
}

static const char *
edit (TnSql *sql, const TnSqlCleaning *cleaning, const char *text, TnKind kind)
{
  if (cleaning->replacements.length + cleaning->blanks.length > 0)
    text = replace (sql, cleaning, text);
  if (cleaning->changes_case && (kind == TN_TEXT || kind == TN_ANY))
    text =
      tn_sql_call (sql, cleaning->edits->letter_case == TN_CASE_UPPER ? TN_SQL_UPPER : TN_SQL_LOWER, text);
  return tn_sqlf (sql, "nullif(%s, '')", text);
}

/* The columns that are still text have taken their types from today's values. */
static void
give (TnSqlJob *step, TnSqlSelect *select, const TnSqlTable *table, const char *from)
{
  TnSql *sql = step->sql;
  g_autofree const char **names = g_new (const char *, select->schema->n_columns);

  tn_select_order_as (sql, select, table);
  tn_sql_job_give (step, 0, select, from);
  for (guint i = 0; i < select->schema->n_columns; i++)
    names[i] = select->schema->columns[i].name;
  if (sql->for_later)
    tn_sql_check_types (sql, step->outputs->columns, names, select->schema->n_columns, step->outputs->name);
}

void
tn_clean_to_sql (TnSqlJob *step, const TnSqlCleaning *cleaning)
{
  TnSql *sql = step->sql;
  TnSqlTable *table = step->inputs;
  TnSqlSelect select = tn_select_new (step->job->outputs[0].schema);
  g_autofree const char **texts = g_new0 (const char *, table->n_columns);
  GString *has_value = tn_sql_list (sql);

  if (cleaning->changes_case && cleaning->edits->letter_case == TN_CASE_TITLE)
    tn_sql_refuse (sql, "case", "`case` \"title\"");
  if (cleaning->drops_empty_columns) {
    tn_sql_refuse (sql, "dropEmptyColumns", "`dropEmptyColumns`");
    return;
  }
  for (guint i = 0; i < table->n_columns; i++)
    if (cleaning->chosen[i])
      texts[i] =
        tn_sql_hold (sql, table, "text", sift (sql, cleaning->edits, tn_sql_spell (sql, table->columns[i])));
  tn_sql_settle (sql, table, "spaces");
  for (guint i = 0; i < table->n_columns; i++) {
    TnSqlValue value = table->columns[i];
    if (cleaning->chosen[i]) {
      value = (TnSqlValue){ edit (sql, cleaning, texts[i], value.type.kind), .is_spelled = TRUE };
      tn_sql_append (has_value, " OR ", tn_sqlf (sql, "%s IS NOT NULL", value.sql));
    }
    if (cleaning->chosen[i] && cleaning->filling != NULL)
      value.sql = tn_sqlf (sql, "coalesce(%s, %s)", value.sql,
                           tn_sql_constant (sql, cleaning->filling, value.type).sql);
    tn_select_add (sql, &select, value);
  }
  give (step, &select, table,
        cleaning->drops_empty_rows ? tn_sqlf (sql, "%s\nWHERE %s", table->name, has_value->str)
                                   : table->name);
}

static const char *
cut (TnSql *sql, const TnSqlSplitting *splitting, TnSqlValue value)
{
  const char *text = tn_sql_spell (sql, value);
  g_autofree char *pattern = g_regex_escape_string (splitting->separator, -1);

  if (!g_str_is_ascii (splitting->separator))
    text = tn_sql_call (sql, TN_SQL_COMPOSED, text);
  return tn_sqlf (sql, "%s(coalesce(%s, ''), %s)", tn_sql_either (sql, "string_split", "split"), text,
                  tn_sql_text (sql, tn_sql_either (sql, splitting->separator, pattern)));
}

/* Makes a row of each part, and gives its column. */
static const char *
explode (TnSql *sql, TnSqlTable *table, const char *parts)
{
  const char *const args[] = { parts, tn_sql_hidden_name (sql, "row"), tn_sql_hidden_name (sql, "part"),
                               table->name };
  TnSqlSelect order = tn_select_new (NULL);

  table->name = tn_sql_add_view (
    sql, "rows",
    tn_sql_fill (sql,
                 tn_sql_either (sql,
                                "SELECT *, generate_subscripts({0}, 1) AS {1}, unnest({0}) AS {2}\nFROM {3}",
                                "SELECT *, posexplode({0}) AS ({1}, {2})\nFROM {3}"),
                 args));
  tn_select_order_as (sql, &order, table);
  tn_select_order (sql, &order, (TnSqlOrder){ args[1], .is_counter = TRUE });
  table->order = order.table.order;
  table->n_order = order.table.n_order;
  return args[2];
}

static const char *
part_at (TnSql *sql, const TnSqlSplitting *splitting, const char *parts, guint number, gboolean takes_rest)
{
  const char *pattern = takes_rest ? tn_sql_either (sql, "array_to_string({0}[{1}:], {2})",
                                                    "array_join(slice({0}, {1}, size({0})), {2})")
                                   : tn_sql_either (sql, "{0}[{1}]", "try_element_at({0}, {1})");
  return tn_sql_fill (
    sql, pattern, TN_SQL_ARGS (parts, tn_sqlf (sql, "%u", number), tn_sql_text (sql, splitting->separator)));
}

void
tn_split_to_sql (TnSqlJob *step, const TnSqlSplitting *splitting)
{
  TnSql *sql = step->sql;
  TnSqlTable *table = step->inputs;
  TnSqlSelect select = tn_select_new (step->job->outputs[0].schema);
  const guint n_parts = select.schema->n_columns - table->n_columns + !splitting->keeps_column;

  if (splitting->separator == NULL) {
    tn_sql_refuse (sql, "pattern", "`pattern`");
    return;
  }

  const char *parts =
    tn_sql_hold (sql, table, "parts", cut (sql, splitting, table->columns[splitting->column]));
  tn_sql_settle (sql, table, "parts");
  if (sql->for_later && !splitting->into_rows && !splitting->is_named)
    tn_sql_check_empty (sql,
                        tn_sqlf (sql, "%s WHERE %s IS NOT NULL", table->name,
                                 part_at (sql, splitting, parts, n_parts + 1, FALSE)),
                        "A value has more parts than this script was made for. Export the pipeline again.",
                        NULL);

  const char *row_part = splitting->into_rows ? explode (sql, table, parts) : NULL;
  for (guint column = 0; column < table->n_columns; column++) {
    if (column != splitting->column || splitting->keeps_column)
      tn_select_add (sql, &select, table->columns[column]);
    for (guint number = 1; column == splitting->column && number <= n_parts; number++) {
      const char *part =
        row_part != NULL ? row_part
                         : part_at (sql, splitting, parts, number, splitting->is_named && number == n_parts);
      tn_select_add (
        sql, &select,
        (TnSqlValue){ tn_sqlf (sql, "nullif(%s, '')", splitting->trims ? trim (sql, part) : part),
                      .is_spelled = TRUE });
    }
  }
  give (step, &select, table, table->name);
}
