/* Samples of CSV text, and the separator that explains them best. */
#pragma once

#include "io/csv-faults.h"
#include "io/sample.h"

/* Some bytes of a file. */
typedef struct {
  TnExcerpt excerpt;
  gboolean is_all; /* the file ends with them, so their last row is whole */
  char *spare;     /* as many, to decode cells into */
} TnCsvWindow;

/* Fills an empty sample from the cursor on. Rows' places count from the window's start. */
void tn_csv_sample (TnSample *sample, const TnCsvWindow *window, TnCsvCursor cursor);

/* One of , ; tab | that the header holds, or TN_NO_CHARACTER. */
char tn_csv_find_separator (const TnCsvWindow *window, TnCsvCursor cursor, gboolean finds_titles);

/* Warns of a separator or a quote that the file seems to have, and that is not in use. */
void tn_csv_advise_separator (const TnCsvWindow *window, TnCsvCursor cursor, gboolean finds_titles,
                              TnLog *log);
void tn_csv_advise_quote (const TnSample *sample, const char *shown, TnLog *log);
