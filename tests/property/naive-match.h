/* The matching blocks as their description reads, trying every pair of rows. */
#pragma once

#include "property/model.h"

typedef enum { LEFT, INNER, RIGHT, FULL, SEMI, ANTI, N_KINDS } Kind;
typedef enum { ALL, FIRST, LAST, BACKWARD, FORWARD, NEAREST } Choice;
typedef enum { EQUAL, LESS, AT_MOST, GREATER, AT_LEAST, BETWEEN } Operator;

typedef struct {
  Operator op;
  guint key; /* of both sides; `between` ends at the right table's next one */
  gboolean excludes_from, excludes_to;
} Condition;

#define AS_OF_KEY (N_KEYS - 1)

typedef struct {
  Kind kind;
  Choice choice;
  Condition conditions[N_KEYS];
  guint n_conditions;
  int tolerance; /* negative for none */
  gboolean passes_over_equal;
  gboolean picks_columns; /* the payload as "note", then r0 */
} Match;

typedef struct {
  char *ports[3];
  guint n_unmatched[2];
  guint n_rows_from_left;
} Expected;

Expected naive_match (const Match *match, const Model *left, const Model *right);
/* Whether no two rows without a blank have the same values in all the compared keys. */
gboolean naive_is_unique (const Match *match, const Model *model);
void expected_clear (Expected *expected);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Expected, expected_clear)
