/* What the files of this folder share. A call that gives FALSE or NULL without a message has run out of
 * memory or of disk, or was cancelled. */
#pragma once

#include "aggregation/row-order.h"
#include "engine/spill/spill.h"

/* deal.c */

/* The memory that work on the table takes, and how much of that each worker may take. */
guint64 tn_table_cost (const TnTable *table);
guint64 tn_spill_allowance (const TnWorkers *workers);
/* How many parts that cost is best dealt into at one go; at least 2. */
guint tn_count_parts (guint64 cost, const TnWorkers *workers);

typedef struct TnDealer TnDealer;
struct TnDealer {
  /* On any thread: the part of each of some rows, of which the first is the table's `first_row`; or TN_NO_ROW
   * to drop it. */
  void (*choose) (const TnDealer *dealer, const TnChunk *rows, guint32 first_row, TnArena *arena,
                  guint32 *parts);
  guint n_parts;
  const guint8 *needed; /* the columns to keep, or NULL for all */
  gboolean numbers;     /* each row gains a last column, with its number in the table */
};

/* Tables of stored chunks, in each of which the rows keep their order. They take the table's room on disk, if
 * nothing else holds it. */
GPtrArray *tn_deal (TnTable *taken, const TnDealer *dealer, TnWorkers *workers);
/* The same as one part, for which nothing is written. */
TnTable *tn_number_rows (const TnTable *table, const guint8 *needed);
/* About that many rows from all over the table, or all; at least 2 if it has them. `rows` gets their numbers.
 */
TnChunk *tn_sample (const TnTable *table, guint32 count, GArray *rows, TnWorkers *workers);
/* A column for the numbers of so many rows. */
TnCells *tn_numbers_new (guint32 n_rows);
void tn_numbers_read (const TnChunk *chunk, guint column, guint32 *numbers);

/* sorted.c */

typedef struct {
  const TnSortKey *keys;
  guint n_keys;
  guint n_columns; /* that are sent */
  TnSpillSender send;
  TnStage *stage;
  guint port;
  const TnTable *cuts; /* or NULL. The one key is its rows' numbers, and chunks end where its own do. */
  gboolean keeps_ties;
  TnTable *into; /* or NULL: it gets the rows, as stored chunks, in place of `send` */
} TnSorting;

/* Another table to deal into the same ranges. */
typedef struct {
  TnTable *table; /* which is taken */
  const TnSortKey *keys;
  GPtrArray *parts;
} TnFollower;

/* Takes the table, which has two rows or more. Each part is a range of the order, and unless ties are kept
 * has some of the rows but not all. `follower` may be NULL. */
GPtrArray *tn_deal_ranges (const TnSorting *sorting, TnTable *taken, TnFollower *follower);
/* The row at each place. */
guint32 *tn_sort_rows (const TnSorting *sorting, const TnChunk *rows, TnWorkers *workers);
/* Takes the tables, and sends one after another. Stable. */
gboolean tn_send_sorted (const TnSorting *sorting, TnTable **tables, guint n_tables);

/* keyed.c */

typedef enum { TN_PART_DONE, TN_PART_TOO_LARGE, TN_PART_FAILED } TnPartOutcome;

typedef struct TnKeyedWork TnKeyedWork;
struct TnKeyedWork {
  /* On any thread. A part that is too large must leave no trace, and is dealt again. Its rows have their
   * numbers last. */
  TnPartOutcome (*visit) (TnKeyedWork *work, const TnInputPart *part, TnWorkers *workers);
  guint n_inputs;
  TnKeyRule rules[TN_MAX_PARTED];
  const guint8 *needed[TN_MAX_PARTED];
  gboolean is_held[TN_MAX_PARTED]; /* memory grows with this input */
  gboolean needs_partner;          /* the second input's rows count for nothing without one */
  TnWorkers *workers;
  pthread_mutex_t lock; /* for what the visits share */
};

/* Takes the tables, and visits parts such that rows with equal keys are in the same one. */
gboolean tn_for_each_part (TnKeyedWork *work, TnTable **tables);

/* spill.c */

/* A column with each row's place in the order of the output, from its marks. */
TnCells *tn_find_places (const TnChunk *chunk, guint leading);

/* firsts.c: TnInputPart.firsts for a part's table. `listed` may be NULL. */

GPtrArray *tn_find_firsts (const TnTable *table, const guint8 *counted, const TnKeyPart *listed,
                           TnWorkers *workers);

/* corners.c: the rows that can be the nearest to a value outside the range, as a stored chunk. */

TnChunk *tn_find_corners (const TnTable *range, const TnSortKey *key, TnWorkers *workers);

/* slices.c */

/* A stored chunk of those rows, whose last column has their marks' numbers. */
TnChunk *tn_store_numbered (const TnChunk *rows);

typedef struct TnSlicer TnSlicer;
typedef TnPartOutcome (*TnSliceVisitor) (TnKeyedWork *work, const TnInputPart *slice, TnWorkers *workers);

gboolean tn_slices_are_needed (const TnStage *stage, const TnInputPart *part);
TnSlicer *tn_slicer_new (TnStage *stage, const TnInputPart *part, const TnSlicing *slicing, guint pass);
void tn_slicer_free (TnSlicer *self);
gboolean tn_slicer_has_more (const TnSlicer *self);
/* It lasts until the next call. */
const TnInputPart *tn_slicer_next (TnSlicer *self);
/* For two inputs, in place of those two. */
TnPartOutcome tn_slicer_visit (TnSlicer *self, TnKeyedWork *work, TnSliceVisitor visit, TnWorkers *workers);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TnSlicer, tn_slicer_free)

/* part.c */

/* Takes a chunk that the block has given, on any thread. Marks say which input rows its own came from. */
typedef struct TnPartSink TnPartSink;
struct TnPartSink {
  gboolean (*take) (TnPartSink *sink, guint port, const TnChunk *chunk);
  /* Drops what it has taken of a part that has failed. */
  void (*forget) (TnPartSink *sink);
  TnKeyedWork *work;
};

/* Runs the stage's block on the part with a state of its own, which the stage's then absorbs. Only an error
 * reaches the log. */
gboolean tn_run_part (TnStage *stage, const TnInputPart *part, TnWorkers *workers, TnPartSink *sink,
                      TnLog *log);

/* bypass.c: columns that only pass through a block stay out of its parts. They wait in the leading input,
 * and join the other columns as the rows leave. */

typedef struct {
  TnTable *table; /* the leading input, or NULL if no column waits */
  guint
    *origins[TN_MAX_OUTPUTS]; /* for each column, the table's or TN_NO_COLUMN; NULL for a port with none */
} TnBypass;

void tn_bypass_choose (TnBypass *bypass, const TnStage *stage, TnTable *leading);
void tn_bypass_clear (TnBypass *bypass);
/* For each column of that input, whether the parts have to hold it. */
guint8 *tn_bypass_list_needed (const TnBypass *bypass, const TnStage *stage, guint input);
/* The chunk with blanks in the columns that wait. */
TnChunk *tn_bypass_leave_out (const TnBypass *bypass, guint port, const TnChunk *chunk);
/* The reverse, for rows whose last column has their numbers in one chunk of the table, or past its end. */
TnChunk *tn_bypass_put_back (const TnBypass *bypass, guint port, const TnChunk *rows);

/* survey.c */

gboolean tn_survey_make (TnSurvey *survey, const TnParting *parting, TnTable *const *tables,
                         TnWorkers *workers);
void tn_survey_clear (TnSurvey *survey);
