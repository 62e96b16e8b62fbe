/* CSV and JSON: chunks are formatted in parallel, and written in order. */
#include "printers.h"

#include "formats/json-format.h"
#include "io/csv-format.h"

struct TnState {
  TnOutputFile *file;
  TnJsonWriter json;
};

static gboolean
defer (TnStep *step, GBytes *bytes)
{
  return bytes != NULL && tn_step_defer (step, (TnParcel *) bytes, g_bytes_get_size (bytes));
}

static void
free_parcel (TnParcel *parcel)
{
  g_bytes_unref ((GBytes *) parcel);
}

/* CSV is the cells' text, whatever their types. */
static gboolean
plan_csv (TnJob *job, TnState *state G_GNUC_UNUSED, const TnSettings *settings G_GNUC_UNUSED)
{
  job->traced = TRUE;
  return TRUE;
}

static gboolean
gather_csv (TnJob *job, TnState *state, TnParcel *parcel)
{
  gsize length;
  const char *bytes = g_bytes_get_data ((GBytes *) parcel, &length);
  return tn_output_file_write (state->file, bytes, length, &job->log);
}

static gboolean
prepare_csv (TnJob *job, TnState *state)
{
  g_autoptr (GBytes) header = tn_csv_format_header (job->inputs[0].schema, ',');
  state->file = tn_printer_open (job);
  return header != NULL && state->file != NULL && gather_csv (job, state, (TnParcel *) header);
}

static gboolean
step_csv (TnStep *step, TnState *state G_GNUC_UNUSED, TnChunk *chunk)
{
  return defer (step, tn_csv_format_rows (chunk, ','));
}

const TnBlock tn_printer_csv = {
  .name = "print",
  .inputs = tn_streamed_table,
  .state_size = sizeof (TnState),
  .plan = plan_csv,
  .prepare = prepare_csv,
  .step = step_csv,
  .gather = gather_csv,
  .free_parcel = free_parcel,
};

gboolean
tn_printer_plan_typed (TnJob *job, TnState *state G_GNUC_UNUSED, const TnSettings *settings G_GNUC_UNUSED)
{
  job->traced = FALSE;
  return TRUE;
}

static gboolean
prepare_json (TnJob *job, TnState *state)
{
  state->json = (TnJsonWriter){ .file = tn_printer_open (job), .layout = TN_JSON_LIST };
  return state->json.file != NULL;
}

static gboolean
step_json (TnStep *step, TnState *state G_GNUC_UNUSED, TnChunk *chunk)
{
  return defer (step, tn_json_format_rows (chunk, step->job->inputs[0].schema, TN_JSON_LIST));
}

static gboolean
gather_json (TnJob *job, TnState *state, TnParcel *parcel)
{
  return tn_json_write_rows (&state->json, (GBytes *) parcel, &job->log);
}

static gboolean
finish_json (TnJob *job, TnState *state)
{
  return tn_json_write_end (&state->json, &job->log);
}

const TnBlock tn_printer_json = {
  .name = "print",
  .inputs = tn_streamed_table,
  .state_size = sizeof (TnState),
  .plan = tn_printer_plan_typed,
  .prepare = prepare_json,
  .step = step_json,
  .gather = gather_json,
  .finish = finish_json,
  .free_parcel = free_parcel,
};
