#include "matching/pairing.h"

#include "aggregation/row-order.h"
#include "block/bindings.h"
#include "compute/sort.h"

/* The most pairs in one chunk of the result, and as many as a step should make where that can be chosen. */
#define PAIRS_PER_CHUNK 16384U
#define PAIRS_PER_STEP 4096U
#define LEAST_STEP 12U
#define RANGE_STEP 1024U
#define QUERIES_AHEAD 8U

gboolean
tn_pairing_repeats_rows (const TnPairing *pairing)
{
  return pairing->multiple == TN_MULTIPLE_ALL && pairing->matching.kind != TN_JOIN_SEMI &&
         pairing->matching.kind != TN_JOIN_ANTI;
}

TnPick
tn_pairing_pick (const TnPairing *pairing)
{
  static const TnPick picks[] = {
    [TN_MULTIPLE_ALL] = TN_PICK_ANY, [TN_MULTIPLE_FIRST] = TN_PICK_FIRST, [TN_MULTIPLE_LAST] = TN_PICK_LAST
  };
  return picks[pairing->multiple];
}

/* With equal keys alone, every left row of a key matches every right one. */
static void
allow_slices (TnPlan *plan, const TnPairing *pairing)
{
  const TnMatching *matching = &pairing->matching;
  const gboolean takes_one = !tn_pairing_repeats_rows (pairing);

  if (pairing->n_inequalities + pairing->n_tests == 0 && matching->compared.n_equal > 0)
    plan->bindings->parting.slicing =
      (TnSlicing){ &tn_table_order, .meets_ends = takes_one,
                   .meets_all = takes_one && pairing->multiple == TN_MULTIPLE_ALL };
}

gboolean
tn_pairing_plan (TnPlan *plan, TnPairing *pairing, const TnMatchSettings *settings, TnJoinKind kind)
{
  if (!tn_matching_plan (&pairing->matching, plan, settings, kind))
    return FALSE;
  plan->multiplies = tn_pairing_repeats_rows (pairing) && !(pairing->n_inequalities + pairing->n_tests == 0 &&
                                                            (settings->expect & TN_EXPECT_UNIQUE_RIGHT));
  /* Open ends are counted over all the right rows. */
  tn_matching_invite_planner (&pairing->matching, plan, tn_pairing_repeats_rows (pairing),
                              pairing->n_inequalities > 0);
  allow_slices (plan, pairing);
  return TRUE;
}

static gboolean
prepare_ranges (TnJob *job, TnPairing *pairing)
{
  pairing->ranges = tn_ranges_new (pairing->inequalities, pairing->n_inequalities,
                                   job->inputs[TN_RIGHT].whole, pairing->matching.groups, job->workers);
  if (pairing->ranges == NULL)
    return FALSE;
  pairing->multiplies = tn_pairing_repeats_rows (pairing);
  pairing->lists = g_new0 (guint32 *, pairing->n_workers);
  pairing->touches = tn_examples_new ();
  job->rows_per_step = RANGE_STEP;
  return TRUE;
}

static gboolean
prepare_conditions (TnJob *job, TnPairing *pairing)
{
  TnMatching *matching = &pairing->matching;
  const gboolean wants_all =
    pairing->multiple == TN_MULTIPLE_ALL && (tn_pairing_repeats_rows (pairing) || matching->hit != NULL);

  if (pairing->n_inequalities > 0 && !prepare_ranges (job, pairing))
    return FALSE;
  pairing->multiplies = tn_pairing_repeats_rows (pairing);
  if (pairing->multiplies && pairing->tests[0] == TN_TEST_DIFFERS)
    job->rows_per_step = RANGE_STEP;
  pairing->conditions = tn_conditions_new (
    (TnConditionRule){ &matching->compared, pairing->tests, pairing->n_tests, matching->groups,
                       pairing->ranges, wants_all, tn_pairing_pick (pairing) },
    job->inputs[TN_RIGHT].whole, job->workers);
  return pairing->conditions != NULL;
}

static gboolean
prepare_repeats (TnJob *job, TnPairing *pairing)
{
  TnGroups *groups = pairing->matching.groups;

  pairing->multiplies = tn_pairing_repeats_rows (pairing);
  if (pairing->multiplies)
    job->rows_per_step = PAIRS_PER_STEP / (groups->n_keyed / groups->n_keys) + LEAST_STEP;
  pairing->visits = tn_new0 (guint32, (gsize) pairing->n_workers * groups->n_groups);
  return pairing->visits != NULL && tn_groups_list (groups, job->workers);
}

