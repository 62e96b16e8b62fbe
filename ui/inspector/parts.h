/* Small widgets and words that the inspector and the preview share. No text here is ever markup. */
#pragma once

#include "pipeline/pipeline.h"

#include <glib/gi18n-lib.h>
#include <gtk/gtk.h>

/* A struct on the heap, from its initializers. */
#define tn_boxed(type, ...) ((type *) g_memdup2 (&(type){ __VA_ARGS__ }, sizeof (type)))

/* Call it before making either panel; only the first call does anything. */
void tn_load_panel_styles (void);
void tn_set_style (GtkWidget *widget, const char *style, gboolean on);
void tn_set_accessible_name (GtkWidget *widget, const char *name);
/* The same, and as the tooltip. */
void tn_name_widget (GtkWidget *widget, const char *name);
gboolean tn_has_focus_within (GtkWidget *widget);
void tn_box_empty (GtkBox *box);

/* `styles` are style classes with spaces between them, or NULL. */
GtkBox *tn_box_new (GtkOrientation orientation, int spacing, const char *styles);
/* One line, cut short where it must be. */
GtkWidget *tn_label_new (const char *text, const char *styles);
/* Wrapped. */
GtkWidget *tn_paragraph_new (const char *text, const char *styles);
GtkWidget *tn_icon_button_new (const char *icon, const char *name);
/* Scrolls sideways only. */
GtkWidget *tn_side_scroller_new (GtkWidget *child, const char *styles);
/* Scrolls up and down only, and follows the focus. */
GtkWidget *tn_page_scroller_new (GtkWidget *child);
/* Modal to the widget's window, and not yet shown. */
GtkFileChooserNative *tn_file_chooser_new (GtkWidget *widget, const char *title, GtkFileChooserAction action,
                                           const char *folder);

/* Whether `id` is this node, which may be NULL, or one that is wired straight into it. */
gboolean tn_node_depends_on (const TnNode *node, const char *id);

const char *tn_kind_label (TnKind kind);
/* "1,200 rows". */
char *tn_count_rows (guint64 count);
char *tn_capitalized (const char *text);
