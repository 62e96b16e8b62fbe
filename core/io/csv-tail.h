/* The last rows of a CSV file. */
#pragma once

#include "io/csv-layout.h"

/* Fills an empty sample without reading the rest, so a quoted line end may mislead it, and its lines are
 * wrong. */
gboolean tn_csv_sample_tail (TnSample *sample, const TnSource *source, const TnCsvLayout *layout, TnLog *log);
/* Moves the layout's end to before that many rows, of which empty ones do not count. Reads the whole file. */
gboolean tn_csv_drop_last_rows (TnCsvLayout *layout, const TnSource *source, guint64 count, TnLog *log);