gboolean
tn_pairing_prepare (TnJob *job, TnPairing *pairing)
{
  pairing->n_workers = tn_workers_count (job->workers);
  if (!tn_matching_prepare (&pairing->matching, job) ||
      !(pairing->n_tests > 0 ? prepare_conditions (job, pairing)
        : pairing->n_inequalities > 0
          ? prepare_ranges (job, pairing)
          : (tn_groups_are_unique (pairing->matching.groups) && tn_job_slice (job) == NULL) ||
              prepare_repeats (job, pairing)))
    return FALSE;
  job->keys_choose_partner = pairing->matching.compared.n_pairs == pairing->matching.compared.n_equal &&
                             (!pairing->multiplies || tn_groups_are_unique (pairing->matching.groups));
  if (pairing->multiplies)
    tn_growth_init (&pairing->growth);
  return TRUE;
}

/* Gathers one step's pairs, and sends them on a chunk at a time. */
typedef struct {
  TnPairing *pairing;
  TnStep *step;
  TnChunk *left;
  guint32 *left_rows, *right_rows;
  guint32 count;
} Pairs;

static Pairs
begin_pairs (TnPairing *pairing, TnStep *step, TnChunk *left)
{
  TnArena *arena = &step->worker->arena;
  return (Pairs){ pairing,
                  step,
                  left,
                  tn_arena_new (arena, guint32, PAIRS_PER_CHUNK),
                  tn_arena_new (arena, guint32, PAIRS_PER_CHUNK),
                  0 };
}

static gboolean
flush_pairs (Pairs *pairs)
{
  const guint32 count = pairs->count;

  pairs->count = 0;
  return tn_growth_is_counting (&pairs->pairing->growth) ||
         tn_matching_emit (&pairs->pairing->matching, pairs->step, pairs->left, pairs->left_rows,
                           pairs->right_rows, count, NULL);
}

static inline guint32
count_result_rows (const TnPairing *pairing, guint32 n_matches)
{
  return MAX (n_matches, (guint32) tn_join_keeps_unmatched_left (pairing->matching.kind));
}

static inline gboolean
add_pairs (Pairs *pairs, guint32 left_row, const guint32 *matches, guint32 n_matches)
{
  const guint32 n_rows = count_result_rows (pairs->pairing, n_matches);

  for (guint32 i = 0; i < n_rows; i++) {
    pairs->left_rows[pairs->count] = left_row;
    pairs->right_rows[pairs->count++] = n_matches > 0 ? matches[i] : TN_NO_ROW;
    if (G_UNLIKELY (pairs->count == PAIRS_PER_CHUNK) && !flush_pairs (pairs))
      return FALSE;
  }
  return TRUE;
}

static inline guint32
size_of (const TnGroups *groups, guint32 id)
{
  return id != TN_NO_ID ? groups->starts[id + 1] - groups->starts[id] : 0;
}

static gboolean
step_all_equal (TnPairing *pairing, TnStep *step, TnChunk *left, const guint32 *ids)
{
  const TnGroups *groups = pairing->matching.groups;
  const guint32 n_rows = tn_chunk_n_rows (left);
  Pairs pairs = begin_pairs (pairing, step, left);
  guint64 n_pairs = 0;

  for (guint32 row = 0; row < n_rows; row++)
    n_pairs += count_result_rows (pairing, size_of (groups, ids[row]));
  if (!tn_growth_admit (&pairing->growth, step->job, n_rows, n_pairs))
    return TRUE;
  for (guint32 row = 0; row < n_rows; row++)
    if (!add_pairs (&pairs, row, groups->rows + (ids[row] != TN_NO_ID ? groups->starts[ids[row]] : 0),
                    size_of (groups, ids[row])))
      return FALSE;
  return flush_pairs (&pairs) && tn_matching_account (&pairing->matching, step, left, ids);
}

static gboolean
step_repeats (TnPairing *pairing, TnStep *step, TnChunk *left, guint32 *ids)
{
  const TnGroups *groups = pairing->matching.groups;
  guint32 *visits = pairing->visits + (gsize) step->worker->index * groups->n_groups;

  for (guint32 row = 0; row < tn_chunk_n_rows (left); row++)
    if (ids[row] != TN_NO_ID)
      visits[ids[row]]++;
  if (pairing->multiplies)
    return step_all_equal (pairing, step, left, ids);

  for (guint32 row = 0; row < tn_chunk_n_rows (left); row++)
    if (ids[row] != TN_NO_ID)
      ids[row] = groups->rows[pairing->multiple == TN_MULTIPLE_LAST ? groups->starts[ids[row] + 1] - 1
                                                                    : groups->starts[ids[row]]];
  return tn_matching_step (&pairing->matching, step, left, ids, NULL);
}

