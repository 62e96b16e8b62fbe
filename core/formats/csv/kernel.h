/* The loops that look at every byte of a CSV file, 64 at a time. They are compiled once for each level of
 * vector instructions. All buffers are padded. */
#pragma once

#include "base/text.h"
#include "formats/csv/dialect.h"
#include "platform/kernel.h"

/* What the bytes so far mean for the next one, each as 0 or 1. Zeroed, it is a row's start. */
typedef struct {
  guint64 in_quotes;
  guint64 in_cell; /* so a quote here is a character */
  guint64 after_return;
} TnCsvState;

typedef struct {
  gsize length;        /* of the whole rows */
  guint64 lines;       /* that end in those */
  guint64 all_lines;   /* that end anywhere in the text */
  gsize most_cells;    /* that end anywhere in the text */
  gboolean only_ascii; /* and no NUL */
} TnCsvSplit;

/* Cells as TnCells has them, being filled. */
typedef struct {
  char *text;
  guint32 *starts;
  guint8 *special;
  guint n_columns;
  gsize n_cells;
} TnCsvSink;

typedef struct {
  gsize length; /* of the input that the whole rows took */
  gsize n_rows;
  gboolean stuck; /* at text after a closing quote */
} TnCsvScan;

typedef struct {
  /* Finds the last end of a row, and carries the state on. A final CR waits for what follows it. */
  TnCsvSplit (*split) (TnText raw, TnCsvDialect dialect, TnCsvState *state);
  /* From a row's start, decodes up to `most_rows` whole rows of any width, and adds to `n_cells`. The sink
   * needs room for all of `raw` and TN_PADDING more cells. */
  TnCsvScan (*scan) (TnText raw, TnCsvDialect dialect, gsize most_rows, TnCsvSink *sink);
  /* The place of the first minus sign after a digit and an E, or one that is past the end. */
  gsize (*find_exponent) (TnText raw);
} TnCsvKernel;

TN_DECLARE_KERNEL (TnCsvKernel, tn_csv_kernel);

static inline const TnCsvKernel *
tn_csv_kernel (void)
{
  return tn_best_kernel (tn_csv_kernel);
}
