/* Each column of a Window is worked out over the whole table, group by group, and kept by row. It sees the
 * table as the columns before it in the list have left it. */
#pragma once

#include "aggregation/sql.h"
#include "aggregation/summary.h"
#include "aggregation/totals.h"
#include "block/parts.h"
#include "calculation/calculation.h"

/* In the order of the block's choices. */
typedef enum {
  TN_WINDOW_ROW_NUMBER,
  TN_WINDOW_RANK,
  TN_WINDOW_DENSE_RANK,
  TN_WINDOW_PERCENT_RANK,
  TN_WINDOW_TILE,
  TN_WINDOW_PREVIOUS,
  TN_WINDOW_NEXT,
  TN_WINDOW_FILL_DOWN,
  TN_WINDOW_FILL_UP,
  TN_WINDOW_RUNNING, /* the first of five: total, average, count, minimum and maximum */
  TN_WINDOW_MOVING = TN_WINDOW_RUNNING + 5,
  TN_WINDOW_FORMULA = TN_WINDOW_MOVING + 5,
  TN_WINDOW_TOTAL,
  TN_WINDOW_MEASURE, /* the first of tn_measure_choices */
} TnWindowFunction;

typedef struct {
  const char *name, *expression;
  TnWindowFunction function;
  gint64 rows, tiles, months;
  TnDistance span;
  TnMeasureSettings measure; /* but for its function */
} TnWindowSettings;

extern const TnChoice tn_window_choices[];

typedef union {
  TnExact exact; /* TN_WINDOW_BLANK for a blank */
  double floating;
} TnWindowValue;

#define TN_WINDOW_BLANK ((TnExact) ((unsigned __int128) 1 << 127))

typedef struct {
  union {
    TnExact exact;
    TnFloatSum floating;
  };
  guint32 count;
} TnWindowTotal;

typedef struct {
  TnWindowFunction function; /* one of a run is given as its first */
  TnMeasureSpec measure;     /* of a frame or a group; of the others, its column and its result */
  TnType type;               /* of that column */
  guint32 reach;             /* in rows; or the number of tiles */
  guint64 span;              /* in the units of the order's key, or 0 */
  guint months;              /* or 0; with them `span` is 1, and each row has its own */
  TnCalculation calculation; /* its formula, or its measure's condition */
  TnSummary *summary;
  char *name;
  guint writes;
  guint n_seen;  /* columns that the table has before it */
  guint8 *reads; /* for each of those */

  /* The result is the rows of `cells` that `numbers` names, or all in order; or else `values`; or else
   * `numbers`. */
  TnChunk *cells;
  guint32 *numbers;
  gboolean borrows_numbers;
  gboolean is_read; /* by a later column, and so it is `cells` alone */
  TnWindowValue *values;
  gint overflowed;

  /* From one slice to the next. */
  guint sliced_column;  /* its measure's, among those of its pass */
  gboolean has_failed;  /* in its survey */
  TnWindowTotal latest; /* its count alone, for a number or a rank */
  guint32 latest_source;
  guint32 n_in_frame, n_in_back; /* of the last rows, for a moving window */
  TnChunk *kept;                 /* its results for the kept rows, if a later column looks back at them */
  TnWaves *waves;
  TnChunk *measured;
} TnWindowColumn;

/* Group g is order->rows[starts[g]] to order->rows[starts[g + 1] - 1], if a column needs them in order. */
typedef struct {
  TnJob *job;
  const TnRowOrder *order;
  const guint32 *starts;
  guint32 n_groups, n_rows;
  TnGroups *groups; /* NULL if all rows are one */
  TnSlice *slice;   /* or NULL */
} TnWindowRows;

/* The rows to work out. Only in a slice are there others. */
static inline TnSlice
tn_window_own_rows (const TnJob *job)
{
  return tn_job_slice (job) != NULL ? *tn_job_slice (job)
                                    : (TnSlice){ .end = tn_chunk_n_rows (job->inputs[0].whole) };
}

