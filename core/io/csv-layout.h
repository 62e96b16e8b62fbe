/* What the start of a CSV file says about the rest: its dialect, its columns, and where the rows begin. */
#pragma once

#include "io/csv-scan.h"
#include "io/source.h"

typedef struct {
  const char *separator; /* NULL to find it */
  const char *quote;
  gboolean header;
  gint64 skip_rows; /* negative when unset */
  gboolean keep_empty_rows;
} TnCsvOptions;

typedef struct {
  TnCsvShape shape;
  GStrv names;
  guint64 offset; /* of the first row */
  guint64 line;
  gint64 n_skipped;
  TnOddRows empty_rows; /* above the header */
} TnCsvLayout;

gboolean tn_csv_layout_find (TnCsvLayout *layout, const TnSource *source, const TnCsvOptions *options,
                             TnLog *log);
void tn_csv_layout_clear (TnCsvLayout *layout);
