/* Where the grid's columns lie, in pixels. Zeroed, it has none. */
#pragma once

#include "table/table.h"

typedef struct {
  int *edges; /* column i runs from edges[i] to edges[i + 1] */
  guint n_columns;
  GHashTable *chosen; /* the widths that the user set, by name, which outlast a table */
} TnColumnWidths;

void tn_column_widths_clear (TnColumnWidths *widths);
/* Fits the columns to their names and some of their cells. `table` may be NULL. */
void tn_column_widths_fit (TnColumnWidths *widths, const TnTable *table, int digit_width);
void tn_column_widths_choose (TnColumnWidths *widths, const TnTable *table, guint column, int width);
/* The width that shows a column's longest cell, among many, in full. */
int tn_column_full_width (const TnTable *table, guint column, int digit_width);
/* The column at `x`, or the nearest. */
guint tn_column_widths_find (const TnColumnWidths *widths, double x);

static inline int
tn_column_width (const TnColumnWidths *widths, guint column)
{
  return widths->edges[column + 1] - widths->edges[column];
}
