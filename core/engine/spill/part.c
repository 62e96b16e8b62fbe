/* A block's run on one part. No stage follows it, and each chunk's first row is known, so nothing waits for
 * its turn. */
#include "engine/spill/internal.h"

#include "base/array.h"

typedef struct {
  TnJob job;
  TnPlan plan;
  TnStage *stage;
  TnState *state;
  TnPartSink *sink;
  TnInput inputs[TN_MAX_PARTED];
} Run;

/* One task's calls of `step` or `generate`. */
typedef struct {
  TnStep step; /* first, so that a hook can find its call */
  Run *run;
  TnLog log;
  TnDeferred **deferred;
  guint n_deferred;
} Call;

typedef struct {
  Run *run;
  guint input;
  const TnTable *table; /* NULL for `generate` */
  Call *calls;
} Round;

static gboolean
emit (TnStep *step, guint port, TnChunk *taken)
{
  TnPartSink *sink = ((Call *) step)->run->sink;
  g_autoptr (TnChunk) chunk = taken;

  return tn_chunk_n_rows (chunk) == 0 || !step->job->outputs[port].wanted || sink->take (sink, port, chunk);
}

static gboolean
defer (TnStep *step, TnDeferred *deferred, G_GNUC_UNUSED gsize bytes)
{
  Call *call = (Call *) step;

  TN_APPEND (call->deferred, call->n_deferred, deferred);
  return TRUE;
}

/* Takes the rows, and turns their last column into a mark. */
static TnChunk *
mark_rows (TnChunk *taken, guint input, guint n_columns)
{
  g_autoptr (TnChunk) numbered = taken;
  g_autoptr (TnChunk) rows = numbered != NULL ? tn_chunk_pick_columns (numbered, NULL, n_columns) : NULL;
  guint32 *marks = rows != NULL ? tn_chunk_mark_each (rows, input) : NULL;

  if (marks != NULL)
    tn_numbers_read (numbered, n_columns, marks);
  return marks != NULL ? g_steal_pointer (&rows) : NULL;
}

static gboolean
step_through (const Round *round, gsize index, Call *call)
{
  const Run *run = round->run;
  const TnInput *input = &run->job.inputs[round->input];
  TnChunk *chunk = round->table->chunks[index];
  const guint32 first = round->table->first_rows[index], n_rows = tn_chunk_n_rows (chunk);
  const guint32 most = run->job.rows_per_step > 0 ? run->job.rows_per_step : n_rows;
  g_autoptr (TnChunk) rows = input->whole != NULL ? tn_chunk_slice (input->whole, first, n_rows)
                                                  : mark_rows (tn_chunk_load (chunk, tn_alloc), round->input,
                                                               input->schema->n_columns);

  /* Later steps may wait for these rows' turn, which blanks can take as well. */
  const gboolean is_loaded = rows != NULL;
  if (!is_loaded) {
    g_autoptr (TnChunk) none = tn_chunk_new (n_rows);
    rows = tn_chunk_pick_columns (none, NULL, input->schema->n_columns);
    tn_chunk_mark (rows, round->input, 0);
  }
  for (guint32 at = 0; at < n_rows; at += most) {
    g_autoptr (TnChunk) some = tn_chunk_slice (rows, at, MIN (most, n_rows - at));

    call->step.place = call->step.first_row = first + at;
    if (!run->stage->methods.step (&call->step, run->state, some))
      return FALSE;
    tn_arena_reset (&call->step.worker->arena);
  }
  return is_loaded;
}

static gboolean
run_task (gpointer context, gsize index, TnWorker *worker)
{
  static const TnStepHooks hooks = { emit, defer, NULL };
  const Round *round = context;
  Run *run = round->run;
  Call *call = &round->calls[index];

  *call = (Call){ { &run->job, &call->log, worker, round->input, .hooks = &hooks }, .run = run };
  return round->table != NULL ? step_through (round, index, call)
                              : run->stage->methods.generate (&call->step, run->state, index);
}

