#include "model/background-task.h"
#include "model/naming.h"
#include "widgets/parts.h"
#include "window/private.h"

#include <math.h>

G_DEFINE_FINAL_TYPE (TnWindow, tn_window, ADW_TYPE_APPLICATION_WINDOW)

static void
undo (TnWindow *self)
{
  tn_document_undo (self->document);
}

static void
redo (TnWindow *self)
{
  tn_document_redo (self->document);
}

static void
paste (TnWindow *self)
{
  g_action_group_activate_action (tn_canvas_get_actions (self->canvas), "paste", NULL);
}

static void
refresh (TnWindow *self)
{
  tn_document_fetch_again (self->document);
}

static void
allow_connections (TnWindow *self)
{
  tn_document_allow_connections (self->document);
}

static const struct {
  const char *name;
  TnWindowCommand run;
} commands[] = {
  { "open", tn_window_choose_any },
  { "add-files", tn_window_choose_data },
  { "save", tn_window_save },
  { "save-as", tn_window_save_as },
  { "undo", undo },
  { "redo", redo },
  { "paste", paste },
  { "run", tn_window_run },
  { "cancel-run", tn_window_cancel_run },
  { "save-result", tn_window_save_result },
  { "copy-command", tn_window_copy_command },
  { "copy-duckdb", tn_window_copy_for_duckdb },
  { "copy-spark", tn_window_copy_for_spark },
  { "databases", tn_window_show_databases },
  { "refresh", refresh },
  { "allow-connections", allow_connections },
  { "parameters", tn_window_show_parameters },
  { "plan", tn_window_show_plan },
  { "make-step", tn_window_make_step },
  { "open-step", tn_window_open_step },
  { "record-test", tn_window_record_test },
  { "run-tests", tn_window_run_tests },
  { "search", tn_window_focus_palette },
  { "focus-canvas", tn_window_focus_canvas },
  { "next-pane", tn_window_focus_next_pane },
  { "previous-pane", tn_window_focus_previous_pane },
  { "shortcuts", tn_window_show_shortcuts },
  { "about", tn_window_show_about },
};

static void
activate_command (GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer self)
{
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_str_equal (commands[i].name, g_action_get_name (G_ACTION (action))) && !tn_window_is_asking (self))
      commands[i].run (self);
}

static void
open_path (G_GNUC_UNUSED GSimpleAction *action, GVariant *path, gpointer self)
{
  g_autoptr (GFile) file = g_file_new_for_path (g_variant_get_bytestring (path));
  tn_window_open (self, file);
}

static void
open_example (G_GNUC_UNUSED GSimpleAction *action, GVariant *path, gpointer self)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GFile) copy = tn_example_check_out (g_variant_get_bytestring (path), &error);
  if (copy != NULL)
    tn_window_open (self, copy);
  else
    tn_window_toast (self, error->message);
}

static void
show_folder (G_GNUC_UNUSED GSimpleAction *action, GVariant *path, gpointer self)
{
  tn_window_show_folder_of (self, g_variant_get_bytestring (path));
}

void
tn_window_enable (TnWindow *self, const char *action, gboolean enabled)
{
  g_simple_action_set_enabled (G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), action)),
                               enabled);
}

void
tn_window_toast_with (TnWindow *self, const char *text, const char *button, const char *action,
                      GVariant *target)
{
  g_autofree char *markup = g_markup_escape_text (text, -1);
  /* One that is showing gets the new words: libadwaita 1.2 crashes if a toast is dismissed as it slides in.
   */
  g_set_weak_pointer (&self->toast,
                      self->toast != NULL ? g_object_ref (self->toast) : adw_toast_new (markup));
  adw_toast_set_action_name (self->toast, NULL);
  g_object_set (self->toast, "title", markup, "button-label", button, "action-target", target, NULL);
  adw_toast_set_action_name (self->toast, action);
  adw_toast_overlay_add_toast (self->toasts, self->toast);
}

void
tn_window_toast (TnWindow *self, const char *text)
{
  tn_window_toast_with (self, text, NULL, NULL, NULL);
}

static void
update_title (TnWindow *self)
{
  GFile *file = tn_document_get_file (self->document);
  const gboolean unused = tn_window_is_unused (self);
  g_autofree char *name =
    file != NULL ? tn_path_stem (g_file_peek_path (file)) : g_strdup (unused ? _ ("Tenon") : _ ("Untitled"));
  g_autofree char *title = g_strconcat (tn_document_is_modified (self->document) ? "• " : "", name, NULL);
  g_autofree char *folder = tn_path_abbreviate (tn_document_get_pipeline (self->document)->folder);
  adw_window_title_set_title (self->title, title);
  adw_window_title_set_subtitle (self->title, unused ? "" : folder);
  gtk_window_set_title (GTK_WINDOW (self), title);
}