/* The same for the places of one group. */
static inline TnSlice
tn_window_own_places (const TnWindowRows *rows, guint32 group)
{
  const guint32 start = rows->starts[group], end = rows->starts[group + 1];
  return rows->slice != NULL ? *rows->slice : (TnSlice){ end - start, .start = start, .end = end };
}

#define TN_WINDOW_SPAN 32768U

static inline gboolean
tn_window_needs_ties (TnWindowFunction function)
{
  return function >= TN_WINDOW_RANK && function <= TN_WINDOW_PERCENT_RANK;
}

/* plan.c. `seen` and `origins` are the columns so far, and the input's column whose cells each holds or
 * TN_NO_COLUMN. */
gboolean tn_window_plan (TnWindowColumn *window, TnPlan *plan, const TnWindowSettings *settings,
                         const TnRowOrder *order, TnSchema *seen, guint *origins);

/* These give FALSE or NULL when memory runs out or the run is cancelled, or with an error in the job's log.
 */

/* functions.c */
gboolean tn_window_compute (TnWindowColumn *window, const TnWindowRows *rows, const TnChunk *table);
/* Some rows of the result, as one column. */
TnChunk *tn_window_column (const TnWindowColumn *window, guint32 first, guint32 count, TnLog *log);
/* All of them, which it then keeps in that form. */
TnChunk *tn_window_whole_column (TnWindowColumn *window, const TnWindowRows *rows);
void tn_window_clear_result (TnWindowColumn *window);
void tn_window_clear (TnWindowColumn *window);
/* The groups that start in a span of places: from the one that it returns up to `end`. */
guint32 tn_window_groups_in (const TnWindowRows *rows, guint32 first, guint32 count, guint32 *end);
/* One column, out of the pieces that `make` appends for each span of rows. */
typedef gboolean (*TnWindowMaker) (gpointer context, TnStep *step, guint32 count, TnTable *pieces);
TnChunk *tn_window_collect (const TnWindowRows *rows, TnType type, TnWindowMaker make, gpointer context);

/* frames.c */
gboolean tn_window_slide (TnWindowColumn *window, const TnWindowRows *rows, const TnChunk *table);

/* formula.c */
gboolean tn_window_calculate (TnWindowColumn *window, const TnWindowRows *rows, const TnChunk *table);
/* The calculation's results, for an expression that reads none of its own. */
TnChunk *tn_window_evaluate (TnCalculation *calculation, const TnWindowRows *rows, const TnChunk *table);

/* slices.c */

/* Columns that one pass over the slices works out. The next pass finds the results of all before it after the
 * input's columns. */
typedef struct {
  TnSlicing slicing;
  guint first, end;
  guint32 n_behind; /* rows that a slice keeps for the next */
  guint8 *sought, *counted;
} TnWindowPass;

/* An array of them. */
GArray *tn_windows_plan_passes (TnWindowColumn *windows, guint n_windows, const TnSchema *input,
                                const TnRowOrder *order);
gboolean tn_window_needs_order (const TnWindowColumn *window, const TnRowOrder *order);
/* The round of a key's slices in which a column takes in the rows. */
TnSliceRound tn_window_round (const TnWindowColumn *window, const TnRowOrder *order);
/* After each column is worked out, and then after all. */
void tn_window_note_source (TnWindowColumn *window, const TnWindowRows *rows);
gboolean tn_windows_keep_rows (TnWindowColumn *windows, const TnWindowPass *pass, const TnWindowRows *rows);

/* sql.c: adds each result to the table as a hidden column, and puts it among `columns`. */
void tn_windows_to_sql (TnSql *sql, TnSqlTable *table, const TnGrouping *grouping, const TnRowOrder *order,
                        const TnWindowColumn *windows, guint n_windows, TnSqlValue *columns);
