/* What a block sees of a run: a job is one node's part in it, and a step is its work on one chunk. */
#pragma once

#include "table/table.h"

#define TN_MAX_OUTPUTS 8

typedef struct TnColumnGuess TnColumnGuess; /* block/held.h */
typedef struct TnInputPart TnInputPart;     /* block/parts.h */
typedef struct TnSurvey TnSurvey;           /* block/parts.h */

/* One wire into the node, in the order of the ports. */
typedef struct {
  const char *node;  /* the id at its other end */
  const char *label; /* for messages: "the left table" */
  TnSchema *schema;
  TnChunk *whole; /* all the rows of a port that is TN_FLOW_WHOLE or TN_FLOW_BOTH */
  /* During `prepare`, for a plan that loads its input: chunks to load. Not in a part. */
  const TnTable *table;
  guint8 *determined; /* from `prepare` on, or NULL: of the columns that it groups by, those that follow from
                         the rest */
  guint64 n_rows;     /* of a port that is whole or, after the last step, pulled */
} TnInput;

typedef struct {
  TnSchema *schema;
  gboolean wanted; /* rows for a port that nobody wants need not be made */
} TnOutput;

typedef struct {
  const char *id;
  TnLog log;
  TnWorkers *workers;
  TnInput *inputs;
  guint n_inputs;
  TnOutput outputs[TN_MAX_OUTPUTS];
  gboolean keeps_rows;     /* the outputs stay in memory */
  gboolean is_repeat;      /* this node has asked to start again before */
  GPtrArray *held;         /* the chunks that steps gave to tn_step_hold, in the rows' order */
  TnColumnGuess *guess;    /* unless they stream on this */
  gboolean is_prefiltered; /* every row that arrives has passed the node's condition */
  const TnInputPart *part; /* if it is a job for one part of the rows */
  const TnSurvey *survey;  /* if it is that, or absorbs such jobs */

  /* Set by the block. */
  guint32 rows_per_step;        /* smaller steps, where a row is costly or becomes many */
  gsize n_tasks;                /* how often to call `generate`, or G_MAXSIZE until one says `last` */
  TnTable *result;              /* rows of the first port that are ready at once */
  gint64 serial_microseconds;   /* of its steps' work, what only one could do at a time */
  gboolean keys_choose_partner; /* from `prepare` of a join: left rows with equal keys get one and the same
                                   right row */
  guint64 bytes_past_memory;    /* from `start`: the size of its rows, if they are kept and will not fit */
  gboolean again;               /* with a failure, or from `verify`: this run is void; start again */
} TnJob;

/* A whole table leaves in tasks of TN_CHUNK_ROWS rows. */
static inline gsize
tn_count_tasks (guint32 n_rows)
{
  return ((gsize) n_rows + TN_CHUNK_ROWS - 1) / TN_CHUNK_ROWS;
}

static inline guint32
tn_task_rows (guint32 n_rows, gsize task)
{
  return (guint32) MIN (TN_CHUNK_ROWS, n_rows - task * TN_CHUNK_ROWS);
}

/* Anything that a step hands to its own block's `gather`. */
typedef struct TnDeferred TnDeferred;

typedef struct TnStep TnStep;

typedef struct {
  gboolean (*emit) (TnStep *step, guint port, TnChunk *chunk);
  gboolean (*defer) (TnStep *step, TnDeferred *deferred, gsize bytes);
  TnChunk *(*pull) (TnStep *step, guint input, guint64 first_row, guint32 most);
} TnStepHooks;

struct TnStep {
  const TnJob *job;
  TnLog *log;        /* reaches the job's log in the rows' order, up to the first error */
  TnWorker *worker;  /* what the step takes from its arena lasts until it returns */
  guint input;       /* step: the wire that the chunk came from */
  guint64 first_row; /* step, on a numbered port: how many rows came before the chunk */
  guint64 place;     /* step: place + row rises with the rows' order, with gaps; needs no waiting */
  gboolean last;     /* generate sets it: there is no task after this one */
  gboolean stale;    /* generate sets it and fails with no message: the run will start again */
  const TnStepHooks *hooks;
};

/* Sends rows on, and takes the chunk. NULL, from a call that ran out of memory, fails. */
static inline gboolean
tn_step_emit (TnStep *step, guint port, TnChunk *chunk)
{
  return chunk != NULL && step->hooks->emit (step, port, chunk);
}

#define TN_HELD TN_MAX_OUTPUTS

/* The same, for rows that wait in the job until `settle`. */
static inline gboolean
tn_step_hold (TnStep *step, TnChunk *chunk)
{
  return tn_step_emit (step, TN_HELD, chunk);
}

/* Hands something of about that size to `gather`, and after it to `free_deferred`. */
static inline gboolean
tn_step_defer (TnStep *step, TnDeferred *deferred, gsize bytes)
{
  return step->hooks->defer (step, deferred, bytes);
}

/* Up to `most` rows of a pulled input, each of which may be taken once: none past its end, and NULL if it has
 * failed. */
static inline TnChunk *
tn_step_pull (TnStep *step, guint input, guint64 first_row, guint32 most)
{
  return step->hooks->pull (step, input, first_row, most);
}
