/* Copy as SQL: the script of `tenon export`. Making it reads the inputs, so it is made in the background. */
#include "engine/export.h"
#include "model/background.h"
#include "window/private.h"

typedef struct {
  TnPipeline *pipeline;
  TnDialect dialect;
  TnLog log;
} Copy;

static void
free_copy (gpointer data)
{
  Copy *copy = data;
  tn_pipeline_unref (copy->pipeline);
  tn_log_clear (&copy->log);
  g_free (copy);
}

static void
work (GTask *task, G_GNUC_UNUSED gpointer source, gpointer data, GCancellable *cancellable)
{
  Copy *copy = data;
  const TnPipeline *pipeline = copy->pipeline;
  TnExportOptions what = { copy->dialect, pipeline->nodes[pipeline->n_nodes - 1]->id, "result",
                           .for_later = TRUE };

  for (guint i = 0; i < pipeline->n_nodes; i++)
    if (tn_ports_count (pipeline->nodes[i]->block->outputs) == 0)
      what.node = NULL;
  g_autoptr (TnScript) script =
    tn_export (copy->pipeline, &what, &(TnRunOptions){ .cancellable = cancellable }, &copy->log);
  g_task_return_pointer (task, script != NULL ? tn_script_format (script, &copy->log) : NULL, g_free);
}

static void
ended (GObject *source, GAsyncResult *result, G_GNUC_UNUSED gpointer unused)
{
  TnWindow *self = TN_WINDOW (source);
  GTask *task = G_TASK (result);
  const Copy *copy = g_task_get_task_data (task);
  g_autofree char *script = g_task_propagate_pointer (task, NULL);

  g_signal_handlers_disconnect_by_data (self, g_task_get_cancellable (task));
  if (g_cancellable_is_cancelled (g_task_get_cancellable (task)))
    return;
  tn_window_enable (self, "copy-duckdb", TRUE);
  tn_window_enable (self, "copy-spark", TRUE);
  if (script == NULL) {
    tn_window_report (self, _ ("Nothing Was Copied"), &copy->log, copy->pipeline);
    return;
  }
  g_autofree char *said = g_strdup_printf (_ ("SQL for %s copied"), tn_dialect_title (copy->dialect));
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), script);
  tn_window_toast (self, said);
}

static void
start (TnWindow *self, TnDialect dialect)
{
  TnPipeline *pipeline = tn_document_get_pipeline (self->document);
  if (pipeline->n_nodes == 0)
    return;

  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GTask) task = g_task_new (self, cancellable, ended, NULL);
  g_signal_connect_swapped (self, "unrealize", G_CALLBACK (g_cancellable_cancel), cancellable);
  g_task_set_task_data (
    task, g_memdup2 (&(Copy){ tn_pipeline_ref (pipeline), .dialect = dialect }, sizeof (Copy)), free_copy);
  tn_window_enable (self, "copy-duckdb", FALSE);
  tn_window_enable (self, "copy-spark", FALSE);
  tn_task_run_in_background (task, work);
}

void
tn_window_copy_for_duckdb (TnWindow *self)
{
  start (self, TN_DUCKDB);
}

void
tn_window_copy_for_spark (TnWindow *self)
{
  start (self, TN_SPARK);
}
