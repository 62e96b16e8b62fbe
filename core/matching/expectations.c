#include "matching/matching.h"

static const char *
name_of (TnExpectation expectation)
{
  return tn_expect_choices[__builtin_ctz (expectation)].name;
}

static gboolean
check_matched (TnJob *job, TnSide side, guint64 n_unmatched, guint64 n_rows, const TnExamples *examples)
{
  g_autofree char *list = tn_examples_join (examples);

  return n_unmatched == 0 ||
         tn_log_fail (&job->log, "expect",
                      "expectation-unmatched|The expectation %s does not hold: %s of the %s of %s found no "
                      "partner (%s%s). The output %s has them all.",
                      TN_CHOICE (name_of (side == TN_LEFT ? TN_EXPECT_ALL_LEFT : TN_EXPECT_ALL_RIGHT)),
                      TN_COUNT (n_unmatched), TN_COUNTED (n_rows, "%s row", "%s rows"),
                      job->inputs[side].label, list, n_unmatched > TN_EXAMPLES ? "; …" : "",
                      TN_PORT (tn_match_ports[TN_PORT_UNMATCHED_LEFT + side].name));
}

static gboolean
gather_repeats (const TnMatching *matching, const TnJob *job, TnSide side, TnBreaches *all)
{
  const TnInput *input = &job->inputs[side];
  const TnKeyRule rule = tn_compared_full_rule (&matching->compared, side);
  g_autoptr (TnGroups) groups = tn_groups_new (&rule, input->whole, job->workers);
  g_autoptr (TnExamples) examples = tn_examples_new ();
  const guint32 n_sliced = side == TN_RIGHT && tn_job_slice (job) != NULL ? tn_job_slice (job)->n_all : 0;

  if (groups == NULL || (tn_groups_are_unique (groups) && n_sliced == 0))
    return groups != NULL;
  if (!tn_groups_list (groups, job->workers))
    return FALSE;

  for (guint32 group = 0; group < groups->n_groups; group++) {
    const guint32 n_here = groups->starts[group + 1] - groups->starts[group];
    const guint32 size = n_here > 0 ? MAX (n_here, n_sliced) : 0;
    const guint32 *rows = groups->rows + groups->starts[group];
    all->count += size > 1;
    if (size > 1 && tn_examples_want (examples, rows[0])) {
      g_autofree char *key = tn_describe_key_of_row (&rule, input->schema, input->whole, rows[0]);
      tn_examples_offer (examples, rows[0],
                         tn_phrase ("key-in-rows|%s in %s", key, TN_COUNTED (size, "%s row", "%s rows")));
    }
  }
  tn_job_hand_examples (job, side, examples, all->examples);
  return TRUE;
}

gboolean
tn_expectations_gather (const TnMatching *matching, const TnJob *job, TnMatching *all)
{
  const guint expect = matching->settings->expect;
  const TnInput *right = &job->inputs[TN_RIGHT];
  const TnKeyRule rule = tn_compared_full_rule (&matching->compared, TN_RIGHT);

  /* The first slice of a key speaks for all. */
  if (!tn_job_repeats_left (job)) {
    if (((expect & TN_EXPECT_UNIQUE_LEFT) &&
         !gather_repeats (matching, job, TN_LEFT, &all->repeated[TN_LEFT])) ||
        ((expect & TN_EXPECT_UNIQUE_RIGHT) &&
         !gather_repeats (matching, job, TN_RIGHT, &all->repeated[TN_RIGHT])))
      return FALSE;
    all->n_right += tn_job_slice (job) != NULL ? tn_job_slice (job)->n_all : tn_chunk_n_rows (right->whole);
  }
  all->lone_right.count += matching->n_unmatched_right;
  for (guint32 i = 0; (expect & TN_EXPECT_ALL_RIGHT) && i < MIN (matching->n_unmatched_right, TN_EXAMPLES);
       i++)
    tn_examples_offer (
      all->lone_right.examples, tn_job_row (job, TN_RIGHT, matching->unmatched_right[i]),
      tn_describe_key_of_row (&rule, right->schema, right->whole, matching->unmatched_right[i]));
  return TRUE;
}

static gboolean
check_unique (const TnBreaches *repeated, TnJob *job, TnSide side)
{
  g_autofree char *list = tn_examples_join (repeated->examples);

  return repeated->count == 0 ||
         tn_log_fail (&job->log, "expect",
                      "expectation-keys-repeat|The expectation %s does not hold: %s in %s (%s%s).",
                      TN_CHOICE (name_of (side == TN_LEFT ? TN_EXPECT_UNIQUE_LEFT : TN_EXPECT_UNIQUE_RIGHT)),
                      TN_COUNTED (repeated->count, "%s key repeats", "%s keys repeat"),
                      job->inputs[side].label, list, repeated->count > TN_EXAMPLES ? "; …" : "");
}

gboolean
tn_expectations_check (const TnMatching *matching, TnJob *job)
{
  const guint expect = matching->settings->expect;
  gboolean hold = TRUE;

  if (expect & TN_EXPECT_ALL_LEFT)
    hold &= check_matched (job, TN_LEFT, matching->n_unmatched_left, matching->n_left,
                           matching->unmatched_examples);
  if (expect & TN_EXPECT_ALL_RIGHT)
    hold &= check_matched (job, TN_RIGHT, matching->lone_right.count, matching->n_right,
                           matching->lone_right.examples);
  for (TnSide side = TN_LEFT; side <= TN_RIGHT; side++)
    hold &= check_unique (&matching->repeated[side], job, side);
  return hold;
}
