#include "engine/schedule.h"

#include "base/limits.h"
#include "base/phrase.h"
#include "engine/pump.h"

static TnFeed *
feed_at (const TnStage *stage, guint input)
{
  return g_ptr_array_index (stage->feeds, input);
}

static gboolean
is_whole (const TnFeed *feed)
{
  return feed->flow == TN_FLOW_WHOLE || feed->flow == TN_FLOW_BOTH || feed->to->job.wants_whole;
}

static gboolean
call (TnStage *stage, gboolean (*function) (TnJob *job, TnState *state))
{
  return function == NULL || function (&stage->job, stage->state) || tn_stage_fail (stage, &stage->job.log);
}

static gboolean
check_widths (TnStage *stage)
{
  for (guint port = 0; port < stage->n_outlets; port++) {
    const guint n_columns = stage->job.outputs[port].schema->n_columns;
    if (n_columns > TN_MAX_COLUMNS)
      return tn_log_fail (&stage->job.log, NULL, "The result would have %s columns, and a table can have %s.",
                          tn_count (n_columns).text, tn_count (TN_MAX_COLUMNS).text);
  }
  return TRUE;
}

static gboolean
plan (TnStage *stage)
{
  TnJob *job = &stage->job;

  for (guint i = 0; i < job->n_inputs; i++) {
    const TnFeed *feed = feed_at (stage, i);
    job->inputs[i].schema = tn_schema_ref (feed->from->job.outputs[feed->port].schema);
    job->inputs[i].relied = g_new0 (guint8, job->inputs[i].schema->n_columns + 1);
  }
  stage->state = g_malloc0 (MAX (stage->block->state_size, 1));
  stage->phase = TN_STAGE_PLANNED;
  if (stage->block->plan != NULL && !stage->block->plan (job, stage->state, stage->settings))
    return tn_stage_fail (stage, &job->log);
  return check_widths (stage);
}

gboolean
tn_stage_plan_only (TnStage *stage)
{
  stage->phase = TN_STAGE_UNKNOWN;
  for (guint i = 0; i < stage->feeds->len; i++)
    if (feed_at (stage, i)->from->phase == TN_STAGE_UNKNOWN)
      return TRUE;

  stage->job.may_guess = TRUE;
  const gboolean planned = plan (stage);
  if (!planned || stage->job.columns_follow)
    stage->phase = TN_STAGE_UNKNOWN;
  return planned;
}

static TnTable *
table_of (const TnFeed *feed)
{
  return feed->from->outlets[feed->port].table;
}

static void
stop_waiting (const TnFeed *feed)
{
  TnOutlet *outlet = &feed->from->outlets[feed->port];
  if (--outlet->n_waiting == 0 && feed->to->executor->execution != TN_EXECUTE_KEEPING)
    g_clear_pointer (&outlet->table, tn_table_unref);
}

static gboolean
take_whole_inputs (TnStage *stage)
{
  for (guint i = 0; i < stage->feeds->len; i++) {
    const TnFeed *feed = feed_at (stage, i);
    if (!is_whole (feed))
      continue;
    if (!tn_stage_complete (feed->from))
      return FALSE;
    if ((stage->job.inputs[i].whole = tn_table_flatten (table_of (feed), stage->job.workers)) == NULL)
      return tn_stage_fail (stage, &stage->job.log);
    if (feed->flow == TN_FLOW_WHOLE)
      stop_waiting (feed);
  }
  return TRUE;
}

static void
skip_whole_inputs (TnStage *stage)
{
  while (stage->next_input < stage->feeds->len && feed_at (stage, stage->next_input)->flow == TN_FLOW_WHOLE)
    stage->next_input++;
}

gboolean
tn_stage_open (TnStage *stage)
{
  if (stage->phase != TN_STAGE_NEW)
    return TRUE;

  /* Whole inputs go first, so that a file that feeds both kinds is read once and needs no guess. */
  for (guint i = 0; i < stage->feeds->len; i++)
    if (is_whole (feed_at (stage, i)) && !tn_stage_complete (feed_at (stage, i)->from))
      return FALSE;
  for (guint i = 0; i < stage->feeds->len; i++) {
    TnStage *from = feed_at (stage, i)->from;
    from->job.may_guess |= from->phase == TN_STAGE_NEW;
    if (!tn_stage_open (from))
      return FALSE;
  }
  if (!plan (stage) || !take_whole_inputs (stage) || !call (stage, stage->block->prepare))
    return FALSE;

  stage->phase = TN_STAGE_OPEN;
  skip_whole_inputs (stage);
  return !stage->job.columns_follow || tn_stage_complete (stage);
}

/* Settles, before a stage's first row, which stages take its rows as they come. */
static void
route (TnStage *stage)
{
  if (stage->routed)
    return;
  stage->routed = TRUE;

  for (guint port = 0; port < stage->n_outlets; port++) {
    TnOutlet *outlet = &stage->outlets[port];
    for (guint i = 0; i < outlet->feeds->len; i++) {
      TnFeed *feed = g_ptr_array_index (outlet->feeds, i);
      feed->fused = feed->to->phase == TN_STAGE_OPEN && feed->to->next_input == feed->input;
      if (feed->fused) {
        outlet->n_waiting--;
        route (feed->to);
      }
    }
    if (outlet->n_waiting > 0 || stage->executor->execution == TN_EXECUTE_KEEPING) {
      outlet->table = tn_table_new (stage->job.outputs[port].schema);
      stage->job.keeps_rows = TRUE;
    }
  }
}

static gboolean
stream_inputs (TnStage *stage)
{
  for (; stage->next_input < stage->feeds->len; stage->next_input++, skip_whole_inputs (stage)) {
    const TnFeed *feed = feed_at (stage, stage->next_input);

    if (!feed->fused)
      stage->rows_seen = 0;
    if (!tn_stage_complete (feed->from))
      return FALSE;
    if (feed->fused)
      continue;
    route (stage);
    if (!tn_pump_into (feed, table_of (feed)))
      return FALSE;
    stop_waiting (feed);
  }
  return TRUE;
}

static gboolean
send_last_rows (TnStage *stage)
{
  TnJob *job = &stage->job;

  for (guint port = 0; port < stage->n_outlets; port++)
    if (job->outputs[port].table != NULL && !tn_pump_out (stage, port, job->outputs[port].table))
      return FALSE;
  return job->n_tasks == 0 || tn_pump_tasks (stage);
}

gboolean
tn_stage_complete (TnStage *stage)
{
  if (!tn_stage_open (stage))
    return FALSE;
  if (stage->phase == TN_STAGE_DONE)
    return TRUE;
  if (!stream_inputs (stage))
    return FALSE;

  route (stage);
  if (stage->job.guessed)
    tn_stage_trace_types (stage);
  if (!call (stage, stage->block->finish) || !check_widths (stage) || !send_last_rows (stage) ||
      !call (stage, stage->block->conclude))
    return FALSE;

  stage->phase = TN_STAGE_DONE;
  tn_stage_clear_work (stage);
  return TRUE;
}
