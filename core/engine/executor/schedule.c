#include "engine/executor/schedule.h"

#include "base/limits.h"
#include "engine/executor/column-guess.h"
#include "engine/spill/spill.h"
#include "platform/room.h"

/* Each fused stage takes a place on the stack, so a longer chain keeps its rows here and starts afresh. */
#define MOST_FUSED 500

static gboolean
is_rehearsal (const TnStage *stage)
{
  return stage->executor->execution == TN_EXECUTE_PLANNING;
}

/* Only a source that feeds nothing else can be run at another stage's pace. */
static gboolean
can_be_pulled (const TnFeed *feed)
{
  const TnStage *from = feed->from;
  return from->feeds->len == 0 && from->methods.generate != NULL && from->outlets[0].feeds->len == 1 &&
         from->job.result == NULL && !from->plan.columns_follow;
}

gboolean
tn_feed_is_whole (const TnFeed *feed)
{
  return tn_flow_is_whole (feed->flow, &feed->to->plan) || feed->to->plan.loads_input ||
         feed->to->is_in_parts || (feed->flow == TN_FLOW_PULLED && !feed->fused && !can_be_pulled (feed));
}

static gboolean
goes_through_step (const TnFeed *feed)
{
  return feed->flow != TN_FLOW_WHOLE && feed->flow != TN_FLOW_PULLED &&
         (!feed->to->is_in_parts || feed->to->plan.bindings->parting.revisits);
}

typedef struct {
  gint64 all, shared;
} Clock;

static Clock
read_clock (const TnStage *stage)
{
  return (Clock){ g_get_monotonic_time (), tn_workers_shared_time (stage->job.workers) };
}

static void
charge (TnStage *stage, Clock start)
{
  const Clock now = read_clock (stage);
  stage->microseconds += now.all - start.all;
  stage->serial_microseconds += now.all - start.all - (now.shared - start.shared);
}

static gboolean
call (TnStage *stage, gboolean (*function) (TnJob *job, TnState *state))
{
  if (function == NULL || is_rehearsal (stage))
    return TRUE;

  const Clock start = read_clock (stage);
  const gboolean could_page = tn_memory_allow_paging (stage->pages || tn_memory_may_page ());
  const gboolean succeeded = function (&stage->job, stage->state);
  tn_memory_allow_paging (could_page);
  charge (stage, start);
  return succeeded || tn_stage_fail (stage, &stage->job.log);
}

static gboolean
open_sink (TnJob *job, TnState *state)
{
  const TnStage *stage = (const TnStage *) job;
  const TnDestination destination = { stage->executor->files, job->id, stage->position };

  return destination.files == NULL || stage->block->sink->open (job, state, &destination);
}

static gboolean
settle (TnJob *job, TnState *state)
{
  TnStage *stage = (TnStage *) job;
  return job->guess != NULL ? tn_stage_check_columns (stage)
                            : stage->methods.settle (&stage->plan, job, state);
}

static gboolean
check_widths (TnStage *stage)
{
  for (guint port = 0; port < stage->n_outlets; port++) {
    const guint n_columns = stage->job.outputs[port].schema->n_columns;
    if (n_columns > TN_MAX_COLUMNS)
      return tn_log_fail (
        &stage->job.log, NULL,
        "result-too-many-columns|The result would have %s columns, and a table can have %s.",
        TN_COUNT (n_columns), TN_COUNT (TN_MAX_COLUMNS));
  }
  return TRUE;
}

static gboolean
call_plan (TnStage *stage)
{
  if (stage->block->interface == TN_INTERFACE_SOURCE)
    return stage->block->source->open (&stage->source, &stage->plan, stage->state, stage->settings);
  return tn_stage_plan_block (stage, &stage->plan, stage->state) && tn_stage_guess_columns (stage);
}

static gboolean
plan (TnStage *stage)
{
  const Clock start = read_clock (stage);
  TnJob *job = &stage->job;

  for (guint i = 0; i < job->n_inputs; i++) {
    const TnFeed *feed = tn_stage_feed (stage, i);
    job->inputs[i].schema = tn_schema_ref (feed->from->job.outputs[feed->port].schema);
  }
  if (stage->state == NULL)
    stage->state = g_malloc0 (stage->block->state_size);
  stage->plan = tn_plan_new (job);
  stage->phase = TN_STAGE_PLANNED;

  const gboolean planned = call_plan (stage);
  charge (stage, start);
  if (!planned)
    return tn_stage_fail (stage, &job->log);
  stage->n_early_messages = job->log.n_messages;
  if (stage->executor->is_optimized && !tn_stage_is_as_planned (stage))
    stage->executor->is_misplanned = TRUE;
  return !stage->executor->is_misplanned && check_widths (stage);
}

