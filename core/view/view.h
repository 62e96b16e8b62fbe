/* A table as the preview shows it: all of its rows, in their own order or sorted by one column.
 * Immutable and reference-counted. A `place` counts rows in the view, and a `row` in the table. */
#pragma once

#include "table/table.h"

typedef struct {
  TnTable *table;
  guint32 *rows;   /* the row at each place, or NULL in the table's own order */
  guint sorted_by; /* or TN_NO_COLUMN */
  gboolean descending;
} TnView;

TnView *tn_view_new (TnTable *table);
/* Stable, with blanks last. NULL when memory runs out or the work is cancelled. */
TnView *tn_view_new_sorted (TnTable *table, guint column, gboolean descending, TnWorkers *workers);
TnView *tn_view_ref (TnView *view);
void tn_view_unref (TnView *view);

static inline guint32
tn_view_row (const TnView *view, guint32 place)
{
  return view->rows != NULL ? view->rows[place] : place;
}

static inline TnText
tn_view_cell (const TnView *view, guint column, guint32 place)
{
  return tn_table_cell (view->table, column, tn_view_row (view, place));
}

/* A rectangle of a view. */
typedef struct {
  guint32 first_place, n_places;
  guint first_column, n_columns;
} TnRegion;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TnView, tn_view_unref)
