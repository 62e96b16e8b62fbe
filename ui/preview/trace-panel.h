/* Says where a row came from, beside the grid that shows it. It is hidden until it is asked. */
#pragma once

#include "model/document.h"
#include "preview/cell-grid.h"

#define TN_TYPE_TRACE_PANEL (tn_trace_panel_get_type ())
G_DECLARE_FINAL_TYPE (TnTracePanel, tn_trace_panel, TN, TRACE_PANEL, GtkBox)

TnTracePanel *tn_trace_panel_new (TnDocument *document, TnCellGrid *grid);
/* Traces the row under the grid's cursor. The grid shows that port. */
void tn_trace_panel_open (TnTracePanel *self, const char *id, guint port);
