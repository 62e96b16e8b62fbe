#include "canvas/widgets.h"

#include "model/naming.h"

GtkWidget *
tn_tile_new (const TnBlock *block)
{
  g_autofree char *icon = tn_block_icon_name (block);
  return g_object_new (GTK_TYPE_IMAGE, "icon-name", icon, "valign", GTK_ALIGN_CENTER, "accessible-role",
                       GTK_ACCESSIBLE_ROLE_PRESENTATION, "css-classes",
                       TN_NAMES ("block-tile", tn_category_style (block->category)), NULL);
}

void
tn_set_selected (GtkWidget *widget, gboolean selected)
{
  if (selected == tn_is_selected (widget))
    return;
  tn_set_style (widget, "selected", selected);
  gtk_accessible_update_state (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_STATE_SELECTED, selected, -1);
}

gboolean
tn_is_selected (GtkWidget *widget)
{
  return gtk_widget_has_css_class (widget, "selected");
}

void
tn_remove_children (GtkWidget *widget)
{
  GtkWidget *child;
  while ((child = gtk_widget_get_first_child (widget)) != NULL)
    gtk_widget_unparent (child);
}

static gboolean
frame_began (GtkWidget *widget, G_GNUC_UNUSED GdkFrameClock *clock, gpointer work)
{
  g_idle_add_full (G_PRIORITY_LOW, *(GSourceFunc *) work, g_object_ref (widget), g_object_unref);
  return G_SOURCE_REMOVE;
}

void
tn_after_next_frame (GtkWidget *widget, GSourceFunc work)
{
  gtk_widget_add_tick_callback (widget, frame_began, g_memdup2 (&work, sizeof work), g_free);
}
