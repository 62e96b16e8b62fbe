/* One block of a file's rows, before they have types, whatever the file's format. */
#pragma once

#include "base/arena.h"
#include "table/cells.h"

/* Rows of one odd kind. */
typedef struct {
  guint64 count;
  guint64 first_line;
} TnOddRows;

static inline void
tn_odd_rows_merge (TnOddRows *rows, TnOddRows other)
{
  if (other.count > 0 && (rows->count == 0 || other.first_line < rows->first_line))
    rows->first_line = other.first_line;
  rows->count += other.count;
}

typedef struct TnRows TnRows;

struct TnRows {
  TnCells *cells;
  gboolean is_shared; /* so the cells must be copied before they are changed */
  gboolean is_kept;   /* the cells will stay in memory */
  /* NULL, or a byte for each cell, in which `value_flag` marks one that the file holds as a number or a date.
   */
  const guint8 *stored;
  guint8 value_flag;
  TnOddRows empty_rows, short_rows;

  TnArena *arena;
  guint64 first_line;
  guint64 (*line_of) (TnRows *rows, guint32 row);
};

/* Such a cell is in plain spelling, whatever the file's decimal mark. */
static inline gboolean
tn_rows_hold_value (const TnRows *rows, guint32 row, guint column)
{
  return rows->stored != NULL &&
         (rows->stored[(gsize) row * rows->cells->n_columns + column] & rows->value_flag) != 0;
}
