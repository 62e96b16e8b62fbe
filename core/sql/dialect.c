#include "sql/dialect.h"

const char *
tn_dialect_name (TnDialect dialect)
{
  return dialect == TN_DUCKDB ? "duckdb" : "spark";
}

const char *
tn_dialect_title (TnDialect dialect)
{
  return dialect == TN_DUCKDB ? "DuckDB" : "Spark";
}

gboolean
tn_dialect_parse (const char *name, TnDialect *dialect)
{
  for (*dialect = 0; *dialect < TN_N_DIALECTS; (*dialect)++)
    if (g_str_equal (name, tn_dialect_name (*dialect)))
      return TRUE;
  return FALSE;
}

static char *
double_quotes (const char *text, char quote)
{
  GString *out = g_string_append_c (g_string_new (NULL), quote);

  for (; *text != '\0'; text++) {
    if (*text == quote)
      g_string_append_c (out, quote);
    g_string_append_c (out, *text);
  }
  return g_string_free (g_string_append_c (out, quote), FALSE);
}

/* Before Spark parses a script it expands ${…} and cuts at semicolons, so a literal holds neither. */
static char *
escape_for_spark (const char *text)
{
  GString *out = g_string_new ("'");

  for (; *text != '\0'; text++) {
    if ((guint8) *text < ' ' || *text == ';' || (*text == '$' && text[1] == '{'))
      g_string_append_printf (out, "\\u%04X", (guint) *text);
    else if (*text == '\\' || *text == '\'')
      g_string_append_c (g_string_append_c (out, '\\'), *text);
    else
      g_string_append_c (out, *text);
  }
  return g_string_free (g_string_append_c (out, '\''), FALSE);
}

char *
tn_dialect_quote_text (TnDialect dialect, const char *text)
{
  return dialect == TN_DUCKDB ? double_quotes (text, '\'') : escape_for_spark (text);
}

char *
tn_dialect_quote_name (TnDialect dialect, const char *name)
{
  return double_quotes (name, dialect == TN_DUCKDB ? '"' : '`');
}
