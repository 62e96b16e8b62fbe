/* The match report of a document's shown node. It is worked out on another thread once the document has
 * nothing else to do, and abandoned when the node changes.
 *
 * Signal: changed () */
#pragma once

#include "model/document.h"

#define TN_TYPE_REPORTER (tn_reporter_get_type ())
G_DECLARE_FINAL_TYPE (TnReporter, tn_reporter, TN, REPORTER, GObject)

/* The document's own, which lasts as long as it does. */
TnReporter *tn_reporter_of (TnDocument *document);

/* NULL until the first is ready. It lasts until the signal says that there is another. */
const TnReport *tn_reporter_get_report (TnReporter *self);
/* Whether a report is on its way; the one at hand is then from before an edit. */
gboolean tn_reporter_is_working (TnReporter *self);
/* Why there is no report, or NULL. */
const char *tn_reporter_get_problem (TnReporter *self);

/* Lays a patch of the report over the node's settings, as one step that can be undone. Does nothing while the
 * report is out of date, since its counts may be too. */
void tn_reporter_apply (TnReporter *self, const char *label, const char *patch);
