#include "io/csv-faults.h"

#include "base/bytes.h"
#include "base/phrase.h"

guint64
tn_excerpt_line (const TnExcerpt *excerpt, const char *at)
{
  return excerpt->line + tn_csv_count_lines (excerpt->text.bytes, at);
}

gboolean
tn_csv_fail (const TnExcerpt *excerpt, TnCsvFault fault, const char *at, TnLog *log)
{
  TnCsvCursor line = { at, .end = excerpt->text.bytes + excerpt->text.length };

  tn_csv_skip_line (&line);
  while (line.at > at && (line.at[-1] == '\n' || line.at[-1] == '\r'))
    line.at--;
  TnMessage *error =
    tn_log_error (log, "quote",
                  "%s, line %" G_GUINT64_FORMAT
                  ": %s: %s. Mend that cell or, if the file quotes nothing, set `quote` to \"\".",
                  excerpt->shown, tn_excerpt_line (excerpt, at),
                  fault == TN_CSV_OPEN_QUOTE ? "a quote opens here and is never closed"
                                             : "the quote that opens here is closed in the middle of a cell",
                  tn_quoted ((TnText){ at, (gsize) (line.at - at) }).text);
  tn_message_add_fix (error, "Treat Quotes as Text", "{\"quote\": \"\"}");
  return FALSE;
}

gboolean
tn_fail_encoding (const char *shown, guint64 line, const char *encoding, TnLog *log)
{
  return tn_log_fail (
    log, "encoding",
    "%s, line %" G_GUINT64_FORMAT ": these bytes are not %s text. Set `encoding` to the one that the "
    "file was saved in, such as \"windows-1252\" or \"utf-16\"; or it may not be a text file.",
    shown, line, encoding);
}

/* Only what is not ASCII goes to the library, which takes a byte at a time. */
gboolean
tn_csv_check_text (const TnExcerpt *excerpt, TnLog *log)
{
  const char *end = excerpt->text.bytes + excerpt->text.length;

  for (const char *at = excerpt->text.bytes; at < end;) {
    const guint others = tn_mask16 ((TnTest16) tn_load16 (at) < 1);
    if (others == 0) {
      at += 16;
      continue;
    }
    const char *first = at += __builtin_ctz (others);
    while (at < end && (gint8) *at < 1)
      at++;
    if (first < end && *first == '\0')
      return tn_log_fail (log, "encoding",
                          "%s, line %" G_GUINT64_FORMAT
                          ": there is a NUL byte, which text does not have. If the file "
                          "was saved as \"Unicode text\", set `encoding` to \"utf-16\"; if it is a "
                          "workbook or a database, set `fileType`; otherwise it is damaged, or no text file.",
                          excerpt->shown, tn_excerpt_line (excerpt, first));
    if (first < end && !g_utf8_validate_len (first, (gsize) (at - first), NULL))
      return tn_fail_encoding (excerpt->shown, tn_excerpt_line (excerpt, first), "UTF-8", log);
  }
  return TRUE;
}
