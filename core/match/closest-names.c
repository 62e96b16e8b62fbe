/* Links shelves by similar names. Only names that lie near each other in amount and time are compared: in
 * the cells of a grid. A cell is twice as wide as a partner can be far, so of two grids half a cell apart,
 * one has both entries in one cell. */
#include "match/closest-shelves.h"

#include "base/limits.h"
#include "compute/sort.h"

/* A pair of shelves as Fuzzy Match finds it, as it is sorted, and as two links. */
#define BYTES_PER_PAIR 96

typedef struct {
  const TnClosestRule *rule;
  int amount_shift, time_shift; /* in half cells */
} Grid;

typedef struct {
  guint64 *shelves; /* the left one above the right one */
  TnScore *scores;
  guint32 count, most;
} Pairs;

/* For each row of a table: its cell, if it stands for its shelf there, and that shelf. */
typedef struct {
  guint32 *cells, *shelves;
} Envoys;

static void
pairs_clear (Pairs *pairs)
{
  tn_free (pairs->shelves);
  tn_free (pairs->scores);
}

static void
envoys_clear (Envoys *envoys)
{
  tn_free (envoys->cells);
  tn_free (envoys->shelves);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Pairs, pairs_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Envoys, envoys_clear)

static TnExact
cell_along (TnExact value, TnExact reach, int shift)
{
  return reach == 0 ? value : tn_floor_divide (value + shift * reach, 2 * reach);
}

static TnExact
key_cell (const TnEntry *entry, gconstpointer grid G_GNUC_UNUSED)
{
  return entry->key;
}

static TnExact
amount_cell (const TnEntry *entry, gconstpointer context)
{
  const Grid *grid = context;
  return cell_along (entry->amount, grid->rule->tolerance, grid->amount_shift);
}

static TnExact
time_cell (const TnEntry *entry, gconstpointer context)
{
  const Grid *grid = context;
  return cell_along (entry->time, grid->rule->within, grid->time_shift);
}

static const TnEntryField cell_fields[] = { key_cell, amount_cell, time_cell, NULL };

static gboolean
share_cell (const Grid *grid, const TnEntry *a, const TnEntry *b)
{
  for (const TnEntryField *field = cell_fields; *field != NULL; field++)
    if ((*field) (a, grid) != (*field) (b, grid))
      return FALSE;
  return TRUE;
}

static gboolean
envoys_init (Envoys *envoys, const TnChunk *table)
{
  const guint32 n_rows = tn_chunk_n_rows (table);

  *envoys = (Envoys){ tn_new (guint32, n_rows), tn_new (guint32, n_rows) };
  if (envoys->cells != NULL)
    memset (envoys->cells, 0xFF, n_rows * sizeof (guint32));
  return envoys->cells != NULL && envoys->shelves != NULL;
}

/* Returns the number of cells that have entries of both sides. */
static guint32
choose_envoys (const TnShelves *shelves, const Grid *grid, const guint32 *order, Envoys *const *envoys)
{
  const TnEntry *entries = shelves->entries;
  guint32 n_cells = 0;

  for (guint32 first = 0, end = 0; first < shelves->count; first = end) {
    guint sides = 0;
    while (end < shelves->count && share_cell (grid, &entries[order[first]], &entries[order[end]]))
      sides |= 1U << entries[order[end++]].side;
    for (guint32 i = first; sides == 3 && i < end; i++) {
      const TnEntry *entry = &entries[order[i]];
      const guint32 shelf = shelves->slots[order[i]].shelf;
      if (i > first && shelves->slots[order[i - 1]].shelf == shelf)
        continue;
      envoys[entry->side]->cells[entry->row] = n_cells;
      envoys[entry->side]->shelves[entry->row] = shelf;
    }
    n_cells += sides == 3;
  }
  return n_cells;
}

static gboolean
add_pairs (Pairs *pairs, const TnFuzzyPairs *found, const Envoys *left, const Envoys *right, guint32 n_left)
{
  guint64 *shelves = tn_realloc (pairs->shelves, pairs->count + found->n_pairs, sizeof (guint64));
  pairs->shelves = shelves != NULL ? shelves : pairs->shelves;
  TnScore *scores = tn_realloc (pairs->scores, pairs->count + found->n_pairs, sizeof (TnScore));
  pairs->scores = scores != NULL ? scores : pairs->scores;
  if (shelves == NULL || scores == NULL)
    return FALSE;

  for (guint32 row = 0; row < n_left; row++)
    for (guint32 i = 0; i < found->spans[row].count; i++) {
      const TnFuzzyPartner partner = found->partners[found->spans[row].first + i];
      shelves[pairs->count] = (guint64) left->shelves[row] << 32 | right->shelves[partner.row];
      scores[pairs->count++] = partner.score;
    }
  return TRUE;
}

