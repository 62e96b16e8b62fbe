/* Fuzzy Match's review, in the form that the window takes from any block. */
#include "blocks/combine/fuzzy-match-review.h"

typedef struct {
  TnReview review; /* first */
  TnFuzzyReview *fuzzy;
} Review;

static TnFuzzyReview *
fuzzy_of (const TnReview *review)
{
  return ((const Review *) review)->fuzzy;
}

static TnReview *
open_review (const TnReviewSubject *subject, TnWorkers *workers, TnLog *log)
{
  TnFuzzyReview *fuzzy =
    tn_fuzzy_review_new (subject->inputs[0], subject->inputs[1], subject->settings, workers, log);
  if (fuzzy == NULL)
    return NULL;

  Review *self = g_new (Review, 1);
  TnReview *review = &self->review;
  *self = (Review){ { &tn_fuzzy_reviewer, .histogram = tn_fuzzy_review_histogram (fuzzy),
                      .threshold = tn_fuzzy_review_threshold (fuzzy) },
                    fuzzy };
  for (guint side = 0; side < 2; side++) {
    review->tables[side] = tn_table_ref (subject->inputs[side]);
    review->columns[side] = tn_fuzzy_review_columns (fuzzy, side, &review->n_columns[side]);
  }
  review->items = tn_fuzzy_review_list (fuzzy, review->threshold, &review->n_items);
  return review;
}

static void
free_review (TnReview *review)
{
  tn_fuzzy_review_free (fuzzy_of (review));
  tn_table_unref (review->tables[0]);
  tn_table_unref (review->tables[1]);
  g_free (review);
}

static guint32
n_matched (const TnReview *review, TnScore threshold)
{
  return tn_fuzzy_review_n_matched (fuzzy_of (review), threshold);
}

static gboolean
candidates (TnReview *review, guint32 left_row, TnFuzzyPartner *partners, guint *count)
{
  return tn_fuzzy_review_candidates (fuzzy_of (review), left_row, partners, count);
}

static char *
decide (const TnReview *review, const char *settings, guint32 left_row, guint32 right_row, TnRuling verdict)
{
  return tn_fuzzy_review_decide (fuzzy_of (review), settings, left_row, right_row, verdict);
}

static char *
forget (const TnReview *review, const char *settings, guint32 left_row)
{
  return tn_fuzzy_review_forget (fuzzy_of (review), settings, left_row, TN_NO_ROW);
}

const TnReviewer tn_fuzzy_reviewer = {
  .decisions = "decisions",
  .threshold = "threshold",
  .open = open_review,
  .free = free_review,
  .n_matched = n_matched,
  .candidates = candidates,
  .decide = decide,
  .forget = forget,
};
