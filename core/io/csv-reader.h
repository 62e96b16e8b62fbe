/* A CSV file as typed rows. A column's type comes from all of its values: either they are all surveyed
 * before any row leaves, or rows leave on a guess from the first block, which each later one checks. */
#pragma once

#include "io/csv-layout.h"
#include "table/table.h"

typedef struct {
  TnCsvOptions csv;
  const char *const *typed_names; /* `types` */
  const TnKind *typed_kinds;
  guint n_types;
  const char *const *blanks;
  guint n_blanks;
  gboolean has_blanks;
} TnReadOptions;

typedef struct TnCsvReader TnCsvReader;

/* Takes the source, and reads its header. What it has to say of that is in tn_csv_reader_report. */
TnCsvReader *tn_csv_reader_new (TnSource *source, const TnReadOptions *options, TnLog *log);
void tn_csv_reader_free (TnCsvReader *reader);

/* Told how far a pass has come, from any thread. */
typedef struct TnReadWatcher TnReadWatcher;
struct TnReadWatcher {
  void (*progress) (const TnReadWatcher *watcher, guint64 bytes_read, guint64 bytes_to_read);
};

guint64 tn_csv_reader_size (const TnCsvReader *reader);
/* Whether all the values have been surveyed. */
gboolean tn_csv_reader_is_sure (const TnCsvReader *reader);

/* Surveys the first block, or all of them. With `table`, it keeps the rows too, and adds them to it. */
gboolean tn_csv_reader_guess (TnCsvReader *reader, TnWorkers *workers, TnLog *log);
gboolean tn_csv_reader_survey (TnCsvReader *reader, TnTable *table, TnWorkers *workers,
                               const TnReadWatcher *watcher, TnLog *log);
/* Adds the columns as surveyed so far. */
void tn_csv_reader_describe (const TnCsvReader *reader, TnSchema *schema);

/* Starts a pass that gives rows as they have been described, and returns the count of its blocks.
 * `matters` says of each column whether anything depends on its type. */
gsize tn_csv_reader_start (TnCsvReader *reader, const guint8 *matters, gboolean keeps_rows);
/* One block of that pass. NULL with `*stale` set if it shows that the guess was wrong. */
TnChunk *tn_csv_reader_next (TnCsvReader *reader, gsize block, TnWorker *worker, const TnReadWatcher *watcher,
                             gboolean *stale, TnLog *log);
/* After its last block, the reader is sure. FALSE if the guess was wrong. */
gboolean tn_csv_reader_end (TnCsvReader *reader);

/* The notes and warnings of a reader that is sure; of the header alone otherwise. */
void tn_csv_reader_report (const TnCsvReader *reader, TnLog *log);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TnCsvReader, tn_csv_reader_free)
