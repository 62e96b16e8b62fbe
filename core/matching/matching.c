#include "matching/matching.h"

#include "block/bindings.h"

static gboolean
has_tail (TnJoinKind kind)
{
  return kind == TN_JOIN_RIGHT || kind == TN_JOIN_FULL;
}

static void
plan_unmatched (const TnMatching *matching, TnPlan *plan, TnSide side)
{
  const guint port = TN_PORT_UNMATCHED_LEFT + side;

  if (plan->outputs[port].schema == NULL)
    return;
  tn_plan_carry_all (plan, port, side);
  for (guint i = 0; i < matching->compared.n_pairs; i++)
    plan->outputs[port].schema->columns[matching->compared.pairs[i].columns[side]].role = TN_ROLE_KEY;
}

gboolean
tn_matching_plan (TnMatching *matching, TnPlan *plan, const TnMatchSettings *settings, TnJoinKind kind)
{
  const TnLayoutRule rule = { &matching->compared, kind == TN_JOIN_SEMI || kind == TN_JOIN_ANTI,
                              has_tail (kind) };

  matching->settings = settings;
  matching->kind = kind;
  plan->wants_whole |= (settings->expect & TN_EXPECT_UNIQUE_LEFT) != 0;
  plan_unmatched (matching, plan, TN_LEFT);
  plan_unmatched (matching, plan, TN_RIGHT);
  return tn_layout_plan (&matching->layout, plan, &settings->layout, &rule);
}

gboolean
tn_matching_needs_hits (const TnMatching *matching, const TnOutput *outputs)
{
  return has_tail (matching->kind) || outputs[TN_PORT_UNMATCHED_RIGHT].wanted ||
         (matching->settings->expect & TN_EXPECT_ALL_RIGHT);
}

void
tn_matching_invite_planner (TnMatching *matching, TnPlan *plan, gboolean pairs_all, gboolean reads_all_right)
{
  const TnCompared *compared = &matching->compared;
  const TnMatchSettings *settings = matching->settings;
  TnBindings *bindings = plan->bindings;

  if (settings->expect == 0 && !has_tail (matching->kind))
    tn_plan_allow_filters (plan, TN_LEFT);
  if (settings->expect == 0 && matching->kind == TN_JOIN_INNER && pairs_all)
    tn_plan_allow_filters (plan, TN_RIGHT);
  bindings->inputs[TN_LEFT].needs_partner = matching->kind == TN_JOIN_INNER || matching->kind == TN_JOIN_SEMI;
  bindings->inputs[TN_RIGHT].needs_partner = !reads_all_right &&
                                             !tn_matching_needs_hits (matching, plan->outputs) &&
                                             (settings->expect & TN_EXPECT_UNIQUE_RIGHT) == 0;
  tn_plan_allow_parts (plan, (TnParting){ .rules = { tn_compared_equal_rule (compared, TN_LEFT),
                                                     tn_compared_equal_rule (compared, TN_RIGHT) } });
  bindings->join_keys = g_array_new (FALSE, FALSE, sizeof (TnJoinKey));
  for (guint i = 0; i < compared->n_equal; i++) {
    const TnComparedPair *pair = &compared->pairs[i];
    const TnJoinKey key = { { pair->columns[TN_LEFT], pair->columns[TN_RIGHT] },
                            settings->keys_as_text,
                            settings->ignore };
    g_array_append_val (bindings->join_keys, key);
  }
}

static TnSpellings **
spellings_of (const TnMatching *matching, guint key, TnSide side)
{
  return &matching->spellings[2 * key + side];
}

static gboolean
watch_spellings (TnMatching *matching, TnJob *job)
{
  matching->spellings = g_new0 (TnSpellings *, 2 * matching->compared.n_equal + 1);
  for (guint key = 0; key < matching->compared.n_equal; key++) {
    const TnComparedPair *pair = &matching->compared.pairs[key];
    for (TnSide side = TN_LEFT; side <= TN_RIGHT && pair->type.kind != TN_TEXT; side++)
      *spellings_of (matching, key, side) = tn_job_watch_spellings (job, side, pair->columns[side]);
    if (!tn_spellings_add_whole (*spellings_of (matching, key, TN_RIGHT), job->inputs[TN_RIGHT].whole,
                                 job->workers))
      return FALSE;
  }
  return TRUE;
}

gboolean
tn_matching_prepare (TnMatching *matching, TnJob *job)
{
  const TnChunk *right = job->inputs[TN_RIGHT].whole;
  const TnKeyRule rule = tn_compared_equal_rule (&matching->compared, TN_RIGHT);

  matching->right = tn_layout_right (&matching->layout, right);
  matching->unmatched_examples = tn_examples_new ();
  matching->lone_right.examples = tn_examples_new ();
  matching->repeated[TN_LEFT].examples = tn_examples_new ();
  matching->repeated[TN_RIGHT].examples = tn_examples_new ();
  if ((matching->groups = tn_groups_new_for_finding (&rule, right, job->workers)) == NULL)
    return FALSE;
  if (!matching->settings->keys_as_text)
    tn_placeholders_watch (&matching->placeholders, &matching->compared, job);
  return (!tn_matching_needs_hits (matching, job->outputs) ||
          (matching->hit = tn_new0 (guint8, tn_chunk_n_rows (right))) != NULL) &&
         watch_spellings (matching, job);
}

