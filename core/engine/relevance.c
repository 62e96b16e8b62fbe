/* What the stages after a source need of each of its columns. Most are only carried to a file, and a wrong
 * guess at their types needs no second run; some are not used at all. */
#include "engine/stage.h"

static const guint8 *trace_outlet (TnStage *stage, guint port);

static void
raise_all (guint8 *needs, guint n_columns, TnNeed need)
{
  for (guint column = 0; column < n_columns; column++)
    needs[column] = MAX (needs[column], need);
}

static void
trace_feed (const TnFeed *feed, guint8 *needs, guint n_columns)
{
  TnStage *stage = feed->to;
  const TnJob *job = &stage->job;
  const TnInput *input = &job->inputs[feed->input];

  /* A kept table carries its types to stages that have yet to say what they need. */
  if ((feed->from->routed && !feed->fused) || (input->relied != NULL && !job->traced)) {
    raise_all (needs, n_columns, TN_NEED_TYPE);
    return;
  }
  if (stage->n_outlets == 0 || stage->phase == TN_STAGE_UNKNOWN)
    raise_all (needs, n_columns, TN_NEED_CELLS);
  if (input->relied == NULL)
    return;

  for (guint column = 0; column < n_columns; column++)
    needs[column] = MAX (needs[column], input->relied[column]  ? TN_NEED_TYPE
                                        : input->named[column] ? TN_NEED_CELLS
                                                               : TN_NEED_NOTHING);
  for (guint i = 0; i < job->lineage->len; i++) {
    const TnLineage *lineage = &g_array_index (job->lineage, TnLineage, i);
    if (lineage->input == feed->input)
      raise_all (&needs[lineage->input_column], 1, trace_outlet (stage, lineage->port)[lineage->column]);
  }
}

static const guint8 *
trace_outlet (TnStage *stage, guint port)
{
  TnOutlet *outlet = &stage->outlets[port];
  const guint n_columns = stage->job.outputs[port].schema->n_columns;

  if (outlet->needs != NULL)
    return outlet->needs;
  outlet->needs = g_new0 (guint8, n_columns + 1);
  for (guint i = 0; i < outlet->feeds->len; i++)
    trace_feed (g_ptr_array_index (outlet->feeds, i), outlet->needs, n_columns);
  if (port == 0 && tn_stage_is_last (stage))
    raise_all (outlet->needs, n_columns, TN_NEED_CELLS);
  return outlet->needs;
}

void
tn_stage_trace_types (TnStage *stage)
{
  trace_outlet (stage, 0);
}

gboolean
tn_stage_guess_matters (TnStage *stage)
{
  return memchr (trace_outlet (stage, 0), TN_NEED_TYPE, stage->job.outputs[0].schema->n_columns) != NULL;
}

void
tn_stage_find_unused (TnStage *stage)
{
  const TnSchema *schema = stage->job.outputs[0].schema;
  const guint8 *needs = trace_outlet (stage, 0);

  g_clear_pointer (&stage->unused, g_hash_table_unref);
  stage->unused = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (guint column = 0; column < schema->n_columns; column++)
    if (needs[column] == TN_NEED_NOTHING)
      g_hash_table_add (stage->unused, g_strdup (schema->columns[column].name));
}
