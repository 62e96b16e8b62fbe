/* The statements that take a script's results out of the engine. */
#include "engine/export-script.h"

#include "base/phrase.h"
#include "blocks/files/write.h"
#include "io/paths.h"

static const char *
write_query (TnSql *sql, const TnSqlTable *table, const char *const *items, const char *const *names)
{
  GString *list = tn_sql_list (sql);

  for (guint i = 0; i < table->n_columns; i++)
    tn_sql_append (list, ",\n  ",
                   g_str_equal (items[i], names[i]) ? names[i]
                                                    : tn_sqlf (sql, "%s AS %s", items[i], names[i]));
  return tn_sqlf (sql, "SELECT\n  %s\nFROM %s\nORDER BY %s", list->str, table->name,
                  tn_sql_order_by (sql, table, FALSE));
}

static const char **
spell_all (TnSql *sql, const TnSqlTable *table)
{
  const char **items = tn_arena_new (&sql->arena, const char *, table->n_columns + 1);

  for (guint i = 0; i < table->n_columns; i++)
    items[i] = tn_sql_spell (sql, table->columns[i]);
  return items;
}

void
tn_script_add_output (TnScriptSource *source, TnScriptOutput output, const TnSqlTable *table)
{
  TnSql *sql = source->sql;
  const char **names = tn_sql_column_names (sql, output.schema);
  const char **items = spell_all (sql, table);

  output.text_query = write_query (sql, table, items, names);
  tn_schema_ref (output.schema);
  g_array_append_val (source->outputs, output);
  g_array_append_val (source->tables, *table);
}

static gboolean
keeps_names (TnSql *sql, const TnSchema *schema, const char *const *names)
{
  for (guint i = 0; i < schema->n_columns; i++) {
    g_autofree char *quoted = tn_dialect_quote_name (sql->dialect, schema->columns[i].name);
    if (!g_str_equal (quoted, names[i]))
      return FALSE;
  }
  return TRUE;
}

/* For names that the engine cannot give to columns. */
static const char *
put_header_first (TnSql *sql, const TnSchema *schema, const TnSqlTable *table, const char *const *items)
{
  GString *header = tn_sql_list (sql), *cells = tn_sql_list (sql), *names = tn_sql_list (sql);

  for (guint i = 0; i < schema->n_columns; i++) {
    tn_sql_append (header, ", ", tn_sql_text (sql, schema->columns[i].name));
    tn_sql_append (cells, ",\n  ", tn_sqlf (sql, "%s AS c%u", items[i], i + 1));
    tn_sql_append (names, ", ", tn_sqlf (sql, "c%u", i + 1));
  }
  for (guint i = 0; i < table->n_order; i++) {
    tn_sql_append (header, ", ", "NULL");
    tn_sql_append (cells, ", ", table->order[i].sql);
  }
  return tn_sqlf (sql,
                  "SELECT %s FROM (\nSELECT 1 AS part,\n  %s\nFROM %s\nUNION ALL\nSELECT 0, %s\n) AS "
                  "lines\nORDER BY part, %s",
                  names->str, cells->str, table->name, header->str, tn_sql_order_by (sql, table, FALSE));
}

