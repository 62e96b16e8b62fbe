#include "property/naive-match.h"

static gboolean
holds (const Condition *condition, const Row *left, const Row *right)
{
  const int a = left->keys[condition->key];
  const int b = right->keys[condition->key];

  if (condition->op == BETWEEN) {
    const int to = right->keys[condition->key + 1];
    return a != BLANK && (b != BLANK || to != BLANK) && (b == BLANK || a >= b + condition->excludes_from) &&
           (to == BLANK || a <= to - condition->excludes_to);
  }
  const gboolean answers[] = { a == b, a<b, a <= b, a> b, a >= b };
  return a != BLANK && b != BLANK && answers[condition->op];
}

static gboolean
all_hold (const Match *match, const Row *left, const Row *right)
{
  for (guint i = 0; i < match->n_conditions; i++)
    if (!holds (&match->conditions[i], left, right))
      return FALSE;
  return TRUE;
}

static void
keep_closest (const Match *match, const Row *left, const Model *right, GArray *partners)
{
  const int key = left->keys[AS_OF_KEY];
  int gaps[2] = { G_MAXINT, G_MAXINT };
  guint rows[2] = { 0 };

  for (guint i = 0; i < partners->len && key != BLANK; i++) {
    const guint row = g_array_index (partners, guint, i);
    const int other = right->rows[row].keys[AS_OF_KEY];
    if (other == BLANK || (other == key && match->passes_over_equal))
      continue;
    if (match->choice != FORWARD && other <= key && key - other <= gaps[0]) {
      gaps[0] = key - other;
      rows[0] = row;
    }
    if (match->choice != BACKWARD && other >= key && other - key < gaps[1]) {
      gaps[1] = other - key;
      rows[1] = row;
    }
  }

  const guint won = gaps[1] < gaps[0];
  g_array_set_size (partners, 0);
  if (gaps[won] != G_MAXINT && (match->tolerance < 0 || gaps[won] <= match->tolerance))
    g_array_append_val (partners, rows[won]);
}

static GArray *
find_partners (const Match *match, const Row *left, const Model *right)
{
  GArray *partners = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint row = 0; row < right->n_rows; row++)
    if (all_hold (match, left, &right->rows[row]))
      g_array_append_val (partners, row);
  if (match->choice >= BACKWARD)
    keep_closest (match, left, right, partners);
  else if (match->choice != ALL && partners->len > 1)
    g_array_remove_range (partners, match->choice == FIRST, partners->len - 1);
  return partners;
}

static gboolean
appears_once (const Match *match, guint key)
{
  for (guint i = 0; i < match->n_conditions; i++)
    if (match->conditions[i].key == key && match->conditions[i].op == EQUAL)
      return TRUE;
  return match->choice >= BACKWARD && key == AS_OF_KEY;
}

static void
append_cell (GString *csv, const char *cell)
{
  g_string_append_c (g_string_append (csv, cell), ',');
}

static void
append_pair (GString *csv, const Match *match, const Row *left, const Row *right)
{
  for (guint k = 0; k < N_KEYS; k++)
    append_cell (csv, left != NULL ? left->cells[k] : appears_once (match, k) ? right->cells[k] : "");
  append_cell (csv, left != NULL ? left->payload : "");

  if (match->kind != SEMI && match->kind != ANTI) {
    for (guint k = 0; k < N_KEYS && !match->picks_columns; k++)
      if (!appears_once (match, k))
        append_cell (csv, right != NULL ? right->cells[k] : "");
    append_cell (csv, right != NULL ? right->payload : "");
    if (match->picks_columns)
      append_cell (csv, right != NULL ? right->cells[0] : "");
  }

  /* A row of only blanks begins with "". */
  const gsize length = csv->len - 1;
  gsize start = length;
  while (start > 0 && csv->str[start - 1] == ',')
    start--;
  csv->str[length] = '\n';
  if (start > 0 && csv->str[start - 1] == '\n' && left == NULL)
    g_string_insert (csv, (gssize) start, "\"\"");
}

static guint
append_matches (GString *csv, const Match *match, const Row *row, const Model *right, const GArray *partners)
{
  const gboolean alone = partners->len == 0
                           ? match->kind == LEFT || match->kind == FULL || match->kind == ANTI
                           : match->kind == SEMI;

  if (alone)
    append_pair (csv, match, row, NULL);
  if (partners->len == 0 || match->kind >= SEMI)
    return alone;
  for (guint i = 0; i < partners->len; i++)
    append_pair (csv, match, row, &right->rows[g_array_index (partners, guint, i)]);
  return partners->len;
}

Expected
naive_match (const Match *match, const Model *left, const Model *right)
{
  const Row names[] = { { .cells = { "l0", "l1", "l2", "l3" }, "l" },
                        { .cells = { "r0", "r1", "r2", "r3" }, match->picks_columns ? "note" : "r" } };
  g_autofree gboolean *left_alone = g_new (gboolean, left->n_rows + 1);
  g_autofree gboolean *right_alone = g_new (gboolean, right->n_rows + 1);
  GString *csv = g_string_new (NULL);
  Expected expected = { 0 };

  for (guint row = 0; row < right->n_rows; row++)
    right_alone[row] = TRUE;
  append_pair (csv, match, &names[0], &names[1]);
  for (guint row = 0; row < left->n_rows; row++) {
    g_autoptr (GArray) partners = find_partners (match, &left->rows[row], right);
    expected.n_unmatched[0] += (guint) (left_alone[row] = partners->len == 0);
    expected.n_rows_from_left += append_matches (csv, match, &left->rows[row], right, partners);
    for (guint i = 0; i < partners->len; i++)
      right_alone[g_array_index (partners, guint, i)] = FALSE;
  }
  for (guint row = 0; row < right->n_rows; row++) {
    expected.n_unmatched[1] += (guint) right_alone[row];
    if (right_alone[row] && (match->kind == RIGHT || match->kind == FULL))
      append_pair (csv, match, NULL, &right->rows[row]);
  }

  expected.ports[0] = g_string_free (csv, FALSE);
  expected.ports[1] = model_to_csv (left, left_alone);
  expected.ports[2] = model_to_csv (right, right_alone);
  return expected;
}

static gboolean
is_compared (const Match *match, guint key, char side)
{
  for (const Condition *on = match->conditions; on != match->conditions + match->n_conditions; on++)
    if (on->key == key || (on->op == BETWEEN && side == 'r' && on->key + 1 == key))
      return TRUE;
  return appears_once (match, key);
}

gboolean
naive_is_unique (const Match *match, const Model *model)
{
  for (const Row *a = model->rows; a != model->rows + model->n_rows; a++) {
    for (const Row *b = model->rows; b != a; b++) {
      gboolean same = TRUE;
      for (guint k = 0; k < N_KEYS && same; k++)
        same = !is_compared (match, k, model->side) || (a->keys[k] == b->keys[k] && a->keys[k] != BLANK);
      if (same)
        return FALSE;
    }
  }
  return TRUE;
}

void
expected_clear (Expected *expected)
{
  for (guint port = 0; port < G_N_ELEMENTS (expected->ports); port++)
    g_free (expected->ports[port]);
}
