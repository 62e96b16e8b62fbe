/* One node's settings as JSON text, with its faults marked in place. Text that is an object is applied as it
 * is typed, right or wrong. */
#pragma once

#include "model/document.h"

#include <gtk/gtk.h>

#define TN_TYPE_JSON_PAGE (tn_json_page_get_type ())
G_DECLARE_FINAL_TYPE (TnJsonPage, tn_json_page, TN, JSON_PAGE, GtkBox)

/* It lasts no longer than the node. */
TnJsonPage *tn_json_page_new (TnDocument *document, const TnNode *node);
/* Catches up with the node's settings and outcome. */
void tn_json_page_update (TnJsonPage *self);
