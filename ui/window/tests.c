/* Recording a test of the pipeline, running its tests, and showing the rows that differ. */
#include "engine/testing/testing.h"
#include "model/background-task.h"
#include "view/view.h"
#include "widgets/parts.h"
#include "window/private.h"

enum { CELL_CHARACTERS = 60 };

/* It stores the test `name` first, if there is one; and then, unless that is new, runs them all. */
typedef struct {
  TnWindow *window;
  TnPipeline *pipeline;
  char *file, *name;
  gboolean is_new;
  GPtrArray *results;
  TnLog log;
} TestingTask;

static void start (TnWindow *self, const char *name, gboolean is_new);

static void
work (gpointer data, TnWorkers *workers)
{
  TestingTask *task = data;
  const TnRunOptions options = { .cancellable = tn_workers_cancellable (workers) };

  if (task->name != NULL)
    (task->is_new ? tn_test_record : tn_test_accept) (task->pipeline, task->file, task->name, &options,
                                                      &task->log);

  g_auto (GStrv) names = tn_tests_list (task->file);
  for (char **name = names; !task->is_new && *name != NULL && !tn_workers_cancelled (workers); name++)
    g_ptr_array_add (task->results, tn_test_run (task->pipeline, task->file, *name, &options));
}

static void
add_cell (GtkGrid *grid, int column, int row, const char *text, const char *style)
{
  g_autofree char *visible = tn_visible_text (tn_text (text), CELL_CHARACTERS);
  gtk_grid_attach (
    grid, g_object_new (GTK_TYPE_LABEL, "label", visible, "xalign", 0.0, "hexpand", column > 0, NULL), column,
    row, 1, 1);
  gtk_widget_add_css_class (gtk_grid_get_child_at (grid, column, row), style);
}

static GtkWidget *
rows_new (const TnTestDifference *difference)
{
  GtkGrid *grid = GTK_GRID (gtk_grid_new ());

  add_cell (grid, 0, 0, "", "head");
  for (int column = 0; difference->columns[column] != NULL; column++)
    add_cell (grid, column + 1, 0, difference->columns[column], "head");
  for (int i = 0; i < (int) difference->rows->len; i++) {
    const TnDifferingRow *row = &g_array_index (difference->rows, TnDifferingRow, i);
    const char *style = row->is_new ? "now" : "stored";
    g_autofree char *place =
      g_strdup_printf (row->is_new ? _ ("+ Now row %s") : _ ("− Stored row %s"), tn_count (row->number).text);

    add_cell (grid, 0, i + 1, place, style);
    for (int column = 0; row->cells[column] != NULL; column++) {
      add_cell (grid, column + 1, i + 1, row->cells[column], style);
      tn_set_style (gtk_grid_get_child_at (grid, column + 1, i + 1), "changed",
                    row->changed != NULL && row->changed[column]);
    }
  }
  return tn_side_scroller_new (GTK_WIDGET (grid), "card differences");
}

static void
add_sentence (GtkBox *box, const TnPipeline *pipeline, const char *id, const char *words)
{
  const TnNode *node = id != NULL ? tn_pipeline_node (pipeline, id) : NULL;
  g_autofree char *title = node != NULL ? tn_node_title (pipeline, node) : g_strdup (id);
  g_autofree char *text = title != NULL ? g_strdup_printf ("%s: %s", title, words) : g_strdup (words);

  gtk_box_append (box, tn_paragraph_new (text, NULL));
}

static char *
name_nothing (G_GNUC_UNUSED TnNamer *namer, G_GNUC_UNUSED TnPieceKind kind, G_GNUC_UNUSED const char *name)
{
  return NULL;
}

static void
on_accept (TnWindow *self, GtkWidget *button)
{
  gtk_widget_set_sensitive (button, FALSE);
  start (self, g_object_get_data (G_OBJECT (button), "test"), FALSE);
}

