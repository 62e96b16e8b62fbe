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

GtkWidget *
tn_line_new (const char *text, const char *style)
{
  return g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                       "single-line-mode", TRUE, "css-classes", TN_NAMES (style), NULL);
}

GtkWidget *
tn_paragraph_new (const char *text, const char *style, int n_lines)
{
  return g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                       PANGO_WRAP_WORD_CHAR, "lines", n_lines, "ellipsize",
                       n_lines > 0 ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_NONE, "css-classes",
                       TN_NAMES (style), NULL);
}

void
tn_set_style (GtkWidget *widget, const char *style, gboolean on)
{
  if (on)
    gtk_widget_add_css_class (widget, style);
  else
    gtk_widget_remove_css_class (widget, style);
}

void
tn_set_accessible_name (GtkWidget *widget, const char *name)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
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

gboolean
tn_holds_focus (GtkWidget *widget)
{
  GtkRoot *root = gtk_widget_get_root (widget);
  GtkWidget *focus = root != NULL ? gtk_root_get_focus (root) : NULL;
  return focus != NULL && (focus == widget || gtk_widget_is_ancestor (focus, widget));
}
