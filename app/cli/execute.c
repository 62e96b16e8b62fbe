#include "execute.h"

#include "console.h"
#include "engine-options.h"
#include "interrupt.h"
#include "printers.h"

#include "engine/run.h"
#include "pipeline/names.h"
#include "pipeline/resolve.h"

#include <unistd.h>

typedef struct {
  TnPipeline *pipeline;
  const TnArguments *arguments;
  const TnEngine *engine; /* NULL for the built-in one */
  TnRunOptions options;
} Request;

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

/* Prints that port, or without a node runs every one that writes. */
static gboolean
evaluate (const Request *request, const char *node, const char *port, TnLog *log)
{
  const TnBlock *printer = printer_for (request->arguments->format);

  if (request->engine != NULL)
    return tn_run_elsewhere (request->engine, request->pipeline, node, port, printer, &request->options, log);
  return node != NULL ? tn_run_into (request->pipeline, node, port, printer, &request->options, log)
                      : tn_run (request->pipeline, &request->options, log);
}

static gboolean
print (const Request *request, const char *table, TnLog *log)
{
  TnPipeline *pipeline = request->pipeline;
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
    return evaluate (request, node->wires[0].node, node->wires[0].port, log);

  const char *port = parts[1] != NULL ? parts[1] : "result";
  if (tn_ports_find (node->block->outputs, port) < 0) {
    g_autofree char *problem = tn_node_explain_no_port (node, node->block->outputs, "output", port);
    return tn_log_refuse (log, NULL, "--print: %s", problem);
  }
  return evaluate (request, node->id, port, log);
}

static gboolean
run (const Request *request, TnLog *log)
{
  const TnPipeline *pipeline = request->pipeline;
  const TnArguments *arguments = request->arguments;

  if (arguments->print != NULL)
    return print (request, arguments->print, log);
  if (pipeline->n_nodes == 0)
    return tn_log_refuse (log, NULL, "The pipeline has no nodes, so there is nothing to run.");

  for (guint i = 0; i < pipeline->n_nodes; i++) {
    if (!writes (pipeline->nodes[i]))
      continue;
    if (arguments->format != TN_FORMAT_AUTOMATIC)
      tn_log_note (log, NULL,
                   "--format is for printed tables. What is written follows its path, or \"fileType\".");
    return evaluate (request, NULL, NULL, log);
  }
  return print (request, pipeline->nodes[pipeline->n_nodes - 1]->id, log);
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
  TnEngine engine;
  const gboolean done =
    tn_engine_options_read (arguments, &engine, log) &&
    run (&(Request){ pipeline, arguments, arguments->engine != NULL ? &engine : NULL, options }, log);

  tn_progress_erase (&progress);
  return done;
}