static const char *
write_csv (const TnScript *script, guint index, const char *path, char separator, gboolean header,
           gboolean quotes_all)
{
  TnSql *sql = script->source->sql;
  const TnSchema *schema = script->outputs[index].schema;
  const TnSqlTable *table = &g_array_index (script->source->tables, TnSqlTable, index);
  const char **names = tn_sql_column_names (sql, schema);
  const char **items = spell_all (sql, table);
  const gboolean engine_names = header && keeps_names (sql, schema, names);
  const gboolean gzipped = tn_path_is_gzip (path);
  GString *blank = tn_sql_list (sql);

  /* A row of only blanks begins with "", so that it survives being read again. */
  for (guint i = 0; i < table->n_columns; i++)
    tn_sql_append (blank, " AND ", tn_sqlf (sql, "%s IS NULL", table->columns[i].sql));
  items[0] = tn_sqlf (sql, "CASE WHEN %s THEN '' ELSE %s END", blank->str, items[0]);

  const char *const args[] = {
    header && !engine_names ? put_header_first (sql, schema, table, items)
                            : write_query (sql, table, items, names),
    tn_sql_text (sql, path),
    tn_sql_text (sql,
                 sql->dialect == TN_SPARK && separator == '\\' ? "\\\\" : tn_sqlf (sql, "%c", separator)),
    engine_names ? "true" : "false",
    gzipped ? "gzip" : "none",
    quotes_all ? tn_sql_either (sql, ", FORCE_QUOTE *", ", quoteAll 'true'") : "",
  };
  return tn_sql_fill (
    sql,
    tn_sql_either (sql, "COPY (\n{0}\n) TO {1} (FORMAT csv, DELIMITER {2}, HEADER {3}, COMPRESSION '{4}'{5})",
                   "INSERT OVERWRITE DIRECTORY {1}\nUSING csv OPTIONS (sep {2}, header '{3}', compression "
                   "'{4}', escape '\"',\n"
                   "  ignoreLeadingWhiteSpace 'false', ignoreTrailingWhiteSpace 'false'{5})\n{0}"),
    args);
}

char *
tn_script_stage (const TnScript *script, guint output, const char *path)
{
  /* Unquoted, a lone cell of spaces would be an empty line. */
  return g_strdup (
    write_csv (script, output, path, ',', FALSE, script->outputs[output].schema->n_columns == 1));
}

/* Other than those that Spark leaves there. */
static gboolean
holds_other_files (const char *path)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);

  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    if (!g_regex_match_simple ("^[.]?(part-[0-9]{5}|_SUCCESS)", name, 0, 0))
      return TRUE;
  return FALSE;
}

static const char *
write_target (const TnScript *script, guint index)
{
  TnSql *sql = script->source->sql;
  const TnScriptOutput *output = &script->outputs[index];

  sql->node = output->node;
  if (output->block == NULL)
    return output->text_query;

  const TnWriteTarget target = tn_write_target (output->settings);
  const char *path = target.path->resolved, *address = tn_sql_find_address (target.path->typed);
  g_free (target.part);
  if (target.type != TN_FILE_CSV)
    return tn_sql_refuse_with (
      sql, "path", tn_sqlf (sql, "writing %s, which is not CSV", tn_named (target.path->typed).text),
      "Write CSV, or use `tenon run --engine`, which writes every format.");
  if (tn_path_is_standard (target.path->typed))
    return output->text_query;
  if (sql->dialect == TN_SPARK && holds_other_files (path))
    return tn_sql_refuse_with (
      sql, "path",
      tn_sqlf (sql, "writing %s, which is a folder with other files", tn_named (target.path->typed).text),
      "Spark would delete them. Give the output another name.");
  if (sql->dialect == TN_SPARK)
    path = address != NULL ? address : tn_sqlf (sql, "file:%s", path);
  return write_csv (script, index, path, target.separator, target.header, FALSE);
}

/* Ids have no character that could end a comment. */
static void
append_statement (GString *text, const TnScript *script, const char *node, const char **last,
                  const char *statement)
{
  if (node != NULL && g_strcmp0 (node, *last) != 0)
    g_string_append_printf (text, "\n-- %s: %s\n", node,
                            tn_pipeline_node (script->source->pipeline, node)->block->title);
  g_string_append_printf (text, "%s;\n", statement);
  *last = node;
}

char *
tn_script_format (const TnScript *script, TnLog *log)
{
  TnSql *sql = script->source->sql;
  g_autoptr (GString) text = g_string_new (NULL);
  const char *last = NULL;

  g_string_append_printf (
    text, "-- Made by Tenon for %s. Columns whose names begin with # hold keys and the order of rows.\n",
    tn_dialect_title (script->dialect));
  for (guint i = 0; i < script->n_statements; i++)
    append_statement (text, script, script->statements[i].node, &last, script->statements[i].sql);
  for (guint i = 0; i < script->n_outputs; i++)
    append_statement (text, script, script->outputs[i].node, &last, write_target (script, i));
  tn_log_move (log, sql->log);
  return sql->refused ? NULL : g_strdup (text->str);
}