static void
look_for_touch (TnPairing *pairing, TnStep *step, const TnChunk *left, const TnRangeQuery *queries)
{
  const guint32 n_rows = tn_chunk_n_rows (left);
  guint touch = 0;

  for (guint32 row = 0; tn_examples_want (pairing->touches, step->place + row); row++) {
    if ((row += tn_ranges_find_touch (pairing->ranges, queries + row, n_rows - row, &step->worker->arena,
                                      &touch)) == n_rows)
      return;

    const TnKeyRule column = { &(const TnKeyPart){ .column = pairing->inequalities[touch].left_column },
                               .n_parts = 1 };
    tn_examples_offer (pairing->touches, step->place + row,
                       tn_describe_key_of_row (&column, step->job->inputs[TN_LEFT].schema, left, row));
  }
}

static gboolean
count_in_ranges (TnPairing *pairing, const TnStep *step, const TnRangeQuery *queries, guint32 n_rows)
{
  for (guint32 row = 0; row < n_rows && !tn_growth_is_hopeless (&pairing->growth, step->job); row++) {
    const guint32 count = tn_range_tree_count (tn_ranges_tree (pairing->ranges), &queries[row]);
    tn_growth_admit (&pairing->growth, step->job, 1, count_result_rows (pairing, count));
  }
  return TRUE;
}

static gboolean
step_all_in_ranges (TnPairing *pairing, TnStep *step, TnChunk *left, const TnRangeQuery *queries,
                    guint32 *partners)
{
  const guint32 n_rows = tn_chunk_n_rows (left);
  const TnRangeTree *tree = tn_ranges_tree (pairing->ranges);
  guint32 **matches = &pairing->lists[step->worker->index];
  Pairs pairs = begin_pairs (pairing, step, left);
  guint32 n_admitted = 0;
  guint64 n_pairs = 0;

  if (tn_growth_is_counting (&pairing->growth))
    return count_in_ranges (pairing, step, queries, n_rows);
  if (*matches == NULL && (*matches = tn_new (guint32, tn_ranges_most_matches (pairing->ranges))) == NULL)
    return FALSE;

  for (guint32 row = 0; row < n_rows; row++) {
    tn_range_tree_prefetch (tree, &queries[MIN (row + QUERIES_AHEAD, n_rows - 1)]);
    const guint32 count = tn_range_tree_list (tree, &queries[row], *matches);
    partners[row] = count > 0 ? **matches : TN_NO_ROW;
    if ((n_pairs += count_result_rows (pairing, count)) >= PAIRS_PER_STEP || row + 1 == n_rows) {
      if (!tn_growth_admit (&pairing->growth, step->job, row + 1 - n_admitted, n_pairs))
        return count_in_ranges (pairing, step, queries + row + 1, n_rows - row - 1);
      n_admitted = row + 1;
      n_pairs = 0;
    }
    tn_sort_rows (*matches, count, &step->worker->arena);
    if (!add_pairs (&pairs, row, *matches, count))
      return FALSE;
  }
  return flush_pairs (&pairs) && tn_matching_account (&pairing->matching, step, left, partners);
}

static gboolean
step_ranges (TnPairing *pairing, TnStep *step, TnChunk *left, guint32 *ids)
{
  const TnRangeQuery *queries = tn_ranges_queries (pairing->ranges, left, ids, &step->worker->arena);
  TnRangeTree *tree = tn_ranges_tree (pairing->ranges);

  look_for_touch (pairing, step, left, queries);
  if (pairing->multiplies)
    return step_all_in_ranges (pairing, step, left, queries, ids);

  for (guint32 row = 0; row < tn_chunk_n_rows (left); row++) {
    tn_range_tree_prefetch (tree, &queries[MIN (row + QUERIES_AHEAD, tn_chunk_n_rows (left) - 1)]);
    ids[row] = tn_range_tree_pick (tree, &queries[row], tn_pairing_pick (pairing));
    if (pairing->multiple == TN_MULTIPLE_ALL && pairing->matching.hit != NULL && ids[row] != TN_NO_ROW)
      tn_range_tree_hit (tree, &queries[row]);
  }
  return tn_matching_step (&pairing->matching, step, left, ids, NULL);
}

