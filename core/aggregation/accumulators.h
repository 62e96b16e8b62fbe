/* How each measure takes in a group's values and spells its result. Values arrive in the rows' order, on one
 * thread at a time for each partition, so that no result depends on the threads. */
#pragma once

#include "aggregation/pile.h"
#include "table/cells.h"
#include "values/number.h"
#include "values/type.h"

/* What an accumulator needs of each cell, beside its text and whether it is blank. */
typedef enum {
  TN_FORM_TEXT,
  TN_FORM_COMPOSED,
  TN_FORM_EXACT,
  TN_FORM_FLOAT,
  TN_FORM_PAIR,
} TnValueForm;

/* One column of a chunk. */
typedef struct {
  TnText *texts; /* only if a measure picks among them or joins them */
  guint8 *present;
  const double *others; /* for a measure of two columns, which is present where both are */
  union {
    TnText *composed;
    TnExact *exact;
    double *floats;
    guint32 *pairs; /* an id for the row's group and value together; NULL if only new pairs are present */
  };
} TnMeasured;

/* Some rows of those values, and the record of each one's group. */
typedef struct {
  TnMeasured values;
  const guint32 *rows;
  guint32 count;
  char *const *records;
  gsize offset;
  gboolean is_one_group;
  guint32 next, row; /* for tn_next_slot */
} TnMeasureBatch;

typedef struct TnAccumulator TnAccumulator;

/* Which of its values a measure keeps: the least or first, all, or the greatest or last. */
typedef enum { TN_END_LOW = -1, TN_END_NEITHER, TN_END_HIGH } TnEnd;

/* One measure's work over all groups. */
typedef struct {
  const TnAccumulator *accumulator;
  TnType type, result;
  gsize offset; /* of its slot in a group's record, which starts zeroed */
  TnEnd end;
  TnNumber fraction; /* of a percentile, with a place or more */
  TnText separator;
  gboolean overflowed;
  TnPile pairs; /* what it knows of each, by id */
  guint32 n_pairs;
  TnPileStore store;
} TnMeasure;

struct TnAccumulator {
  TnValueForm form;
  gsize slot_size;
  /* FALSE when memory runs out. */
  gboolean (*add) (TnMeasure *measure, TnMeasureBatch batch);
  /* Adds one cell, on any thread. FALSE where the result is too large for its type. */
  gboolean (*spell) (const TnMeasure *measure, char *record, TnCellsBuilder *builder);
  /* Takes in a record of later rows, as if they had been added. NULL where the result would depend on how the
   * rows were cut up. FALSE when memory runs out. */
  gboolean (*merge) (TnMeasure *measure, char *record, char *later);
};

#define tn_measure_slot(measure, record, type) ((type *) ((record) + (measure)->offset))

/* Moves to the next row whose value is not blank, and gives its group's slot; NULL at the end. */
static inline void *
tn_next_slot (TnMeasureBatch *batch)
{
  while (batch->next < batch->count) {
    const guint32 at = batch->next++;
    batch->row = batch->rows[at];
    if (batch->values.present[batch->row])
      return batch->records[at] + batch->offset;
  }
  return NULL;
}

/* accumulate-numbers.c */
extern const TnAccumulator tn_accumulate_exact_sum, tn_accumulate_float_sum;
extern const TnAccumulator tn_accumulate_exact_mean, tn_accumulate_float_mean;
extern const TnAccumulator tn_accumulate_exact_percentile, tn_accumulate_float_percentile;
extern const TnAccumulator tn_accumulate_exact_deviation, tn_accumulate_float_deviation;
extern const TnAccumulator tn_accumulate_exact_variance, tn_accumulate_float_variance;
extern const TnAccumulator tn_accumulate_correlation;

/* accumulate-cells.c */
extern const TnAccumulator tn_accumulate_count, tn_accumulate_distinct_count;
extern const TnAccumulator tn_accumulate_exact_extreme, tn_accumulate_float_extreme;
extern const TnAccumulator tn_accumulate_text_extreme;
extern const TnAccumulator tn_accumulate_in_order, tn_accumulate_distinct_list, tn_accumulate_mode;