static GtkWidget *
result_new (TnWindow *self, const TnPipeline *pipeline, const TnTestResult *result)
{
  const gboolean passed = tn_test_passed (result);
  GtkBox *box = tn_box_new (GTK_ORIENTATION_VERTICAL, 8, NULL);
  GtkBox *line = tn_box_new (GTK_ORIENTATION_HORIZONTAL, 8, NULL);
  g_autofree char *name = g_filename_display_name (result->name);
  GtkWidget *verdict = tn_label_new (passed ? _ ("Passed") : _ ("Failed"), passed ? "success" : "error");

  gtk_widget_set_hexpand (verdict, TRUE);
  gtk_box_append (line, tn_label_new (name, "heading"));
  gtk_box_append (line, verdict);
  if (!passed || result->log.n_messages > 0) {
    GtkWidget *accept = gtk_button_new_with_label (_ ("Accept New Result"));

    tn_set_tooltip (accept, _ ("Store what the pipeline now gives as this test’s right result"));
    g_object_set_data_full (G_OBJECT (accept), "test", g_strdup (result->name), g_free);
    g_signal_connect_object (accept, "clicked", G_CALLBACK (on_accept), self, G_CONNECT_SWAPPED);
    gtk_box_append (line, accept);
  }
  gtk_box_append (box, GTK_WIDGET (line));
  for (guint i = 0; i < result->log.n_messages; i++) {
    g_autofree char *words = tn_message_words (pipeline, result->log.messages[i]);
    add_sentence (box, pipeline, result->log.messages[i]->node, words);
  }
  for (guint i = 0; i < result->differences->len; i++) {
    const TnTestDifference *difference = result->differences->pdata[i];
    g_autofree char *words = tn_phrase_spell (difference->summary, &(TnNamer){ name_nothing });

    add_sentence (box, pipeline, difference->node, g_strchomp (words));
    if (difference->rows->len > 0)
      gtk_box_append (box, rows_new (difference));
  }
  return GTK_WIDGET (box);
}

static void
forget_results (TnWindow *self, GtkWidget *results)
{
  gtk_widget_insert_action_group (results, "win", NULL);
  self->results = NULL;
}

static void
open_results (TnWindow *self)
{
  GtkEventController *keys = gtk_shortcut_controller_new ();

  self->results = g_object_new (ADW_TYPE_WINDOW, "title", _ ("Tests"), "transient-for", self, "default-width",
                                760, "default-height", 520, NULL);
  gtk_shortcut_controller_add_shortcut (
    GTK_SHORTCUT_CONTROLLER (keys),
    gtk_shortcut_new (gtk_keyval_trigger_new (GDK_KEY_Escape, 0), gtk_named_action_new ("window.close")));
  gtk_widget_add_controller (GTK_WIDGET (self->results), keys);
  gtk_widget_insert_action_group (GTK_WIDGET (self->results), "win", G_ACTION_GROUP (self));
  g_signal_connect_object (self->results, "unrealize", G_CALLBACK (forget_results), self, G_CONNECT_SWAPPED);
}

static void
show_results (TnWindow *self, const TestingTask *task, const char *summary)
{
  GtkBox *content = tn_box_new (GTK_ORIENTATION_VERTICAL, 0, NULL);
  GtkBox *page = tn_box_new (GTK_ORIENTATION_VERTICAL, 24, "tests");
  GtkWidget *scroller = tn_page_scroller_new (GTK_WIDGET (page));
  GtkWidget *bar = adw_header_bar_new ();
  GtkWidget *again = g_object_new (GTK_TYPE_BUTTON, "label", _ ("_Run Again"), "use-underline", TRUE,
                                   "action-name", "win.run-tests", NULL);

  adw_header_bar_set_title_widget (ADW_HEADER_BAR (bar), adw_window_title_new (_ ("Tests"), summary));
  adw_header_bar_pack_start (ADW_HEADER_BAR (bar), again);
  for (guint i = 0; i < task->results->len; i++)
    gtk_box_append (page, result_new (self, task->pipeline, task->results->pdata[i]));
  gtk_widget_set_vexpand (scroller, TRUE);
  gtk_box_append (content, bar);
  gtk_box_append (content, scroller);
  if (self->results == NULL)
    open_results (self);
  adw_window_set_content (ADW_WINDOW (self->results), GTK_WIDGET (content));
  gtk_window_present (self->results);
  gtk_widget_grab_focus (again);
}

