#include "formats/json-rows.h"

#include "base/limits.h"
#include "base/phrase.h"

#define ROWS_BETWEEN_CHECKS 4096

static void
free_column (gpointer data)
{
  TnJsonColumn *column = data;

  g_free (column->name);
  g_free (column);
}

void
tn_json_rows_init (TnJsonRows *reader, TnJsonCursor cursor, const char *shown, TnWorkers *workers, TnLog *log)
{
  *reader = (TnJsonRows){
    cursor,
    shown,
    workers,
    log,
    .columns = g_ptr_array_new_with_free_func (free_column),
    .pieces = tn_sparse_list_new (),
    .by_name = g_hash_table_new (g_str_hash, g_str_equal),
  };
  reader->rows = tn_sparse_list_add (reader->pieces);
}

void
tn_json_rows_clear (TnJsonRows *reader)
{
  g_hash_table_unref (reader->by_name);
  g_ptr_array_unref (reader->columns);
  g_ptr_array_unref (reader->pieces);
  tn_buffer_clear (&reader->path);
}

static TnJsonColumn *
look_up_column (TnJsonRows *reader, TnText path)
{
  g_autofree char *name = g_utf8_make_valid (path.bytes, (gssize) path.length);
  TnJsonColumn *column = g_hash_table_lookup (reader->by_name, name);

  if (column != NULL)
    return column;
  if (reader->columns->len == TN_MAX_COLUMNS) {
    tn_log_fail (
      reader->log, "path",
      "%s has more than %s different keys by line %u, and a table can have that many columns. Save it "
      "as a list with one object for each row.",
      reader->shown, tn_count (TN_MAX_COLUMNS).text, reader->cursor.line);
    return NULL;
  }
  column = g_new (TnJsonColumn, 1);
  *column = (TnJsonColumn){ .name = name, .length = strlen (name), .index = reader->columns->len };
  g_ptr_array_add (reader->columns, column);
  g_hash_table_insert (reader->by_name, g_steal_pointer (&name), column);
  return column;
}

static TnJsonColumn *
find_column (TnJsonRows *reader)
{
  const TnText path = tn_buffer_since (&reader->path, 0);
  TnJsonColumn *column = reader->previous->next;

  if (column == NULL || !tn_text_equal (path, (TnText){ column->name, column->length }))
    column = reader->previous->next = look_up_column (reader, path);
  if (column == NULL)
    return NULL;
  if (column->row == reader->n_rows) {
    tn_log_fail (reader->log, "path",
                 "%s, line %u: one row has two values for %s. Remove or rename one of the keys.",
                 reader->shown, reader->cursor.line, tn_named (column->name).text);
    return NULL;
  }
  column->row = reader->n_rows;
  return reader->previous = column;
}

static gboolean
read_cell (TnJsonRows *reader)
{
  TnJsonCursor *cursor = &reader->cursor;
  TnBuffer *text = &reader->rows->text;
  const gsize start = text->length;
  TnJsonColumn *column = find_column (reader);
  TnStored stored = TN_STORED_TEXT;

  if (column == NULL ||
      !(tn_json_cursor_peek (cursor) == '[' ? tn_json_cursor_copy (cursor, text)
                                            : tn_json_cursor_scalar (cursor, text, &stored)))
    return FALSE;
  column->filled |= text->length > start;
  tn_sparse_end_cell (reader->rows, start, column->index, stored);
  return TRUE;
}

gboolean
tn_json_rows_walk (TnJsonRows *reader, gboolean (*visit) (TnJsonRows *reader))
{
  TnJsonCursor *cursor = &reader->cursor;
  const gsize prefix = reader->path.length;

  for (gboolean first = TRUE; tn_json_cursor_next (cursor, '}', &first); reader->path.length = prefix) {
    if (!tn_json_cursor_key (cursor, &reader->path))
      return FALSE;
    const gboolean nested = tn_json_cursor_peek (cursor) == '{';

    if (nested)
      tn_buffer_add (&reader->path, ".", 1);
    if (reader->path.failed || !(nested ? tn_json_rows_walk (reader, visit) : visit (reader)))
      return FALSE;
  }
  return cursor->fault == NULL;
}

gboolean
tn_json_rows_read (TnJsonRows *reader)
{
  const char opening = tn_json_cursor_peek (&reader->cursor);
  const guint32 line = reader->cursor.line;

  if (opening != '{')
    return tn_json_cursor_fail (&reader->cursor,
                                "a row was expected, which is an object such as {\"name\": \"Ada\"}");
  if (++reader->n_rows % ROWS_BETWEEN_CHECKS == 0 &&
      (tn_workers_cancelled (reader->workers) || tn_sparse_failed (reader->rows)))
    return FALSE;
  reader->previous = &reader->start;
  if (!tn_json_rows_walk (reader, read_cell))
    return FALSE;
  tn_sparse_end_row (reader->rows, line, FALSE);
  return TRUE;
}

gboolean
tn_json_rows_adopt (TnJsonRows *reader, TnJsonRows *other)
{
  TnSparse *rows = other->rows;
  g_autofree guint16 *places = g_new (guint16, other->columns->len);

  for (guint i = 0; i < other->columns->len; i++) {
    const TnJsonColumn *found = g_ptr_array_index (other->columns, i);
    TnJsonColumn *column = look_up_column (reader, (TnText){ found->name, found->length });

    if (column == NULL)
      return FALSE;
    column->filled |= found->filled;
    places[i] = (guint16) column->index;
  }
  for (gsize i = 0; i < tn_buffer_count (&rows->cells, TnSparseCell); i++) {
    TnSparseCell *cell = tn_buffer_items (&rows->cells, TnSparseCell) + i;
    cell->column = places[cell->column];
  }
  for (gsize i = 0; i < tn_buffer_count (&rows->rows, TnSparseRow); i++)
    tn_buffer_items (&rows->rows, TnSparseRow)[i].line += reader->cursor.line;

  *reader->rows = *rows;
  *rows = (TnSparse){ 0 };
  reader->rows = tn_sparse_list_add (reader->pieces);
  reader->n_rows += other->n_rows;
  reader->cursor.at = other->cursor.at;
  reader->cursor.line += other->cursor.line;
  return TRUE;
}
