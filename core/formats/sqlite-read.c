#include "base/phrase.h"
#include "formats/readers.h"
#include "formats/sparse.h"
#include "formats/sqlite.h"
#include "io/paths.h"
#include "io/source.h"
#include "table/spell.h"

#include <math.h>
#include <stdio.h>

/* What a column's declared type adds to SQLite's few kinds of value. */
typedef struct {
  gboolean boolean;      /* 0 and 1 */
  gboolean long_decimal; /* its texts are numbers */
  guint scale;           /* of DECIMAL(12,2) */
  gboolean has_blobs;
} Column;

typedef struct {
  sqlite3_stmt *select;
  Column *columns;
  TnSparse *rows;
  guint32 n_rows;
  char *shown;
  TnLog *log;
} Reader;

static gboolean
fail (sqlite3 *database, const char *shown, TnLog *log)
{
  g_autofree char *cause = tn_sqlite_explain (database);

  return sqlite3_errcode (database) != SQLITE_INTERRUPT &&
         tn_log_fail (log, "path", "Cannot read %s. %s", tn_named (shown).text, cause);
}

/* Merely opening a database in WAL mode would make two files beside it. Where nobody has it open there are
 * none, and the file alone is complete. */
static gboolean
is_closed_wal (const char *path)
{
  enum { VERSION_BYTE = 18, WAL_VERSION = 2 };
  g_autofree char *real = realpath (path, NULL);
  g_autofree char *wal = g_strconcat (real, "-wal", NULL);
  FILE *file = real != NULL ? fopen (real, "re") : NULL;
  const gboolean is_wal =
    file != NULL && fseek (file, VERSION_BYTE, SEEK_SET) == 0 && fgetc (file) == WAL_VERSION;

  if (file != NULL)
    fclose (file);
  return is_wal && !g_file_test (wal, G_FILE_TEST_EXISTS);
}

/* SQLite would wait for ever on a pipe that has the name of one of a database's files. */
static gboolean
check_no_pipe (const char *path, const char *shown, TnLog *log)
{
  static const char *const suffixes[] = { "", "-journal", "-wal", "-shm" };
  g_autofree char *real = tn_path_follow (path);

  for (gsize i = 0; i < G_N_ELEMENTS (suffixes); i++) {
    g_autofree char *file = g_strconcat (real, suffixes[i], NULL);

    if (tn_source_is_fleeting (file))
      return tn_log_fail (log, "path", "Cannot read %s, because %s is a pipe or a device. Delete it.",
                          tn_named (shown).text, tn_named (file).text);
  }
  return TRUE;
}

static gboolean
open_source (const TnGridSource *source, TnWorkers *workers, sqlite3 **database)
{
  if (source->bytes == NULL)
    return tn_sqlite_open (source->path, is_closed_wal (source->path) ? "mode=ro&immutable=1" : "mode=ro",
                           workers, database);

  const sqlite3_int64 size = (sqlite3_int64) g_bytes_get_size (source->bytes);
  return tn_sqlite_open ("unnamed", "vfs=memdb", workers, database) &&
         sqlite3_deserialize (*database, "main", (guchar *) g_bytes_get_data (source->bytes, NULL), size,
                              size, SQLITE_DESERIALIZE_READONLY) == SQLITE_OK;
}

static gboolean
list_tables (sqlite3 *database, TnGrid *grid)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  g_autoptr (sqlite3_stmt) list =
    tn_sqlite_prepare (database, "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name "
                                 "NOT GLOB 'sqlite_*' ORDER BY name");
  int status = SQLITE_ERROR;

  while (list != NULL && (status = sqlite3_step (list)) == SQLITE_ROW) {
    const char *name = (const char *) sqlite3_column_text (list, 0);

    if (name != NULL && g_utf8_validate (name, -1, NULL))
      g_strv_builder_add (names, name);
  }
  grid->choices = g_strv_builder_end (names);
  return status == SQLITE_DONE;
}

