/* Random tables whose key cells are small whole numbers in disguise. The naive versions of the blocks look
 * only at the numbers, and so share nothing with the code that reads the disguises. */
#pragma once

#include <glib.h>

#define BLANK G_MININT

/* Each keeps the order of the numbers, and those before TEXT their distances too. */
typedef enum {
  INTEGERS,
  HUGE_INTEGERS,
  MIXED_NUMBERS,
  FLOATS,
  DATES,
  TIMES,
  DATES_AND_TIMESTAMPS,
  INSTANTS,
  FAR_NANOSECONDS,
  TEXT,
  LONG_TEXT,
  MESSY_TEXT, /* equal only with every `ignore` but allSpaces */
  N_DISGUISES,
} Disguise;

#define N_KEYS 4

typedef struct {
  int keys[N_KEYS];
  char *cells[N_KEYS];
  char *payload; /* as CSV has it */
} Row;

typedef struct {
  char side; /* the columns are l0, l1, … and l, or the same with r */
  Row *rows;
  guint n_rows;
} Model;

typedef struct {
  Disguise disguises[N_KEYS];
  int ranges[N_KEYS]; /* keys lie from -range to range */
} Keys;

/* The greatest range that every disguise can spell. */
#define WIDEST_RANGE 40000

Model *model_new (GRand *random, char side, guint n_rows, const Keys *keys, guint payload_length);
void model_free (Model *model);

/* The header and these rows; all of them if `chosen` is NULL. */
char *model_to_csv (const Model *model, const gboolean *chosen);
/* A distance of that many steps, as JSON. */
char *spell_tolerance (Disguise disguise, int steps);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Model, model_free)