static void
update_history_button (TnWindow *self, const char *action, GtkWidget *button, const char *verb,
                       const char *step)
{
  g_autofree char *tooltip = g_strjoin (": ", verb, step, NULL);
  if (g_strcmp0 (tooltip, gtk_widget_get_tooltip_text (button)) != 0)
    tn_set_tooltip (button, tooltip);
  tn_window_enable (self, action, step != NULL);
}

static void
document_changed (TnWindow *self)
{
  const gboolean has_nodes = tn_document_get_pipeline (self->document)->n_nodes > 0;
  update_title (self);
  update_history_button (self, "undo", self->undo_button, _ ("Undo"),
                         tn_document_get_undo_label (self->document));
  update_history_button (self, "redo", self->redo_button, _ ("Redo"),
                         tn_document_get_redo_label (self->document));
  tn_window_enable (self, "run", has_nodes && self->run == NULL);
  tn_window_enable (self, "copy-command", has_nodes);
  tn_window_enable (self, "plan", has_nodes);
  tn_window_enable (self, "record-test", has_nodes);
  tn_window_enable (self, "run-tests", has_nodes);
  tn_window_enable (self, "copy-duckdb", has_nodes);
  tn_window_enable (self, "copy-spark", has_nodes);
  tn_window_update_panes (self);
}

static void
busy_changed (TnWindow *self)
{
  if (self->run_wanted && !tn_document_is_busy (self->document))
    tn_window_run (self);
}

static void
zoom_changed (TnWindow *self)
{
  g_autofree char *percent =
    g_strdup_printf (_ ("%d%%"), (int) round (tn_canvas_get_zoom (self->canvas) * 100));
  gtk_button_set_label (self->zoom_button, percent);
}

static void
activity_changed (TnWindow *self)
{
  if (self->recovery != NULL && gtk_window_is_active (GTK_WINDOW (self))) {
    tn_window_update_recent (self);
    tn_window_check_file (self);
  }
}

static void
close_now (TnWindow *self)
{
  self->may_close = TRUE;
  gtk_window_close (GTK_WINDOW (self));
}

static gboolean
tn_window_close_request (GtkWindow *window)
{
  TnWindow *self = TN_WINDOW (window);
  const TnPipeline *pipeline = tn_document_get_pipeline (self->document);
  const gboolean worthless =
    tn_document_get_file (self->document) == NULL && pipeline->n_nodes + pipeline->n_notes == 0;
  if (tn_document_is_modified (self->document) && !worthless && !self->may_close) {
    tn_window_ask_to_save (self, close_now);
    return GDK_EVENT_STOP;
  }
  tn_window_remember_panes (self);
  return GTK_WINDOW_CLASS (tn_window_parent_class)->close_request (window);
}

/* The window is over once it leaves the screen, though work in hand may hold it a little longer. */
static void
tn_window_unrealize (GtkWidget *widget)
{
  TnWindow *self = TN_WINDOW (widget);
  tn_window_cancel_run (self);
  tn_background_task_cancel (&self->copying);
  tn_background_task_cancel (&self->choosing);
  tn_background_task_cancel (&self->testing);
  g_clear_pointer (&self->plan, gtk_window_destroy);
  g_clear_pointer (&self->results, gtk_window_destroy);
  g_clear_pointer (&self->recovery, tn_recovery_free);
  g_signal_handlers_disconnect_by_data (self->document, self);
  GTK_WIDGET_CLASS (tn_window_parent_class)->unrealize (widget);
}

static void
tn_window_dispose (GObject *object)
{
  TnWindow *self = TN_WINDOW (object);
  g_clear_pointer (&self->recovery, tn_recovery_free);
  g_clear_weak_pointer (&self->toast);
  G_OBJECT_CLASS (tn_window_parent_class)->dispose (object);
}

static void
tn_window_finalize (GObject *object)
{
  TnWindow *self = TN_WINDOW (object);
  tn_window_keep_run (self, NULL, NULL);
  g_object_unref (self->document);
  g_hash_table_unref (self->consents);
  g_free (self->untitled_name);
  g_free (self->file_version);
  G_OBJECT_CLASS (tn_window_parent_class)->finalize (object);
}

