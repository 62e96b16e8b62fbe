#include "blocks/combine/reconcile-report.h"

#include "blocks/combine/reconcile-loosen.h"
#include "blocks/combine/reconcile-notes.h"
#include "blocks/matching/report-inquiry.h"

typedef struct {
  TnReport *report;
  const TnLedger *ledger;
  const TnMatches *matches;
} Audit;

static gboolean
is_open (const Audit *audit, guint32 row)
{
  return audit->matches->of_row[TN_LEFT][row] == TN_NO_ID && audit->report->row_causes[row] == TN_N_CAUSES;
}

static void
count_change (const Audit *audit, const TnMatches *trial, TnReportFix *fix)
{
  for (guint32 row = 0; row < audit->ledger->n_rows[TN_LEFT]; row++) {
    const gboolean was_matched = audit->matches->of_row[TN_LEFT][row] != TN_NO_ID;
    const gboolean is_matched = trial->of_row[TN_LEFT][row] != TN_NO_ID;
    fix->n_gained += !was_matched && is_matched;
    fix->n_lost += was_matched && !is_matched;
  }
}

/* Blames the open rows that the trial matches. Takes the fix, which may have no patch. */
static void
blame (const Audit *audit, TnCause cause, const TnMatches *trial, TnReportFix fix)
{
  for (guint32 row = 0; row < audit->ledger->n_rows[TN_LEFT]; row++) {
    const guint32 index = trial->of_row[TN_LEFT][row];
    if (index == TN_NO_ID || !is_open (audit, row))
      continue;
    const TnMatch *match = &trial->items[index];
    TnReportExample *example = tn_report_blame (audit->report, cause, row, match->rows[TN_RIGHT]);
    if (example != NULL && match->difference != 0)
      example->remark =
        g_strdup_printf ("%s apart", tn_ledger_spell (audit->ledger, ABS (match->difference)).text);
  }
  if (fix.patch != NULL && audit->report->causes[cause].n_rows > 0) {
    count_change (audit, trial, &fix);
    audit->report->causes[cause].fix = fix;
  } else {
    g_free (fix.value);
    g_free (fix.patch);
  }
}

static gboolean
matches_an_open_row (const Audit *audit, const TnMatches *trial)
{
  for (guint32 row = 0; row < audit->ledger->n_rows[TN_LEFT]; row++)
    if (trial->of_row[TN_LEFT][row] != TN_NO_ID && is_open (audit, row))
      return TRUE;
  return FALSE;
}

/* The free rows show whether other settings are worth starting again with. A change that loses as many rows
 * as it gains is a cause, but no fix. */
static gboolean
try_settings (const Audit *audit, TnCause cause, const TnLedger *changed, const char *label,
              const char *patch)
{
  g_auto (TnMatches) further = { 0 };
  g_auto (TnMatches) afresh = { 0 };
  TnReportFix change = { 0 };

  if (!tn_matches_copy (&further, audit->matches, changed) || !tn_matches_add_passes (&further, changed))
    return FALSE;
  if (!matches_an_open_row (audit, &further))
    return TRUE;
  if (!tn_matches_find (&afresh, changed, FALSE))
    return FALSE;
  count_change (audit, &afresh, &change);
  if (change.n_gained > change.n_lost)
    blame (audit, cause, &afresh, (TnReportFix){ label, .patch = g_strdup (patch) });
  else
    blame (audit, cause, &further, (TnReportFix){ 0 });
  return TRUE;
}

static gboolean
try_ignoring (const Audit *audit, TnCause cause, TnIgnore more, const char *label)
{
  TnLedger changed = *audit->ledger;

  changed.ignore |= more;
  g_autofree char *patch = tn_flags_patch ("ignore", tn_ignore_choices, changed.ignore);
  return changed.ignore == audit->ledger->ignore || try_settings (audit, cause, &changed, label, patch);
}

static gboolean
compares_text (const TnReconcilePlan *plan)
{
  for (const TnPass *pass = plan->passes; pass != plan->passes + plan->n_passes; pass++) {
    if (pass->settings->similarity != NULL)
      return TRUE;
    for (TnSide side = TN_LEFT; side <= TN_RIGHT; side++)
      for (guint i = 0; i < pass->keys.n_pairs + pass->settings->sum_by[side].length; i++)
        if (pass->groups[side][i].type.kind == TN_TEXT)
          return TRUE;
  }
  return FALSE;
}

static gboolean
blame_spellings (const Audit *audit)
{
  TnIgnore all = 0;

  if (!compares_text (audit->ledger->plan))
    return TRUE;
  for (guint i = 0; i < TN_N_DIFFERENCES; i++) {
    all |= tn_differences[i].ignore;
    if (!try_ignoring (audit, tn_differences[i].cause, tn_differences[i].ignore, tn_differences[i].label))
      return FALSE;
  }
  return try_ignoring (audit, TN_CAUSE_SEVERAL, all, N_ ("Ignore every such difference"));
}

