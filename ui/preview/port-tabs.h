/* A tab for each output of a node, or for each table that comes into it, with its count of rows.
 *
 * Signal: chosen (guint index), only when the user does it */
#pragma once

#include "preview/page.h"

#define TN_TYPE_PORT_TABS (tn_port_tabs_get_type ())
G_DECLARE_FINAL_TYPE (TnPortTabs, tn_port_tabs, TN, PORT_TABS, GtkBox)

void tn_port_tabs_show_outputs (TnPortTabs *self, const TnShown *shown);
/* Of many wires, the first few. */
void tn_port_tabs_show_inputs (TnPortTabs *self, TnDocument *document, const TnNode *node, guint wire);
