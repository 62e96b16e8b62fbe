/* The errors of reading CSV. `shown` names the file; all return FALSE. */
#pragma once

#include "base/message.h"
#include "io/csv-cursor.h"

/* Some text of a file, and the number of the line that it begins. */
typedef struct {
  TnText text;
  guint64 line;
  const char *shown;
} TnExcerpt;

guint64 tn_excerpt_line (const TnExcerpt *excerpt, const char *at);

/* `at` is the start of the cell. */
gboolean tn_csv_fail (const TnExcerpt *excerpt, TnCsvFault fault, const char *at, TnLog *log);
/* TRUE, and no error, for padded text that is UTF-8 without a NUL. */
gboolean tn_csv_check_text (const TnExcerpt *excerpt, TnLog *log);
gboolean tn_fail_encoding (const char *shown, guint64 line, const char *encoding, TnLog *log);
