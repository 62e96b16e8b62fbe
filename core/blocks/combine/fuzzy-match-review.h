/* What a panel needs for reviewing a Fuzzy Match: a histogram with a threshold that moves live, a list of
 * pairs, further candidates, and the change of settings for a decision.
 *
 *   1. Off the main thread, make a review from the node's input tables and settings (TnResolved.settings).
 *   2. Draw tn_fuzzy_review_histogram. While the threshold is dragged, show tn_fuzzy_review_n_matched; when
 *      it is dropped, write it to the `threshold` setting.
 *   3. Show tn_fuzzy_review_list. Its rows are numbered as in the input tables, so tn_table_cell gives their
 *      values; tn_fuzzy_review_columns says which to show.
 *   4. On Accept or Reject, apply tn_fuzzy_review_decide's patch as one undoable edit. After a rejection,
 *      show the next of tn_fuzzy_review_candidates. A pair made by hand is any two rows with
 *      TN_VERDICT_MANUAL.
 *   5. A review is a picture of the settings that it was made from. Make a new one when they change; the
 *      old one can go on giving patches meanwhile.
 *
 * A review serves one thread at a time. */
#pragma once

#include "blocks/combine/fuzzy-match-decisions.h"

/* A review sees scores down to this, or to the threshold where that is lower. */
#define TN_REVIEW_LEAST (TN_SCORE_ONE / 10 * 3)

typedef struct TnFuzzyReview TnFuzzyReview;

/* The same, as the window takes it. */
extern const TnReviewer tn_fuzzy_reviewer;

/* Keeps the tables, and nothing of the settings. It costs about as much as a run at TN_REVIEW_LEAST. NULL,
 * with an error in the log, if the settings do not fit the tables; with none, it was cancelled or memory ran
 * out. */
TnFuzzyReview *tn_fuzzy_review_new (TnTable *left, TnTable *right, const TnSettings *settings,
                                    TnWorkers *workers, TnLog *log);
void tn_fuzzy_review_free (TnFuzzyReview *review);

/* The threshold in the settings. */
TnScore tn_fuzzy_review_threshold (const TnFuzzyReview *review);
/* The columns that a decision names a row by: the scored ones, `byColumns` and the ID columns. `side` is 0
 * for the left table and 1 for the right. */
const guint *tn_fuzzy_review_columns (const TnFuzzyReview *review, guint side, guint *count);

const TnReviewHistogram *tn_fuzzy_review_histogram (const TnFuzzyReview *review);
/* Exactly how many left rows have a partner at a threshold from the histogram's `least` up. Quick. */
guint32 tn_fuzzy_review_n_matched (const TnFuzzyReview *review, TnScore threshold);

/* Sorts the list for a threshold from the histogram's `least` up; it lasts until the next call. With `keep`
 * "all" it has every pair at the settings' threshold, and the best one of any other row. */
const TnReviewItem *tn_fuzzy_review_list (TnFuzzyReview *review, TnScore threshold, gsize *count);

/* As tn_fuzzy_candidates: the row's best partners that nothing was decided about, also those that `oneToOne`
 * gave to other rows. It costs one row's search. */
gboolean tn_fuzzy_review_candidates (TnFuzzyReview *review, guint32 left_row, TnFuzzyPartner *partners,
                                     guint *count);

/* A JSON merge patch that stores a decision, for `settings` as they now stand in the node (JSON text, with
 * any parameters unresolved). It drops the decisions that the new one overrules. Rejecting the `right_row`
 * TN_NO_ROW says that the left row has no partner. NULL if a parameter stands for the whole list. */
char *tn_fuzzy_review_decide (const TnFuzzyReview *review, const char *settings, guint32 left_row,
                              guint32 right_row, TnRuling verdict);
/* The same for forgetting what was decided about the pair, or with TN_NO_ROW about the left row. */
char *tn_fuzzy_review_forget (const TnFuzzyReview *review, const char *settings, guint32 left_row,
                              guint32 right_row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TnFuzzyReview, tn_fuzzy_review_free)
