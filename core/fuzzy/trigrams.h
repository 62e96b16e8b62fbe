/* Texts as TF-IDF vectors of their words' trigrams. A trigram's weight in a text is how often it occurs
 * there, times its rarity: 1 + ln ((1 + n) / (1 + k)), where k of both tables' n rows with a text have it. */
#pragma once

#include "fuzzy/measure.h"

/* Trigrams are numbered from the rarest up. */
typedef struct {
  guint32 trigram;
  guint32 count;
} TnTerm;

typedef struct {
  TnTerm *terms; /* in the order of their trigrams */
  guint32 n_terms;
  double norm;
} TnVector;

typedef struct {
  guint32 n_trigrams;
  double *rarities;
  TnVector *left, *right; /* of each record; `right` follows `left` in one block */
  TnTerm *terms;
} TnVectors;

gboolean tn_vectors_init (TnVectors *vectors, const TnMeasureSource *source, TnWorkers *workers);
void tn_vectors_clear (TnVectors *vectors);

static inline double
tn_term_weight (const TnVectors *vectors, TnTerm term)
{
  return vectors->rarities[term.trigram] * term.count;
}
