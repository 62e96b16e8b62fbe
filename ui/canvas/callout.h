/* A message that hangs below its node, with a button for each fix. */
#pragma once

#include "model/document.h"

#include <gtk/gtk.h>

#define TN_TYPE_CALLOUT (tn_callout_get_type ())
G_DECLARE_FINAL_TYPE (TnCallout, tn_callout, TN, CALLOUT, GtkBox)

/* Folded, it is one line without buttons. */
GtkWidget *tn_callout_new (TnDocument *document, const TnMessage *message, gboolean unfolded);
gboolean tn_callout_shows (TnCallout *self, const TnMessage *message, gboolean unfolded);
/* The setting at fault, or NULL. */
const char *tn_callout_get_setting (TnCallout *self);
