/* The report of Join and Lookup. It counts pairs and never lists them. */
#include "blocks/matching/pairing.h"
#include "blocks/matching/report-inquiry.h"

#define RANGE_SPAN 1024U

static const TnPairing *
pairing_of (const TnInquiry *inquiry)
{
  return (const TnPairing *) ((const char *) inquiry->matching - offsetof (TnPairing, matching));
}

typedef struct {
  const TnChunk *left;
  TnPick pick;
  guint32 *partners; /* at first, each left row's group */
  guint32 *counts;   /* of each left row's matches, or NULL */
  guint8 *hit;       /* for every right row that matches, or NULL */
  TnRanges *ranges;
} RangeSearch;

static gboolean
search_span (gpointer context, guint32 first, guint32 count, TnWorker *worker)
{
  const RangeSearch *search = context;
  TnRangeTree *tree = tn_ranges_tree (search->ranges);
  g_autoptr (TnChunk) left = tn_chunk_slice (search->left, first, count);
  guint32 *partners = search->partners + first;

  if (left == NULL)
    return FALSE;
  const TnRangeQuery *queries = tn_ranges_queries (search->ranges, left, partners, &worker->arena);
  for (guint32 i = 0; i < count; i++) {
    partners[i] = tn_range_tree_pick (tree, &queries[i], search->pick);
    if (search->hit != NULL && partners[i] != TN_NO_ROW)
      tn_range_tree_hit (tree, &queries[i]);
    if (search->counts != NULL)
      search->counts[first + i] = partners[i] != TN_NO_ROW ? tn_range_tree_count (tree, &queries[i]) : 0;
  }
  return TRUE;
}

static gboolean
search_ranges (const TnInquiry *inquiry, const TnChunk *right, TnGroups *groups, RangeSearch search)
{
  const TnPairing *pairing = pairing_of (inquiry);
  TnWorkers *workers = inquiry->job->workers;
  g_autoptr (TnRanges) ranges =
    tn_ranges_new (pairing->inequalities, pairing->n_inequalities, right, groups, workers);

  search.ranges = ranges;
  if (ranges == NULL ||
      !tn_workers_span (workers, tn_chunk_n_rows (search.left), RANGE_SPAN, search_span, &search))
    return FALSE;
  if (search.hit != NULL)
    tn_range_tree_hits (tn_ranges_tree (ranges), search.hit);
  return TRUE;
}

static gboolean
rematch (const TnInquiry *inquiry, TnIgnore ignore, const TnRowList *left, const TnRowList *right,
         guint32 *partners)
{
  g_auto (TnTrial) trial = { 0 };

  if (!tn_trial_init (&trial, inquiry, ignore, left, right, partners))
    return FALSE;
  if (pairing_of (inquiry)->n_inequalities == 0)
    tn_dictionary_to_rows (trial.groups->dictionary, partners, left->count);
  else if (!search_ranges (inquiry, trial.tables[TN_RIGHT], trial.groups,
                           (RangeSearch){ trial.tables[TN_LEFT], TN_PICK_FIRST, .partners = partners }))
    return FALSE;
  for (guint32 i = 0; right != NULL && i < left->count; i++)
    partners[i] = partners[i] != TN_NO_ROW ? right->rows[partners[i]] : TN_NO_ROW;
  return TRUE;
}

static gboolean
report_ranges (TnInquiry *inquiry, guint32 n_left)
{
  const TnPairing *pairing = pairing_of (inquiry);
  const gboolean multiplies = tn_pairing_repeats_rows (pairing);
  tn_autofree guint32 *counts = multiplies ? tn_new (guint32, n_left) : NULL;
  const RangeSearch search = { tn_inquiry_table (inquiry, TN_LEFT), tn_pairing_pick (pairing),
                               inquiry->partners, counts,
                               .hit = pairing->multiple == TN_MULTIPLE_ALL ? inquiry->hit : NULL };
  guint64 n_pairs = 0;

  if ((multiplies && counts == NULL) ||
      !search_ranges (inquiry, tn_inquiry_table (inquiry, TN_RIGHT), inquiry->groups, search))
    return FALSE;
  for (guint32 row = 0; multiplies && row < n_left; row++)
    n_pairs += counts[row];
  if (!tn_inquiry_count (inquiry, n_pairs) || (multiplies && !tn_inquiry_repeat_rows (inquiry, counts)) ||
      !tn_inquiry_check_unique (inquiry, TN_LEFT, NULL) ||
      !tn_inquiry_check_unique (inquiry, TN_RIGHT, NULL) || !tn_blame_blanks (inquiry) ||
      !tn_blame_spellings (inquiry) || !tn_blame_groups (inquiry))
    return FALSE;
  tn_blame_rest (inquiry, TN_CAUSE_OUTSIDE_RANGE);
  return TRUE;
}

