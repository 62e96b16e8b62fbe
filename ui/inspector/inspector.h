/* The settings, messages and help of the node that the document shows. */
#pragma once

#include "model/document.h"

#include <gtk/gtk.h>

#define TN_TYPE_INSPECTOR (tn_inspector_get_type ())
G_DECLARE_FINAL_TYPE (TnInspector, tn_inspector, TN, INSPECTOR, GtkBox)

GtkWidget *tn_inspector_new (TnDocument *document);
/* "settings", "json" or "help". */
void tn_inspector_show_tab (TnInspector *self, const char *name);
