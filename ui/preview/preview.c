#include "preview/preview.h"

#include "base/phrase.h"
#include "inspector/parts.h"
#include "preview/chore.h"
#include "preview/notice.h"
#include "preview/page.h"

static const TnPage *const pages[] = { &tn_rows_page, &tn_profile_page };

typedef struct {
  GtkToggleButton *button;
  GtkLabel *title, *count;
} PortTab;

struct _TnPreview {
  GtkWidget parent_instance;
  TnDocument *document;

  GtkWidget *bar, *tools, *spinner;
  GtkBox *port_box;
  GtkLabel *summary;
  GtkStack *body, *stack;
  GtkScrolledWindow *notice;
  PortTab ports[TN_MAX_OUTPUTS];

  char *place; /* the node and port whose table the pages last had */
  TnTable *table;
  gboolean updating;
};

G_DEFINE_FINAL_TYPE (TnPreview, tn_preview, GTK_TYPE_WIDGET)

static void
show_ports (TnPreview *self, const TnShown *shown)
{
  const TnPort *outputs = shown->node->block->outputs;

  for (guint i = 0; i < TN_MAX_OUTPUTS; i++) {
    const PortTab *tab = &self->ports[i];
    const gboolean exists = i < MAX (tn_ports_count (outputs), 1);
    gtk_widget_set_visible (GTK_WIDGET (tab->button), exists);
    if (!exists)
      continue;

    const TnTable *table = shown->table != NULL ? shown->outcome->tables[i] : NULL;
    g_autofree char *title = tn_capitalized (outputs != NULL ? _ (outputs[i].label) : _ ("rows to write"));
    g_autofree char *rows = table != NULL ? tn_count_rows (table->n_rows) : NULL;
    g_autofree char *name = g_strjoin (", ", title, rows, NULL);
    gtk_label_set_text (tab->title, title);
    gtk_label_set_text (tab->count, table != NULL ? tn_count (table->n_rows).text : "");
    gtk_widget_set_visible (GTK_WIDGET (tab->count), table != NULL);
    tn_set_style (GTK_WIDGET (tab->count), "leftover",
                  table != NULL && table->n_rows > 0 && outputs != NULL && outputs[i].leftover);
    tn_name_widget (GTK_WIDGET (tab->button), name);
    gtk_toggle_button_set_active (tab->button, i == shown->port);
  }
}

static void
show_summary (TnPreview *self, const TnShown *shown)
{
  g_autofree char *text = NULL;

  if (shown->table != NULL) {
    const guint n_columns = shown->table->schema->n_columns;
    const double seconds = shown->outcome->seconds;
    g_autofree char *columns =
      g_strdup_printf (ngettext ("%s column", "%s columns", n_columns), tn_count (n_columns).text);
    g_autofree char *time = seconds < 1 ? g_strdup_printf (_ ("%.0f ms"), MAX (1000 * seconds, 1))
                                        : g_strdup_printf (_ ("%.1f s"), seconds);
    text = g_strjoin (" · ", columns, time, NULL);
  }
  gtk_label_set_text (self->summary, text != NULL ? text : "");
}

static void
show_pages (TnPreview *self, TnShown *shown)
{
  g_autofree char *place =
    shown->node != NULL ? g_strdup_printf ("%s.%u", shown->node->id, shown->port) : NULL;

  shown->elsewhere = g_strcmp0 (place, self->place) != 0;
  /* Behind a notice the pages keep their table, so that a slip in a setting does not cost the user's place.
   */
  if (!shown->elsewhere && (shown->table == self->table || shown->table == NULL))
    return;

  g_clear_pointer (&self->place, g_free);
  tn_clear_later (&self->table, tn_table_unref);
  if (shown->table != NULL) {
    self->place = g_steal_pointer (&place);
    self->table = tn_table_ref (shown->table);
  }
  for (guint i = 0; i < G_N_ELEMENTS (pages); i++) {
    GtkWidget *page = gtk_stack_get_child_by_name (self->stack, pages[i]->name);
    const gboolean suits =
      pages[i]->suits == NULL || (shown->table != NULL && pages[i]->suits (shown->node->block));
    gtk_widget_set_visible (page, suits);
    pages[i]->show (page, suits && shown->table != NULL ? shown : NULL);
  }
}

static void
update (TnPreview *self)
{
  TnShown shown = { .node = tn_document_get_shown_node (self->document),
                    .port = tn_document_get_shown_port (self->document) };
  const gboolean working = shown.node != NULL && tn_document_is_working (self->document, shown.node->id);

  shown.outcome = shown.node != NULL ? tn_document_get_outcome (self->document, shown.node->id) : NULL;
  if (shown.outcome != NULL && shown.outcome->status == TN_NODE_DONE)
    shown.table = shown.outcome->tables[shown.port];

  self->updating = TRUE;
  gtk_widget_set_visible (self->bar, shown.node != NULL);
  if (shown.node != NULL)
    show_ports (self, &shown);
  show_summary (self, &shown);
  show_pages (self, &shown);
  gtk_scrolled_window_set_child (self->notice, shown.table == NULL ? tn_notice_new (self->document) : NULL);
  gtk_stack_set_visible_child (self->body,
                               shown.table != NULL ? GTK_WIDGET (self->stack) : GTK_WIDGET (self->notice));
  gtk_widget_set_sensitive (self->tools, shown.table != NULL);
  gtk_spinner_set_spinning (GTK_SPINNER (self->spinner), working && shown.outcome != NULL);
  tn_set_style (GTK_WIDGET (self->body), "stale", working && shown.outcome != NULL);
  self->updating = FALSE;
}

