/* A file, or the files of a pattern, as typed rows. A column's type comes from all of its values: rows leave
 * on a guess from each file's first block, which every later block checks, or after all have been analyzed.
 */
#pragma once

#include "block/interfaces.h"
#include "blocks/read/settings.h"

typedef struct TnReader TnReader;

/* Told how far a pass has come, from any thread. */
typedef struct TnReadWatcher TnReadWatcher;
struct TnReadWatcher {
  void (*progress) (const TnReadWatcher *watcher, guint64 bytes_read, guint64 bytes_to_read);
};

/* Both borrow their arguments. */
TnReader *tn_reader_new (const TnReadSettings *settings, TnWorkers *workers);
TnReader *tn_reader_new_from_text (const char *text, const char *shown, TnWorkers *workers);
/* Takes a source that is no file, of which only the first `most_rows` are wanted. Only such a one may be of
 * unknown length. */
TnReader *tn_reader_new_from_source (TnSource *source, guint64 most_rows, TnWorkers *workers);
void tn_reader_free (TnReader *reader);

/* Tells it which of the columns and rows are wanted. */
void tn_reader_narrow (TnReader *reader, const TnSourceJob *source);

/* Before the guess: says that the rows will stream, so that none need be held. */
void tn_reader_allow_spilling (TnReader *reader);

/* Opens the files and analyzes their first blocks, unless that has been done. */
gboolean tn_reader_guess (TnReader *reader, TnLog *log);
/* After that, analyzes the rest. */
gboolean tn_reader_analyze (TnReader *reader, const TnReadWatcher *watcher, TnLog *log);
/* After a guess, reads every row into chunks, and is sure. NULL after a failure. */
GPtrArray *tn_reader_load (TnReader *reader, const TnReadWatcher *watcher, TnLog *log);

guint64 tn_reader_size (const TnReader *reader);
/* The memory that holding all the rows would add, going by the blocks that have been analyzed. */
guint64 tn_reader_size_to_load (const TnReader *reader);
guint64 tn_reader_estimate_rows (const TnReader *reader);
/* Whether the files' own typed columns leave as they are. */
gboolean tn_reader_is_direct (const TnReader *reader);
/* Whether all the values have been analyzed. */
gboolean tn_reader_is_sure (const TnReader *reader);
/* Whether an analysis may find more columns. */
gboolean tn_reader_may_lack_columns (const TnReader *reader);
/* Whether rows that an analysis has passed can be read later without fail, and keep no file open until then.
 */
gboolean tn_reader_can_wait (const TnReader *reader);
/* The columns as analyzed so far. */
const TnSchema *tn_reader_schema (const TnReader *reader);

/* Starts a pass that gives rows of that schema, and returns the count of its blocks or TN_UNKNOWN_LENGTH.
 * `matters` says of each column whether anything depends on its type; NULL if nothing does. */
gsize tn_reader_start (TnReader *reader, const guint8 *matters, gboolean keeps_rows);
/* Before its first block, and after one that is stale. TRUE if there is a better guess to start again with.
 * Each is so only once. */
gboolean tn_reader_seek_floats (TnReader *reader);
gboolean tn_reader_learn (TnReader *reader);
/* One block of that pass; `*is_last` ends one of unknown length. NULL with `*stale` set if only an analysis
 * can tell what is wrong. */
TnChunk *tn_reader_next (TnReader *reader, gsize task, TnWorker *worker, const TnReadWatcher *watcher,
                         gboolean *is_last, gboolean *stale, TnLog *log);
/* After its last block, the reader is sure. FALSE if the guess was wrong. */
gboolean tn_reader_end (TnReader *reader);

/* For a new reader: reads it all, for TnBlock.locate. */
gboolean tn_reader_locate (TnReader *reader, TnLocating *locating);

/* The notes and warnings of a reader that is sure. */
void tn_reader_report (const TnReader *reader, TnLog *log);
/* TnJob.details, of the file that failed or else the first. */
GBytes *tn_reader_details (const TnReader *reader);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TnReader, tn_reader_free)
