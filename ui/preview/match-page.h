/* The Matches tab. It follows the document by itself, and so also explains a node that has stopped. */
#pragma once

#include "preview/page.h"

extern const TnPage tn_match_page;

/* The report's gist, for above the rows. It hides itself when there is none, or `pages` shows anything else.
 */
GtkWidget *tn_match_banner_new (TnDocument *document, GtkStack *pages);
