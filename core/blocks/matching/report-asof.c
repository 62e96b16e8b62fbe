/* One search without the tolerance gives the pairs, the histogram and the rows that are too far apart. */
#include "blocks/matching/report-asof.h"

#include "blocks/matching/report-gaps.h"
#include "blocks/matching/report-inquiry.h"

typedef struct {
  TnInquiry inquiry; /* first, so that `rematch` can find the rest */
  const TnAsofRule *rule;
  guint32 *nearest; /* each left row's partner at any distance */
  TnGapScale scale;
  TnGapTally *tallies; /* for each worker */
} AsofInquiry;

typedef struct {
  const TnAsof *asof;
  const TnChunk *left;
  guint32 *partners;
} Search;

static gboolean
search_span (gpointer context, guint32 first, guint32 count, TnWorker *worker)
{
  const Search *search = context;
  g_autoptr (TnChunk) left = tn_chunk_slice (search->left, first, count);

  if (left != NULL)
    tn_asof_match (search->asof, left, search->partners + first, &worker->arena);
  return left != NULL;
}

/* Replaces each left row's group with its partner. */
static gboolean
search (const TnAsofRule *rule, const TnChunk *left, const TnChunk *right, TnGroups *groups,
        TnWorkers *workers, guint32 *partners)
{
  g_autoptr (TnAsof) asof = tn_asof_new (rule, right, groups, workers);
  return asof != NULL && tn_workers_span (workers, tn_chunk_n_rows (left), TN_CHUNK_ROWS, search_span,
                                          &(Search){ asof, left, partners });
}

static gboolean
rematch (const TnInquiry *inquiry, TnIgnore ignore, const TnRowList *left, const TnRowList *right,
         guint32 *partners)
{
  g_auto (TnTrial) trial = { 0 };

  return tn_trial_init (&trial, inquiry, ignore, left, right, partners) &&
         search (((const AsofInquiry *) inquiry)->rule, trial.tables[TN_LEFT], trial.tables[TN_RIGHT],
                 trial.groups, inquiry->job->workers, partners);
}

static gboolean
apply_tolerance (gpointer context, guint32 first, guint32 count, TnWorker *worker)
{
  const AsofInquiry *self = context;
  const guint32 *nearest = self->nearest + first;
  TnNumber gaps[TN_BATCH];

  if (!tn_gaps_measure (self->rule, tn_inquiry_table (&self->inquiry, TN_LEFT), first, count,
                        tn_inquiry_table (&self->inquiry, TN_RIGHT), nearest, gaps))
    return FALSE;
  for (guint32 i = 0; i < count; i++)
    self->inquiry.partners[first + i] =
      nearest[i] != TN_NO_ROW && tn_gap_tally_add (&self->tallies[worker->index], &self->scale, gaps[i])
        ? nearest[i]
        : TN_NO_ROW;
  return TRUE;
}

static gboolean
find_partners (AsofInquiry *self)
{
  const TnInquiry *inquiry = &self->inquiry;
  const TnChunk *left = tn_inquiry_table (inquiry, TN_LEFT);
  TnWorkers *workers = inquiry->job->workers;
  TnAsofRule unlimited = *self->rule;

  unlimited.has_tolerance = FALSE;
  tn_gap_scale_init (&self->scale, self->rule);
  self->tallies = g_new0 (TnGapTally, tn_workers_count (workers));
  if ((self->nearest = tn_new (guint32, tn_chunk_n_rows (left))) == NULL)
    return FALSE;
  memcpy (self->nearest, inquiry->left_groups, tn_chunk_n_rows (left) * sizeof (guint32));
  if (!search (&unlimited, left, tn_inquiry_table (inquiry, TN_RIGHT), inquiry->groups, workers,
               self->nearest) ||
      !tn_workers_span (workers, tn_chunk_n_rows (left), TN_BATCH, apply_tolerance, self))
    return FALSE;
  tn_gaps_report (inquiry->report, self->rule, &self->scale, self->tallies, tn_workers_count (workers));
  return TRUE;
}