static Column
describe_column (const char *declared)
{
  g_autofree char *type = g_ascii_strup (declared != NULL ? declared : "", -1);
  const char *comma = strchr (type, ',');
  const gboolean exact = g_str_has_prefix (type, "DEC") || g_str_has_prefix (type, "NUMERIC");

  return (Column){
    .boolean = g_str_has_prefix (type, "BOOL"),
    .long_decimal = g_str_equal (type, TN_SQLITE_LONG_DECIMAL),
    .scale =
      exact && comma != NULL ? (guint) MIN (g_ascii_strtoull (comma + 1, NULL, 10), TN_READ_DIGITS) : 0,
  };
}

/* At least `scale` digits after the point, unless the number has an exponent. */
static void
add_number (TnBuffer *text, TnText number, guint scale)
{
  const char *point = memchr (number.bytes, '.', number.length);

  tn_buffer_add (text, number.bytes, number.length);
  if (scale == 0 || memchr (number.bytes, 'e', number.length) != NULL)
    return;
  tn_buffer_add (text, ".", point == NULL);
  for (gsize n = point != NULL ? (gsize) (number.bytes + number.length - point - 1) : 0; n < scale; n++)
    tn_buffer_add (text, "0", 1);
}

static TnStored
add_integer (TnBuffer *text, sqlite3_int64 value, const Column *column)
{
  const gboolean boolean = column->boolean && (value == 0 || value == 1);
  char spelled[TN_SPELLING];
  const gsize length = tn_spell_exact (value, (TnType){ .kind = boolean ? TN_BOOLEAN : TN_INTEGER }, spelled);

  add_number (text, (TnText){ spelled, length }, column->scale);
  return TN_STORED_VALUE;
}

static TnStored
add_real (TnBuffer *text, double value, const Column *column)
{
  char spelled[TN_SPELLING];
  TnNumber number;
  TnExact exact = 0;

  if (!isfinite (value)) {
    add_number (text, tn_text (value < 0 ? "-Infinity" : "Infinity"), 0);
    return TN_STORED_ERROR;
  }
  gsize length = tn_spell_float (value, spelled);

  /* 1e-05 in a column of decimals is 0.00001. */
  if (column->scale > 0 && fabs (value) < 1 && tn_number_parse ((TnText){ spelled, length }, &number) &&
      -number.exponent <= (int) column->scale && tn_number_to_exact (number, (int) column->scale, &exact))
    length = tn_spell_exact (exact, tn_type_decimal (column->scale, TN_MAX_DIGITS), spelled);
  add_number (text, (TnText){ spelled, length }, column->scale);
  return TN_STORED_VALUE;
}

static TnStored
add_blob (TnBuffer *text, const guchar *bytes, int length)
{
  for (int i = 0; i < length; i++)
    tn_buffer_add (text, (char[]){ "0123456789ABCDEF"[bytes[i] >> 4], "0123456789ABCDEF"[bytes[i] & 15] }, 2);
  return TN_STORED_TEXT;
}

static gboolean
read_cell (Reader *reader, int index)
{
  sqlite3_value *value = sqlite3_column_value (reader->select, index);
  const int type = sqlite3_value_type (value);
  Column *column = &reader->columns[index];
  TnBuffer *text = &reader->rows->text;
  const gsize start = text->length;
  TnStored stored = column->long_decimal ? TN_STORED_VALUE : TN_STORED_TEXT;

  if (type == SQLITE_INTEGER) {
    stored = add_integer (text, sqlite3_value_int64 (value), column);
  } else if (type == SQLITE_FLOAT) {
    stored = add_real (text, sqlite3_value_double (value), column);
  } else if (type == SQLITE_BLOB) {
    stored = add_blob (text, sqlite3_value_blob (value), sqlite3_value_bytes (value));
    column->has_blobs = TRUE;
  } else if (type == SQLITE_TEXT) {
    const char *bytes = (const char *) sqlite3_value_text (value);
    const gsize length = (gsize) sqlite3_value_bytes (value);

    if (bytes == NULL)
      return FALSE;
    if (!g_utf8_validate_len (bytes, length, NULL))
      return tn_log_fail (
        reader->log, "path",
        "%s, row %u: the text in column %s is not UTF-8, or holds a NUL. Mend it in the database.",
        reader->shown, reader->n_rows, tn_named (sqlite3_column_name (reader->select, index)).text);
    tn_buffer_add (text, bytes, length);
  }
  tn_sparse_end_cell (reader->rows, start, (guint) index, stored);
  return TRUE;
}

