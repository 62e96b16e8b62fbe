/* A stand-in takes the node's place: it is given both inputs whole, and makes the report. */
#include "engine/why.h"

#include "base/phrase.h"
#include "blocks/matching/report.h"
#include "pipeline/names.h"
#include "pipeline/resolve.h"

struct TnSettings {
  const TnBlock *block;
  const TnSettings *settings;
  TnReport **report;
};

struct TnState {
  const TnSettings *question;
};

static gboolean
plan (G_GNUC_UNUSED TnJob *job, TnState *state, const TnSettings *question)
{
  state->question = question;
  return TRUE;
}

static TnTable *
table_of (const TnInput *input)
{
  TnTable *table = tn_table_new (input->schema);

  tn_table_append (table, input->whole);
  return table;
}

static gboolean
prepare (TnJob *job, TnState *state)
{
  const TnSettings *question = state->question;
  g_autoptr (TnTable) left = table_of (&job->inputs[0]);
  g_autoptr (TnTable) right = table_of (&job->inputs[1]);

  tn_report_free (*question->report);
  *question->report =
    tn_block_report (question->block, question->settings, left, right, job->workers, &job->log);
  return *question->report != NULL;
}

static const TnBlock stand_in = {
  .name = "why",
  .inputs = (const TnPort[]){ { "left", .flow = TN_FLOW_WHOLE }, { "right", .flow = TN_FLOW_WHOLE }, { 0 } },
  .state_size = sizeof (TnState),
  .plan = plan,
  .prepare = prepare,
};

static void
refuse_node (const TnPipeline *pipeline, const TnNode *node, TnLog *log)
{
  g_autoptr (GPtrArray) ids = g_ptr_array_new ();

  for (guint i = 0; i < pipeline->n_nodes; i++)
    if (pipeline->nodes[i]->block->report != NULL)
      g_ptr_array_add (ids, pipeline->nodes[i]->id);

  g_autofree char *list = tn_list_names ((const char **) ids->pdata, ids->len);
  tn_log_refuse (log, NULL, "The node %s (%s) has no match report. %s%s.", tn_named (node->id).text,
                 node->block->title,
                 ids->len > 0 ? "In this pipeline there is one for "
                              : "Only blocks that match rows, such as Join, have one",
                 ids->len > 0 ? list : "");
}

TnReport *
tn_why (TnPipeline *pipeline, const char *id, const TnRunOptions *options, TnLog *log)
{
  const TnNode *node = tn_pipeline_node (pipeline, id);

  if (node == NULL) {
    g_autofree char *problem = tn_pipeline_explain_no_node (pipeline, id);
    tn_log_refuse (log, NULL, "%s", problem);
    return NULL;
  }
  if (node->block->report == NULL) {
    refuse_node (pipeline, node, log);
    return NULL;
  }

  g_auto (TnLog) said_by_the_run = { 0 };
  g_autoptr (TnResolved) resolved = tn_node_resolve (pipeline, node, &said_by_the_run);
  g_autoptr (TnReport) report = NULL;
  const TnSettings question = { node->block, resolved != NULL ? resolved->settings : NULL, &report };
  return tn_run_instead (pipeline, id, &stand_in, &question, options, log) ? g_steal_pointer (&report) : NULL;
}
