#include "canvas/card.h"

#include "model/remedies.h"
#include "widgets/parts.h"

enum { UNFOLDED_LINES = 3, LETTERS_IN_A_ROW = 16 };

struct _TnCallout {
  GtkBox parent_instance;
  TnDocument *document;
  const char *id, *setting; /* interned */
  GPtrArray *remedies;
  char *words;
};

G_DEFINE_FINAL_TYPE (TnCallout, tn_callout, GTK_TYPE_BOX)

static void
apply_fix (GtkWidget *widget, G_GNUC_UNUSED const char *action, GVariant *index)
{
  g_autoptr (TnCallout) self = g_object_ref (TN_CALLOUT (widget));
  tn_remedy_apply (self->document, self->remedies->pdata[g_variant_get_uint32 (index)]);
}

static void
tn_callout_finalize (GObject *object)
{
  g_ptr_array_unref (TN_CALLOUT (object)->remedies);
  g_free (TN_CALLOUT (object)->words);
  G_OBJECT_CLASS (tn_callout_parent_class)->finalize (object);
}

static void
tn_callout_class_init (TnCalloutClass *class)
{
  G_OBJECT_CLASS (class)->finalize = tn_callout_finalize;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (class), "callout");
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (class), "callout.fix", "u", apply_fix);
}

static void
tn_callout_init (TnCallout *self)
{
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
}

/* Side by side where they fit. A label is wrapped rather than cut. */
static GtkWidget *
fix_buttons_new (const GPtrArray *remedies)
{
  GtkWidget *box =
    g_object_new (GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE, "column-spacing", 4, NULL);

  for (guint i = 0; i < remedies->len; i++) {
    const char *label = ((const TnRemedy *) remedies->pdata[i])->label;
    GtkWidget *text = tn_paragraph_new (label, NULL);
    GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "child", text, "focus-on-click", FALSE, "action-target",
                    g_variant_new_uint32 (i), "action-name", "callout.fix", NULL);
    g_object_set (text, "xalign", 0.5, "width-chars", (int) MIN (g_utf8_strlen (label, -1), LETTERS_IN_A_ROW),
                  NULL);
    tn_set_accessible_name (button, label);
    gtk_flow_box_insert (GTK_FLOW_BOX (box), button, -1);
    gtk_widget_set_focusable (gtk_widget_get_parent (button), FALSE);
  }
  return box;
}

GtkWidget *
tn_callout_new (TnDocument *document, const char *id, const TnMessage *message, gboolean unfolded)
{
  TnCallout *self =
    g_object_new (TN_TYPE_CALLOUT, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 5, NULL);
  self->document = document;
  self->id = g_intern_string (id);
  self->setting = g_intern_string (message->setting);
  self->remedies = tn_remedies_for (document, message);
  self->words = tn_message_words (tn_document_get_pipeline (document), message);
  GtkWidget *text = unfolded ? tn_paragraph_new (self->words, NULL) : tn_label_new (self->words, NULL);
  gtk_box_append (GTK_BOX (self), text);
  tn_set_tooltip (text, self->words);
  if (unfolded)
    g_object_set (text, "lines", UNFOLDED_LINES, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  if (unfolded && self->remedies->len > 0)
    gtk_box_append (GTK_BOX (self), fix_buttons_new (self->remedies));
  return GTK_WIDGET (self);
}

gboolean
tn_callout_shows (TnCallout *self, const TnMessage *message)
{
  g_autofree char *words = tn_message_words (tn_document_get_pipeline (self->document), message);
  g_autoptr (GPtrArray) remedies = tn_remedies_for (self->document, message);
  return g_str_equal (self->words, words) && tn_remedies_equal (self->remedies, remedies);
}

void
tn_callout_go_to_setting (TnCallout *self)
{
  tn_document_want_setting (self->document, self->id, self->setting);
}
