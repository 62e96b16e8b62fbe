/* What `read` and `table` share: a reader's rows as a job's result. */
#pragma once

#include "blocks/block.h"
#include "io/csv-reader.h"

/* Reads every row now, and makes them the result. */
gboolean tn_reading_load (TnJob *job, TnCsvReader *reader);

typedef struct {
  TnReadWatcher watcher; /* first, so that it can find its job */
  const TnJob *job;
} TnJobWatcher;

TnJobWatcher tn_job_watcher (const TnJob *job);
