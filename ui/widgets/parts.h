/* Small widgets that every pane is made of. No text here is ever markup. */
#pragma once

#include "model/naming.h"

#include <adwaita.h>

void tn_set_style (GtkWidget *widget, const char *style, gboolean on);
void tn_set_accessible_name (GtkWidget *widget, const char *name);
void tn_set_tooltip (GtkWidget *widget, const char *text);
/* Both. */
void tn_name_widget (GtkWidget *widget, const char *name);
gboolean tn_has_focus_within (GtkWidget *widget);

/* `styles` are style classes with spaces between them, or NULL. */
GtkBox *tn_box_new (GtkOrientation orientation, int spacing, const char *styles);
/* One line, cut short where it must be. */
GtkWidget *tn_label_new (const char *text, const char *styles);
/* Sets a label's text, without the cost of a new layout where it has that already. */
void tn_set_line (GtkWidget *label, const char *text);
/* Wrapped. */
GtkWidget *tn_paragraph_new (const char *text, const char *styles);
GtkWidget *tn_icon_button_new (const char *icon, const char *name);
/* Scrolls sideways only. */
GtkWidget *tn_side_scroller_new (GtkWidget *child, const char *styles);
/* Scrolls up and down only, and follows the focus. */
GtkWidget *tn_page_scroller_new (GtkWidget *child);

/* The block's icon on its category's colour. */
GtkWidget *tn_tile_new (const TnBlock *block);
void tn_set_selected (GtkWidget *widget, gboolean selected);
gboolean tn_is_selected (GtkWidget *widget);
void tn_remove_children (GtkWidget *widget);
/* Calls `work` with the widget whenever the main loop is idle after the next frame, until it returns FALSE.
 */
void tn_after_next_frame (GtkWidget *widget, GSourceFunc work);
/* Calls `clicked (widget, n_presses, x, y)` when the secondary button is let go. A menu that opened while it
 * is down would take the release, and GTK would then miscount the presses and could miss the next. */
void tn_on_secondary_click (GtkWidget *widget, GCallback clicked);
