/* The shaping blocks' `to_sql`, from what their plans have settled. */
#pragma once

#include "blocks/shape/grouping.h"
#include "blocks/shape/measure.h"
#include "blocks/shape/row-order.h"
#include "blocks/shape/window-functions.h"
#include "blocks/sql-job.h"

/* rows-sql.c */
/* Holds each grouping column's key in the table, and gives them with commas between. */
const char *tn_grouping_to_sql (TnSql *sql, TnSqlTable *table, const TnKeyPart *parts, guint n_parts);
/* The sort keys, as the order of a table without columns. */
TnSqlTable tn_row_order_to_sql (TnSql *sql, const TnSqlTable *table, const TnRowOrder *order);
void tn_sort_to_sql (TnSqlJob *step, const TnRowOrder *order);
void tn_limit_to_sql (TnSqlJob *step, guint64 skip, guint64 rows);
void tn_distinct_to_sql (TnSqlJob *step, const TnGrouping *grouping, gboolean keeps_last);

typedef struct {
  const guint *kept, *folded;
  guint n_kept, n_folded;
  gboolean drop_blanks;
} TnSqlUnpivot;

void tn_unpivot_to_sql (TnSqlJob *step, const TnSqlUnpivot *unpivot);

/* `from` and `step` are in the type's unit, or the step is in months. */
void tn_sequence_to_sql (TnSqlJob *step, TnExact from, TnExact by, gboolean in_months, guint32 n_rows);

/* summary-sql.c */
typedef struct {
  TnMeasureFunction function;
  TnSqlValue value; /* without `sql` for a count of rows */
  TnType result;
} TnSqlMeasure;

void tn_summarize_to_sql (TnSqlJob *step, const TnGrouping *grouping, const TnSqlMeasure *measures);
/* The grouping's last column names the new ones. Without a function, a cell may have only one value. */
void tn_pivot_to_sql (TnSqlJob *step, const TnGrouping *grouping, TnSqlMeasure measure, TnText fill);
/* The measure of a column of the input, or with NULL of its rows. */
TnSqlMeasure tn_sql_measure (const TnSqlJob *step, TnMeasureFunction function, const char *column);
/* A sum, or with a float as `result` a mean, over a group or else over the window `over`. */
const char *tn_sql_total (TnSql *sql, const char *value, TnType type, TnType result, gboolean is_mean,
                          const char *over);
/* As sums take it: a boolean is 0 or 1. */
TnSqlValue tn_sql_summand (TnSql *sql, TnSqlValue value);

/* window-sql.c */
/* Adds the window's result to the table as a hidden column. `input` is unused by the ranks. */
TnSqlValue tn_window_to_sql (TnSql *sql, TnSqlTable *table, const TnWindow *window, TnSqlValue input,
                             const char *groups, const TnSqlTable *keys);
