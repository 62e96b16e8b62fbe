#include "inspector/completion.h"

#include "widgets/parts.h"

#define MARGIN 8

static void
follow_style (GtkSourceBuffer *buffer)
{
  const char *name =
    adw_style_manager_get_dark (adw_style_manager_get_default ()) ? "Adwaita-dark" : "Adwaita";

  gtk_source_buffer_set_style_scheme (buffer, gtk_source_style_scheme_manager_get_scheme (
                                                gtk_source_style_scheme_manager_get_default (), name));
}

/* Their list would stay open, and take the next click. */
static void
hide_completions (GtkSourceView *view)
{
  if (!gtk_widget_is_focus (GTK_WIDGET (view)))
    gtk_source_completion_hide (gtk_source_view_get_completion (view));
}

GtkTextView *
tn_code_view_new (const char *language, const char *name)
{
  gtk_source_init ();

  g_autoptr (GtkSourceBuffer) buffer = gtk_source_buffer_new (NULL);
  GtkTextView *view =
    g_object_new (GTK_SOURCE_TYPE_VIEW, "buffer", buffer, "monospace", TRUE, "accepts-tab", FALSE,
                  "auto-indent", TRUE, "wrap-mode", GTK_WRAP_WORD_CHAR, "left-margin", MARGIN, "right-margin",
                  MARGIN, "top-margin", MARGIN, "bottom-margin", MARGIN, NULL);

  if (language != NULL)
    gtk_source_buffer_set_language (buffer, gtk_source_language_manager_get_language (
                                              gtk_source_language_manager_get_default (), language));
  follow_style (buffer);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark", G_CALLBACK (follow_style),
                           buffer, G_CONNECT_SWAPPED);
  tn_set_accessible_name (GTK_WIDGET (view), name);
  g_signal_connect (view, "notify::has-focus", G_CALLBACK (hide_completions), NULL);
  return view;
}

void
tn_code_view_prepare (void)
{
  /* A language is parsed again unless some buffer still has it. */
  static GtkTextBuffer *kept;
  g_autoptr (GtkTextView) view = g_object_ref_sink (tn_code_view_new ("sql", ""));
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (view), "0");

  gtk_source_view_get_completion (GTK_SOURCE_VIEW (view));
  pango_layout_get_line_count (layout);
  g_set_object (&kept, gtk_text_view_get_buffer (view));
}

char *
tn_code_view_get_text (GtkTextView *view)
{
  char *text;

  g_object_get (gtk_text_view_get_buffer (view), "text", &text, NULL);
  return text;
}
