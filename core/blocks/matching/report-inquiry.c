#include "blocks/matching/report-inquiry.h"

#include "compute/groups-whole.h"

gboolean
tn_row_list_init (TnRowList *list, guint32 room)
{
  *list = (TnRowList){ tn_new (guint32, (gsize) room + 1), 0 };
  return list->rows != NULL;
}

void
tn_row_list_clear (TnRowList *list)
{
  g_clear_pointer (&list->rows, tn_free);
}

static void
list_columns (TnReport *report, const TnCompared *compared)
{
  for (guint i = 0; i < compared->n_pairs; i++) {
    const TnComparedPair *pair = &compared->pairs[i];
    const gboolean is_spelled =
      pair->comparison == TN_COMPARE_EQUAL || pair->comparison == TN_COMPARE_LIKENESS;

    report->n_spelled += is_spelled;
    for (TnSide side = TN_LEFT; side <= TN_RIGHT; side++)
      if (is_spelled || i == report->n_spelled || pair[-1].columns[side] != pair->columns[side])
        g_array_append_val (report->sides[side].columns, pair->columns[side]);
  }
}

static gboolean
group (const TnCompared *compared, const TnChunk *left, const TnChunk *right, TnWorkers *workers,
       TnGroups **groups, guint32 *left_groups)
{
  const TnKeyRule left_rule = tn_compared_equal_rule (compared, TN_LEFT);
  const TnKeyRule right_rule = tn_compared_equal_rule (compared, TN_RIGHT);

  if ((*groups = tn_groups_new (&right_rule, right, workers)) == NULL)
    return FALSE;
  tn_dictionary_seal ((*groups)->dictionary);
  return left_groups == NULL || tn_groups_find_whole (*groups, &left_rule, left, workers, left_groups);
}

gboolean
tn_inquiry_init (TnInquiry *inquiry, TnJob *job, TnReport *report, const TnMatching *matching,
                 TnRematch rematch)
{
  const TnChunk *left = report->sides[TN_LEFT].rows;
  const TnChunk *right = report->sides[TN_RIGHT].rows;

  *inquiry = (TnInquiry){ job,
                          report,
                          matching,
                          rematch,
                          .left_groups = tn_new (guint32, tn_chunk_n_rows (left)),
                          .partners = tn_new (guint32, tn_chunk_n_rows (left)),
                          .hit = tn_new0 (guint8, tn_chunk_n_rows (right)) };
  list_columns (report, &matching->compared);
  return inquiry->left_groups != NULL && inquiry->partners != NULL && inquiry->hit != NULL &&
         group (&matching->compared, left, right, job->workers, &inquiry->groups, inquiry->left_groups);
}

void
tn_inquiry_clear (TnInquiry *inquiry)
{
  tn_groups_free (inquiry->groups);
  tn_free (inquiry->left_groups);
  tn_free (inquiry->partners);
  tn_free (inquiry->hit);
  tn_row_list_clear (&inquiry->leaders);
  tn_row_list_clear (&inquiry->unmatched);
  tn_row_list_clear (&inquiry->open);
}

TnChunk *
tn_inquiry_take (const TnInquiry *inquiry, TnSide side, const TnRowList *rows)
{
  TnChunk *whole = inquiry->report->sides[side].rows;
  return rows != NULL ? tn_chunk_take (whole, rows->rows, rows->count) : tn_chunk_ref (whole);
}

gboolean
tn_trial_init (TnTrial *trial, const TnInquiry *inquiry, TnIgnore ignore, const TnRowList *left,
               const TnRowList *right, guint32 *left_groups)
{
  const TnCompared *compared = &inquiry->matching->compared;

  *trial =
    (TnTrial){ { tn_inquiry_take (inquiry, TN_LEFT, left), tn_inquiry_take (inquiry, TN_RIGHT, right) },
               .compared = *compared };
  trial->compared.pairs = g_memdup2 (compared->pairs, compared->n_pairs * sizeof (TnComparedPair));
  for (TnSide side = TN_LEFT; side <= TN_RIGHT; side++) {
    trial->compared.parts[side] = g_memdup2 (compared->parts[side], compared->n_pairs * sizeof (TnKeyPart));
    for (guint i = 0; i < inquiry->report->n_spelled; i++)
      trial->compared.parts[side][i].ignore = ignore;
  }
  return trial->tables[TN_LEFT] != NULL && trial->tables[TN_RIGHT] != NULL &&
         group (&trial->compared, trial->tables[TN_LEFT], trial->tables[TN_RIGHT], inquiry->job->workers,
                &trial->groups, left_groups);
}

void
tn_trial_clear (TnTrial *trial)
{
  tn_chunk_unref (trial->tables[TN_LEFT]);
  tn_chunk_unref (trial->tables[TN_RIGHT]);
  tn_compared_clear (&trial->compared);
  tn_groups_free (trial->groups);
}

void
tn_inquiry_drop_blamed (TnInquiry *inquiry)
{
  TnRowList *open = &inquiry->open;
  guint32 count = 0;

  for (guint32 i = 0; i < open->count; i++) {
    open->rows[count] = open->rows[i];
    count += inquiry->report->row_causes[open->rows[i]] == TN_N_CAUSES;
  }
  open->count = count;
}

void
tn_inquiry_blame (TnInquiry *inquiry, TnCause cause, const TnRowList *rows, const guint32 *near)
{
  for (guint32 i = 0; i < rows->count; i++)
    if (near[i] != TN_NO_ROW && tn_inquiry_is_open (inquiry, rows->rows[i]))
      tn_report_blame (inquiry->report, cause, rows->rows[i], near[i]);
  tn_inquiry_drop_blamed (inquiry);
}
