/* What an empty window shows: an invitation to drop files, the recent pipelines and the examples. */
#pragma once

#include <gtk/gtk.h>

GtkWidget *tn_start_page_new (void);
