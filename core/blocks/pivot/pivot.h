/* Lays a long table out wide, for Pivot. */
#pragma once

#include "aggregation/sql.h"
#include "aggregation/summary.h"

#define TN_PIVOT_TOTAL_NAME "Total"

enum { TN_TOTAL_OF_ROWS, TN_TOTAL_OF_COLUMNS, TN_TOTAL_OF_ALL, TN_N_PIVOT_TOTALS };

/* The long table has one row for each cell of the wide one: the columns that say which row it is in, the one
 * that says which column, and its value. */
typedef struct {
  const TnChunk *cells;   /* NULL without any */
  const TnKeyPart *parts; /* of the first two kinds */
  guint n_row_parts;
  gboolean sorted; /* the new columns, which otherwise come in order of first appearance */
  TnColumn values; /* the type and ambiguity of each new column */
  TnText fill;     /* for a cell without a value; padded */
  gboolean has_totals;
  /* Each may be NULL. The last column has the totals, in order of first appearance. */
  TnChunk *totals[TN_N_PIVOT_TOTALS];
  TnSummary *const *adders; /* each that is set works its total out from the cells' values */
  TnType total_type;
} TnSpread;

/* Adds the new columns to the job's result, which has the others, and hands over its table. */
gboolean tn_spread (TnSpread *spread, TnPlan *plan, TnJob *job);

/* The grouping's last column names the new ones. `total` is NULL without totals, and with `as_is` a cell may
 * have only one value. */
void tn_pivot_to_sql (TnSqlJob *step, const TnGrouping *grouping, const TnMeasureSpec *measure,
                      const TnMeasureSpec *total, gboolean as_is, TnText fill);