static gboolean
read_rows (Reader *reader, const TnGridSource *source, TnGrid *grid)
{
  /* A view can go on for ever. The rows are held twice on their way into the grid, and grow by doubling. */
  const guint64 most_bytes = tn_memory_available () / 3;
  const TnSparse *rows = reader->rows;
  int status;

  while ((status = sqlite3_step (reader->select)) == SQLITE_ROW) {
    reader->n_rows++;
    for (guint column = 0; column < grid->n_columns; column++)
      if (!read_cell (reader, (int) column))
        return FALSE;
    tn_sparse_end_row (reader->rows, reader->n_rows, FALSE);
    if (tn_sparse_failed (rows) || rows->text.length + rows->cells.length + rows->rows.length > most_bytes)
      return FALSE;
  }
  for (guint column = 0; column < grid->n_columns; column++)
    if (reader->columns[column].has_blobs)
      tn_log_note (reader->log, NULL,
                   "%s: the column %s holds binary data, which was read as hexadecimal text.", reader->shown,
                   tn_named (grid->names[column]).text);
  return status == SQLITE_DONE || fail (sqlite3_db_handle (reader->select), source->shown, reader->log);
}

gboolean
tn_sqlite_read (TnGrid *grid, const TnGridSource *source, TnWorkers *workers, TnLog *log)
{
  g_autoptr (sqlite3) database = NULL;

  if (source->bytes == NULL && !check_no_pipe (source->path, source->shown, log))
    return FALSE;
  if (!open_source (source, workers, &database) || !list_tables (database, grid))
    return fail (database, source->shown, log);
  if (tn_grid_choose (grid, source->table, "table", "table", source->shown, log) < 0)
    return FALSE;

  /* An index that covers every column would otherwise decide the order of the rows. */
  g_autoptr (sqlite3_stmt) select =
    tn_sqlite_prepare (database, "SELECT * FROM \"%w\" NOT INDEXED", grid->chosen);
  if (select == NULL)
    return fail (database, source->shown, log);

  grid->n_columns = (guint) sqlite3_column_count (select);
  grid->names = g_new0 (char *, grid->n_columns + 1);
  g_autofree Column *columns = g_new (Column, grid->n_columns);
  for (guint i = 0; i < grid->n_columns; i++) {
    grid->names[i] = g_utf8_make_valid (sqlite3_column_name (select, (int) i), -1);
    columns[i] = describe_column (sqlite3_column_decltype (select, (int) i));
  }

  g_autofree char *shown =
    g_strdup_printf ("%s, table %s", tn_named (source->shown).text, tn_named (grid->chosen).text);
  g_autoptr (GPtrArray) pieces = tn_sparse_list_new ();
  Reader reader = { select, columns, tn_sparse_list_add (pieces), .shown = shown, .log = log };

  return read_rows (&reader, source, grid) &&
         tn_sparse_fill_grid (&(TnSparseRows){ .pieces = pieces }, grid, shown, workers, log);
}

typedef struct {
  const char *table;
  gboolean seen;
} Watch;

static int
watch_reads (void *context, int action, const char *table, G_GNUC_UNUSED const char *column,
             G_GNUC_UNUSED const char *schema, G_GNUC_UNUSED const char *view)
{
  Watch *watch = context;

  watch->seen |= action == SQLITE_READ && table != NULL && g_ascii_strcasecmp (table, watch->table) == 0;
  return SQLITE_OK;
}

gboolean
tn_sqlite_draws_on (const char *path, const char *source, const char *table)
{
  g_autoptr (sqlite3) database = NULL;
  g_auto (TnGrid) grid = { 0 };
  g_auto (TnLog) ignored = { 0 };
  Watch watch = { table, FALSE };

  /* What cannot be read fails the run before anything is written. */
  if (!check_no_pipe (path, path, &ignored) ||
      !open_source (&(TnGridSource){ .path = path }, NULL, &database) || !list_tables (database, &grid) ||
      tn_grid_choose (&grid, source, "table", "table", path, &ignored) < 0)
    return g_ascii_strcasecmp (source, table) == 0;
  sqlite3_set_authorizer (database, watch_reads, &watch);
  sqlite3_finalize (tn_sqlite_prepare (database, "SELECT * FROM \"%w\"", grid.chosen));
  return watch.seen;
}
