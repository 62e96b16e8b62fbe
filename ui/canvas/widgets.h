/* Small pieces that the canvas and the window are both made of. */
#pragma once

#include "blocks/block.h"

#include <adwaita.h>

/* The block's icon on its category's colour. */
GtkWidget *tn_tile_new (const TnBlock *block);
/* One line of plain text, shortened if need be. `style` may be NULL. */
GtkWidget *tn_line_new (const char *text, const char *style);
/* Plain text that wraps, and is cut short after `n_lines` unless that is -1. */
GtkWidget *tn_paragraph_new (const char *text, const char *style, int n_lines);

void tn_set_style (GtkWidget *widget, const char *style, gboolean on);
void tn_set_accessible_name (GtkWidget *widget, const char *name);
void tn_set_selected (GtkWidget *widget, gboolean selected);
gboolean tn_is_selected (GtkWidget *widget);
void tn_remove_children (GtkWidget *widget);
gboolean tn_holds_focus (GtkWidget *widget);
