#include "command.h"
#include "console.h"
#include "interrupt.h"
#include "overrides.h"

#include "engine/export.h"

/* As `run` chooses: what is asked for, or else every write, or else the last node. */
static void
choose_table (const TnPipeline *pipeline, char *const *printed, TnExportOptions *what)
{
  for (guint i = 0; printed[0] == NULL && i < pipeline->n_nodes; i++)
    if (pipeline->nodes[i]->block->outputs == NULL)
      return;

  what->node = printed[0] != NULL ? printed[0] : pipeline->nodes[pipeline->n_nodes - 1]->id;
  what->port = printed[0] != NULL && printed[1] != NULL ? printed[1] : "result";

  const TnNode *node = tn_pipeline_node (pipeline, what->node);
  if (node != NULL && node->block->outputs == NULL && node->n_wires > 0) {
    what->node = node->wires[0].node;
    what->port = node->wires[0].port;
  }
}

static void
run (const TnArguments *arguments, TnLog *log)
{
  TnExportOptions what = { .for_later = TRUE };

  if (arguments->to == NULL || !tn_dialect_parse (arguments->to, &what.dialect)) {
    tn_log_refuse (log, NULL, "Name the engine with `--to duckdb` or `--to spark`.");
    return;
  }

  g_autoptr (TnPipeline) pipeline = tn_overrides_open (arguments, log);
  if (pipeline == NULL ||
      (pipeline->n_nodes == 0 &&
       !tn_log_refuse (log, NULL, "The pipeline has no nodes, so there is nothing to export.")))
    return;

  const TnRunOptions options = { arguments->threads, arguments->strict,
                                 .cancellable = tn_interrupt_watch () };
  g_auto (GStrv) printed = g_strsplit (arguments->print != NULL ? arguments->print : "", ".", 2);
  choose_table (pipeline, printed, &what);

  g_autoptr (TnScript) script = tn_export (pipeline, &what, &options, log);
  g_autofree char *text = script != NULL ? tn_script_format (script, log) : NULL;
  if (text != NULL)
    tn_console_print (text, log);
}

const TnCommand tn_command_export = {
  .name = "export",
  .operands = "PIPELINE",
  .summary = "Print the pipeline as a SQL script for DuckDB or Spark",
  .min_operands = 1,
  .max_operands = 1,
  .options =
    TN_OPTION_TO | TN_OPTION_PRINT | TN_OPTION_SET | TN_OPTION_STRICT | TN_OPTION_QUIET | TN_OPTION_THREADS,
  .run = run,
};