/* With the first or the last of each group, as many right rows are in a pair either way. */
static gboolean
count_repeats (TnInquiry *inquiry, guint32 n_left, guint64 *n_pairs)
{
  const TnPairing *pairing = pairing_of (inquiry);
  const TnGroups *groups = inquiry->groups;
  tn_autofree guint32 *visits = tn_new0 (guint32, groups->n_groups);
  tn_autofree guint32 *sizes = tn_new0 (guint32, groups->n_groups);

  if (visits == NULL || sizes == NULL)
    return FALSE;
  for (guint32 row = 0; row < n_left; row++)
    if (inquiry->left_groups[row] != TN_NO_ID)
      visits[inquiry->left_groups[row]]++;
  tn_inquiry_repeat_groups (inquiry, groups, pairing->matching.compared.n_equal, visits, sizes);
  for (guint32 row = 0; pairing->multiple == TN_MULTIPLE_ALL && row < groups->n_rows; row++)
    inquiry->hit[row] = groups->ids[row] != TN_NO_ID && visits[groups->ids[row]] > 0;
  for (guint32 id = 0; tn_pairing_repeats_rows (pairing) && id < groups->n_groups; id++)
    *n_pairs += (guint64) visits[id] * sizes[id];
  return TRUE;
}

/* Where the right keys are unique, the counts show whether two matched left rows share a key. */
static gboolean
check_unique (TnInquiry *inquiry)
{
  const TnReportSide *sides = inquiry->report->sides;

  if (!tn_groups_are_unique (inquiry->groups))
    return tn_inquiry_check_unique (inquiry, TN_LEFT, NULL);
  inquiry->holding |= TN_EXPECT_UNIQUE_RIGHT;
  return sides[TN_LEFT].n_matched > sides[TN_RIGHT].n_matched ||
         tn_inquiry_check_unique (inquiry, TN_LEFT, &inquiry->unmatched);
}

static gboolean
report_equal_keys (TnInquiry *inquiry, guint32 n_left)
{
  guint64 n_pairs = 0;

  tn_dictionary_to_rows (inquiry->groups->dictionary, inquiry->partners, n_left);
  if ((!tn_groups_are_unique (inquiry->groups) && !count_repeats (inquiry, n_left, &n_pairs)) ||
      !tn_inquiry_count (inquiry, n_pairs) || !check_unique (inquiry) || !tn_blame_blanks (inquiry) ||
      !tn_blame_spellings (inquiry) || !tn_blame_partial_keys (inquiry) || !tn_blame_typos (inquiry))
    return FALSE;
  tn_blame_rest (inquiry, TN_CAUSE_ABSENT);
  return TRUE;
}

gboolean
tn_pairing_report (TnJob *job, TnPairing *pairing, TnReport *report)
{
  const guint32 n_left = tn_chunk_n_rows (report->sides[TN_LEFT].rows);
  g_auto (TnInquiry) inquiry = { 0 };

  if (!tn_inquiry_init (&inquiry, job, report, &pairing->matching, rematch))
    return FALSE;
  memcpy (inquiry.partners, inquiry.left_groups, n_left * sizeof (guint32));
  if (!(pairing->n_inequalities > 0 ? report_ranges (&inquiry, n_left)
                                    : report_equal_keys (&inquiry, n_left)))
    return FALSE;
  tn_inquiry_list_checks (&inquiry, tn_expect_choices);
  return TRUE;
}
