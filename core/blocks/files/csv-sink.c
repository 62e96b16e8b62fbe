#include "blocks/files/csv-sink.h"

#include "io/csv-format.h"

static gboolean
write_bytes (TnJob *job, const TnState *state, GBytes *bytes)
{
  return tn_output_file_write (state->file, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes),
                               &job->log);
}

gboolean
tn_csv_sink_prepare (TnJob *job, TnState *state)
{
  if (job->files == NULL)
    return TRUE;
  if ((state->file = tn_outputs_open (job->files, state->path, state->shown, &job->log)) == NULL)
    return FALSE;
  if (!state->header)
    return TRUE;

  g_autoptr (GBytes) header = tn_csv_format_header (job->inputs[0].schema, state->separator);
  return header != NULL && write_bytes (job, state, header);
}

gboolean
tn_csv_sink_step (TnStep *step, TnState *state, TnChunk *chunk)
{
  if (state->file == NULL)
    return TRUE;

  GBytes *rows = tn_csv_format_rows (chunk, state->separator);
  return rows != NULL && tn_step_defer (step, (TnParcel *) rows, g_bytes_get_size (rows));
}

gboolean
tn_csv_sink_gather (TnJob *job, TnState *state, TnParcel *parcel)
{
  return write_bytes (job, state, (GBytes *) parcel);
}

void
tn_csv_sink_free_parcel (TnParcel *parcel)
{
  g_bytes_unref ((GBytes *) parcel);
}