static gboolean
blame_signs (const Audit *audit)
{
  TnLedger changed = *audit->ledger;

  changed.opposite_signs = !changed.opposite_signs;
  return try_settings (audit, TN_CAUSE_OPPOSITE_SIGN, &changed,
                       changed.opposite_signs ? N_ ("Match opposite signs") : N_ ("Match equal signs"),
                       changed.opposite_signs ? "{ \"oppositeSigns\": true }"
                                              : "{ \"oppositeSigns\": null }");
}

static gboolean
blame_strictness (const Audit *audit, TnCause cause, TnLoosening loosening)
{
  g_auto (TnMatches) trial = { 0 };
  TnReportFix fix = { 0 };

  if (!tn_matches_copy (&trial, audit->matches, audit->ledger) ||
      !tn_matches_add_looser (&trial, audit->ledger, loosening, &fix))
    return FALSE;
  blame (audit, cause, &trial, fix);
  return TRUE;
}

/* The free rows that have a blank in something that each pass compares. */
static gboolean
count_blanks (const Audit *audit, TnSide side)
{
  const TnLedger *ledger = audit->ledger;
  tn_autofree guint8 *takes_part = tn_new0 (guint8, ledger->n_rows[side]);

  for (guint i = 0; takes_part != NULL && i < ledger->plan->n_passes; i++)
    if (!tn_matches_mark_comparable (audit->matches, ledger, &ledger->plan->passes[i], side, takes_part))
      return FALSE;
  for (guint32 row = 0; takes_part != NULL && row < ledger->n_rows[side]; row++) {
    if (takes_part[row] || audit->matches->of_row[side][row] != TN_NO_ID)
      continue;
    audit->report->sides[side].n_blank_keys++;
    if (side == TN_LEFT)
      tn_report_blame (audit->report, TN_CAUSE_BLANK_KEY, row, TN_NO_ROW);
  }
  return takes_part != NULL;
}

static gboolean
blame_rest (const Audit *audit)
{
  const TnLedger *ledger = audit->ledger;
  tn_autofree guint32 *fitting = tn_new (guint32, ledger->n_rows[TN_LEFT]);

  if (fitting == NULL)
    return FALSE;
  memset (fitting, 0xFF, ledger->n_rows[TN_LEFT] * sizeof *fitting);
  for (guint i = 0; i < ledger->plan->n_passes; i++)
    if (!tn_matches_find_fitting (audit->matches, ledger, &ledger->plan->passes[i], fitting))
      return FALSE;
  for (guint32 row = 0; row < ledger->n_rows[TN_LEFT]; row++)
    if (is_open (audit, row))
      tn_report_blame (audit->report, fitting[row] != TN_NO_ROW ? TN_CAUSE_TAKEN : TN_CAUSE_ABSENT, row,
                       fitting[row]);
  return TRUE;
}

static gboolean
blame_all (const Audit *audit)
{
  return blame_spellings (audit) && blame_strictness (audit, TN_CAUSE_BEYOND_TOLERANCE, TN_LOOSEN_DISTANCE) &&
         blame_signs (audit) && blame_strictness (audit, TN_CAUSE_BELOW_THRESHOLD, TN_LOOSEN_NAME) &&
         blame_strictness (audit, TN_CAUSE_PARTIAL_KEY, TN_LOOSEN_AMOUNT) && blame_rest (audit);
}

static gboolean
list_checks (const Audit *audit, const TnMatching *matching)
{
  TnReport *report = audit->report;
  TnInquiry inquiry = { .job = audit->ledger->job, .report = report, .matching = matching };

  inquiry.holding = tn_reconcile_holding (audit->matches) |
                    (tn_report_n_unmatched (report, TN_LEFT) == 0 ? TN_EXPECT_ALL_LEFT : 0) |
                    (tn_report_n_unmatched (report, TN_RIGHT) == 0 ? TN_EXPECT_ALL_RIGHT : 0);
  if (!tn_inquiry_check_unique (&inquiry, TN_LEFT, NULL) ||
      !tn_inquiry_check_unique (&inquiry, TN_RIGHT, NULL))
    return FALSE;
  tn_inquiry_list_checks (&inquiry, tn_reconcile_expectations);
  return TRUE;
}

gboolean
tn_reconcile_report (TnReport *report, const TnMatching *matching, const TnReconcileResult *result)
{
  const Audit audit = { report, result->ledger, result->matches };

  report->n_result_rows = result->n_rows;
  report->n_spelled = tn_reconcile_plan_list_columns (audit.ledger->plan, report->sides[TN_LEFT].columns,
                                                      report->sides[TN_RIGHT].columns);
  for (TnSide side = TN_LEFT; side <= TN_RIGHT; side++) {
    for (guint32 row = 0; row < audit.ledger->n_rows[side]; row++)
      report->sides[side].n_matched += audit.matches->of_row[side][row] != TN_NO_ID;
    if (!count_blanks (&audit, side))
      return FALSE;
  }
  return list_checks (&audit, matching) &&
         (tn_report_n_unmatched (report, TN_LEFT) == 0 || blame_all (&audit));
}
