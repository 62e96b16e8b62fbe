/* What the preview shows in place of a table, and why there is none. */
#pragma once

#include "model/document.h"

#include <gtk/gtk.h>

/* For the node that is shown, or for none. */
GtkWidget *tn_notice_new (TnDocument *document);
/* One line, to go above the rows that come into a node which has no result. */
GtkWidget *tn_banner_new (TnDocument *document, const TnOutcome *outcome);
