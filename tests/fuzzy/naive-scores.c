#include "naive-scores.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
  gunichar *at;
  glong length;
  GHashTable *trigrams; /* to their counts */
  double norm;
} Text;

static Ratio
levenshtein (const Text *a, const Text *b)
{
  g_autofree glong *row = g_new (glong, b->length + 1);

  for (glong j = 0; j <= b->length; j++)
    row[j] = j;
  for (glong i = 1; i <= a->length; i++) {
    glong diagonal = row[0]++;
    for (glong j = 1; j <= b->length; j++) {
      const glong replaced = diagonal + (a->at[i - 1] != b->at[j - 1]);
      diagonal = row[j];
      row[j] = MIN (replaced, MIN (row[j], row[j - 1]) + 1);
    }
  }
  const glong longer = MAX (a->length, b->length);
  return (Ratio){ longer - row[b->length], longer };
}

static Ratio
jaro_winkler (const Text *a, const Text *b)
{
  const glong reach = MAX (MAX (a->length, b->length) / 2 - 1, 0);
  g_autofree gboolean *taken = g_new0 (gboolean, b->length);
  g_autofree gunichar *paired = g_new (gunichar, a->length);
  glong m = 0;
  glong misplaced = 0;
  glong prefix = 0;

  for (glong i = 0; i < a->length; i++)
    for (glong j = MAX (i - reach, 0); j <= MIN (i + reach, b->length - 1); j++)
      if (!taken[j] && a->at[i] == b->at[j]) {
        taken[j] = TRUE;
        paired[m++] = a->at[i];
        break;
      }
  if (m == 0)
    return (Ratio){ 0, 1 };
  for (glong j = 0, k = 0; j < b->length; j++)
    if (taken[j])
      misplaced += b->at[j] != paired[k++];
  while (prefix < 4 && prefix < MIN (a->length, b->length) && a->at[prefix] == b->at[prefix])
    prefix++;

  const glong area = a->length * b->length;
  const glong over = m * m * b->length + m * m * a->length + (m - misplaced / 2) * area;
  const Ratio jaro = { over, (TnExact) 3 * area * m };
  if (ratio_compare (jaro, (Ratio){ 7, 10 }) <= 0)
    return jaro;
  return (Ratio){ (10 - prefix) * jaro.over + prefix * jaro.under, 10 * jaro.under };
}

static int
compare_words (const void *a, const void *b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static char **
sorted_words (const char *text)
{
  char **words = g_regex_split_simple (" +", text, 0, 0);
  qsort (words, g_strv_length (words), sizeof *words, compare_words);
  return words;
}

static int
count_of (GHashTable *counts, const char *trigram)
{
  return GPOINTER_TO_INT (g_hash_table_lookup (counts, trigram));
}

static void
count_once_more (GHashTable *counts, const char *trigram)
{
  g_hash_table_insert (counts, g_strdup (trigram), GINT_TO_POINTER (count_of (counts, trigram) + 1));
}

static GHashTable *
new_counts (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

/* `rows` counts the rows that have each trigram, and under "" those that have any. */
static Text
read_text (const char *string, TnFuzzyMethod method, GHashTable *rows)
{
  g_auto (GStrv) words = sorted_words (string);
  g_autofree char *sorted = g_strjoinv (" ", words);
  Text text = { .trigrams = new_counts () };

  text.at = g_utf8_to_ucs4_fast (method == TN_TOKEN_SORT ? sorted : string, -1, &text.length);
  for (char **word = words; method == TN_TFIDF && *word != NULL; word++) {
    g_autofree char *padded = g_strconcat (" ", *word, " ", NULL);
    for (glong i = 0; i < g_utf8_strlen (*word, -1); i++) {
      g_autofree char *trigram = g_utf8_substring (padded, i, i + 3);
      if (count_of (text.trigrams, trigram) == 0)
        count_once_more (rows, trigram);
      count_once_more (text.trigrams, trigram);
    }
  }
  if (text.length > 0)
    count_once_more (rows, "");
  return text;
}

static double
dot (const Text *a, const Text *b, GHashTable *rows)
{
  GHashTableIter iter;
  gpointer trigram;
  gpointer count;
  double sum = 0;

  g_hash_table_iter_init (&iter, a->trigrams);
  while (g_hash_table_iter_next (&iter, &trigram, &count))
    if (count_of (b->trigrams, trigram) > 0) {
      const double rarity = 1 + log ((1.0 + count_of (rows, "")) / (1.0 + count_of (rows, trigram)));
      sum += rarity * GPOINTER_TO_INT (count) * rarity * count_of (b->trigrams, trigram);
    }
  return sum;
}

static Ratio
score (TnFuzzyMethod method, const Text *a, const Text *b, GHashTable *rows)
{
  if (a->length == 0 || b->length == 0)
    return (Ratio){ 0, 1 };
  if (method == TN_TFIDF)
    return (Ratio){ llround (1e9 * dot (a, b, rows) / (a->norm * b->norm)), 1000000000 };
  return method == TN_JARO_WINKLER ? jaro_winkler (a, b) : levenshtein (a, b);
}

Ratio *
naive_scores (TnFuzzyMethod method, char **left, char **right)
{
  const gsize n_left = g_strv_length (left);
  const gsize n_right = g_strv_length (right);
  g_autoptr (GHashTable) rows = new_counts ();
  g_autofree Text *texts = g_new (Text, n_left + n_right);
  Ratio *scores = g_new (Ratio, n_left * n_right);

  for (gsize i = 0; i < n_left + n_right; i++)
    texts[i] = read_text (i < n_left ? left[i] : right[i - n_left], method, rows);
  for (gsize i = 0; i < n_left + n_right; i++)
    texts[i].norm = sqrt (dot (&texts[i], &texts[i], rows));
  for (gsize i = 0; i < n_left; i++)
    for (gsize j = 0; j < n_right; j++)
      scores[i * n_right + j] = score (method, &texts[i], &texts[n_left + j], rows);
  for (gsize i = 0; i < n_left + n_right; i++) {
    g_free (texts[i].at);
    g_hash_table_unref (texts[i].trigrams);
  }
  return scores;
}
