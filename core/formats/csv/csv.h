/* CSV as a format, and what others take from it: engines read its files. */
#pragma once

#include "formats/csv/layout.h"
#include "formats/sink.h"
#include "formats/source.h"

TnSource *tn_csv_open_source (TnInputFile *input, const TnOpening *opening, TnLog *log);
/* NULL for another format. */
const TnCsvLayout *tn_source_csv_layout (const TnSource *source);

typedef enum { TN_EXPONENTS_IGNORED, TN_EXPONENTS_SOUGHT, TN_EXPONENTS_FOUND } TnExponents;

/* exponents.c: a glance over all the rows, which may be mistaken. `columns` has one for each. */
void tn_csv_seek_exponents (const TnInputFile *input, const TnCsvLayout *layout, TnWorkers *workers,
                            TnExponents *columns);

/* For TnSinkClass. */
GBytes *tn_csv_encode (const TnSink *sink, const TnChunk *chunk, guint64 *n_guarded);
gboolean tn_csv_write_header (TnSink *sink, TnLog *log);

/* local-sink.c: for a target with formats, a decimal comma or an encoding. */
TnSink *tn_csv_open_local_sink (const TnWriting *writing, TnLog *log);
gboolean tn_csv_can_encode (const char *encoding);

/* format.c: rows as CSV, in UTF-8, line feeds, and quotes only where reading them back needs it. All give
 * NULL when memory runs out. Unless `n_guarded` is NULL, formulas are kept as text (formats/formula-guard.h)
 * and added to it.
 */

GBytes *tn_csv_format_header (const TnSchema *schema, char separator, guint64 *n_guarded);
GBytes *tn_csv_format_rows (const TnChunk *chunk, char separator, guint64 *n_guarded);
/* For the clipboard, whose reader knows the separator. */
GBytes *tn_csv_format_copied_rows (const TnChunk *chunk, char separator, guint64 *n_guarded);
