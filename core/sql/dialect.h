/* The engines that a pipeline compiles to, and how each spells names and text. */
#pragma once

#include <glib.h>

typedef enum { TN_DUCKDB, TN_SPARK, TN_N_DIALECTS } TnDialect;

/* As it is typed, "duckdb", and as it is written, "DuckDB". */
const char *tn_dialect_name (TnDialect dialect);
const char *tn_dialect_title (TnDialect dialect);
gboolean tn_dialect_parse (const char *name, TnDialect *dialect);

/* Any text as a string literal, and as a quoted name. */
char *tn_dialect_quote_text (TnDialect dialect, const char *text);
char *tn_dialect_quote_name (TnDialect dialect, const char *name);

/* Begins each error that a script raises itself, and is followed by the node's id, ": " and the message. */
#define TN_SQL_FAILURE "tenon: "