static gboolean
step_conditions (TnPairing *pairing, TnStep *step, TnChunk *left, guint32 *ids)
{
  const guint32 n_rows = tn_chunk_n_rows (left);
  TnAsking *asking = tn_conditions_ask (pairing->conditions, left, ids, step->worker);
  Pairs pairs = begin_pairs (pairing, step, left);
  guint64 n_pairs = 0;

  if (asking == NULL)
    return FALSE;
  for (guint32 row = 0, n_admitted = 0, count; row < n_rows; row++) {
    const guint32 *matches = tn_conditions_list (asking, row, &count);

    ids[row] = count > 0 ? matches[0] : TN_NO_ROW;
    for (guint32 i = 1; pairing->matching.hit != NULL && i < count; i++)
      tn_matching_hit (&pairing->matching, matches[i]);
    if (!pairing->multiplies)
      continue;
    if ((n_pairs += count_result_rows (pairing, count)) >= PAIRS_PER_STEP || row + 1 == n_rows) {
      if (!tn_growth_admit (&pairing->growth, step->job, row + 1 - n_admitted, n_pairs) &&
          tn_growth_is_hopeless (&pairing->growth, step->job))
        return TRUE;
      n_admitted = row + 1;
      n_pairs = 0;
    }
    if (!add_pairs (&pairs, row, matches, count))
      return FALSE;
  }
  if (!pairing->multiplies)
    return tn_matching_step (&pairing->matching, step, left, ids, NULL);
  return flush_pairs (&pairs) && tn_matching_account (&pairing->matching, step, left, ids);
}

gboolean
tn_pairing_step (TnStep *step, TnPairing *pairing, TnChunk *left)
{
  TnMatching *matching = &pairing->matching;

  if (pairing->conditions != NULL)
    return step_conditions (pairing, step, left, tn_matching_find_groups (matching, step, left));
  if (pairing->ranges != NULL)
    return step_ranges (pairing, step, left, tn_matching_find_groups (matching, step, left));
  if (pairing->visits != NULL)
    return step_repeats (pairing, step, left, tn_matching_find_groups (matching, step, left));

  const TnKeyRule rule = tn_compared_equal_rule (&matching->compared, TN_LEFT);
  guint32 *partners = tn_arena_new (&step->worker->arena, guint32, tn_chunk_n_rows (left));
  tn_groups_find_rows (matching->groups, &rule, left, &step->worker->arena, partners);
  return tn_matching_step (matching, step, left, partners, NULL);
}

TnRepeats
tn_pairing_find_repeats (const TnPairing *pairing, const TnJob *job, guint32 least_left)
{
  const TnGroups *groups = pairing->matching.groups;
  TnRepeats repeats = { 0 };
  guint64 most_pairs = 0;
  guint32 worst = 0;

  if (job->survey != NULL && job->part == NULL) {
    repeats = pairing->repeats[least_left - 1];
    repeats.worst = g_strdup (repeats.worst);
    return repeats;
  }
  for (guint32 id = 0; pairing->visits != NULL && !tn_job_repeats_left (job) && id < groups->n_groups; id++) {
    const guint32 size = tn_job_slice (job) != NULL ? tn_job_slice (job)->n_all : size_of (groups, id);
    const guint64 n_pairs = (guint64) pairing->visits[id] * size;
    if (size < 2 || pairing->visits[id] < least_left)
      continue;
    repeats.n_keys++;
    if (n_pairs > most_pairs ||
        (n_pairs == most_pairs && groups->rows[groups->starts[id]] < groups->rows[groups->starts[worst]])) {
      most_pairs = n_pairs;
      worst = id;
    }
  }
  if (repeats.n_keys > 0) {
    const TnInput *right = &job->inputs[TN_RIGHT];
    const TnKeyRule rule = tn_compared_equal_rule (&pairing->matching.compared, TN_RIGHT);
    g_autofree char *key =
      tn_describe_key_of_row (&rule, right->schema, right->whole, groups->rows[groups->starts[worst]]);
    repeats.n_pairs = most_pairs;
    repeats.right_row = tn_job_row (job, TN_RIGHT, groups->rows[groups->starts[worst]]);
    repeats.worst = tn_phrase (
      "key-fan|%s, in %s and %s", key, TN_COUNTED (pairing->visits[worst], "%s left row", "%s left rows"),
      TN_COUNTED (most_pairs / pairing->visits[worst], "%s right row", "%s right rows"));
  }
  return repeats;
}

