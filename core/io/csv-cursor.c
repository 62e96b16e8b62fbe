#include "io/csv-cursor.h"

static gboolean
is_break (char byte)
{
  return byte == '\n' || byte == '\r';
}

static const char *
skip_break (const char *at, const char *end)
{
  return at == end ? end : at + 1 + (*at == '\r' && at + 1 < end && at[1] == '\n');
}

/* Returns what follows the closing quote, or NULL if there is none. */
static const char *
decode_quoted (const char *at, const char *end, char quote, char *out, gsize *length)
{
  for (const char *next; (next = memchr (at, quote, (gsize) (end - at))) != NULL; at = next + 2) {
    memcpy (out + *length, at, (gsize) (next - at));
    *length += (gsize) (next - at);
    if (next + 1 == end || next[1] != quote)
      return next + 1;
    out[(*length)++] = quote;
  }
  return NULL;
}

TnCsvFault
tn_csv_next_cell (TnCsvCursor *cursor, char *out, TnCsvCell *cell)
{
  const char separator = cursor->dialect.separator;
  const char *end = cursor->end;
  const char *at = cursor->at;
  gsize length = 0;

  cell->quoted = at < end && *at == cursor->dialect.quote;
  if (cell->quoted) {
    if ((at = decode_quoted (at + 1, end, *at, out, &length)) == NULL)
      return TN_CSV_OPEN_QUOTE;
    while (at < end && *at == ' ' && separator != ' ')
      at++;
    if (at < end && *at != separator && !is_break (*at))
      return TN_CSV_TEXT_AFTER_QUOTE;
  }
  while (at < end && *at != separator && !is_break (*at))
    out[length++] = *at++;

  cell->length = length;
  cell->ends_row = at == end || *at != separator;
  cursor->at = skip_break (at, end);
  return TN_CSV_FINE;
}

void
tn_csv_skip_line (TnCsvCursor *cursor)
{
  while (cursor->at < cursor->end && !is_break (*cursor->at))
    cursor->at++;
  cursor->at = skip_break (cursor->at, cursor->end);
}

guint64
tn_csv_count_lines (const char *from, const char *to)
{
  guint64 count = 0;
  for (const char *at = from; at < to; at++)
    count += *at == '\r' || (*at == '\n' && (at == from || at[-1] != '\r'));
  return count;
}
