/* Turns JSON objects into sparse rows, with a column for each key that any of them has. */
#pragma once

#include "formats/json-cursor.h"
#include "formats/sparse.h"

typedef struct TnJsonColumn TnJsonColumn;

struct TnJsonColumn {
  char *name;
  gsize length;
  guint index;
  TnJsonColumn *next; /* what followed it in the last row, and is likely to again */
  gsize row;          /* the last to have it, from 1 */
  gboolean filled;
};

/* A call that fails leaves a fault in the cursor or an error in the log; with neither, memory ran out or the
 * run was cancelled. */
typedef struct TnJsonRows TnJsonRows;

struct TnJsonRows {
  TnJsonCursor cursor;
  const char *shown; /* quoted */
  TnWorkers *workers;
  TnLog *log;

  GPtrArray *columns; /* of TnJsonColumn */
  GPtrArray *pieces;  /* of TnSparse */
  TnSparse *rows;     /* the last piece */
  TnBuffer path;      /* the keys that lead to the value at hand, joined by points */
  gsize n_rows;
  GHashTable *by_name;
  TnJsonColumn start, *previous;
};

void tn_json_rows_init (TnJsonRows *reader, TnJsonCursor cursor, const char *shown, TnWorkers *workers,
                        TnLog *log);
void tn_json_rows_clear (TnJsonRows *reader);

/* Calls `visit` at each value of an object that is not an object itself, with `path` set. */
gboolean tn_json_rows_walk (TnJsonRows *reader, gboolean (*visit) (TnJsonRows *reader));
/* Reads one row. */
gboolean tn_json_rows_read (TnJsonRows *reader);
/* Adds the rows that another reader found from the cursor on, and moves to where that one stopped. The other
 * began counting lines at 0. */
gboolean tn_json_rows_adopt (TnJsonRows *reader, TnJsonRows *other);

/* Before the first row: reads as many rows as it can on all threads, and leaves the cursor at the next. */
gboolean tn_json_rows_read_ahead (TnJsonRows *reader, gboolean in_list);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TnJsonRows, tn_json_rows_clear)