static void
tn_window_class_init (TnWindowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);
  G_OBJECT_CLASS (class)->dispose = tn_window_dispose;
  G_OBJECT_CLASS (class)->finalize = tn_window_finalize;
  GTK_WINDOW_CLASS (class)->close_request = tn_window_close_request;
  widget_class->unrealize = tn_window_unrealize;

  gtk_widget_class_set_template_from_resource (widget_class, "/app/tenon/Tenon/ui/window.ui");
  gtk_widget_class_bind_template_child (widget_class, TnWindow, title);
  gtk_widget_class_bind_template_child (widget_class, TnWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, TnWindow, undo_button);
  gtk_widget_class_bind_template_child (widget_class, TnWindow, redo_button);
  gtk_widget_class_bind_template_child (widget_class, TnWindow, run_button);
  gtk_widget_class_bind_template_child (widget_class, TnWindow, test_button);
  gtk_widget_class_bind_template_child (widget_class, TnWindow, cancel_button);
  gtk_widget_class_bind_template_child (widget_class, TnWindow, progress);
  gtk_widget_class_bind_template_child (widget_class, TnWindow, stage);
  gtk_widget_class_bind_template_child (widget_class, TnWindow, inspector_paned);
  gtk_widget_class_bind_template_child (widget_class, TnWindow, preview_paned);
  gtk_widget_class_bind_template_child (widget_class, TnWindow, palette_pane);
  gtk_widget_class_bind_template_child (widget_class, TnWindow, inspector_pane);
  gtk_widget_class_bind_template_child (widget_class, TnWindow, preview_pane);
  gtk_widget_class_bind_template_child (widget_class, TnWindow, zoom_bar);
  gtk_widget_class_bind_template_child (widget_class, TnWindow, zoom_button);
  gtk_widget_class_bind_template_child (widget_class, TnWindow, recent_menu);

  /* These are not the application's accelerators, which a text field could not take for itself. */
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_z, GDK_CONTROL_MASK, "win.undo", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_z, GDK_CONTROL_MASK | GDK_SHIFT_MASK, "win.redo",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_y, GDK_CONTROL_MASK, "win.redo", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_v, GDK_CONTROL_MASK, "win.paste", NULL);
}

static void
add_actions (TnWindow *self)
{
  static const GActionEntry with_paths[] = {
    { .name = "open-path", .activate = open_path, .parameter_type = "ay" },
    { .name = "open-example", .activate = open_example, .parameter_type = "ay" },
    { .name = "show-folder", .activate = show_folder, .parameter_type = "ay" },
  };
  g_action_map_add_action_entries (G_ACTION_MAP (self), with_paths, G_N_ELEMENTS (with_paths), self);
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    g_action_map_add_action_entries (
      G_ACTION_MAP (self), &(GActionEntry){ .name = commands[i].name, .activate = activate_command }, 1,
      self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "canvas", tn_canvas_get_actions (self->canvas));
}

static void
tn_window_init (TnWindow *self)
{
  self->document = tn_document_new ();
  self->recovery = tn_recovery_new (self->document);
  self->canvas = tn_canvas_new (self->document);
  self->untitled_name = g_uuid_string_random ();
  self->consents = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  add_actions (self);
  gtk_widget_init_template (GTK_WIDGET (self));
  tn_window_init_panes (self);
  tn_window_init_steps (self);
  tn_window_init_tests (self);

  g_signal_connect_swapped (self->document, "changed", G_CALLBACK (document_changed), self);
  g_signal_connect_swapped (self->document, "notify::modified", G_CALLBACK (update_title), self);
  g_signal_connect_swapped (self->document, "notify::busy", G_CALLBACK (busy_changed), self);
  g_signal_connect_swapped (self->document, "announced", G_CALLBACK (tn_window_toast), self);
  g_signal_connect_object (self->canvas, "notify::zoom", G_CALLBACK (zoom_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect (self, "notify::is-active", G_CALLBACK (activity_changed), NULL);
  document_changed (self);
  zoom_changed (self);
  tn_window_update_recent (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
}

TnWindow *
tn_window_new (GtkApplication *application)
{
  return g_object_new (TN_TYPE_WINDOW, "application", application, NULL);
}

TnDocument *
tn_window_get_document (TnWindow *self)
{
  return self->document;
}

TnCanvas *
tn_window_get_canvas (TnWindow *self)
{
  return self->canvas;
}

gboolean
tn_window_is_unused (TnWindow *self)
{
  return tn_document_get_file (self->document) == NULL && !tn_document_is_modified (self->document);
}