static void
on_outcome_changed (TnPreview *self, const char *id)
{
  const TnNode *node = tn_document_get_shown_node (self->document);

  if (node != NULL && g_str_equal (node->id, id))
    update (self);
}

static void
on_port_toggled (TnPreview *self, GtkToggleButton *button)
{
  if (self->updating || !gtk_toggle_button_get_active (button))
    return;

  g_autofree char *id = g_strdup (tn_document_get_shown_node (self->document)->id);
  for (guint i = 0; i < TN_MAX_OUTPUTS; i++)
    if (self->ports[i].button == button)
      tn_document_show (self->document, id, i);
}

/* preview.find is rows.find, and so on. */
static void
on_rows_action (GtkWidget *widget, const char *action, GVariant *parameter G_GNUC_UNUSED)
{
  TnPreview *self = TN_PREVIEW (widget);
  g_autofree char *name = g_strconcat ("rows", strchr (action, '.'), NULL);

  if (!gtk_widget_get_sensitive (self->tools))
    return;
  gtk_stack_set_visible_child_name (self->stack, tn_rows_page.name);
  gtk_widget_activate_action (gtk_stack_get_visible_child (self->stack), name, NULL);
}

static gboolean
tn_preview_grab_focus (GtkWidget *widget)
{
  TnPreview *self = TN_PREVIEW (widget);

  return (gtk_widget_get_sensitive (self->tools) &&
          gtk_widget_grab_focus (gtk_stack_get_visible_child (self->stack))) ||
         gtk_widget_child_focus (widget, GTK_DIR_TAB_FORWARD);
}

static void
tn_preview_dispose (GObject *object)
{
  TnPreview *self = TN_PREVIEW (object);

  if (self->document != NULL)
    g_signal_handlers_disconnect_by_data (self->document, self);
  gtk_widget_dispose_template (GTK_WIDGET (self), TN_TYPE_PREVIEW);
  g_clear_object (&self->document);
  g_clear_pointer (&self->place, g_free);
  tn_clear_later (&self->table, tn_table_unref);
  G_OBJECT_CLASS (tn_preview_parent_class)->dispose (object);
}

static void
tn_preview_class_init (TnPreviewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = tn_preview_dispose;
  widget_class->grab_focus = tn_preview_grab_focus;
  tn_load_panel_styles ();
  gtk_widget_class_set_css_name (widget_class, "preview");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_install_action (widget_class, "preview.find", NULL, on_rows_action);
  gtk_widget_class_install_action (widget_class, "preview.export", NULL, on_rows_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_f, GDK_CONTROL_MASK, "preview.find", NULL);

  gtk_widget_class_set_template_from_resource (widget_class, "/app/tenon/Tenon/preview/preview.ui");
  gtk_widget_class_bind_template_child (widget_class, TnPreview, bar);
  gtk_widget_class_bind_template_child (widget_class, TnPreview, tools);
  gtk_widget_class_bind_template_child (widget_class, TnPreview, spinner);
  gtk_widget_class_bind_template_child (widget_class, TnPreview, port_box);
  gtk_widget_class_bind_template_child (widget_class, TnPreview, summary);
  gtk_widget_class_bind_template_child (widget_class, TnPreview, body);
  gtk_widget_class_bind_template_child (widget_class, TnPreview, stack);
  gtk_widget_class_bind_template_child (widget_class, TnPreview, notice);
}

static void
tn_preview_init (TnPreview *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  for (PortTab *tab = self->ports; tab < self->ports + TN_MAX_OUTPUTS; tab++) {
    GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
    tab->title = GTK_LABEL (tn_label_new ("", NULL));
    tab->count = GTK_LABEL (gtk_label_new (""));
    gtk_widget_add_css_class (GTK_WIDGET (tab->count), "count");
    gtk_box_append (GTK_BOX (box), GTK_WIDGET (tab->title));
    gtk_box_append (GTK_BOX (box), GTK_WIDGET (tab->count));
    tab->button = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "child", box, "has-frame", FALSE, NULL);
    if (tab != self->ports)
      gtk_toggle_button_set_group (tab->button, self->ports->button);
    g_signal_connect_swapped (tab->button, "toggled", G_CALLBACK (on_port_toggled), self);
    gtk_box_append (self->port_box, GTK_WIDGET (tab->button));
  }
}

GtkWidget *
tn_preview_new (TnDocument *document)
{
  TnPreview *self = g_object_new (TN_TYPE_PREVIEW, NULL);

  self->document = g_object_ref (document);
  for (guint i = 0; i < G_N_ELEMENTS (pages); i++)
    gtk_stack_add_titled (self->stack, pages[i]->create (document), pages[i]->name, _ (pages[i]->title));
  g_signal_connect_swapped (document, "selection-changed", G_CALLBACK (update), self);
  g_signal_connect_swapped (document, "outcome-changed", G_CALLBACK (on_outcome_changed), self);
  update (self);
  return GTK_WIDGET (self);
}
