#include "blocks/matching/report.h"

static TnInput
input_of (const TnReportSide *side, const char *node, const char *label)
{
  return (TnInput){ node, label, side->schema, side->rows,
                    .relied = g_new0 (guint8, side->schema->n_columns + 1) };
}

static gboolean
fill (TnReport *report, const TnBlock *block, const TnSettings *settings, TnWorkers *workers, TnLog *log)
{
  TnInput inputs[] = { input_of (&report->sides[0], "left", "the left table"),
                       input_of (&report->sides[1], "right", "the right table") };
  g_autoptr (GArray) lineage = g_array_new (FALSE, FALSE, sizeof (TnLineage));
  g_autofree TnState *state = g_malloc0 (block->state_size);
  TnJob job = { .workers = workers, .inputs = inputs, .n_inputs = G_N_ELEMENTS (inputs), .lineage = lineage };

  for (guint port = 0; port < tn_ports_count (block->outputs); port++)
    job.outputs[port].schema = tn_schema_new ();

  const gboolean filled = block->plan (&job, state, settings) && block->report (&job, state, report);

  block->clear (state);
  tn_log_move (log, &job.log);
  for (guint port = 0; port < tn_ports_count (block->outputs); port++)
    tn_schema_unref (job.outputs[port].schema);
  for (guint i = 0; i < job.n_inputs; i++)
    g_free (inputs[i].relied);
  g_clear_pointer (&job.sieve_keys, g_array_unref);
  g_clear_pointer (&job.details, g_bytes_unref);
  return filled;
}

TnReport *
tn_block_report (const TnBlock *block, const TnSettings *settings, const TnTable *left, const TnTable *right,
                 TnWorkers *workers, TnLog *log)
{
  g_autoptr (TnReport) report = tn_report_new (left, right, workers);

  if (report != NULL && fill (report, block, settings, workers, log))
    return g_steal_pointer (&report);
  if (tn_log_find (log, TN_ERROR) == NULL)
    tn_log_fail (log, NULL, "%s",
                 tn_workers_cancelled (workers) ? "The match report was cancelled."
                                                : "There is not enough memory for the match report.");
  return NULL;
}
