/* Which of a source's types the stages after it depend on. Most columns are only carried to a file, and a
 * wrong guess at those needs no second run. */
#include "engine/stage.h"

static void trace_outlet (TnStage *stage, guint port);

static void
trace_feed (const TnFeed *feed, guint8 *matters, guint n_columns)
{
  const TnJob *job = &feed->to->job;
  const TnInput *input = &job->inputs[feed->input];

  /* A kept table carries its types to stages that have yet to say what they need. */
  if ((feed->from->routed && !feed->fused) || (input->relied != NULL && !job->traced)) {
    memset (matters, TRUE, n_columns);
    return;
  }
  if (input->relied == NULL)
    return;

  for (guint column = 0; column < n_columns; column++)
    matters[column] |= input->relied[column];
  for (guint i = 0; i < job->lineage->len; i++) {
    const TnLineage *lineage = &g_array_index (job->lineage, TnLineage, i);
    if (lineage->input != feed->input)
      continue;
    trace_outlet (feed->to, lineage->port);
    matters[lineage->input_column] |= feed->to->outlets[lineage->port].matters[lineage->column];
  }
}

static void
trace_outlet (TnStage *stage, guint port)
{
  TnOutlet *outlet = &stage->outlets[port];
  const guint n_columns = stage->job.outputs[port].schema->n_columns;

  if (outlet->matters != NULL)
    return;
  outlet->matters = g_new0 (guint8, n_columns + 1);
  for (guint i = 0; i < outlet->feeds->len; i++)
    trace_feed (g_ptr_array_index (outlet->feeds, i), outlet->matters, n_columns);
}

void
tn_stage_trace_types (TnStage *stage)
{
  trace_outlet (stage, 0);
}

gboolean
tn_stage_guess_matters (TnStage *stage)
{
  trace_outlet (stage, 0);
  return memchr (stage->outlets[0].matters, TRUE, stage->job.outputs[0].schema->n_columns) != NULL;
}
