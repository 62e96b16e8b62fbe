#include "engine/elsewhere.h"

#include "engine/staged.h"
#include "engine/submission.h"
#include "formats/duckdb-library.h"

static gboolean
is_installed (const TnEngine *engine, TnLog *log)
{
  if (engine->dialect == TN_DUCKDB)
    return tn_duck_library ("This run", log) != NULL;

  g_autofree char *program = tn_spark_find (log);
  return program != NULL;
}

static gboolean
write_outputs (const TnSubmission *submission, const TnBlock *sink, const TnRunOptions *options, TnLog *log)
{
  const TnScript *script = submission->script;
  g_autofree TnStaged *staged = g_new (TnStaged, script->n_outputs);
  TnExecutor *executor =
    tn_executor_new (TN_EXECUTE_STREAMING, TRUE, (const char *const[]){ NULL }, options, submission->workers);

  for (guint i = 0; i < script->n_outputs; i++) {
    const TnScriptOutput *output = &script->outputs[i];
    const TnBlock *block = output->block != NULL ? output->block : sink;

    staged[i] =
      (TnStaged){ tn_submission_staged_path (submission, i), output->schema, submission->n_rows[i] };
    TnStage *rows = tn_executor_add_staged (executor, output->node, &staged[i]);
    TnStage *writer = tn_executor_add (executor, output->node, block, output->settings);
    tn_stage_introduce (writer, (guint) tn_pipeline_find (submission->pipeline, output->node), 0);
    tn_stage_wire (writer, block->inputs, rows, 0);
  }

  const gboolean is_written = tn_executor_run (executor, log);
  tn_executor_free (executor);
  for (guint i = 0; i < script->n_outputs; i++)
    g_free (staged[i].path);
  return is_written;
}

gboolean
tn_run_elsewhere (const TnEngine *engine, TnPipeline *pipeline, const char *node, const char *port,
                  const TnBlock *sink, const TnRunOptions *options, TnLog *log)
{
  const TnExportOptions what = { .dialect = engine->dialect, .node = node, .port = port };
  g_autoptr (TnScript) script = is_installed (engine, log) ? tn_export (pipeline, &what, options, log) : NULL;
  g_autoptr (TnWorkers) workers = tn_workers_new (options->threads, options->cancellable);
  g_auto (TnSubmission) submission = { engine, pipeline, script, .workers = workers };

  if (script == NULL || !tn_submission_prepare (&submission, log))
    return FALSE;
  if (options->strict)
    tn_log_note (log, NULL,
                 "%s gives no warnings about rows, so --strict covers only the inputs and the settings.",
                 tn_dialect_title (engine->dialect));
  if ((engine->dialect == TN_DUCKDB ? tn_submit_to_duckdb : tn_submit_to_spark) (&submission, log))
    return write_outputs (&submission, sink, options, log);
  return tn_workers_cancelled (workers) &&
         tn_log_fail (log, NULL, "The run was cancelled, and no file has been changed.");
}