guint32 *
tn_matching_find_groups (const TnMatching *matching, TnStep *step, const TnChunk *left)
{
  const TnKeyRule rule = tn_compared_equal_rule (&matching->compared, TN_LEFT);
  guint32 *groups = tn_arena_new (&step->worker->arena, guint32, tn_chunk_n_rows (left));

  tn_groups_find (matching->groups, &rule, left, &step->worker->arena, groups);
  return groups;
}

static guint32
list_rows (const guint32 *partners, guint32 n_rows, gboolean matched, guint32 *rows)
{
  guint32 count = 0;

  for (guint32 row = 0; row < n_rows; row++) {
    rows[count] = row;
    count += (partners[row] != TN_NO_ROW) == matched;
  }
  return count;
}

static void
offer_examples (TnMatching *matching, const TnStep *step, const TnChunk *left, const guint32 *rows,
                guint32 count)
{
  const TnKeyRule rule = tn_compared_full_rule (&matching->compared, TN_LEFT);

  for (guint32 i = 0; i < count && tn_examples_want (matching->unmatched_examples, step->place + rows[i]);
       i++)
    tn_examples_offer (matching->unmatched_examples, step->place + rows[i],
                       tn_describe_key_of_row (&rule, step->job->inputs[TN_LEFT].schema, left, rows[i]));
}

gboolean
tn_matching_account (TnMatching *matching, TnStep *step, TnChunk *left, const guint32 *partners)
{
  const guint32 n_rows = tn_chunk_n_rows (left);
  guint32 *unmatched = tn_arena_new (&step->worker->arena, guint32, n_rows + 1);
  const guint32 n_unmatched =
    tn_rows_have_gaps (partners, n_rows) ? list_rows (partners, n_rows, FALSE, unmatched) : 0;

  __atomic_fetch_add (&matching->n_left, n_rows, __ATOMIC_RELAXED);
  __atomic_fetch_add (&matching->n_unmatched_left, n_unmatched, __ATOMIC_RELAXED);
  tn_placeholders_count (&matching->placeholders, step, left, partners);
  if (matching->settings->expect & TN_EXPECT_ALL_LEFT)
    offer_examples (matching, step, left, unmatched, n_unmatched);
  for (guint key = 0; key < matching->compared.n_equal; key++)
    if (!tn_spellings_add (*spellings_of (matching, key, TN_LEFT), left, step->place, step->worker))
      return FALSE;
  return n_unmatched == 0 || !step->job->outputs[TN_PORT_UNMATCHED_LEFT].wanted ||
         tn_step_emit (step, TN_PORT_UNMATCHED_LEFT, tn_chunk_take (left, unmatched, n_unmatched));
}

static void
hit_all (const TnMatching *matching, const guint32 *right_rows, guint32 count)
{
  for (guint32 i = 0; matching->hit != NULL && i < count; i++)
    if (right_rows[i] != TN_NO_ROW)
      tn_matching_hit (matching, right_rows[i]);
}

static gboolean
build (TnMatching *matching, TnStep *step, TnChunk *left, const guint32 *left_rows, const guint32 *right_rows,
       guint32 count, const TnChunk *own)
{
  g_autoptr (TnChunk) lefts =
    left_rows != NULL ? tn_chunk_take (left, left_rows, count) : tn_chunk_ref (left);
  g_autoptr (TnChunk) rights = tn_chunk_take (matching->right, right_rows, count);
  if (lefts == NULL || rights == NULL)
    return FALSE;

  TnChunk *result = tn_layout_combine (&matching->layout, lefts, rights);
  if (own != NULL)
    tn_chunk_add_columns (result, own);
  return tn_step_emit (step, TN_PORT_RESULT, result);
}

gboolean
tn_matching_emit (TnMatching *matching, TnStep *step, TnChunk *left, const guint32 *left_rows,
                  const guint32 *right_rows, guint32 count, const TnChunk *own)
{
  hit_all (matching, right_rows, count);
  __atomic_fetch_add (&matching->n_result, count, __ATOMIC_RELAXED);
  if (count == 0 || !step->job->outputs[TN_PORT_RESULT].wanted)
    return TRUE;
  return build (matching, step, left, left_rows, right_rows, count, own);
}

