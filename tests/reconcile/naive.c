#include "naive.h"

#include "../fuzzy/naive-scores.h"

/* A row, or a group. */
typedef struct {
  int first, key, amount, day;
  int pair; /* the one that took it, or -1 */
} Party;

typedef struct {
  int parties[2];
  int amount_gap, day_gap;
  Ratio score; /* 2 for the same name */
} Pair;

static int
compare_closeness (const Pair *a, const Pair *b)
{
  const int order = ratio_compare (b->score, a->score);

  if (a->amount_gap != b->amount_gap)
    return a->amount_gap - b->amount_gap;
  return order != 0 ? order : a->day_gap - b->day_gap;
}

static int
compare_pairs (gconstpointer first, gconstpointer second)
{
  const Pair *a = first;
  const Pair *b = second;
  const int order = compare_closeness (a, b);
  const int side = a->parties[0] == b->parties[0];

  return order != 0 ? order : a->parties[side] - b->parties[side];
}

/* `party_of` gets each row's party, or -1. */
static GArray *
list_parties (const Books *books, const Pass *pass, int side, int *party_of)
{
  GArray *parties = g_array_new (FALSE, FALSE, sizeof (Party));
  const Row *rows = books->rows[side];

  for (int i = 0; i < books->n_rows[side]; i++) {
    const Row *row = &rows[i];
    const int key = pass->by_key ? row->key : 0;
    party_of[i] = -1;
    if (row->match >= 0 || row->amount == BLANK || key == BLANK || (pass->sums[side] && row->batch == BLANK))
      continue;
    for (int k = 0; pass->sums[side] && k < (int) parties->len; k++)
      if (g_array_index (parties, Party, k).key == key &&
          rows[g_array_index (parties, Party, k).first].batch == row->batch)
        party_of[i] = k;
    if (party_of[i] < 0) {
      party_of[i] = (int) parties->len;
      g_array_append_val (parties, ((Party){ i, key, 0, BLANK, -1 }));
    }
    Party *party = &g_array_index (parties, Party, party_of[i]);
    party->amount += side == 1 && books->opposite_signs ? -row->amount : row->amount;
    party->day = MAX (party->day, row->day);
  }
  return parties;
}

static gboolean
measure (const Books *books, const Pass *pass, const Ratio *scores, const Party *left, const Party *right,
         Pair *pair)
{
  const char *left_name = books->rows[0][left->first].name;
  const char *right_name = books->rows[1][right->first].name;

  pair->amount_gap = ABS (left->amount - right->amount);
  if (left->key != right->key || pair->amount_gap > pass->tolerance)
    return FALSE;
  if (pass->within >= 0 && (left->day == BLANK || right->day == BLANK ||
                            (pair->day_gap = ABS (left->day - right->day)) > pass->within))
    return FALSE;
  if (pass->similarity < 0)
    return TRUE;
  pair->score = g_str_equal (left_name, right_name) ? (Ratio){ 2, 1 }
                                                    : scores[left->first * books->n_rows[1] + right->first];
  return left_name[0] != '\0' && right_name[0] != '\0' &&
         pair->score.over * 100 >= pair->score.under * pass->similarity;
}

static Party *
party_in (GArray *const *parties, const Pair *pair, int side)
{
  return &g_array_index (parties[side], Party, pair->parties[side]);
}

/* A pair that was passed over makes a rival of one that is as close and shares a row with it, unless its
 * other row went to a closer pair. */
static void
mark_rivals (GArray *const *parties, const GArray *pairs, gboolean *is_ambiguous)
{
  const Pair *all = (const Pair *) pairs->data;

  for (int i = 0; i < (int) pairs->len; i++)
    for (int side = 0; side < 2; side++) {
      const int own = party_in (parties, &all[i], side)->pair;
      const int other = party_in (parties, &all[i], 1 - side)->pair;
      if (own >= 0 && own != i && compare_closeness (&all[own], &all[i]) == 0 &&
          (other < 0 || compare_closeness (&all[other], &all[i]) >= 0))
        is_ambiguous[own] = TRUE;
    }
}

static void
run_pass (Books *books, int number, const Ratio *scores, GArray *matches)
{
  const Pass *pass = &books->passes[number];
  g_autofree int *left_party_of = g_new (int, books->n_rows[0]);
  g_autofree int *right_party_of = g_new (int, books->n_rows[1]);
  g_autoptr (GArray) lefts = list_parties (books, pass, 0, left_party_of);
  g_autoptr (GArray) rights = list_parties (books, pass, 1, right_party_of);
  g_autoptr (GArray) pairs = g_array_new (FALSE, FALSE, sizeof (Pair));
  GArray *const parties[] = { lefts, rights };

  for (int left = 0; left < (int) lefts->len; left++)
    for (int right = 0; right < (int) rights->len; right++) {
      Pair pair = { { left, right }, .score = { 0, 1 } };
      if (measure (books, pass, scores, party_in (parties, &pair, 0), party_in (parties, &pair, 1), &pair))
        g_array_append_val (pairs, pair);
    }
  g_array_sort (pairs, compare_pairs);
  for (int i = 0; i < (int) pairs->len; i++) {
    Party *left = party_in (parties, &g_array_index (pairs, Pair, i), 0);
    Party *right = party_in (parties, &g_array_index (pairs, Pair, i), 1);
    if (left->pair < 0 && right->pair < 0)
      left->pair = right->pair = i;
  }

  g_autofree gboolean *is_ambiguous = g_new0 (gboolean, pairs->len + 1);
  const int first = (int) matches->len;
  mark_rivals (parties, pairs, is_ambiguous);
  for (guint i = 0; i < pairs->len; i++)
    g_array_append_val (matches, ((Match){ number + 1, is_ambiguous[i] }));
  for (int side = 0; side < 2; side++)
    for (int i = 0; i < books->n_rows[side]; i++) {
      const int party = (side == 0 ? left_party_of : right_party_of)[i];
      if (party >= 0 && g_array_index (parties[side], Party, party).pair >= 0)
        books->rows[side][i].match = first + g_array_index (parties[side], Party, party).pair;
    }
}

static char **
list_names (Books *books, int side)
{
  char **names = g_new0 (char *, books->n_rows[side] + 1);

  for (int i = 0; i < books->n_rows[side]; i++)
    names[i] = books->rows[side][i].name;
  return names;
}

GArray *
naive_reconcile (Books *books)
{
  GArray *matches = g_array_new (FALSE, TRUE, sizeof (Match));
  g_autofree char **left_names = list_names (books, 0);
  g_autofree char **right_names = list_names (books, 1);
  g_autofree Ratio *scores = NULL;

  g_array_set_size (matches, 1);
  for (int side = 0; side < 2; side++)
    for (int i = 0; i < books->n_rows[side]; i++)
      books->rows[side][i].match = i == books->manual[side][0] || i == books->manual[side][1] ? 0 : -1;
  for (int i = 0; i < books->n_passes; i++) {
    if (scores == NULL && books->passes[i].similarity >= 0)
      scores = naive_scores (books->method, left_names, right_names);
    run_pass (books, i, scores, matches);
  }
  return matches;
}