gboolean
tn_stage_plan_only (TnStage *stage)
{
  stage->phase = TN_STAGE_UNKNOWN;
  for (guint i = 0; i < stage->feeds->len; i++)
    if (tn_stage_feed (stage, i)->from->phase == TN_STAGE_UNKNOWN)
      return TRUE;

  stage->source.may_guess = TRUE;
  const gboolean planned = plan (stage);
  if (!planned || stage->plan.columns_follow)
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
  if (--outlet->n_waiting == 0 && feed->to->executor->execution == TN_EXECUTE_STREAMING)
    g_clear_pointer (&outlet->table, tn_table_unref);
}

/* Lists the tables of the whole inputs. */
static gboolean
complete_whole_inputs (TnStage *stage, TnTable **tables)
{
  for (guint i = 0; i < stage->feeds->len; i++) {
    const TnFeed *feed = tn_stage_feed (stage, i);
    const gboolean is_whole = tn_feed_is_whole (feed);

    if (is_whole && (feed->from->is_partial || !tn_stage_complete (feed->from)))
      return FALSE;
    tables[i] = is_whole ? table_of (feed) : NULL;
  }
  return TRUE;
}

/* An input that is under way, as for a stage that opens early, cannot be waited for. */
static gboolean
begin_parts (TnStage *stage, TnTable **tables)
{
  for (guint i = 0; i < stage->feeds->len; i++) {
    const TnStage *from = tn_stage_feed (stage, i)->from;

    if (from->routed && from->phase != TN_STAGE_DONE)
      return !(stage->job.again = stage->has_outgrown = TRUE);
  }
  stage->is_in_parts = TRUE;
  return complete_whole_inputs (stage, tables) &&
         (tn_spill_begin (stage, tables) || tn_stage_fail (stage, &stage->job.log));
}

/* A stage in parts gets no rows. */
static gboolean
take_whole (TnStage *stage, TnInput *input, const TnTable *table)
{
  g_autoptr (TnTable) none = tn_table_new (table->schema);

  if (stage->is_in_parts)
    table = none;
  stage->pages |= tn_table_is_on_disk (table);
  if (tn_table_bytes_stored (table) > 0 && !tn_memory_can_page () &&
      !tn_check_room (tn_table_size (table), TN_ ("The whole table"), TN_LIFT_ADDRESS_LIMIT, &stage->job.log))
    return FALSE;

  const gboolean could_page = tn_memory_allow_paging (stage->pages || tn_memory_may_page ());
  input->whole = tn_table_flatten (table, stage->job.workers);
  input->n_rows = table->n_rows;
  tn_memory_allow_paging (could_page);
  return input->whole != NULL || tn_stage_fail (stage, &stage->job.log);
}

static gboolean
take_whole_inputs (TnStage *stage)
{
  g_autofree TnTable **tables = g_new (TnTable *, stage->feeds->len);

  if (!complete_whole_inputs (stage, tables) ||
      (!is_rehearsal (stage) && tn_spill_is_needed (stage, tables) && !begin_parts (stage, tables)))
    return FALSE;
  for (guint i = 0; i < stage->feeds->len; i++) {
    const TnFeed *feed = tn_stage_feed (stage, i);

    if (tables[i] == NULL)
      continue;
    stage->job.inputs[i].table = stage->plan.loads_input ? tables[i] : NULL;
    if ((!(stage->is_in_parts || stage->plan.loads_input) || tn_flow_is_whole (feed->flow, &stage->plan)) &&
        !take_whole (stage, &stage->job.inputs[i], tables[i]))
      return FALSE;
    if (!goes_through_step (feed))
      stop_waiting (feed);
  }
  return TRUE;
}

static gboolean
run_parts (TnJob *job, G_GNUC_UNUSED TnState *state)
{
  return tn_spill_run (((TnStage *) job)->spill);
}

static void
skip_to_streamed_input (TnStage *stage)
{
  while (stage->next_input < stage->feeds->len &&
         !goes_through_step (tn_stage_feed (stage, stage->next_input)))
    stage->next_input++;
}

