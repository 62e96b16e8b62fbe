#include "blocks/read/reading.h"
#include "blocks/read/sql.h"

/* Files up to the first size are held, and up to the second analyzed whole, before anything is planned on
 * them. */
#define TINY_FILE_BYTES ((guint64) 1 << 14)
#define SMALL_FILE_BYTES ((guint64) 1 << 20)

typedef struct {
  const TnReadSettings *settings;
  TnSourceJob *source;
  TnPlan *plan;
  TnReader *reader;
  gboolean needs_a_run; /* the input can be read only once */
} ReadState;

static char *
describe (const TnReadSettings *settings)
{
  const char *path = settings->path.typed;
  return strpbrk (path, "*?") != NULL ? g_strdup (path) : g_path_get_basename (path);
}

static gboolean
validate (const TnReadSettings *settings, TnLog *log)
{
  return tn_read_settings_validate (settings, log);
}

static void
clear (ReadState *state)
{
  g_clear_pointer (&state->reader, tn_reader_free);
}

/* With room to work on them. Asking the kernel costs more than reading a small file does. */
static gboolean
rows_fit (const TnReader *reader)
{
  const guint64 size = tn_reader_size_to_load (reader);
  return size <= SMALL_FILE_BYTES || size <= tn_memory_available () / 5 * 3;
}

static gboolean
plan_rows (TnSourceJob *source, TnReader *reader)
{
  TnJob *job = source->job;

  tn_reader_narrow (reader, source);
  if (source->may_guess)
    tn_reader_allow_spilling (reader);
  if (!tn_reader_guess (reader, &job->log))
    return FALSE;

  source->n_rows = tn_reader_estimate_rows (reader);
  source->is_columnar = tn_reader_is_direct (reader);

  const gboolean is_small = tn_reader_size (reader) <= SMALL_FILE_BYTES;
  if ((!source->may_guess || tn_reader_size (reader) <= TINY_FILE_BYTES ||
       (is_small && !source->is_columnar && !tn_reader_can_wait (reader))) &&
      rows_fit (reader))
    return tn_reading_load (source, reader);
  if (is_small && !tn_reader_is_sure (reader) && !tn_reader_analyze (reader, NULL, &job->log))
    return FALSE;

  source->guessed = !tn_reader_is_sure (reader);
  source->guessed_columns = tn_reader_may_lack_columns (reader);
  tn_reading_describe (job, reader);
  if (!source->guessed && !source->is_columnar)
    tn_reader_report (reader, &job->log);
  return TRUE;
}

static gboolean
open_source (TnSourceJob *source, TnPlan *plan, ReadState *state, const TnReadSettings *settings)
{
  const gboolean is_fleeting = tn_input_file_is_fleeting (settings->path.resolved);

  state->settings = settings;
  state->source = source;
  state->plan = plan;
  plan->columns_follow = state->needs_a_run = is_fleeting && !source->may_consume;
  if (state->needs_a_run)
    return TRUE;
  if (state->reader == NULL)
    state->reader = tn_reader_new (settings, source->job->workers);

  const gboolean planned = plan_rows (source, state->reader);
  if (source->wants_details)
    tn_plan_give_details (plan, tn_reader_details (state->reader));
  if (!is_fleeting && (!planned || source->job->result != NULL))
    clear (state);
  return planned;
}

static gboolean
start (TnJob *job, ReadState *state)
{
  if (state->needs_a_run)
    return tn_log_fail (
      &job->log, "path",
      "pipe-has-no-preview|Standard input and pipes can be read only once, so they have no preview.");
  if (job->result != NULL)
    return TRUE;
  job->bytes_past_memory =
    job->keeps_rows && !rows_fit (state->reader) ? tn_reader_size_to_load (state->reader) : 0;

  const guint n_columns = job->outputs[0].schema->n_columns;
  g_autofree guint8 *matters = g_new (guint8, n_columns);
  for (guint column = 0; column < n_columns; column++)
    matters[column] = (guint8) state->source->type_matters (state->source, column);
  job->n_tasks = tn_reader_start (state->reader, matters, job->keeps_rows && job->bytes_past_memory == 0);
  return !(job->again = tn_reader_seek_floats (state->reader));
}

static gboolean
generate (TnStep *step, ReadState *state, gsize task)
{
  const TnJobWatcher watcher = tn_job_watcher (state->source);
  return tn_step_emit (step, 0,
                       tn_reader_next (state->reader, task, step->worker, &watcher.watcher, &step->last,
                                       &step->stale, step->log));
}

static gboolean
conclude (TnJob *job, ReadState *state)
{
  if (job->result != NULL || !(state->source->guessed || state->source->is_columnar))
    return TRUE;
  job->again = !tn_reader_end (state->reader);
  if (job->again)
    return FALSE;
  if (state->source->settles_types) {
    tn_schema_unref (job->outputs[0].schema);
    job->outputs[0].schema = tn_schema_new ();
    tn_reading_describe (job, state->reader);
    tn_plan_give_details (state->plan, tn_reader_details (state->reader));
  }
  tn_reader_report (state->reader, &job->log);
  return TRUE;
}

/* After an analysis the next attempt is sure of its types, so it either succeeds or fails for good. */
static gboolean
verify (TnJob *job, ReadState *state)
{
  const TnJobWatcher watcher = tn_job_watcher (state->source);
  return job->again =
           tn_reader_learn (state->reader) || tn_reader_analyze (state->reader, &watcher.watcher, &job->log);
}

static void
to_sql (TnSqlJob *step, const ReadState *state)
{
  tn_read_to_sql (step, state->source, state->settings, state->reader);
}

static gboolean
locate (const TnReadSettings *settings, TnLocating *locating)
{
  g_autoptr (TnReader) reader = tn_reader_new (settings, locating->workers);
  return tn_reader_locate (reader, locating);
}

const TnBlock tn_block_read = {
  .name = "read",
  .title = N_ ("Read"),
  .summary = N_ ("Read a table from a file, or stack a folder of them."),
  .help =
    N_ ("Each column's type comes from all of its values, and values leave as they came: 007 keeps its zeros "
        "and 1.50 its cents. Whatever had to be chosen or skipped is told in a note."),
  .aliases =
    TN_NAMES ("input", "input data", "get data", "wildcard union", "open", "import", "csv", "excel", "xlsx",
              "xls", "xlsb", "ods", "fixed width", "json", "sqlite", "parquet", "arrow", "feather", "folder"),
  .category = TN_CATEGORY_FILES,
  .outputs = tn_result_port,
  .settings = tn_read_settings,
  .example = { "{\"path\": \"orders.csv\"}",
               { "zip;amount\n02134;1.50\n10001;NA\n" },
               "zip,amount\n02134,1.50\n10001,\n" },
  .sql_lacks = TN_ ("reading standard input or a pipe"),
  TN_SOURCE (TnReadSettings, ReadState, .describe = describe, .validate = validate, .locate = locate,
             .open = open_source, .to_sql = to_sql, .start = start, .generate = generate,
             .conclude = conclude, .verify = verify, .clear = clear),
};
