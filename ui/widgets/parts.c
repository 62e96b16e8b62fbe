#include "widgets/parts.h"

#define WIDTH_KEY "tn-width"

void
tn_set_style (GtkWidget *widget, const char *style, gboolean on)
{
  if (on)
    gtk_widget_add_css_class (widget, style);
  else
    gtk_widget_remove_css_class (widget, style);
}

static GtkWidget *
styled (GtkWidget *widget, const char *styles)
{
  g_auto (GStrv) names = g_strsplit (styles != NULL ? styles : "", " ", 0);

  for (GStrv name = names; *name != NULL; name++)
    gtk_widget_add_css_class (widget, *name);
  return widget;
}

void
tn_set_accessible_name (GtkWidget *widget, const char *name)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

/* For a visible widget, even one in no window yet, GTK asks the display server where the pointer is. */
void
tn_set_tooltip (GtkWidget *widget, const char *text)
{
  const gboolean hides = gtk_widget_get_root (widget) == NULL && gtk_widget_get_visible (widget);

  if (hides)
    gtk_widget_set_visible (widget, FALSE);
  gtk_widget_set_tooltip_text (widget, text);
  if (hides)
    gtk_widget_set_visible (widget, TRUE);
}

void
tn_name_widget (GtkWidget *widget, const char *name)
{
  tn_set_accessible_name (widget, name);
  tn_set_tooltip (widget, name);
}

gboolean
tn_has_focus_within (GtkWidget *widget)
{
  GtkRoot *root = gtk_widget_get_root (widget);
  GtkWidget *focus = root != NULL ? gtk_root_get_focus (root) : NULL;

  return focus != NULL && (focus == widget || gtk_widget_is_ancestor (focus, widget));
}

GtkBox *
tn_box_new (GtkOrientation orientation, int spacing, const char *styles)
{
  return GTK_BOX (styled (gtk_box_new (orientation, spacing), styles));
}

GtkWidget *
tn_label_new (const char *text, const char *styles)
{
  return styled (g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                               "single-line-mode", TRUE, NULL),
                 styles);
}

typedef struct {
  int least, natural;
  guint font_serial; /* that they were measured with; 0 once the label has changed */
} ParagraphWidth;

/* Asked for its width at some height, a label that wraps inside words may want more than its least width,
 * which GTK 4.8 then reports as a fault. So it is never asked that. A box tries dozens of sizes, and GTK asks
 * for the width before each, so that is kept. */
static void
measure_paragraph (GtkWidget *label, GtkOrientation orientation, int for_size, int *least, int *natural,
                   int *least_baseline, int *natural_baseline)
{
  const GtkWidgetClass *class = GTK_WIDGET_GET_CLASS (label);
  ParagraphWidth *width = g_object_get_data (G_OBJECT (label), WIDTH_KEY);
  const guint font_serial = pango_context_get_serial (gtk_widget_get_pango_context (label));

  if (orientation == GTK_ORIENTATION_VERTICAL) {
    class->measure (label, orientation, for_size, least, natural, least_baseline, natural_baseline);
    return;
  }
  if (width->font_serial != font_serial)
    class->measure (label, orientation, -1, &width->least, &width->natural, least_baseline, natural_baseline);
  width->font_serial = font_serial;
  *least = width->least;
  *natural = width->natural;
}

static void
forget_width (ParagraphWidth *width)
{
  width->font_serial = 0;
}

GtkWidget *
tn_paragraph_new (const char *text, const char *styles)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "width-chars", 4, "wrap",
                                   TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);
  const GtkWidgetClass *class = GTK_WIDGET_GET_CLASS (label);
  ParagraphWidth *width = g_new0 (ParagraphWidth, 1);

  g_object_set_data_full (G_OBJECT (label), WIDTH_KEY, width, g_free);
  g_signal_connect_swapped (label, "notify", G_CALLBACK (forget_width), width);
  gtk_widget_set_layout_manager (
    label, gtk_custom_layout_new (class->get_request_mode, measure_paragraph, class->size_allocate));
  return styled (label, styles);
}

GtkWidget *
tn_icon_button_new (const char *icon, const char *name)
{
  GtkWidget *button =
    g_object_new (GTK_TYPE_BUTTON, "icon-name", icon, "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, NULL);

  tn_name_widget (button, name);
  return button;
}

GtkWidget *
tn_side_scroller_new (GtkWidget *child, const char *styles)
{
  return styled (g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", child, "vscrollbar-policy",
                               GTK_POLICY_NEVER, "overflow", GTK_OVERFLOW_HIDDEN, NULL),
                 styles);
}

GtkWidget *
tn_page_scroller_new (GtkWidget *child)
{
  GtkWidget *viewport = g_object_new (GTK_TYPE_VIEWPORT, "child", child, "scroll-to-focus", TRUE, NULL);
  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", viewport, "hscrollbar-policy", GTK_POLICY_NEVER,
                       "vexpand", TRUE, NULL);
}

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

void
tn_set_line (GtkWidget *label, const char *text)
{
  if (!g_str_equal (gtk_label_get_text (GTK_LABEL (label)), text))
    gtk_label_set_text (GTK_LABEL (label), text);
}

void
tn_on_secondary_click (GtkWidget *widget, GCallback clicked)
{
  GtkEventController *click = g_object_new (GTK_TYPE_GESTURE_CLICK, "button", GDK_BUTTON_SECONDARY, NULL);

  g_signal_connect_swapped (click, "released", clicked, widget);
  gtk_widget_add_controller (widget, click);
}
