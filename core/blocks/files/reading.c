#include "blocks/files/reading.h"

static void
report_progress (const TnReadWatcher *watcher, guint64 bytes_read, guint64 bytes_to_read)
{
  const TnJob *job = ((const TnJobWatcher *) watcher)->job;
  job->hooks->progress (job, bytes_read, bytes_to_read);
}

TnJobWatcher
tn_job_watcher (const TnJob *job)
{
  return (TnJobWatcher){ { report_progress }, job };
}

gboolean
tn_reading_load (TnJob *job, TnCsvReader *reader)
{
  TnOutput *result = &job->outputs[0];
  const TnJobWatcher watcher = tn_job_watcher (job);

  result->table = tn_table_new (result->schema);
  if (!tn_csv_reader_survey (reader, result->table, job->workers, &watcher.watcher, &job->log))
    return FALSE;
  tn_csv_reader_describe (reader, result->schema);
  tn_csv_reader_report (reader, &job->log);
  return TRUE;
}
