/* The rows of a workbook's sheet, a JSON file or a database table, before the `read` block finds the header
 * and the types. Such files are read whole. */
#pragma once

#include "base/workers.h"
#include "formats/file-type.h"
#include "table/cells.h"

/* How the file holds a cell. */
typedef enum {
  TN_STORED_BLANK = 0,
  /* As it was typed. In a workbook it may be anything that a CSV cell may. In JSON and SQLite it may be a
   * date or a time, for which they have no type, but it is never a number or a boolean. */
  TN_STORED_TEXT = 1 << 0,
  /* A number, boolean, date or time. It is in plain spelling already, whatever the decimal mark and the
   * date order of the file's texts. */
  TN_STORED_VALUE = 1 << 1,
  /* A workbook's "#N/A" or "#DIV/0!", or JSON's "NaN". */
  TN_STORED_ERROR = 1 << 2,
} TnStored;

/* Some thousands of rows, and never none. */
typedef struct {
  TnCells *cells;
  guint8 *stored; /* a TnStored for each cell, row after row */
  guint32 *lines; /* for each row, from 1: its number in the sheet or table, or its line in a JSON file */
} TnGridPart;

typedef struct {
  guint n_columns;
  /* NULL for a workbook, whose title and header rows are among the rows. Otherwise one for each column, as
   * the file spells it: it may be empty or have outer spaces. */
  GStrv names;
  TnGridPart *parts;
  guint n_parts;
  guint32 n_rows;
  guint first_column; /* workbook: the sheet's column, from 0, that is the grid's first */

  /* The values that `sheet` or `table` can take, or NULL. They are set after a failure too, where known. */
  GStrv choices;
  char *chosen;
} TnGrid;

typedef struct {
  TnFileType type; /* xlsx, json or sqlite */
  const char *path;
  const char *shown; /* for messages */
  GBytes *bytes;     /* the content, where it is not simply that of `path`: standard input, gzip */

  /* The `read` block's settings of the same names; NULL and FALSE where not set. */
  const char *sheet;
  const char *range;          /* "B3:F20", "B3" (from there on), "B3:F", "B:F" or "3:20" */
  const char *table;          /* a database's table or view, or the key of a list inside a JSON object */
  const char *const *blanks;  /* only so that error cells named there get no warning */
  gboolean keep_empty_rows;   /* workbook: those between the first and last row with a value */
  gboolean fill_merged_cells; /* workbook: repeat a merged cell's value in every cell that it covers */
} TnGridSource;

/* Fills a zeroed grid, which needs clearing whether or not this succeeds. A sheet is trimmed to the rows and
 * columns that hold a value. FALSE with no error in the log means that memory ran out or the run was
 * cancelled. Must not be called from a task. */
gboolean tn_grid_read (TnGrid *grid, const TnGridSource *source, TnWorkers *workers, TnLog *log);
void tn_grid_clear (TnGrid *grid);

/* Refuses a `range` setting that is not one. */
gboolean tn_grid_check_range (const char *range, TnLog *log);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TnGrid, tn_grid_clear)
