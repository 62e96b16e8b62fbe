/* The cosine of two TF-IDF vectors. Call a term's "rest" the norm of it and the commoner terms after it, as
 * a share of the whole vector's. A cosine is at most the product of the two rests at the rarest trigram that
 * the vectors share. So the index lists, for each trigram, the right records that have it, by group and
 * falling rest, and a search reads only the head of the lists of its rarer trigrams. */
#include "base/limits.h"
#include "compute/sort.h"
#include "fuzzy/trigrams.h"

#include <math.h>

/* A cosine has no exact form. Rounding it to nine places lets equal ones tie, and equal texts score 1. */
#define COSINE_UNITS 1000000000
#define REST_UNITS 2147483648.0

struct TnMeasure {
  const TnMeasureSource *source;
  TnVectors vectors;
  guint32 *starts; /* of each trigram's list */
  guint64 *words;
  guint32 *records;
};

struct TnProbe {
  const TnMeasure *measure;
  TnVector vector;
  double *factors; /* for each trigram, what one occurrence of it adds to a dot product with `vector` */
};

/* Rounds the rest up. */
static guint64
word_of (guint32 group, double rest)
{
  return (guint64) group << 32 | (G_MAXUINT32 - 1 - (guint32) (rest * REST_UNITS));
}

static double
rest_of (guint64 word)
{
  return (G_MAXUINT32 - (guint32) word) / REST_UNITS;
}

/* Steps through the rests of a vector's terms. `squares` starts as 1. */
static inline double
next_rest (const TnVectors *vectors, const TnVector *vector, guint32 term, double *squares)
{
  const double share = tn_term_weight (vectors, vector->terms[term]) / vector->norm;
  const double rest = sqrt (MAX (*squares, 0) + 1e-9);
  *squares -= share * share;
  return rest;
}

/* Counts each list's entries until there is room for them, and then writes them. */
static guint64
list_records (TnMeasure *measure)
{
  const TnMeasureSource *source = measure->source;
  guint64 n_entries = 0;

  for (guint32 i = 0; i < source->groups->starts[source->n_groups]; i++) {
    const guint32 record = source->groups->items[i];
    const TnVector *vector = &measure->vectors.right[record];
    double squares = 1;
    for (guint32 term = 0; term < vector->n_terms; term++, n_entries++) {
      const double rest = next_rest (&measure->vectors, vector, term, &squares);
      guint32 *start = &measure->starts[vector->terms[term].trigram + 1];
      if (rest < source->least)
        break;
      if (measure->words == NULL) {
        start[1]++;
      } else {
        measure->words[*start] = word_of (source->right_records->groups[record], rest);
        measure->records[(*start)++] = record;
      }
    }
  }
  return n_entries;
}

static gboolean
fill_measure (TnMeasure *measure, TnWorkers *workers)
{
  if (!tn_vectors_init (&measure->vectors, measure->source, workers))
    return FALSE;
  const guint32 n_trigrams = measure->vectors.n_trigrams;
  measure->starts = tn_new0 (guint32, (gsize) n_trigrams + 2);
  if (measure->starts == NULL)
    return FALSE;

  const guint64 n_entries = list_records (measure);
  if (n_entries > TN_MAX_ROWS)
    return FALSE;
  for (guint32 trigram = 0; trigram < n_trigrams; trigram++)
    measure->starts[trigram + 2] += measure->starts[trigram + 1];
  measure->words = tn_new (guint64, n_entries);
  measure->records = tn_new (guint32, n_entries);
  if (measure->words == NULL || measure->records == NULL)
    return FALSE;
  list_records (measure);
  return tn_sort_spans (measure->words, measure->records, measure->starts, n_trigrams, workers);
}

static void
free_measure (TnMeasure *measure)
{
  tn_vectors_clear (&measure->vectors);
  tn_free (measure->starts);
  tn_free (measure->words);
  tn_free (measure->records);
  g_free (measure);
}

static TnMeasure *
build (const TnMeasureSource *source, TnWorkers *workers)
{
  TnMeasure *measure = g_new0 (TnMeasure, 1);

  measure->source = source;
  if (!fill_measure (measure, workers))
    g_clear_pointer (&measure, free_measure);
  return measure;
}

static void
free_probe (TnProbe *probe)
{
  tn_free (probe->factors);
  g_free (probe);
}

static TnProbe *
new_probe (const TnMeasure *measure)
{
  TnProbe *probe = g_new0 (TnProbe, 1);

  probe->measure = measure;
  probe->factors = tn_new0 (double, measure->vectors.n_trigrams);
  if (probe->factors == NULL)
    g_clear_pointer (&probe, free_probe);
  return probe;
}

static void
aim (TnProbe *probe, guint32 left)
{
  const TnVectors *vectors = &probe->measure->vectors;

  for (guint32 i = 0; i < probe->vector.n_terms; i++)
    probe->factors[probe->vector.terms[i].trigram] = 0;
  probe->vector = vectors->left[left];
  for (guint32 i = 0; i < probe->vector.n_terms; i++) {
    const TnTerm term = probe->vector.terms[i];
    probe->factors[term.trigram] = tn_term_weight (vectors, term) * vectors->rarities[term.trigram];
  }
}

static TnFraction
score (TnProbe *probe, guint32 right, G_GNUC_UNUSED double least)
{
  const TnVector *other = &probe->measure->vectors.right[right];
  double dot = 0;

  for (guint32 i = 0; i < other->n_terms; i++)
    dot += probe->factors[other->terms[i].trigram] * other->terms[i].count;
  const gint64 units = (gint64) (dot / (probe->vector.norm * other->norm) * COSINE_UNITS + 0.5);
  return tn_fraction (MIN (units, COSINE_UNITS), COSINE_UNITS);
}

static void
sift (TnProbe *probe, guint32 group, TnSieve *sieve)
{
  const TnMeasure *measure = probe->measure;
  double squares = 1;

  for (guint32 term = 0; term < probe->vector.n_terms; term++) {
    const double rest = next_rest (&measure->vectors, &probe->vector, term, &squares);
    if (rest < sieve->floor)
      return;

    const guint32 *start = &measure->starts[probe->vector.terms[term].trigram];
    for (guint32 i = tn_words_find (measure->words, start[0], start[1], (guint64) group << 32);
         i < start[1] && measure->words[i] >> 32 == group &&
         rest * rest_of (measure->words[i]) >= sieve->floor;
         i++)
      sieve->pass (sieve, measure->records[i]);
  }
}

const TnMeasureKind tn_trigram_measure = { build, free_measure, new_probe, free_probe, aim, score, sift };