gboolean
tn_stage_open (TnStage *stage)
{
  if (stage->phase != TN_STAGE_NEW)
    return TRUE;
  stage->phase = TN_STAGE_OPENING;

  /* Whole inputs go first, so that a file that feeds both kinds is read once and needs no guess. */
  for (guint i = 0; i < stage->feeds->len; i++)
    if (tn_feed_is_whole (tn_stage_feed (stage, i)) && !tn_stage_complete (tn_stage_feed (stage, i)->from))
      return FALSE;
  for (guint i = 0; i < stage->feeds->len; i++) {
    TnStage *from = tn_stage_feed (stage, i)->from;
    from->source.may_guess |= from->phase == TN_STAGE_NEW;
    if (!tn_stage_open (from))
      return FALSE;
  }
  if (!(is_rehearsal (stage) || plan (stage)) || !take_whole_inputs (stage))
    return FALSE;
  tn_stage_find_determined (stage);
  if (!call (stage, stage->block->interface == TN_INTERFACE_SINK ? open_sink : stage->methods.prepare))
    return FALSE;
  stage->job.keys_choose_partner &= !stage->is_in_parts;
  if (stage->is_in_parts && !call (stage, run_parts))
    return FALSE;

  stage->phase = TN_STAGE_OPEN;
  skip_to_streamed_input (stage);
  return !stage->plan.columns_follow || tn_stage_complete (stage);
}

/* Whether it can run to its end without any stage that is under way. */
static gboolean
is_independent (const TnStage *stage, GHashTable *seen)
{
  if (stage->phase == TN_STAGE_DONE || !g_hash_table_add (seen, (gpointer) stage))
    return TRUE;
  for (guint i = 0; i < stage->feeds->len; i++)
    if (!is_independent (tn_stage_feed (stage, i)->from, seen))
      return FALSE;
  return stage->phase == TN_STAGE_NEW;
}

static gboolean
can_open_early (const TnFeed *feed)
{
  if (!feed->to->choices.opens_early || feed->to->has_outgrown || feed->to->phase != TN_STAGE_NEW ||
      feed->input > 0)
    return FALSE;

  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  return feed->to->feeds->len == 1 || is_independent (tn_stage_feed (feed->to, 1)->from, seen);
}

static gboolean route (TnStage *stage);

static gboolean
route_outlet (TnStage *stage, guint port)
{
  TnOutlet *outlet = &stage->outlets[port];

  for (guint i = 0; i < outlet->feeds->len; i++) {
    TnFeed *feed = g_ptr_array_index (outlet->feeds, i);

    if (can_open_early (feed) && !tn_stage_open (feed->to))
      return FALSE;
    feed->fused |=
      feed->to->phase == TN_STAGE_OPEN && feed->to->next_input == feed->input && stage->depth < MOST_FUSED;
    feed->to->depth = feed->fused ? stage->depth + 1 : feed->to->depth;
    outlet->n_waiting -= (guint) feed->fused;
    outlet->is_gathered |= !feed->fused && (tn_feed_is_whole (feed) || stage->executor->is_optimized) &&
                           stage->executor->execution == TN_EXECUTE_STREAMING;
    outlet->holding.is_on_disk |= feed->to->is_in_parts;
    if (feed->fused && !route (feed->to))
      return FALSE;
  }
  if (outlet->n_waiting > 0 || stage->executor->execution == TN_EXECUTE_KEEPING) {
    outlet->table = tn_table_new (stage->job.outputs[port].schema);
    outlet->holding.is_paged = stage->executor->execution == TN_EXECUTE_KEEPING;
    outlet->holding.is_on_disk |= tn_memory_forced_part () > 0;
    outlet->kept_needs = tn_stage_kept_needs (stage, port);
    stage->job.keeps_rows = TRUE;
  }
  return TRUE;
}

static gboolean
finish (TnStage *stage)
{
  if (!route (stage))
    return FALSE;
  if (stage->source.guessed || stage->source.first_rows > 0)
    tn_stage_needs (stage, 0);
  return call (stage, stage->methods.settle != NULL ? settle : stage->methods.finish) && check_widths (stage);
}

