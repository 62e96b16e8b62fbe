#include "io/csv-layout.h"

#include "base/limits.h"
#include "base/phrase.h"
#include "io/header-names.h"

#define FIRST_HEAD_BYTES ((gsize) 1 << 16)
#define MOST_HEAD_BYTES ((gsize) 1 << 28)
#define SAMPLED_ROWS 200U
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* The start of a file. */
typedef struct {
  TnExcerpt excerpt;
  const char *first_byte;
  gboolean is_all;
  char *spare; /* to decode cells into */
} Head;

typedef struct {
  TnCsvFault fault;
  guint n_cells;
  guint n_to_last_value;
  gboolean is_empty;
} Row;

/* Adds the cells to `texts`, if that is not NULL. */
static Row
read_row (const Head *head, TnCsvCursor *cursor, GStrvBuilder *texts)
{
  Row row = { .is_empty = TRUE };
  TnCsvCell cell = { 0 };

  while (!cell.ends_row && (row.fault = tn_csv_next_cell (cursor, head->spare, &cell)) == TN_CSV_FINE) {
    row.n_cells++;
    row.n_to_last_value = cell.length > 0 ? row.n_cells : row.n_to_last_value;
    row.is_empty = row.is_empty && cell.length == 0 && !cell.quoted;
    head->spare[cell.length] = '\0';
    if (texts != NULL && row.n_cells <= TN_MAX_COLUMNS)
      g_strv_builder_add (texts, head->spare);
  }
  return row;
}

/* Moves to the start of the first row that is not empty, and says how many it passed. */
static guint64
skip_empty_rows (const Head *head, TnCsvCursor *cursor)
{
  guint64 count = 0;

  for (TnCsvCursor next = *cursor; next.at < next.end; *cursor = next, count++) {
    const Row row = read_row (head, &next, NULL);
    if (!row.is_empty || row.fault != TN_CSV_FINE)
      break;
  }
  return count;
}

/* How well the cursor's separator explains the first rows; 0 if the header does not hold it. */
static guint64
score_separator (const Head *head, TnCsvCursor cursor)
{
  skip_empty_rows (head, &cursor);

  const Row header = read_row (head, &cursor, NULL);
  guint64 agreement = SAMPLED_ROWS + 1;

  if (header.n_cells < 2)
    return header.fault != TN_CSV_FINE && header.n_cells > 0;
  for (guint i = 0; i < SAMPLED_ROWS && cursor.at < cursor.end; i++) {
    const Row row = read_row (head, &cursor, NULL);
    if (cursor.at == cursor.end && !head->is_all)
      break;
    agreement -= row.fault != TN_CSV_FINE ||
                 (!row.is_empty && (row.n_cells < header.n_cells || row.n_to_last_value > header.n_cells));
    if (row.fault != TN_CSV_FINE)
      tn_csv_skip_line (&cursor);
  }
  return agreement << 32 | header.n_cells;
}

static char
find_separator (const Head *head, TnCsvCursor cursor)
{
  char best = TN_NO_CHARACTER;
  guint64 best_score = 0;

  for (const char *separator = ",;\t|"; *separator != '\0'; separator++) {
    cursor.dialect.separator = *separator;
    const guint64 score = score_separator (head, cursor);
    if (score > best_score) {
      best_score = score;
      best = *separator;
    }
  }
  return best;
}

typedef enum { FOUND, FAILED, NEEDS_MORE } Progress;

static Progress
read_header (TnCsvLayout *layout, const Head *head, TnCsvCursor cursor, gboolean has_names, TnLog *log)
{
  const char *start = cursor.at;
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  const Row row = read_row (head, &cursor, names);
  TnExcerpt seen = head->excerpt;

  if (!head->is_all && (cursor.at == cursor.end || row.fault == TN_CSV_OPEN_QUOTE))
    return NEEDS_MORE;
  seen.text.length = (gsize) (cursor.at - seen.text.bytes);
  if (!tn_csv_check_text (&seen, log) ||
      (row.fault != TN_CSV_FINE && !tn_csv_fail (&head->excerpt, row.fault, cursor.at, log)))
    return FAILED;
  if (start == cursor.end || row.n_cells > TN_MAX_COLUMNS) {
    if (start == cursor.end)
      tn_log_error (log, "path", "%s is empty%s: it has not even a header.", seen.shown,
                    layout->n_skipped > 0 ? " after the lines that `skipRows` leaves out" : "");
    else
      tn_log_error (log, "separator", "%s has %s columns, and a table can have %s.", seen.shown,
                    tn_count (row.n_cells).text, tn_count (TN_MAX_COLUMNS).text);
    return FAILED;
  }

  layout->names = g_strv_builder_end (names);
  for (guint i = 0; !has_names && i < row.n_cells; i++)
    layout->names[i][0] = '\0';
  tn_header_names_settle (layout->names, log);
  layout->shape.n_columns = row.n_cells;
  layout->offset = (guint64) ((has_names ? cursor.at : start) - head->first_byte);
  layout->line = tn_excerpt_line (&seen, has_names ? cursor.at : start);
  return FOUND;
}

static Progress
find_in_head (TnCsvLayout *layout, const Head *head, const TnCsvOptions *options, TnLog *log)
{
  const TnText text = head->excerpt.text;
  TnCsvCursor cursor = { text.bytes, text.bytes + text.length, .dialect.quote = options->quote[0] };

  for (layout->n_skipped = 0; layout->n_skipped < options->skip_rows && cursor.at < cursor.end;
       layout->n_skipped++)
    tn_csv_skip_line (&cursor);
  cursor.dialect.separator =
    options->separator != NULL ? tn_csv_separator (options->separator) : find_separator (head, cursor);
  layout->shape = (TnCsvShape){ cursor.dialect, .keep_empty_rows = options->keep_empty_rows };
  layout->empty_rows.first_line = tn_excerpt_line (&head->excerpt, cursor.at);
  layout->empty_rows.count = skip_empty_rows (head, &cursor);
  return read_header (layout, head, cursor, options->header, log);
}

static Progress
find_in_first (TnCsvLayout *layout, const TnSource *source, gsize length, const TnCsvOptions *options,
               TnLog *log)
{
  tn_autofree char *bytes = tn_new (char, length);
  tn_autofree char *spare = tn_new (char, length);

  if (bytes == NULL || spare == NULL || !tn_source_read (source, 0, length, bytes, log))
    return FAILED;

  const gsize mark = length >= 3 && memcmp (bytes, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
  const Head head = { { { bytes + mark, length - mark }, 1, tn_source_shown (source) },
                      bytes,
                      length == tn_source_size (source) || length == MOST_HEAD_BYTES,
                      spare };
  return find_in_head (layout, &head, options, log);
}

gboolean
tn_csv_layout_find (TnCsvLayout *layout, const TnSource *source, const TnCsvOptions *options, TnLog *log)
{
  Progress progress = NEEDS_MORE;

  for (gsize length = FIRST_HEAD_BYTES; progress == NEEDS_MORE; length *= 8)
    progress = find_in_first (layout, source, MIN (length, tn_source_size (source)), options, log);

  const char separator = layout->shape.dialect.separator;
  if (progress == FOUND && options->separator == NULL && separator != ',' && separator != TN_NO_CHARACTER)
    tn_log_note (log, "separator", "The separator of %s is taken to be %s.", tn_source_shown (source),
                 separator == '\t' ? "a tab" : tn_quoted ((TnText){ &separator, 1 }).text);
  return progress == FOUND;
}

void
tn_csv_layout_clear (TnCsvLayout *layout)
{
  g_clear_pointer (&layout->names, g_strfreev);
}