static gboolean
run_round (Round round, gsize n_tasks)
{
  Run *run = round.run;
  const TnCollectorMethods *methods = &run->stage->methods;
  tn_autofree Call *calls = round.calls = tn_new0 (Call, n_tasks);
  gboolean is_done = calls != NULL && tn_workers_run (run->job.workers, n_tasks, run_task, &round);

  for (gsize task = 0; calls != NULL && task < n_tasks; task++) {
    for (guint i = 0; i < calls[task].n_deferred; i++) {
      is_done = is_done && methods->gather (&run->job, run->state, calls[task].deferred[i]);
      methods->free_deferred (calls[task].deferred[i]);
    }
    g_free (calls[task].deferred);
    tn_log_move (&run->job.log, &calls[task].log);
  }
  return is_done;
}

static gboolean
take_whole_inputs (Run *run)
{
  for (guint i = 0; i < run->job.n_inputs; i++) {
    TnInput *input = &run->inputs[i];
    const TnTable *table = run->job.part->tables[i];

    if (!tn_flow_is_whole (tn_stage_feed (run->stage, i)->flow, &run->plan))
      continue;
    input->n_rows = table->n_rows;
    if ((input->whole =
           mark_rows (tn_table_flatten (table, run->job.workers), i, table->schema->n_columns)) == NULL)
      return FALSE;
  }
  return TRUE;
}

static gboolean
send_result (gpointer context, gsize index, G_GNUC_UNUSED TnWorker *worker)
{
  const Run *run = context;
  return run->sink->take (run->sink, 0, run->job.result->chunks[index]);
}

static gboolean
absorb (Run *run)
{
  pthread_mutex_lock (&run->sink->work->lock);
  const gboolean is_absorbed = run->stage->methods.absorb (&run->job, run->state, run->stage->state);
  pthread_mutex_unlock (&run->sink->work->lock);
  return is_absorbed;
}

static gboolean
work (Run *run)
{
  const TnCollectorMethods *methods = &run->stage->methods;
  TnJob *job = &run->job;

  if (!take_whole_inputs (run) || (methods->prepare != NULL && !methods->prepare (job, run->state)))
    return FALSE;
  for (guint input = 0; input < job->n_inputs; input++) {
    const TnTable *table = job->part->tables[input];

    if (tn_stage_feed (run->stage, input)->flow != TN_FLOW_WHOLE &&
        !run_round ((Round){ run, input, .table = table }, table->n_chunks))
      return FALSE;
  }
  return (methods->settle != NULL ? methods->settle (&run->plan, job, run->state)
                                  : methods->finish == NULL || methods->finish (job, run->state)) &&
         (job->result == NULL || tn_workers_run (job->workers, job->result->n_chunks, send_result, run)) &&
         run_round ((Round){ .run = run }, job->n_tasks) && (methods->absorb == NULL || absorb (run));
}

/* With room, the first row's error would have been the one, so the other slices still run. */
static gboolean
work_through_pass (Run *run, const TnInputPart *part, const TnSlicing *slicing, guint pass)
{
  TnJob *job = &run->job;
  g_autoptr (TnSlicer) slicer = tn_slicer_new (run->stage, part, slicing, pass);
  g_autoptr (TnMessage) earliest = NULL;
  gboolean goes_on = slicer != NULL;

  while (goes_on && tn_slicer_has_more (slicer)) {
    g_clear_pointer (&run->inputs[0].whole, tn_chunk_unref);
    tn_log_clear (&job->log);
    if ((job->part = tn_slicer_next (slicer)) != NULL && work (run))
      continue;

    const TnMessage *error = tn_log_find (&job->log, TN_ERROR);
    goes_on = error != NULL && error->place > 0;
    if (goes_on && (earliest == NULL || error->place < earliest->place)) {
      tn_message_free (earliest);
      earliest = tn_message_copy (error);
    }
  }
  if (earliest == NULL)
    return goes_on;
  tn_log_clear (&job->log);
  tn_log_add (&job->log, g_steal_pointer (&earliest));
  return FALSE;
}

/* Gathers what a pass gives for the next. */
typedef struct {
  TnPartSink sink; /* first */
  TnTable *rows;
} Relay;

static gboolean
relay_rows (TnPartSink *sink, G_GNUC_UNUSED guint port, const TnChunk *chunk)
{
  g_autoptr (TnChunk) stored = tn_store_numbered (chunk);

  pthread_mutex_lock (&sink->work->lock);
  if (stored != NULL)
    tn_table_append (((Relay *) sink)->rows, stored);
  pthread_mutex_unlock (&sink->work->lock);
  return stored != NULL;
}

