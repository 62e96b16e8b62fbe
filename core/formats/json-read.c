/* The rows are a list of objects, objects one after another (JSON Lines), or a list inside one object. */
#include "base/limits.h"
#include "base/phrase.h"
#include "formats/json-rows.h"
#include "formats/readers.h"

static gboolean
read_list (TnJsonRows *reader)
{
  for (gboolean first = TRUE; tn_json_cursor_next (&reader->cursor, ']', &first);)
    if (!tn_json_rows_read_ahead (reader, TRUE) || !tn_json_rows_read (reader))
      return FALSE;
  return reader->cursor.fault == NULL;
}

static gboolean
is_at_end (TnJsonCursor *cursor)
{
  return tn_json_cursor_peek (cursor) == '\0' && cursor->at == cursor->end;
}

static gboolean
read_sequence (TnJsonRows *reader)
{
  if (!tn_json_rows_read_ahead (reader, FALSE))
    return FALSE;
  while (!is_at_end (&reader->cursor))
    if (!(tn_json_cursor_peek (&reader->cursor) == '[' ? read_list (reader) : tn_json_rows_read (reader)))
      return FALSE;
  return TRUE;
}

/* Looks for the lists of rows inside an object. */
typedef struct {
  TnJsonRows reader;
  const char *wanted;
  GStrvBuilder *names;
  GArray *starts; /* of TnJsonCursor */
  TnBuffer skipped;
} Finder;

static gboolean
note_list (TnJsonRows *reader)
{
  Finder *finder = (Finder *) reader;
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
  finder->skipped.length = 0;
  return tn_json_cursor_copy (&reader->cursor, &finder->skipped);
}

static gboolean
read_rows (TnJsonRows *reader, const TnGridSource *source, TnGrid *grid)
{
  /* A failed export leaves an empty file; but so does JSON Lines without rows. */
  if (is_at_end (&reader->cursor) && !tn_path_is_json_lines (source->path))
    return tn_log_fail (reader->log, "path", "%s is empty: it has not even []. Export it again.",
                        reader->shown);
  if (is_at_end (&reader->cursor))
    tn_log_warn (reader->log, "path", "%s is empty, so the table has no rows and no columns.", reader->shown);
  if (tn_json_cursor_peek (&reader->cursor) != '{' || tn_path_is_json_lines (source->path))
    return read_sequence (reader);

  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  g_autoptr (GArray) starts = g_array_new (FALSE, FALSE, sizeof (TnJsonCursor));
  Finder finder = { { .cursor = reader->cursor }, source->table, names, .starts = starts };
  const gboolean alone = tn_json_rows_walk (&finder.reader, note_list) && is_at_end (&finder.reader.cursor);

  tn_buffer_clear (&finder.skipped);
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
                 "%s is one object. Its list %s was read as the rows, and the rest left out.", reader->shown,
                 tn_named (grid->chosen).text);
  reader->cursor = g_array_index (starts, TnJsonCursor, index);
  return read_list (reader);
}

/* Drops "a" where it is only ever null, beside an "a.b". */
static void
name_columns (const TnJsonRows *reader, TnGrid *grid, guint16 *places)
{
  g_autoptr (GHashTable) parents = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  TnJsonColumn *const *columns = (TnJsonColumn *const *) reader->columns->pdata;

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
fill_grid (const TnJsonRows *reader, TnGrid *grid)
{
  g_autofree guint16 *places = g_new (guint16, TN_MAX_COLUMNS);

  name_columns (reader, grid, places);
  return tn_sparse_fill_grid (&(TnSparseRows){ reader->pieces, .places = places }, grid, reader->shown,
                              reader->workers, reader->log);
}

static void
report_fault (const TnJsonRows *reader, const char *start)
{
  const TnJsonCursor *cursor = &reader->cursor;
  const char *line_end = memrchr (start, '\n', (gsize) (cursor->at - start));
  guint64 column = 1;

  for (const char *at = line_end != NULL ? line_end + 1 : start; at < cursor->at; at++)
    column += (*at & 0xC0) != 0x80;
  tn_log_fail (reader->log, "path",
               "%s cannot be read as rows of JSON at line %u, column %" G_GUINT64_FORMAT
               ": %s. Mend the file there.",
               reader->shown, cursor->line, column, cursor->fault);
}

static gboolean
check_encoding (const TnJsonRows *reader)
{
  const char *at = reader->cursor.at, *bad = NULL;
  guint line = 1;

  if (g_utf8_validate_len (at, (gsize) (reader->cursor.end - at), &bad))
    return TRUE;
  for (; at < bad; at++)
    line += *at == '\n';
  return tn_log_fail (reader->log, "encoding",
                      "%s, line %u: the bytes are not UTF-8. Set `encoding`, or save the file as UTF-8.",
                      reader->shown, line);
}

gboolean
tn_json_read (TnGrid *grid, const TnGridSource *source, TnWorkers *workers, TnLog *log)
{
  const TnText mark = tn_text ("\xEF\xBB\xBF");
  const gsize length = g_bytes_get_size (source->bytes);
  const char *bytes = length > 0 ? g_bytes_get_data (source->bytes, NULL) : "";
  const char *start =
    bytes + (tn_text_equal ((TnText){ bytes, MIN (length, mark.length) }, mark) ? mark.length : 0);
  const TnPhrase shown = tn_named (source->shown);
  g_auto (TnJsonRows) reader;

  tn_json_rows_init (&reader, (TnJsonCursor){ start, bytes + length, .line = 1 }, shown.text, workers, log);
  const gboolean read =
    check_encoding (&reader) && read_rows (&reader, source, grid) && fill_grid (&reader, grid);

  if (reader.cursor.fault != NULL)
    report_fault (&reader, start);
  return read;
}