/* Right rows with one key and group, of which row order chose one. */
static gboolean
report_ties (TnInquiry *inquiry)
{
  const TnKeyRule rule = tn_compared_full_rule (&inquiry->matching->compared, TN_RIGHT);
  g_autoptr (TnGroups) groups =
    tn_groups_new (&rule, tn_inquiry_table (inquiry, TN_RIGHT), inquiry->job->workers);

  if (groups == NULL)
    return FALSE;
  if (tn_groups_are_unique (groups)) {
    inquiry->holding |= TN_EXPECT_UNIQUE_RIGHT;
    return TRUE;
  }

  tn_autofree guint32 *visits = tn_new0 (guint32, groups->n_groups);
  tn_autofree guint32 *sizes = tn_new0 (guint32, groups->n_groups);
  if (visits == NULL || sizes == NULL)
    return FALSE;
  for (guint32 row = 0; row < tn_chunk_n_rows (tn_inquiry_table (inquiry, TN_LEFT)); row++)
    if (inquiry->partners[row] != TN_NO_ROW)
      visits[groups->ids[inquiry->partners[row]]]++;
  tn_inquiry_repeat_groups (inquiry, groups, rule.n_parts, visits, sizes);
  return TRUE;
}

/* `near` has a partner at any distance for each unmatched row. Blames the open rows that have one, widens
 * `reach` to take them all in, and counts the rows within it. */
static gboolean
blame_distant (AsofInquiry *self, TnCause cause, const guint32 *near, TnNumber *reach)
{
  TnInquiry *inquiry = &self->inquiry;
  const TnRowList *rows = &inquiry->unmatched;
  g_autoptr (TnChunk) left = tn_inquiry_take (inquiry, TN_LEFT, rows);
  tn_autofree TnNumber *gaps = tn_new (TnNumber, rows->count);

  if (left == NULL || gaps == NULL)
    return FALSE;
  for (guint32 at = 0; at < rows->count; at += TN_BATCH)
    if (!tn_gaps_measure (self->rule, left, at, MIN (TN_BATCH, rows->count - at),
                          tn_inquiry_table (inquiry, TN_RIGHT), near + at, gaps + at))
      return FALSE;

  for (guint32 i = 0; i < rows->count; i++) {
    if (near[i] == TN_NO_ROW || !tn_inquiry_is_open (inquiry, rows->rows[i]))
      continue;
    TnReportExample *example = tn_report_blame (inquiry->report, cause, rows->rows[i], near[i]);
    if (example != NULL)
      example->remark = tn_gap_spell (self->rule, gaps[i]);
    if (tn_gap_exceeds (gaps[i], *reach))
      *reach = gaps[i];
  }
  tn_inquiry_drop_blamed (inquiry);
  for (guint32 i = 0; i < rows->count; i++)
    inquiry->report->causes[cause].fix.n_gained +=
      near[i] != TN_NO_ROW && (!self->rule->has_tolerance || !tn_gap_exceeds (gaps[i], *reach));
  return TRUE;
}

static guint32 *
pick_unmatched (const TnInquiry *inquiry, const guint32 *of_rows)
{
  guint32 *picked = tn_new (guint32, inquiry->unmatched.count);

  for (guint32 i = 0; picked != NULL && i < inquiry->unmatched.count; i++)
    picked[i] = of_rows[inquiry->unmatched.rows[i]];
  return picked;
}

static gboolean
blame_tolerance (AsofInquiry *self)
{
  TnReportCause *cause = &self->inquiry.report->causes[TN_CAUSE_BEYOND_TOLERANCE];
  tn_autofree guint32 *near = pick_unmatched (&self->inquiry, self->nearest);
  TnNumber reach = self->rule->tolerance;

  if (near == NULL || !blame_distant (self, TN_CAUSE_BEYOND_TOLERANCE, near, &reach))
    return FALSE;
  if (cause->n_rows > 0) {
    g_autofree char *setting = tn_gap_setting (self->rule, reach);
    cause->fix.label = N_ ("Widen the tolerance to %s");
    cause->fix.value = tn_gap_spell (self->rule, reach);
    cause->fix.patch = g_strdup_printf ("{ %s }", setting);
  }
  return TRUE;
}

