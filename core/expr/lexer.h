/* The words and symbols of an expression. */
#pragma once

#include "expr/syntax.h"

typedef enum {
  TN_TOKEN_END,
  TN_TOKEN_WORD,
  TN_TOKEN_NAME, /* in brackets or double quotes */
  TN_TOKEN_NUMBER,
  TN_TOKEN_TEXT,
  TN_TOKEN_SYMBOL,
  TN_TOKEN_MISTAKE, /* `text` says what is wrong */
} TnTokenKind;

typedef struct {
  TnTokenKind kind;
  TnExtent span;
  char *text; /* without quotes; a number is in JSON's spelling */
} TnToken;

/* Of TnToken. The last one is the end or a mistake. */
GArray *tn_lex (const char *source);

gboolean tn_is_keyword (const char *word);
