/* Narrows down the rows for which ignoring more could change anything, in one pass over the right table.
 * A key's outline is what no setting of `ignore` changes, so only rows with one outline can ever match. */
#pragma once

#include "blocks/matching/report-inquiry.h"

typedef struct {
  /* The open rows that have a lookalike, and the matched rows that could lose their partner. */
  TnRowList left;
  TnIgnore telling; /* ignoring anything else changes none of their keys, nor of their lookalikes' */

  /* The rest is unset where keys are compared for likeness, since any right row may then be a partner. */
  guint32 *left_outlines; /* for each row of the left table that is in `left` */
  TnRowList right;
  guint32 *right_outlines; /* for each of `right` */
  guint32 n_outlines;
} TnLookalikes;

gboolean tn_lookalikes_init (TnLookalikes *lookalikes, const TnInquiry *inquiry);
void tn_lookalikes_clear (TnLookalikes *lookalikes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TnLookalikes, tn_lookalikes_clear)

/* The partner, or TN_NO_ROW, that each of some rows of `left` would have with that `ignore`. Free it with
 * tn_free. */
guint32 *tn_lookalikes_match (const TnLookalikes *lookalikes, const TnInquiry *inquiry, TnIgnore ignore,
                              const TnRowList *rows);
