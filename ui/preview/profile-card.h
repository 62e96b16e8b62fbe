/* One column's profile: a histogram or its commonest values, over its counts and range. */
#pragma once

#include "view/profile.h"

#include <gtk/gtk.h>

#define TN_TYPE_PROFILE_CARD (tn_profile_card_get_type ())
G_DECLARE_FINAL_TYPE (TnProfileCard, tn_profile_card, TN, PROFILE_CARD, GtkWidget)

GtkWidget *tn_profile_card_new (void);
/* The caller keeps the table alive until it shows another, or NULL. Without a profile, `excuse` says why. */
void tn_profile_card_show (TnProfileCard *self, const TnTable *table, guint column, const TnProfile *profile,
                           const char *excuse);
/* All that it shows, in words. */
char *tn_profile_card_describe (TnProfileCard *self);
