/* The vocabulary of expressions, for help and completion. */
#pragma once

#include <glib.h>

typedef struct {
  const char *name;      /* "round" */
  const char *signature; /* "round(number, places?)" */
  const char *help;      /* marked for translation */
  const char *example;   /* an expression that needs no table */
  const char *result;    /* what the example gives; "" is a blank */
} TnFunctionHelp;

/* The functions group by group, from index 0; NULL after the last. */
const TnFunctionHelp *tn_function_help (guint index);
/* The title of that function's group, marked for translation. */
const char *tn_function_group (guint index);
/* Another name that it answers to, or NULL. */
const char *tn_function_alias (guint index);

/* The words of the grammar, in lower case. NULL-terminated. */
extern const char *const tn_expression_keywords[];

/* A column's name as it is written in an expression: bare where it can be, else in brackets or quotes. */
char *tn_expression_quote_name (const char *name);
/* A literal that stands for this text. */
char *tn_expression_quote_text (const char *text);