/* The whole tables are indexed, since `tfidf` weighs a name against all their rows. */
static TnClosestOutcome
search_grid (const TnShelves *shelves, const Grid *grid, Pairs *pairs, TnWorkers *workers)
{
  const TnNameRule *names = shelves->rule.names;
  tn_autofree guint32 *order =
    tn_entries_order (shelves->entries, shelves->count, cell_fields, grid, workers);
  g_auto (Envoys) left = { 0 };
  g_auto (Envoys) right = { 0 };
  g_auto (TnFuzzyPairs) found = { 0 };

  if (order == NULL || !envoys_init (&left, names->tables[0]) || !envoys_init (&right, names->tables[1]))
    return TN_CLOSEST_STOPPED;
  const TnFuzzyProblem problem = {
    .left = { .chunk = names->tables[0], .groups = left.cells },
    .right = { .chunk = names->tables[1], .groups = right.cells },
    .n_groups = choose_envoys (shelves, grid, order, (Envoys *[]){ &left, &right }),
    .columns = &names->column,
    .n_columns = 1,
    .ignore = names->ignore,
    .least = names->threshold,
  };
  if (problem.n_groups == 0)
    return TN_CLOSEST_DONE;

  const guint32 room = pairs->most - pairs->count;
  const TnFuzzyRules rules = { TN_KEEP_ALL, names->threshold, room, room };
  g_autoptr (TnFuzzy) fuzzy = tn_fuzzy_new (&problem, workers);
  if (fuzzy == NULL || !tn_fuzzy_pair (fuzzy, &rules, workers, &found))
    return TN_CLOSEST_STOPPED;
  if (found.too_many)
    return TN_CLOSEST_TOO_MANY_NAMES;
  return add_pairs (pairs, &found, &left, &right, tn_chunk_n_rows (names->tables[0])) ? TN_CLOSEST_DONE
                                                                                      : TN_CLOSEST_STOPPED;
}

static gboolean
is_new_pair (const Pairs *pairs, guint32 index)
{
  return index == 0 || pairs->shelves[index] != pairs->shelves[index - 1];
}

static gboolean
make_links (TnShelves *shelves, Pairs *pairs, TnWorkers *workers)
{
  tn_autofree guint32 *order = tn_new (guint32, pairs->count);
  guint32 *starts = shelves->link_starts;

  for (guint32 i = 0; order != NULL && i < pairs->count; i++)
    order[i] = i;
  if (order == NULL || (pairs->count > 0 && !tn_sort_words (pairs->shelves, order, pairs->count, workers)))
    return FALSE;
  for (guint32 i = 0; i < pairs->count; i++) {
    starts[pairs->shelves[i] >> 32] += is_new_pair (pairs, i);
    starts[(guint32) pairs->shelves[i]] += is_new_pair (pairs, i);
  }
  for (guint32 shelf = 0; shelf < shelves->n_shelves; shelf++)
    starts[shelf + 1] += starts[shelf];
  if ((shelves->links = tn_new (TnLink, starts[shelves->n_shelves])) == NULL)
    return FALSE;

  for (guint32 i = 0; i < pairs->count; i++) {
    if (!is_new_pair (pairs, i))
      continue;
    const guint32 left = (guint32) (pairs->shelves[i] >> 32);
    const guint32 right = (guint32) pairs->shelves[i];
    const gboolean is_same =
      shelves->entries[shelves->starts[left]].name == shelves->entries[shelves->starts[right]].name;
    const TnScore score = is_same ? TN_SAME_NAME : pairs->scores[order[i]];
    shelves->links[--starts[left]] = (TnLink){ score, right };
    shelves->links[--starts[right]] = (TnLink){ score, left };
  }
  return TRUE;
}

TnClosestOutcome
tn_shelves_link_similar_names (TnShelves *shelves, TnWorkers *workers)
{
  const TnClosestRule *rule = &shelves->rule;
  g_auto (Pairs) pairs = { .most = (guint32) MIN (TN_MAX_ROWS, tn_memory_available () / BYTES_PER_PAIR) };

  for (int amount_shift = 0; amount_shift <= (rule->tolerance > 0); amount_shift++)
    for (int time_shift = 0; time_shift <= (rule->within > 0); time_shift++) {
      const TnClosestOutcome outcome =
        search_grid (shelves, &(Grid){ rule, amount_shift, time_shift }, &pairs, workers);
      if (outcome != TN_CLOSEST_DONE)
        return outcome;
    }
  return make_links (shelves, &pairs, workers) ? TN_CLOSEST_DONE : TN_CLOSEST_STOPPED;
}
