/* A popover that pairs the session's current left row by hand: it lists the candidates and then the rest of
 * the right table, or the rows that a search finds. */
#pragma once

#include "preview/review-session.h"

#define TN_TYPE_PARTNER_CHOOSER (tn_partner_chooser_get_type ())
G_DECLARE_FINAL_TYPE (TnPartnerChooser, tn_partner_chooser, TN, PARTNER_CHOOSER, GtkPopover)

/* Borrows the session. */
TnPartnerChooser *tn_partner_chooser_new (TnReviewSession *session);
/* Call it when the session has changed. It closes if its rows are no longer the review's. */
void tn_partner_chooser_follow (TnPartnerChooser *self);