static char *
explain_growth (const TnPairing *pairing, const TnJob *job)
{
  if (pairing->n_inequalities + pairing->n_tests > 0)
    return tn_phrase (
      "The conditions hold for too many pairs: add one, or keep one match for each row with `multiple`.");
  if (pairing->matching.compared.n_equal == 0)
    return tn_phrase ("Each of the %s is paired with all %s.",
                      TN_COUNTED (pairing->growth.n_left, "%s left row", "%s left rows"),
                      TN_COUNTED (pairing->matching.groups->n_rows, "%s right row", "%s right rows"));

  g_autofree char *worst = tn_pairing_find_repeats (pairing, job, 1).worst;
  return tn_phrase ("The key that makes the most is %s. Add a key that tells those rows apart, or keep one "
                    "match for each row with `multiple`.",
                    worst != NULL ? worst : TN_ ("unique"));
}

/* A semi or anti join takes one partner for each row, but all that match count as paired. */
static void
hit_other_matches (const TnPairing *pairing)
{
  const TnMatching *matching = &pairing->matching;

  if (pairing->ranges != NULL)
    tn_range_tree_hits (tn_ranges_tree (pairing->ranges), matching->hit);
  for (guint32 row = 0; pairing->visits != NULL && row < matching->groups->n_rows; row++)
    matching->hit[row] =
      matching->groups->ids[row] != TN_NO_ID && pairing->visits[matching->groups->ids[row]] > 0;
}

gboolean
tn_pairing_finish (TnJob *job, TnPairing *pairing)
{
  const gsize n_groups = pairing->matching.groups->n_groups;

  for (gsize worker = 1; pairing->visits != NULL && worker < pairing->n_workers; worker++)
    for (gsize id = 0; id < n_groups; id++)
      pairing->visits[id] += pairing->visits[worker * n_groups + id];
  if (tn_growth_is_counting (&pairing->growth)) {
    g_autofree char *cause = explain_growth (pairing, job);
    return tn_growth_finish (&pairing->growth, job, pairing->n_inequalities + pairing->n_tests == 0, cause);
  }
  if (pairing->n_tests == 0 && !pairing->multiplies && pairing->multiple == TN_MULTIPLE_ALL &&
      pairing->matching.hit != NULL)
    hit_other_matches (pairing);
  return tn_matching_finish (&pairing->matching, job);
}

gboolean
tn_pairing_generate (TnStep *step, TnPairing *pairing, gsize task)
{
  return tn_matching_generate (&pairing->matching, step, task);
}

static void
absorb_repeats (TnRepeats own, TnRepeats *all)
{
  const gboolean is_worse =
    own.n_pairs > all->n_pairs || (own.n_pairs == all->n_pairs && own.right_row < all->right_row);

  own.n_keys = all->n_keys += own.n_keys;
  g_free (is_worse ? all->worst : own.worst);
  if (is_worse)
    *all = own;
}

gboolean
tn_pairing_absorb (TnJob *job, TnPairing *pairing, TnPairing *all)
{
  if (!tn_matching_absorb (&pairing->matching, job, &all->matching))
    return FALSE;
  all->multiplies |= pairing->multiplies;
  for (guint32 least_left = 1; least_left <= G_N_ELEMENTS (all->repeats); least_left++)
    absorb_repeats (tn_pairing_find_repeats (pairing, job, least_left), &all->repeats[least_left - 1]);
  if (pairing->ranges != NULL) {
    all->n_open += tn_ranges_count_open (pairing->ranges);
    tn_job_hand_examples (job, TN_LEFT, pairing->touches, all->touches);
  }
  return TRUE;
}

void
tn_pairing_clear (TnPairing *pairing)
{
  for (gsize i = 0; i < G_N_ELEMENTS (pairing->repeats); i++)
    g_free (pairing->repeats[i].worst);
  for (guint worker = 0; pairing->lists != NULL && worker < pairing->n_workers; worker++)
    tn_free (pairing->lists[worker]);
  g_clear_pointer (&pairing->conditions, tn_conditions_free);
  g_free (pairing->tests);
  tn_matching_clear (&pairing->matching);
  tn_ranges_free (pairing->ranges);
  tn_examples_free (pairing->touches);
  tn_free (pairing->visits);
  g_free (pairing->lists);
  g_free (pairing->inequalities);
}