static void
report_results (TnWindow *self, const TestingTask *task)
{
  const guint count = task->results->len;
  gboolean has_remarks = FALSE;
  guint n_passed = 0;

  for (guint i = 0; i < count; i++) {
    n_passed += (guint) tn_test_passed (task->results->pdata[i]);
    has_remarks |= ((const TnTestResult *) task->results->pdata[i])->log.n_messages > 0;
  }

  g_autofree char *summary =
    g_strdup_printf (ngettext ("%u of %u test passed", "%u of %u tests passed", count), n_passed, count);
  if (count == 0)
    tn_window_toast_with (self, _ ("This pipeline has no tests yet"), _ ("_Record Test"), "win.record-test",
                          NULL);
  else
    tn_window_toast (self, summary);
  if (n_passed < count || has_remarks || self->results != NULL)
    show_results (self, task, summary);
}

/* The header's button records the first test, and from then on runs the tests. */
static void
update_button (TnWindow *self)
{
  const gboolean has_file = tn_document_get_file (self->document) != NULL;
  g_auto (GStrv) names = has_file ? tn_tests_list (tn_window_owner_name (self)) : NULL;
  const gboolean has_tests = names != NULL && names[0] != NULL;

  g_object_set (self->test_button, "visible", has_file, "label", has_tests ? _ ("Test") : _ ("Record Test"),
                "action-name", has_tests ? "win.run-tests" : "win.record-test", "tooltip-text",
                has_tests ? _ ("Run on the stored inputs, and show any rows that differ")
                          : _ ("Store today’s inputs and results, to check later edits against"),
                NULL);
}

static void
activity_changed (TnWindow *self)
{
  if (gtk_window_is_active (GTK_WINDOW (self)))
    update_button (self);
}

void
tn_window_init_tests (TnWindow *self)
{
  g_signal_connect_swapped (self->document, "notify::file", G_CALLBACK (update_button), self);
  g_signal_connect (self, "notify::is-active", G_CALLBACK (activity_changed), NULL);
}

static void
done (gpointer data)
{
  const TestingTask *task = data;
  TnWindow *self = task->window;

  update_button (self);
  if (!task->is_new)
    report_results (self, task);
  if (tn_log_find (&task->log, TN_ERROR) != NULL) {
    tn_window_report (self, _ ("The Test Was Not Stored"), &task->log, task->pipeline);
  } else if (task->is_new) {
    g_autofree char *said =
      g_strdup_printf (_ ("Recorded the test “%s”, with copies of its files"), task->name);
    g_autofree char *tests = tn_tests_folder (task->file);
    g_autofree char *folder = g_build_filename (tests, task->name, NULL);

    tn_window_toast_with (self, said, _ ("Show in _Folder"), "win.show-folder",
                          g_variant_new_bytestring (folder));
  }
}

static void
free_task (gpointer data)
{
  TestingTask *task = data;

  tn_pipeline_unref (task->pipeline);
  g_ptr_array_unref (task->results);
  tn_log_clear (&task->log);
  g_free (task->file);
  g_free (task->name);
  g_free (task);
}

static void
start (TnWindow *self, const char *name, gboolean is_new)
{
  static const TnBackgroundTaskSteps steps = { work, done, free_task };

  if (self->testing != NULL)
    return;
  tn_window_toast (self, is_new ? _ ("Recording a test…") : _ ("Running the tests…"));
  tn_background_task_start (
    &self->testing, &steps,
    tn_boxed (TestingTask, self, tn_pipeline_ref (tn_document_get_pipeline (self->document)),
              g_strdup (tn_window_owner_name (self)), g_strdup (name), is_new,
              .results = g_ptr_array_new_with_free_func ((GDestroyNotify) tn_test_result_free)));
}

/* Tests lie beside the pipeline's file, so it needs one. */
void
tn_window_record_test (TnWindow *self)
{
  if (tn_document_get_file (self->document) == NULL) {
    self->after_saving = tn_window_record_test;
    tn_window_save_as (self);
    return;
  }

  g_autofree char *name = tn_test_free_name (tn_window_owner_name (self));
  start (self, name, TRUE);
}

void
tn_window_run_tests (TnWindow *self)
{
  start (self, NULL, FALSE);
}