/* The rows that it gives, in the table's order. */
static TnTable *
relay_pass (Run *run, const TnInputPart *part, const TnSlicing *slicing, guint pass)
{
  const TnSortKey number = { slicing->schema->n_columns, tn_type_of (TN_INTEGER), FALSE };
  const gboolean is_wanted = run->job.outputs[0].wanted;
  TnPartSink *sink = run->sink;
  Relay relay = { { relay_rows, .work = sink->work }, tn_table_new (slicing->schema) };
  g_autoptr (TnTable) sorted = tn_table_new (slicing->schema);

  run->sink = &relay.sink;
  run->job.outputs[0].wanted = TRUE;

  const gboolean is_done =
    work_through_pass (run, part, slicing, pass) &&
    tn_send_sorted (&(TnSorting){ &number, 1, number.column + 1, .stage = run->stage, .into = sorted },
                    &relay.rows, 1);
  run->job.outputs[0].wanted = is_wanted;
  run->sink = sink;
  tn_table_unref (relay.rows);
  return is_done ? g_steal_pointer (&sorted) : NULL;
}

static gboolean
work_in_slices (Run *run)
{
  const TnSlicing *slicing = &run->stage->plan.bindings->parting.slicing;
  g_autoptr (TnTable) rows = tn_table_ref (run->job.part->tables[0]);
  guint pass = 0;

  for (; rows != NULL && slicing->then != NULL; slicing = slicing->then) {
    g_autoptr (TnTable) before = rows;
    rows = relay_pass (run, &(TnInputPart){ .tables = { before } }, slicing, pass++);
  }
  return rows != NULL && work_through_pass (run, &(TnInputPart){ .tables = { rows } }, slicing, pass);
}

static gboolean
go_through (Run *run)
{
  return tn_stage_plan_block (run->stage, &run->plan, run->state) &&
         (tn_slices_are_needed (run->stage, run->job.part) ? work_in_slices : work) (run);
}

static gboolean
attempt (TnStage *stage, const TnInputPart *part, TnWorkers *workers, TnPartSink *sink, gboolean *again,
         TnLog *log)
{
  const TnJob *all = &stage->job;
  g_autofree TnState *state = g_malloc0 (stage->block->state_size);
  Run run = { { all->id, .workers = workers, .inputs = run.inputs, .n_inputs = all->n_inputs,
                .is_repeat = *again, .part = part, .survey = all->survey },
              .stage = stage,
              .state = state,
              .sink = sink };

  for (guint i = 0; i < all->n_inputs; i++)
    run.inputs[i] = (TnInput){ all->inputs[i].node, all->inputs[i].label, .schema = all->inputs[i].schema };
  for (guint port = 0; port < stage->n_outlets; port++)
    run.job.outputs[port] = (TnOutput){ tn_schema_new (), all->outputs[port].wanted };
  run.plan = tn_plan_new (&run.job);

  const gboolean is_done = go_through (&run);
  const TnMessage *error = tn_log_find (&run.job.log, TN_ERROR);
  if (error != NULL)
    tn_log_add (log, tn_message_copy (error));
  *again = run.job.again;
  stage->block->methods->clear (state);
  tn_plan_clear (&run.plan);
  tn_log_clear (&run.job.log);
  tn_table_unref (run.job.result);
  for (guint i = 0; i < all->n_inputs; i++)
    tn_chunk_unref (run.inputs[i].whole);
  for (guint port = 0; port < stage->n_outlets; port++)
    tn_schema_unref (run.job.outputs[port].schema);
  return is_done;
}

gboolean
tn_run_part (TnStage *stage, const TnInputPart *part, TnWorkers *workers, TnPartSink *sink, TnLog *log)
{
  gboolean again = FALSE;

  if (attempt (stage, part, workers, sink, &again, log))
    return TRUE;
  sink->forget (sink);
  if (again && attempt (stage, part, workers, sink, &again, log))
    return TRUE;
  sink->forget (sink);
  return FALSE;
}
