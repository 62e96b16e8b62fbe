#include "preview/page.h"

#include "inspector/messages.h"
#include "widgets/parts.h"

#define WIDEST 620

static void
start_again (TnDocument *document)
{
  g_autofree char *id = g_strdup (tn_document_get_shown_node (document)->id);
  tn_document_refresh (document, id);
}

/* For failures that no setting is to blame for. */
static void
offer_to_start_again (GtkBox *box, TnDocument *document, const TnOutcome *outcome)
{
  const TnMessage *error = tn_log_find (&outcome->log, TN_ERROR);

  if (error == NULL ||
      !(g_str_equal (error->id, "preview-cancelled") || g_str_equal (error->id, "temporary-folder-full") ||
        g_str_equal (error->id, "temporary-folder-unusable")))
    return;

  GtkWidget *button =
    g_object_new (GTK_TYPE_BUTTON, "label", _ ("Start Again"), "halign", GTK_ALIGN_START, NULL);
  g_signal_connect_object (button, "clicked", G_CALLBACK (start_again), document, G_CONNECT_SWAPPED);
  gtk_box_append (box, button);
}

/* Returns the page, and in `column` where more can go under the text. Without an icon it has a spinner. */
static GtkWidget *
page_new (const char *icon, const char *icon_style, const char *title, const char *text, GtkBox **column)
{
  GtkWidget *row =
    g_object_new (GTK_TYPE_BOX, "spacing", 18, "halign", GTK_ALIGN_CENTER, "valign", GTK_ALIGN_CENTER, NULL);
  GtkWidget *picture = icon != NULL ? g_object_new (GTK_TYPE_IMAGE, "icon-name", icon, "pixel-size", 40, NULL)
                                    : g_object_new (GTK_TYPE_SPINNER, "spinning", TRUE, "width-request", 32,
                                                    "height-request", 32, NULL);

  *column = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 6));
  gtk_box_append (*column, tn_paragraph_new (title, "title-4"));
  gtk_box_append (*column, tn_paragraph_new (text, NULL));

  gtk_widget_set_valign (picture, GTK_ALIGN_START);
  gtk_widget_add_css_class (picture, icon_style);
  gtk_widget_add_css_class (row, "notice");
  gtk_box_append (GTK_BOX (row), picture);
  gtk_box_append (GTK_BOX (row), GTK_WIDGET (*column));
  return g_object_new (ADW_TYPE_CLAMP, "child", row, "maximum-size", WIDEST, "tightening-threshold", WIDEST,
                       NULL);
}

/* The first node upstream that has no result through a fault of its own. */
static const TnNode *
find_holdup (TnDocument *document, const TnNode *node)
{
  for (guint i = 0; i < node->n_wires;) {
    const TnOutcome *outcome = tn_document_get_outcome (document, node->wires[i].node);
    if (outcome != NULL && outcome->status == TN_NODE_DONE) {
      i++;
      continue;
    }
    node = tn_document_get_node (document, node->wires[i].node);
    if (outcome == NULL || outcome->status != TN_NODE_WAITING)
      break;
    i = 0;
  }
  return node;
}

static void
on_show_holdup (TnDocument *document)
{
  g_autofree char *id = g_strdup (find_holdup (document, tn_document_get_shown_node (document))->id);
  tn_document_show (document, id, 0);
}

static GtkWidget *
waiting_page_new (TnDocument *document, const TnNode *node)
{
  g_autofree char *title = tn_node_title (tn_document_get_pipeline (document), find_holdup (document, node));
  g_autofree char *text = g_strdup_printf (_ ("“%s” comes before this block and has no result yet."), title);
  GtkWidget *button =
    g_object_new (GTK_TYPE_BUTTON, "label", _ ("Show That Block"), "halign", GTK_ALIGN_START, NULL);
  GtkBox *column;
  GtkWidget *page = page_new ("media-playback-pause-symbolic", "dim-label",
                              _ ("Waiting for an Earlier Block"), text, &column);

  g_signal_connect_object (button, "clicked", G_CALLBACK (on_show_holdup), document, G_CONNECT_SWAPPED);
  gtk_box_append (column, button);
  return page;
}

static GtkWidget *
fault_page_new (TnDocument *document, const TnOutcome *outcome)
{
  const TnMessage *error = tn_log_find (&outcome->log, TN_ERROR);
  g_autofree char *text = tn_error_words (document, &outcome->log, "");
  GtkBox *column;
  GtkWidget *page = outcome->status == TN_NODE_INCOMPLETE
                      ? page_new ("document-edit-symbolic", "dim-label", _ ("Not Set Up Yet"), text, &column)
                      : page_new ("dialog-error-symbolic", "error", _ ("This Block Stopped"), text, &column);

  if (error != NULL)
    tn_append_fix_buttons (column, document, error);
  offer_to_start_again (column, document, outcome);
  return page;
}

GtkWidget *
tn_notice_new (TnDocument *document)
{
  const TnNode *node = tn_document_get_shown_node (document);
  const TnOutcome *outcome = node != NULL ? tn_document_get_outcome (document, node->id) : NULL;
  GtkBox *column;

  if (node == NULL)
    return page_new ("view-list-symbolic", "dim-label", _ ("No Block Selected"),
                     _ ("Select a block to see every row that it gives."), &column);
  if (outcome == NULL || outcome->status == TN_NODE_DONE)
    return page_new (NULL, "dim-label", _ ("Working…"), _ ("The rows appear here as soon as they are ready."),
                     &column);
  if (outcome->status == TN_NODE_WAITING)
    return waiting_page_new (document, node);
  return fault_page_new (document, outcome);
}

GtkWidget *
tn_banner_new (TnDocument *document, const TnOutcome *outcome)
{
  const gboolean failed = outcome->status == TN_NODE_FAILED;
  GtkBox *line = tn_box_new (GTK_ORIENTATION_HORIZONTAL, 8, failed ? "said is-error" : "said is-to-do");
  GtkWidget *title = gtk_label_new (_ ("No result yet, so this is the input."));
  g_autofree char *words = tn_error_words (document, &outcome->log, "");
  GtkWidget *text = tn_label_new (words, NULL);

  gtk_widget_add_css_class (title, "lead");
  tn_set_tooltip (text, words);
  gtk_box_append (line,
                  gtk_image_new_from_icon_name (failed ? "dialog-error-symbolic" : "document-edit-symbolic"));
  gtk_box_append (line, title);
  gtk_box_append (line, text);
  offer_to_start_again (line, document, outcome);
  return GTK_WIDGET (line);
}
