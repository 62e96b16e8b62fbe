#include "inspector/parts.h"

#include "base/phrase.h"

void
tn_load_panel_styles (void)
{
  static const char *const sheets[] = { "/app/tenon/Tenon/inspector/inspector.css",
                                        "/app/tenon/Tenon/preview/preview.css",
                                        "/app/tenon/Tenon/preview/review.css",
                                        "/app/tenon/Tenon/preview/match.css" };
  static gboolean loaded;

  for (guint i = 0; i < G_N_ELEMENTS (sheets) && !loaded; i++) {
    g_autoptr (GtkCssProvider) provider = gtk_css_provider_new ();
    gtk_css_provider_load_from_resource (provider, sheets[i]);
    gtk_style_context_add_provider_for_display (gdk_display_get_default (), GTK_STYLE_PROVIDER (provider),
                                                GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
  }
  loaded = TRUE;
}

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

void
tn_name_widget (GtkWidget *widget, const char *name)
{
  tn_set_accessible_name (widget, name);
  gtk_widget_set_tooltip_text (widget, name);
}

gboolean
tn_has_focus_within (GtkWidget *widget)
{
  GtkRoot *root = gtk_widget_get_root (widget);
  GtkWidget *focus = root != NULL ? gtk_root_get_focus (root) : NULL;

  return focus != NULL && (focus == widget || gtk_widget_is_ancestor (focus, widget));
}

void
tn_box_empty (GtkBox *box)
{
  while (gtk_widget_get_first_child (GTK_WIDGET (box)) != NULL)
    gtk_box_remove (box, gtk_widget_get_first_child (GTK_WIDGET (box)));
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

GtkWidget *
tn_paragraph_new (const char *text, const char *styles)
{
  /* Without a least width, GTK 4.8 measures a label that wraps inside words in two ways that disagree. */
  return styled (g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "width-chars", 4, "wrap", TRUE,
                               "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL),
                 styles);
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

GtkFileChooserNative *
tn_file_chooser_new (GtkWidget *widget, const char *title, GtkFileChooserAction action, const char *folder)
{
  GtkFileChooserNative *chooser =
    gtk_file_chooser_native_new (title, GTK_WINDOW (gtk_widget_get_root (widget)), action, NULL, NULL);
  g_autoptr (GFile) start = g_file_new_for_path (folder);

  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  gtk_file_chooser_set_current_folder (GTK_FILE_CHOOSER (chooser), start, NULL);
  return chooser;
}

gboolean
tn_node_depends_on (const TnNode *node, const char *id)
{
  for (guint i = 0; node != NULL && i < node->n_wires; i++)
    if (g_str_equal (node->wires[i].node, id))
      return TRUE;
  return node != NULL && g_str_equal (node->id, id);
}

const char *
tn_kind_label (TnKind kind)
{
  static const char *const labels[] = {
    [TN_ANY] = N_ ("no values"), [TN_INTEGER] = N_ ("integer"),     [TN_DECIMAL] = N_ ("decimal"),
    [TN_FLOAT] = N_ ("float"),   [TN_BOOLEAN] = N_ ("boolean"),     [TN_DATE] = N_ ("date"),
    [TN_TIME] = N_ ("time"),     [TN_TIMESTAMP] = N_ ("timestamp"), [TN_TEXT] = N_ ("text"),
  };
  return _ (labels[kind]);
}

char *
tn_count_rows (guint64 count)
{
  return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s row", "%s rows", count), tn_count (count).text);
}

char *
tn_capitalized (const char *text)
{
  GString *result = g_string_new (*text != '\0' ? g_utf8_next_char (text) : "");

  if (*text != '\0')
    g_string_prepend_unichar (result, g_unichar_totitle (g_utf8_get_char (text)));
  return g_string_free (result, FALSE);
}
