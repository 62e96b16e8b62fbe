#include "execute.h"

#include "console.h"
#include "interrupt.h"
#include "printers.h"

#include "engine/run.h"
#include "pipeline/names.h"
#include "pipeline/resolve.h"

#include <unistd.h>

static gboolean
writes (const TnNode *node)
{
  return tn_ports_count (node->block->outputs) == 0;
}

static const TnBlock *
printer_for (TnFormat format)
{
  if (format == TN_FORMAT_JSON)
    return &tn_printer_json;
  if (format == TN_FORMAT_CSV || (format == TN_FORMAT_AUTOMATIC && !isatty (STDOUT_FILENO)))
    return &tn_printer_csv;
  return &tn_printer_aligned;
}

static gboolean
print (TnPipeline *pipeline, const char *table, TnFormat format, const TnRunOptions *options, TnLog *log)
{
  g_auto (GStrv) parts = g_strsplit (table, ".", 2);
  const TnNode *node = parts[0] != NULL ? tn_pipeline_node (pipeline, parts[0]) : NULL;
  if (node == NULL) {
    g_autofree char *problem = tn_pipeline_explain_no_node (pipeline, parts[0] != NULL ? parts[0] : "");
    return tn_log_refuse (log, NULL, "--print: %s", problem);
  }
  /* A node that writes stands for what it would write. */
  if (writes (node) && node->n_wires == 0)
    return tn_pipeline_validate (pipeline, log);
  if (writes (node) && parts[1] == NULL)
    return tn_run_into (pipeline, node->wires[0].node, node->wires[0].port, printer_for (format), options,
                        log);

  const char *port = parts[1] != NULL ? parts[1] : "result";
  if (tn_ports_find (node->block->outputs, port) < 0) {
    g_autofree char *problem = tn_node_explain_no_port (node, node->block->outputs, "output", port);
    return tn_log_refuse (log, NULL, "--print: %s", problem);
  }
  return tn_run_into (pipeline, node->id, port, printer_for (format), options, log);
}

static gboolean
run (TnPipeline *pipeline, const TnArguments *arguments, const TnRunOptions *options, TnLog *log)
{
  if (arguments->print != NULL)
    return print (pipeline, arguments->print, arguments->format, options, log);
  if (pipeline->n_nodes == 0)
    return tn_log_refuse (log, NULL, "The pipeline has no nodes, so there is nothing to run.");

  for (guint i = 0; i < pipeline->n_nodes; i++) {
    if (!writes (pipeline->nodes[i]))
      continue;
    if (arguments->format != TN_FORMAT_AUTOMATIC)
      tn_log_note (log, NULL,
                   "--format is for printed tables. What is written follows its path, or \"fileType\".");
    return tn_run (pipeline, options, log);
  }
  return print (pipeline, pipeline->nodes[pipeline->n_nodes - 1]->id, arguments->format, options, log);
}

gboolean
tn_execute (TnPipeline *pipeline, const TnArguments *arguments, TnLog *log)
{
  TnProgress progress = { 0 };
  const TnRunOptions options = {
    .threads = arguments->threads,
    .strict = arguments->strict,
    .cancellable = tn_interrupt_watch (),
    .progress = !arguments->quiet && tn_progress_start (&progress) ? tn_progress_update : NULL,
    .context = &progress,
  };
  const gboolean done = run (pipeline, arguments, &options, log);

  tn_progress_erase (&progress);
  return done;
}