/* Settles, before a stage's first row, which stages take its rows as they come. */
static gboolean
route (TnStage *stage)
{
  if (stage->routed)
    return TRUE;
  stage->routed = TRUE;

  for (guint port = 0; port < stage->n_outlets; port++)
    if (!route_outlet (stage, port))
      return FALSE;
  for (guint i = 0; i < stage->feeds->len; i++) {
    TnFeed *feed = tn_stage_feed (stage, i);
    if (feed->flow == TN_FLOW_PULLED && stage->job.inputs[i].whole == NULL)
      feed->fused = TRUE;
  }
  if (stage->job.guess != NULL)
    tn_stage_weigh_columns (stage);
  return call (stage, stage->methods.begin);
}

gboolean
tn_stage_start_pulling (TnStage *stage)
{
  for (guint i = 0; i < stage->feeds->len; i++) {
    TnFeed *feed = tn_stage_feed (stage, i);
    if (feed->flow != TN_FLOW_PULLED || !feed->fused || feed->puller != NULL)
      continue;
    if (!finish (feed->from))
      return FALSE;
    feed->puller = tn_puller_new (feed->from);
  }
  return TRUE;
}

static gboolean
conclude (TnStage *stage)
{
  if (!call (stage, stage->methods.conclude))
    return FALSE;
  if (stage->source.settles_types) {
    TnTable *table = stage->outlets[0].table;

    tn_schema_unref (table->schema);
    table->schema = tn_schema_ref (stage->job.outputs[0].schema);
  }
  stage->phase = TN_STAGE_DONE;
  tn_stage_clear_work (stage);
  return TRUE;
}

static gboolean
end_pulling (TnStage *stage)
{
  if (!route (stage) || !tn_stage_start_pulling (stage))
    return FALSE;
  for (guint i = 0; i < stage->feeds->len; i++) {
    const TnFeed *feed = tn_stage_feed (stage, i);
    if (feed->puller == NULL)
      continue;
    if (!tn_puller_drain (feed->puller) || !conclude (feed->from))
      return FALSE;
    stage->job.inputs[i].n_rows = feed->from->outlets[0].n_rows;
  }
  return TRUE;
}

static gboolean
stream_inputs (TnStage *stage)
{
  for (; stage->next_input < stage->feeds->len; stage->next_input++, skip_to_streamed_input (stage)) {
    const TnFeed *feed = tn_stage_feed (stage, stage->next_input);

    if (!feed->fused)
      stage->rows_seen = 0;
    if (!tn_stage_complete (feed->from))
      return FALSE;
    if (feed->fused)
      continue;
    if (!route (stage) || !tn_dispatch_into (feed, table_of (feed)))
      return FALSE;
    stop_waiting (feed);
  }
  return end_pulling (stage);
}

static gboolean
send_last_rows (TnStage *stage)
{
  TnJob *job = &stage->job;

  if (stage->is_in_parts)
    return tn_spill_send (stage->spill, tn_dispatch_out) &&
           (!stage->plan.bindings->parting.revisits || tn_dispatch_out (stage, 0, job->result));
  if (job->bytes_past_memory > 0 && stage->outlets[0].holding.is_paged &&
      !(tn_memory_can_page ()
          ? tn_disk_expect (job->bytes_past_memory) || tn_stage_fail (stage, &job->log)
          : tn_check_room (job->bytes_past_memory, TN_ ("The whole table"), TN_RUN_STREAMS, &job->log)))
    return FALSE;
  stage->outlets[0].holding.is_on_disk |=
    job->bytes_past_memory > 0 && (!stage->outlets[0].holding.is_paged || tn_memory_can_page ());
  if (job->result != NULL && !is_rehearsal (stage) && !tn_dispatch_out (stage, 0, job->result))
    return FALSE;
  return job->n_tasks == 0 || tn_dispatch_tasks (stage);
}

/* Rows that steps have held back are settled as they are. */
static gboolean
glimpse (TnStage *stage)
{
  if (stage->block->merges_rows || !stream_inputs (stage) ||
      (stage->plan.columns_follow && !(stage->job.held->len > 0 && finish (stage) && send_last_rows (stage))))
    return FALSE;
  stage->phase = TN_STAGE_DONE;
  return TRUE;
}

gboolean
tn_stage_complete (TnStage *stage)
{
  if (!tn_stage_open (stage))
    return FALSE;
  if (stage->phase != TN_STAGE_DONE && stage->executor->options->is_glimpse)
    return glimpse (stage);
  return stage->phase == TN_STAGE_DONE ||
         (stream_inputs (stage) && finish (stage) && send_last_rows (stage) && conclude (stage));
}
