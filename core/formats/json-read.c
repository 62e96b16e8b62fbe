/* The rows are a list of objects, objects one after another (JSON Lines), or a list inside one object. */
#include "base/limits.h"
#include "base/phrase.h"
#include "formats/json-cursor.h"
#include "formats/readers.h"
#include "formats/sparse.h"

#define ROWS_BETWEEN_CHECKS 4096

typedef struct Column Column;

struct Column {
  char *name;
  gsize length;
  guint index;
  Column *next; /* what followed it in the last row, and is likely to again */
  gsize row;    /* the last to have it, from 1 */
  gboolean filled;
};

typedef struct {
  TnJsonCursor cursor;
  TnPhrase shown;
  TnWorkers *workers;
  TnLog *log;
  TnBuffer path; /* the keys that lead to the value at hand, joined by points */
  TnSparse rows;
  gsize n_rows;
  GPtrArray *columns;
  GHashTable *by_name;
  Column start, *previous;
} Reader;

static void
free_column (gpointer data)
{
  Column *column = data;

  g_free (column->name);
  g_free (column);
}

static Column *
look_up_column (Reader *reader, TnText path)
{
  g_autofree char *name = g_utf8_make_valid (path.bytes, (gssize) path.length);
  Column *column = g_hash_table_lookup (reader->by_name, name);

  if (column != NULL)
    return column;
  if (reader->columns->len == TN_MAX_COLUMNS) {
    tn_log_fail (
      reader->log, "path",
      "%s has more than %s different keys by line %u, and a table can have that many columns. Save it "
      "as a list with one object for each row.",
      reader->shown.text, tn_count (TN_MAX_COLUMNS).text, reader->cursor.line);
    return NULL;
  }
  column = g_new (Column, 1);
  *column = (Column){ .name = name, .length = strlen (name), .index = reader->columns->len };
  g_ptr_array_add (reader->columns, column);
  g_hash_table_insert (reader->by_name, g_steal_pointer (&name), column);
  return column;
}

static Column *
find_column (Reader *reader)
{
  const TnText path = tn_buffer_since (&reader->path, 0);
  Column *column = reader->previous->next;

  if (column == NULL || !tn_text_equal (path, (TnText){ column->name, column->length }))
    column = reader->previous->next = look_up_column (reader, path);
  if (column == NULL)
    return NULL;
  if (column->row == reader->n_rows) {
    tn_log_fail (reader->log, "path",
                 "%s, line %u: one row has two values for %s. Remove or rename one of the keys.",
                 reader->shown.text, reader->cursor.line, tn_named (column->name).text);
    return NULL;
  }
  column->row = reader->n_rows;
  return reader->previous = column;
}

static gboolean
read_cell (Reader *reader)
{
  TnJsonCursor *cursor = &reader->cursor;
  TnBuffer *text = &reader->rows.text;
  const gsize start = text->length;
  Column *column = find_column (reader);
  TnStored stored = TN_STORED_TEXT;

  if (column == NULL ||
      !(tn_json_cursor_peek (cursor) == '[' ? tn_json_cursor_copy (cursor, text)
                                            : tn_json_cursor_scalar (cursor, text, &stored)))
    return FALSE;
  column->filled |= text->length > start;
  tn_sparse_end_cell (&reader->rows, start, column->index, stored);
  return TRUE;
}

/* Calls `visit` at each value that is not an object itself, with `path` set. */
static gboolean
walk_object (Reader *reader, gboolean (*visit) (Reader *reader))
{
  TnJsonCursor *cursor = &reader->cursor;
  const gsize prefix = reader->path.length;

  for (gboolean first = TRUE; tn_json_cursor_next (cursor, '}', &first); reader->path.length = prefix) {
    if (!tn_json_cursor_key (cursor, &reader->path))
      return FALSE;
    const gboolean nested = tn_json_cursor_peek (cursor) == '{';

    if (nested)
      tn_buffer_add (&reader->path, ".", 1);
    if (reader->path.failed || !(nested ? walk_object (reader, visit) : visit (reader)))
      return FALSE;
  }
  return cursor->fault == NULL;
}

static gboolean
read_row (Reader *reader)
{
  const char opening = tn_json_cursor_peek (&reader->cursor);
  const guint32 line = reader->cursor.line;

  if (opening != '{')
    return tn_json_cursor_fail (&reader->cursor,
                                "a row was expected, which is an object such as {\"name\": \"Ada\"}");
  if (++reader->n_rows % ROWS_BETWEEN_CHECKS == 0 &&
      (tn_workers_cancelled (reader->workers) || tn_sparse_failed (&reader->rows)))
    return FALSE;
  reader->previous = &reader->start;
  if (!walk_object (reader, read_cell))
    return FALSE;
  tn_sparse_end_row (&reader->rows, line, FALSE);
  return TRUE;
}

static gboolean
read_list (Reader *reader)
{
  for (gboolean first = TRUE; tn_json_cursor_next (&reader->cursor, ']', &first);)
    if (!read_row (reader))
      return FALSE;
  return reader->cursor.fault == NULL;
}

static gboolean
is_at_end (TnJsonCursor *cursor)
{
  return tn_json_cursor_peek (cursor) == '\0' && cursor->at == cursor->end;
}

static gboolean
read_sequence (Reader *reader)
{
  while (!is_at_end (&reader->cursor))
    if (!(tn_json_cursor_peek (&reader->cursor) == '[' ? read_list (reader) : read_row (reader)))
      return FALSE;
  return TRUE;
}

/* Looks for the lists of rows inside an object. */
typedef struct {
  Reader reader;
  const char *wanted;
  GStrvBuilder *names;
  GArray *starts; /* of TnJsonCursor */
} Finder;

