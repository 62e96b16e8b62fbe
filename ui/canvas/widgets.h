/* Small pieces that the canvas and the window are both made of. */
#pragma once

#include "blocks/block.h"
#include "inspector/parts.h"

#include <adwaita.h>

/* The block's icon on its category's colour. */
GtkWidget *tn_tile_new (const TnBlock *block);
void tn_set_selected (GtkWidget *widget, gboolean selected);
gboolean tn_is_selected (GtkWidget *widget);
void tn_remove_children (GtkWidget *widget);
/* Calls `work` with the widget whenever the main loop is idle after the next frame, until it returns FALSE.
 */
void tn_after_next_frame (GtkWidget *widget, GSourceFunc work);
