/* A block whose rows concern each other only through equal keys can work on more of them than memory holds.
 * It says so in its plan, and has an `absorb`. Each part of the rows then gets a job and a state of their
 * own, and goes through every function but `conclude`; its notes and warnings are dropped. The node's own job
 * has inputs without rows: it is prepared, absorbs the parts, and then says what a run on all the rows would
 * have.
 *
 * Rows that a part gives must keep the marks of those that they came from (table/chunk.h), as views do. */
#pragma once

#include "base/examples.h"
#include "block/interfaces.h"
#include "compute/keys.h"
#include "compute/spellings.h"

#define TN_MAX_PARTED 2

/* aggregation/row-order.h */
typedef struct TnRowOrder TnRowOrder;
typedef struct TnSortKey TnSortKey;

/* How a block can take a key whose rows in its last input memory cannot hold. */
typedef struct TnSlicing TnSlicing;
struct TnSlicing {
  const TnRowOrder *order; /* that it goes through them in, which may have no keys; NULL if it cannot */

  /* With one input. */
  guint32 n_ahead;      /* rows that it has to see past a slice */
  const guint8 *sought; /* or NULL: for each column, whether it has to see the next row that has a value */
  gboolean keeps_ties;  /* in one slice */
  gboolean surveys;     /* it wants to see all the rows first, in the table's order */
  gboolean surveys_in_order; /* or in its own */
  const guint8 *counted;     /* as in TnParting */
  const TnSlicing *then;     /* or NULL: another pass, over the rows that this one gives */
  TnSchema *schema;          /* of those */

  /* With two. */
  gboolean meets_ends;        /* the other input's rows need meet only the first and the last of them */
  gboolean meets_all;         /* but any one of those is a partner of them all */
  const TnSortKey *other_key; /* or NULL: they need meet only the nearest to their value of this */
};

typedef enum { TN_SLICE_OWN, TN_SLICE_SURVEYED, TN_SLICE_SURVEYED_IN_ORDER } TnSliceRound;

/* A slice's own rows follow each other in that order, but come in the table's.
 *
 * With one input, one state goes from `prepare` to `absorb` for each slice. Before its own rows are those
 * that the block has kept, and after them the later ones that it has to see, and perhaps more.
 *
 * With two, each slice is a part, and has all of the other input's rows. With `meets_ends` only the first has
 * them, and it is those two rows. With `other_key` each has its share of them, and counts as the first. */
typedef struct {
  guint32 n_all, n_earlier; /* rows of the key, and those in the slices before */
  guint32 start, end;       /* of its own, which are the only ones to give */
  guint pass;
  TnSliceRound round; /* in a survey it gives none */

  /* The block's to set. */
  TnChunk *kept;    /* rows of the input, in order, for the next slice to begin with */
  gboolean is_last; /* after an error that later slices could not go on from */
} TnSlice;

/* All that it points to is borrowed from the state. */
typedef struct {
  TnKeyRule rules[TN_MAX_PARTED]; /* of each input */
  guint leading; /* the input whose order the outputs have; rows from the other one alone come last */
  const TnKeyPart *listed; /* a column whose values every part has to know, or NULL */
  const guint8 *counted;   /* or NULL: for each column, whether it only has to tell the values apart, within a
                              key and listed value */
  gboolean revisits;       /* after the parts, all the rows go through the node's own job too */
  const TnRowOrder *order; /* in place of all that: the result is the input in this order */
  TnSlicing slicing;
} TnParting;

static inline gboolean
tn_parting_is_possible (const TnParting *parting)
{
  return parting->order != NULL || parting->slicing.order != NULL || parting->counted != NULL ||
         parting->rules[0].n_parts > 0;
}

void tn_plan_allow_parts (TnPlan *plan, TnParting parting);

struct TnInputPart {
  TnTable *tables[TN_MAX_PARTED]; /* of chunks to load, whose last column has the rows' numbers */
  gboolean has_one_key;           /* it is not blank, and the rows may be too many to hold */
  /* Or NULL. For each column that is counted, a bit for each of its rows: whether the value is new there. */
  guint8 *const *firsts;
  TnSlice *slice; /* or NULL */
};

static inline TnSlice *
tn_job_slice (const TnJob *job)
{
  return job->part != NULL ? job->part->slice : NULL;
}

struct TnSurvey {
  const TnState *whole; /* the node's own, which is prepared before any part's */
  TnChunk *values;      /* the different ones of TnParting.listed, as they first appear */
  GPtrArray
    *respellings[TN_MAX_PARTED]; /* for each key column, its first two spellings of one number or NULL */
};

/* The number that a row of the part has in the whole input. It reads the disk, so it is for messages. */
guint64 tn_part_row (const TnInputPart *part, guint input, guint64 row);
/* The same for any job. */
guint64 tn_job_row (const TnJob *job, guint input, guint64 row);
/* Adds a job's examples, whose places are rows of that input, to those of all the parts. */
void tn_job_hand_examples (const TnJob *job, guint input, const TnExamples *own, TnExamples *all);
/* Says that the log's last message, an error, is about this place. Of the parts' errors the earliest is kept.
 * Always FALSE. */
gboolean tn_log_place_error (TnLog *log, guint64 place);
/* tn_spellings_new for a key column. In parts, the node's own has the answer already. */
TnSpellings *tn_job_watch_spellings (const TnJob *job, guint input, guint column);