static gboolean
note_list (Reader *reader)
{
  const Finder *finder = (Finder *) reader;
  TnJsonCursor inside = reader->cursor;

  if (tn_json_cursor_peek (&inside) == '[') {
    inside.at++;
    const char first = tn_json_cursor_peek (&inside);

    if (first == '{' || (first == ']' && finder->wanted != NULL)) {
      g_autofree char *name =
        g_utf8_make_valid (tn_buffer_since (&reader->path, 0).bytes, (gssize) reader->path.length);

      g_strv_builder_add (finder->names, name);
      g_array_append_val (finder->starts, reader->cursor);
    }
  }
  reader->rows.text.length = 0;
  return tn_json_cursor_copy (&reader->cursor, &reader->rows.text);
}

static gboolean
read_rows (Reader *reader, const TnGridSource *source, TnGrid *grid)
{
  if (tn_json_cursor_peek (&reader->cursor) != '{' || tn_path_is_json_lines (source->path))
    return read_sequence (reader);

  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  g_autoptr (GArray) starts = g_array_new (FALSE, FALSE, sizeof (TnJsonCursor));
  Finder finder = { { .cursor = reader->cursor }, source->table, names, starts };
  const gboolean alone = walk_object (&finder.reader, note_list) && is_at_end (&finder.reader.cursor);

  tn_sparse_clear (&finder.reader.rows);
  tn_buffer_clear (&finder.reader.path);
  if (!alone || (starts->len == 0 && source->table == NULL))
    return read_sequence (reader);

  grid->choices = g_strv_builder_end (names);
  const int index =
    tn_grid_choose (grid, source->table, "table", "list of objects", source->shown, reader->log);
  if (index < 0)
    return FALSE;
  if (source->table == NULL)
    tn_log_note (reader->log, "table",
                 "%s is one object. Its list %s was read as the rows, and the rest left out.",
                 reader->shown.text, tn_named (grid->chosen).text);
  reader->cursor = g_array_index (starts, TnJsonCursor, index);
  return read_list (reader);
}

/* Drops "a" where it is only ever null, beside an "a.b". */
static void
name_columns (const Reader *reader, TnGrid *grid, guint16 *places)
{
  g_autoptr (GHashTable) parents = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Column *const *columns = (Column *const *) reader->columns->pdata;

  for (guint i = 0; i < reader->columns->len; i++) {
    const char *name = columns[i]->name, *point = name;

    for (guint depth = 0; depth < TN_JSON_MOST_DEPTH && (point = strchr (point, '.')) != NULL;
         depth++, point++)
      g_hash_table_add (parents, g_strndup (name, (gsize) (point - name)));
  }
  grid->names = g_new0 (char *, reader->columns->len + 1);
  for (guint i = 0; i < reader->columns->len; i++) {
    places[i] = (guint16) grid->n_columns;
    if (columns[i]->filled || !g_hash_table_contains (parents, columns[i]->name))
      grid->names[grid->n_columns++] = g_strdup (columns[i]->name);
  }
}

static gboolean
fill_grid (const Reader *reader, TnGrid *grid)
{
  g_autofree guint16 *places = g_new (guint16, TN_MAX_COLUMNS);
  const TnSparse *piece = &reader->rows;

  name_columns (reader, grid, places);
  return tn_sparse_fill_grid (&(TnSparseRows){ &piece, 1, .places = places }, grid, reader->shown.text,
                              reader->workers, reader->log);
}

static void
report_fault (const Reader *reader, const char *start)
{
  const TnJsonCursor *cursor = &reader->cursor;
  const char *line_end = memrchr (start, '\n', (gsize) (cursor->at - start));
  guint64 column = 1;

  for (const char *at = line_end != NULL ? line_end + 1 : start; at < cursor->at; at++)
    column += (*at & 0xC0) != 0x80;
  tn_log_fail (reader->log, "path",
               "%s cannot be read as rows of JSON at line %u, column %" G_GUINT64_FORMAT
               ": %s. Mend the file there.",
               reader->shown.text, cursor->line, column, cursor->fault);
}

static gboolean
check_encoding (const Reader *reader)
{
  const char *at = reader->cursor.at, *bad = NULL;
  guint line = 1;

  if (g_utf8_validate_len (at, (gsize) (reader->cursor.end - at), &bad))
    return TRUE;
  for (; at < bad; at++)
    line += *at == '\n';
  return tn_log_fail (reader->log, "encoding",
                      "%s, line %u: the bytes are not UTF-8. Set \"encoding\", or save the file as UTF-8.",
                      reader->shown.text, line);
}

gboolean
tn_json_read (TnGrid *grid, const TnGridSource *source, TnWorkers *workers, TnLog *log)
{
  const TnText mark = tn_text ("\xEF\xBB\xBF");
  const gsize length = g_bytes_get_size (source->bytes);
  const char *bytes = length > 0 ? g_bytes_get_data (source->bytes, NULL) : "";
  const char *start =
    bytes + (tn_text_equal ((TnText){ bytes, MIN (length, mark.length) }, mark) ? mark.length : 0);
  g_autoptr (GPtrArray) columns = g_ptr_array_new_with_free_func (free_column);
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  Reader reader = { .cursor = { start, bytes + length, .line = 1 },
                    .shown = tn_named (source->shown),
                    .workers = workers,
                    .log = log,
                    .columns = columns,
                    .by_name = by_name };
  const gboolean read =
    check_encoding (&reader) && read_rows (&reader, source, grid) && fill_grid (&reader, grid);

  if (reader.cursor.fault != NULL)
    report_fault (&reader, start);
  tn_sparse_clear (&reader.rows);
  tn_buffer_clear (&reader.path);
  return read;
}