gboolean
tn_matching_step (TnMatching *matching, TnStep *step, TnChunk *left, const guint32 *partners,
                  const TnChunk *own)
{
  const guint32 n_rows = tn_chunk_n_rows (left);

  if (!tn_matching_account (matching, step, left, partners))
    return FALSE;
  if (matching->kind == TN_JOIN_LEFT || matching->kind == TN_JOIN_FULL ||
      (matching->kind != TN_JOIN_ANTI && !tn_rows_have_gaps (partners, n_rows)))
    return tn_matching_emit (matching, step, left, NULL, partners, n_rows, own);
  if (matching->kind == TN_JOIN_ANTI)
    hit_all (matching, partners, n_rows);

  guint32 *left_rows = tn_arena_new (&step->worker->arena, guint32, n_rows + 1);
  guint32 *right_rows = tn_arena_new (&step->worker->arena, guint32, n_rows);
  const guint32 count = list_rows (partners, n_rows, matching->kind != TN_JOIN_ANTI, left_rows);
  g_autoptr (TnChunk) own_rows = own != NULL ? tn_chunk_take (own, left_rows, count) : NULL;

  for (guint32 i = 0; i < count; i++)
    right_rows[i] = partners[left_rows[i]];
  return (own == NULL || own_rows != NULL) &&
         tn_matching_emit (matching, step, left, count < n_rows ? left_rows : NULL, right_rows, count,
                           own_rows);
}

gboolean
tn_matching_finish (TnMatching *matching, TnJob *job)
{
  const guint32 n_rows = tn_chunk_n_rows (matching->right);

  if (matching->hit == NULL)
    return TRUE;
  if ((matching->unmatched_right = tn_new (guint32, n_rows + 1)) == NULL)
    return FALSE;

  guint32 count = 0;
  for (guint32 row = 0; row < n_rows; row++) {
    matching->unmatched_right[count] = row;
    count += !matching->hit[row];
  }
  matching->n_unmatched_right = count;
  job->n_tasks = tn_count_tasks (count);
  return TRUE;
}

gboolean
tn_matching_generate (TnMatching *matching, TnStep *step, gsize task)
{
  const guint32 first = (guint32) task * TN_CHUNK_ROWS;
  g_autoptr (TnChunk) rows =
    tn_chunk_take (step->job->inputs[TN_RIGHT].whole, matching->unmatched_right + first,
                   tn_task_rows (matching->n_unmatched_right, task));

  return rows != NULL &&
         (!has_tail (matching->kind) ||
          tn_step_emit (step, TN_PORT_RESULT, tn_layout_tail (&matching->layout, rows))) &&
         tn_step_emit (step, TN_PORT_UNMATCHED_RIGHT, tn_chunk_ref (rows));
}

static void
note_counts (const TnMatching *matching, TnJob *job)
{
  g_autofree char *tail =
    has_tail (matching->kind)
      ? tn_phrase (", followed by %s without a partner",
                   TN_COUNTED (matching->lone_right.count, "%s right row", "%s right rows"))
      : g_strdup ("");

  tn_log_note (&job->log, NULL, "match-counts|%s of %s found no partner. The left rows became %s%s.",
               TN_COUNT (matching->n_unmatched_left),
               TN_COUNTED (matching->n_left, "%s left row", "%s left rows"),
               TN_COUNTED (matching->n_result, "%s row", "%s rows"), tail);
}

gboolean
tn_matching_conclude (TnMatching *matching, TnJob *job)
{
  for (guint key = 0; key < matching->compared.n_equal; key++)
    for (TnSide side = TN_LEFT; side <= TN_RIGHT; side++)
      if (!tn_spellings_report (*spellings_of (matching, key, side), job->inputs[side].label,
                                matching->compared.pairs[key].setting, job->workers, &job->log))
        return FALSE;
  tn_placeholders_report (&matching->placeholders, job);
  if (!tn_expectations_gather (matching, job, matching))
    return FALSE;
  note_counts (matching, job);
  return tn_expectations_check (matching, job);
}

gboolean
tn_matching_absorb (TnMatching *matching, const TnJob *job, TnMatching *all)
{
  if (!tn_expectations_gather (matching, job, all))
    return FALSE;
  all->n_result += matching->n_result;
  if (tn_job_repeats_left (job))
    return TRUE;
  all->n_left += matching->n_left;
  all->n_unmatched_left += matching->n_unmatched_left;
  tn_job_hand_examples (job, TN_LEFT, matching->unmatched_examples, all->unmatched_examples);
  if (matching->placeholders.pair != NULL)
    tn_placeholders_absorb (job, &matching->placeholders,
                            all->compared.pairs + (matching->placeholders.pair - matching->compared.pairs),
                            &all->placeholders);
  return TRUE;
}

void
tn_matching_clear (TnMatching *matching)
{
  for (guint i = 0; matching->spellings != NULL && i < 2 * matching->compared.n_equal; i++)
    tn_spellings_free (matching->spellings[i]);
  g_free (matching->spellings);
  tn_compared_clear (&matching->compared);
  tn_layout_clear (&matching->layout);
  tn_groups_free (matching->groups);
  tn_chunk_unref (matching->right);
  tn_placeholders_clear (&matching->placeholders);
  tn_examples_free (matching->unmatched_examples);
  tn_examples_free (matching->lone_right.examples);
  tn_examples_free (matching->repeated[TN_LEFT].examples);
  tn_examples_free (matching->repeated[TN_RIGHT].examples);
  tn_free (matching->hit);
  tn_free (matching->unmatched_right);
}
