/* The causes that `ignore` settles. */
#include "blocks/matching/report-lookalikes.h"

const TnDifference tn_differences[TN_N_DIFFERENCES] = {
  { TN_CAUSE_CASE, TN_IGNORE_CASE, N_ ("Ignore case"), "case" },
  { TN_CAUSE_SPACES, TN_IGNORE_SPACES, N_ ("Ignore extra spaces"), "extra spaces" },
  { TN_CAUSE_ALL_SPACES, TN_IGNORE_ALL_SPACES, N_ ("Ignore all spaces"), "all spaces" },
  { TN_CAUSE_ACCENTS, TN_IGNORE_ACCENTS, N_ ("Ignore accents"), "accents" },
  { TN_CAUSE_PUNCTUATION, TN_IGNORE_PUNCTUATION, N_ ("Ignore punctuation"), "punctuation" },
  { TN_CAUSE_LEADING_ZEROS, TN_IGNORE_LEADING_ZEROS, N_ ("Ignore leading zeros"), "leading zeros" },
};

typedef struct {
  TnInquiry *inquiry;
  TnLookalikes lookalikes;
  TnIgnore today;
  TnRowList rows; /* room for any of the lookalikes' left rows */
} Sorting;

static guint32 *
match_rows (const Sorting *sorting, TnIgnore more)
{
  return tn_lookalikes_match (&sorting->lookalikes, sorting->inquiry, sorting->today | more, &sorting->rows);
}

/* Lists the rows that have that cause, or all the others. TN_N_CAUSES stands for being open. */
static void
choose_rows (Sorting *sorting, TnCause cause, gboolean have_it)
{
  const TnInquiry *inquiry = sorting->inquiry;
  const TnRowList *left = &sorting->lookalikes.left;

  sorting->rows.count = 0;
  for (guint32 i = 0; i < left->count; i++) {
    const guint32 row = left->rows[i];
    if ((inquiry->partners[row] == TN_NO_ROW && inquiry->report->row_causes[row] == cause) == have_it)
      sorting->rows.rows[sorting->rows.count++] = row;
  }
}

static gboolean
blame (Sorting *sorting, TnCause cause, TnIgnore more)
{
  choose_rows (sorting, TN_N_CAUSES, TRUE);

  tn_autofree guint32 *near = match_rows (sorting, more);
  if (near != NULL)
    tn_inquiry_blame (sorting->inquiry, cause, &sorting->rows, near);
  return near != NULL;
}

static gboolean
offer_fix (Sorting *sorting, TnCause cause, TnIgnore more, const char *label)
{
  const TnInquiry *inquiry = sorting->inquiry;
  TnReportFix *fix = &inquiry->report->causes[cause].fix;
  TnRowList *rows = &sorting->rows;
  guint32 count = 0;

  /* What is still open has just been tried, unless less is being ignored than was. */
  choose_rows (sorting, cause, FALSE);
  for (guint32 i = 0; i < rows->count; i++)
    if (cause == TN_CAUSE_SEVERAL || !tn_inquiry_is_open (inquiry, rows->rows[i]))
      rows->rows[count++] = rows->rows[i];
  rows->count = count;

  tn_autofree guint32 *partners = match_rows (sorting, more);
  if (partners == NULL)
    return FALSE;
  *fix = (TnReportFix){ label, .patch = tn_flags_patch ("ignore", tn_ignore_choices, sorting->today | more),
                        .n_gained = inquiry->report->causes[cause].n_rows };
  for (guint32 i = 0; i < rows->count; i++) {
    const gboolean was_matched = inquiry->partners[rows->rows[i]] != TN_NO_ROW;
    fix->n_gained += !was_matched && partners[i] != TN_NO_ROW;
    fix->n_lost += was_matched && partners[i] == TN_NO_ROW;
  }
  return TRUE;
}

/* Leaves out of `more` whatever the rows with several differences match without, the boldest first. */
static gboolean
ignore_no_more_than_needed (Sorting *sorting, TnIgnore *more)
{
  choose_rows (sorting, TN_CAUSE_SEVERAL, TRUE);
  for (gsize d = TN_N_DIFFERENCES; d-- > 0 && __builtin_popcount (*more) > 2;) {
    if (!(*more & tn_differences[d].ignore))
      continue;

    tn_autofree guint32 *partners = match_rows (sorting, *more & ~tn_differences[d].ignore);
    guint32 n_matched = 0;
    if (partners == NULL)
      return FALSE;
    while (n_matched < sorting->rows.count && partners[n_matched] != TN_NO_ROW)
      n_matched++;
    if (n_matched == sorting->rows.count)
      *more &= ~tn_differences[d].ignore;
  }
  return TRUE;
}

static gboolean
blame_several (Sorting *sorting, TnIgnore more)
{
  TnReportCause *several = &sorting->inquiry->report->causes[TN_CAUSE_SEVERAL];
  g_autoptr (GString) nouns = g_string_new (NULL);

  if (!blame (sorting, TN_CAUSE_SEVERAL, more))
    return FALSE;
  if (several->n_rows == 0)
    return TRUE;
  if (!ignore_no_more_than_needed (sorting, &more) ||
      !offer_fix (sorting, TN_CAUSE_SEVERAL, more, N_ ("Ignore %s")))
    return FALSE;
  for (const TnDifference *difference = tn_differences; more != 0; difference++) {
    if (more & difference->ignore)
      g_string_append_printf (nouns, "%s%s",
                              nouns->len == 0              ? ""
                              : more == difference->ignore ? " and "
                                                           : ", ",
                              difference->noun);
    more &= ~difference->ignore;
  }
  several->fix.value = g_strdup (nouns->str);
  return TRUE;
}

static gboolean
sort_rows (Sorting *sorting)
{
  const TnIgnore telling = sorting->lookalikes.telling & ~sorting->today;

  for (const TnDifference *difference = tn_differences; difference < tn_differences + TN_N_DIFFERENCES;
       difference++)
    if ((telling & difference->ignore) &&
        (!blame (sorting, difference->cause, difference->ignore) ||
         (sorting->inquiry->report->causes[difference->cause].n_rows > 0 &&
          !offer_fix (sorting, difference->cause, difference->ignore, difference->label))))
      return FALSE;
  return __builtin_popcount (telling) < 2 || blame_several (sorting, telling);
}

gboolean
tn_blame_spellings (TnInquiry *inquiry)
{
  Sorting sorting = { inquiry, .today = inquiry->matching->settings->ignore };
  const gboolean sorted = tn_lookalikes_init (&sorting.lookalikes, inquiry) &&
                          tn_row_list_init (&sorting.rows, sorting.lookalikes.left.count) &&
                          sort_rows (&sorting);

  tn_lookalikes_clear (&sorting.lookalikes);
  tn_row_list_clear (&sorting.rows);
  return sorted;
}
