#include "sql/writer.h"

static const char *const spark_settings[] = {
  "SET spark.sql.ansi.enabled = true",
  "SET spark.sql.caseSensitive = true",
  "SET spark.sql.session.timeZone = UTC",
  "SET spark.sql.decimalOperations.allowPrecisionLoss = false",
  /* Rows are known by their place in a part of a file, so every scan has to cut it alike. */
  "SET spark.sql.files.minPartitionNum = 8",
};

static void
clear_statement (gpointer data)
{
  g_free (((TnStatement *) data)->node);
  g_free (((TnStatement *) data)->sql);
}

static void
free_list (gpointer list)
{
  g_string_free (list, TRUE);
}

TnSql *
tn_sql_new (TnDialect dialect, TnLog *log)
{
  TnSql *sql = g_new (TnSql, 1);

  *sql = (TnSql){ dialect, .log = log, .statements = g_array_new (FALSE, FALSE, sizeof (TnStatement)),
                  .views = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                  .lists = g_ptr_array_new_with_free_func (free_list) };
  g_array_set_clear_func (sql->statements, clear_statement);
  for (gsize i = 0; dialect == TN_SPARK && i < G_N_ELEMENTS (spark_settings); i++)
    tn_sql_add_opening (sql, spark_settings[i]);
  return sql;
}

void
tn_sql_free (TnSql *sql)
{
  g_array_unref (sql->statements);
  g_hash_table_unref (sql->views);
  g_ptr_array_unref (sql->lists);
  tn_arena_clear (&sql->arena);
  g_free (sql);
}

static const char *
keep (TnSql *sql, char *text)
{
  const char *kept = tn_arena_copy (&sql->arena, (TnText){ text, strlen (text) + 1 }).bytes;
  g_free (text);
  return kept;
}

const char *
tn_sqlf (TnSql *sql, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  return keep (sql, text);
}

const char *
tn_sql_fill (TnSql *sql, const char *pattern, const char *const *args)
{
  GString *text = g_string_new (NULL);

  for (const char *at = pattern; *at != '\0'; at++) {
    if (at[0] == '{' && g_ascii_isdigit (at[1]) && at[2] == '}') {
      g_string_append (text, args[at[1] - '0']);
      at += 2;
    } else {
      g_string_append_c (text, *at);
    }
  }
  return keep (sql, g_string_free (text, FALSE));
}

GString *
tn_sql_list (TnSql *sql)
{
  GString *list = g_string_new (NULL);
  g_ptr_array_add (sql->lists, list);
  return list;
}

void
tn_sql_append (GString *list, const char *separator, const char *item)
{
  g_string_append (list->len > 0 ? g_string_append (list, separator) : list, item);
}

const char *
tn_sql_find_address (const char *path)
{
  const char *end = strstr (path, "://"), *start = end;

  while (start != NULL && start > path && start[-1] != '/')
    start--;
  return start != end ? start : NULL;
}

const char *
tn_sql_text (TnSql *sql, const char *text)
{
  return keep (sql, tn_dialect_quote_text (sql->dialect, text));
}

/* Spark's shell looks for quotes, comments, variables and semicolons even inside a quoted name. */
static gboolean
misleads_spark (const char *at)
{
  return (guint8) *at < ' ' || strchr (";'\"\\`", *at) != NULL || g_str_has_prefix (at, "${") ||
         g_str_has_prefix (at, "--") || g_str_has_prefix (at, "/*") || g_str_has_prefix (at, "*/");
}

const char *
tn_sql_name (TnSql *sql, GHashTable *taken, const char *wish)
{
  g_autofree char *safe = g_strconcat (wish[0] == '#' || wish[0] == '\0' ? "_" : "", wish, NULL);

  for (char *at = safe; sql->dialect == TN_SPARK && *at != '\0'; at++)
    if (misleads_spark (at))
      *at = '_';
  for (guint n = 1;; n++) {
    g_autofree char *name = n == 1 ? g_strdup (safe) : g_strdup_printf ("%s_%u", safe, n);
    if (g_hash_table_add (taken, g_utf8_strdown (name, -1)))
      return keep (sql, tn_dialect_quote_name (sql->dialect, name));
  }
}

const char *
tn_sql_hidden_name (TnSql *sql, const char *purpose)
{
  return keep (sql, tn_dialect_quote_name (sql->dialect, tn_sqlf (sql, "#%s%u", purpose, ++sql->n_hidden)));
}

void
tn_sql_add_opening (TnSql *sql, const char *statement)
{
  const TnStatement added = { .sql = g_strdup (statement) };
  g_array_insert_val (sql->statements, sql->n_opening++, added);
}

void
tn_sql_add_statement (TnSql *sql, const char *statement)
{
  const TnStatement added = { g_strdup (sql->node), g_strdup (statement), FALSE };
  g_array_append_val (sql->statements, added);
}

const char *
tn_sql_view_name (TnSql *sql, const char *part)
{
  return tn_sql_name (sql, sql->views, part != NULL ? tn_sqlf (sql, "%s.%s", sql->node, part) : sql->node);
}

const char *
tn_sql_add_view (TnSql *sql, const char *part, const char *query)
{
  const char *name = tn_sql_view_name (sql, part);
  tn_sql_add_statement (sql, tn_sqlf (sql, "CREATE OR REPLACE TEMPORARY VIEW %s AS\n%s", name, query));
  return name;
}

const char *
tn_sql_failure (TnSql *sql, const char *message)
{
  return tn_sqlf (sql, "%s(%s || %s)", tn_sql_either (sql, "error", "raise_error"),
                  tn_sql_text (sql, tn_sqlf (sql, TN_SQL_FAILURE "%s: ", sql->node)), message);
}

void
tn_sql_check (TnSql *sql, const char *from, const char *message)
{
  tn_sql_add_statement (
    sql, tn_sqlf (sql, "SELECT CASE WHEN count(*) > 0 THEN %s END AS failure\nFROM %s\nHAVING count(*) > 0",
                  tn_sql_failure (sql, message), from));
  g_array_index (sql->statements, TnStatement, sql->statements->len - 1).is_check = TRUE;
}

void
tn_sql_check_empty (TnSql *sql, const char *from, const char *before, const char *after)
{
  const char *message = tn_sql_text (sql, before);

  if (after != NULL)
    message = tn_sqlf (sql, "%s || CAST(count(*) AS STRING) || %s", message, tn_sql_text (sql, after));
  tn_sql_check (sql, from, message);
}

const char *
tn_sql_refuse_with (TnSql *sql, const char *setting, const char *what, const char *advice)
{
  const char *text =
    tn_sqlf (sql, "%s has no exact equal of %s. %s", tn_dialect_title (sql->dialect), what, advice);
  const TnMessage *last = sql->log->n_messages > 0 ? sql->log->messages[sql->log->n_messages - 1] : NULL;

  if (last == NULL || g_strcmp0 (last->node, sql->node) != 0 || !g_str_equal (last->text, text)) {
    tn_log_refuse (sql->log, setting, "%s", text);
    tn_message_claim (sql->log->messages[sql->log->n_messages - 1], sql->node);
  }
  sql->refused = TRUE;
  return "NULL";
}

const char *
tn_sql_refuse (TnSql *sql, const char *setting, const char *what)
{
  return tn_sql_refuse_with (sql, setting, what,
                             "Do without it, or run this pipeline on the built-in engine.");
}