static guint32 *
search_unmatched (const TnInquiry *inquiry, const TnAsofRule *rule)
{
  g_autoptr (TnChunk) left = tn_inquiry_take (inquiry, TN_LEFT, &inquiry->unmatched);
  tn_autofree guint32 *near = pick_unmatched (inquiry, inquiry->left_groups);

  if (left == NULL || near == NULL ||
      !search (rule, left, tn_inquiry_table (inquiry, TN_RIGHT), inquiry->groups, inquiry->job->workers,
               near))
    return NULL;
  return g_steal_pointer (&near);
}

static gboolean
reaches_all_open (const TnInquiry *inquiry, const guint32 *near)
{
  for (guint32 i = 0; i < inquiry->unmatched.count; i++)
    if (near[i] == TN_NO_ROW && tn_inquiry_is_open (inquiry, inquiry->unmatched.rows[i]))
      return FALSE;
  return TRUE;
}

/* Each row that is still open has right rows in its group, all on its other side or equal to it. */
static gboolean
blame_direction (AsofInquiry *self)
{
  TnReportFix *fix = &self->inquiry.report->causes[TN_CAUSE_WRONG_DIRECTION].fix;
  TnAsofRule loose = *self->rule;
  TnNumber reach = self->rule->tolerance;

  loose.direction = TN_NEAREST;
  loose.has_tolerance = FALSE;
  tn_autofree guint32 *near = search_unmatched (&self->inquiry, &loose);
  if (near != NULL && !reaches_all_open (&self->inquiry, near)) {
    loose.exact_matches = TRUE;
    tn_free (near);
    near = search_unmatched (&self->inquiry, &loose);
  }
  if (near == NULL || !blame_distant (self, TN_CAUSE_WRONG_DIRECTION, near, &reach))
    return FALSE;

  const gboolean widens = self->rule->has_tolerance && tn_gap_exceeds (reach, self->rule->tolerance);
  const gboolean takes_equal = loose.exact_matches != self->rule->exact_matches;
  g_autofree char *tolerance = widens ? tn_gap_setting (self->rule, reach) : NULL;
  fix->label = takes_equal ? (widens ? N_ ("Take the nearest or equal row within %s")
                                     : N_ ("Take the nearest or equal row"))
                           : (widens ? N_ ("Take the nearest row within %s") : N_ ("Take the nearest row"));
  fix->value = widens ? tn_gap_spell (self->rule, reach) : NULL;
  fix->patch =
    g_strdup_printf ("{ \"direction\": \"nearest\"%s%s%s }", takes_equal ? ", \"exactMatches\": true" : "",
                     widens ? ", " : "", widens ? tolerance : "");
  return TRUE;
}

gboolean
tn_asof_report (TnJob *job, const TnMatching *matching, const TnAsofRule *rule, TnReport *report)
{
  AsofInquiry self = { .rule = rule };
  TnInquiry *inquiry = &self.inquiry;
  const gboolean done = tn_inquiry_init (inquiry, job, report, matching, rematch) && find_partners (&self) &&
                        tn_inquiry_count (inquiry, 0) && report_ties (inquiry) &&
                        tn_inquiry_check_unique (inquiry, TN_LEFT, NULL) && tn_blame_blanks (inquiry) &&
                        tn_blame_spellings (inquiry) && tn_blame_groups (inquiry) &&
                        (!rule->has_tolerance || blame_tolerance (&self)) &&
                        (inquiry->open.count == 0 || blame_direction (&self));

  if (done)
    tn_inquiry_list_checks (inquiry, tn_expect_choices);
  tn_inquiry_clear (inquiry);
  tn_free (self.nearest);
  g_free (self.tallies);
  return done;
}
