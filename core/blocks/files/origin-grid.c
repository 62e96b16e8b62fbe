/* A workbook's sheet, a JSON file or a database table, which lie in memory. Each part of the grid is a block.
 */
#include "blocks/files/origin.h"

#include "formats/grid.h"
#include "io/header-names.h"
#include "table/chunk.h"

#define TAIL_ROWS 60U
#define SHOWN_ROWS 12U
#define SHOWN_COLUMNS 40U
#define SHOWN_CELL_BYTES 80

typedef struct {
  TnOrigin origin; /* first */
  TnGrid grid;
  guint32 first, end; /* the rows of the grid that are the table's */
  guint32 *part_starts;
} GridOrigin;

typedef struct {
  TnRows rows; /* first */
  const guint32 *lines;
} GridRows;

/* The part that holds this row of the grid, which becomes a row of the part. */
static const TnGridPart *
find_part (const GridOrigin *self, guint32 *row)
{
  guint part = 0;

  while (self->part_starts[part + 1] <= *row)
    part++;
  *row -= self->part_starts[part];
  return &self->grid.parts[part];
}

static gboolean
is_empty_row (const GridOrigin *self, guint32 row)
{
  const TnCells *cells = find_part (self, &row)->cells;
  return tn_cells_run (cells, row, 0, cells->n_columns).length < cells->n_columns;
}

static guint32
line_at (const GridOrigin *self, guint32 row)
{
  const TnGridPart *part = find_part (self, &row);
  return part->lines[row];
}

/* `places` gets the grid's row for each of the sample's. */
static void
sample_rows (const GridOrigin *self, guint32 first, TnSample *sample, guint32 *places)
{
  g_autofree TnText *cells = g_new (TnText, self->grid.n_columns);

  for (guint32 at = first; at < self->end && sample->n_rows < TN_SAMPLED_ROWS; at++) {
    guint32 row = at;
    const TnGridPart *part = find_part (self, &row);
    const guint64 line = part->lines[row];

    if (is_empty_row (self, at))
      continue;
    for (guint column = 0; column < self->grid.n_columns; column++)
      cells[column] = tn_cells_run (part->cells, row, column, 1);
    places[sample->n_rows] = at;
    tn_sample_add (sample, (TnSampleRow){ cells, self->grid.n_columns, .line = line,
                                          .follows_gap = sample->n_rows > 0 &&
                                                         sample->rows[sample->n_rows - 1].line + 1 < line });
  }
}

static gsize
begin (TnOrigin *origin)
{
  return ((GridOrigin *) origin)->grid.n_parts;
}

static guint64
line_of (TnRows *rows, guint32 row)
{
  return ((GridRows *) rows)->lines[row];
}

static gboolean
read_block (TnOrigin *origin, gsize block, gboolean is_kept, TnArena *arena, TnRows **rows,
            G_GNUC_UNUSED TnLog *log)
{
  const GridOrigin *self = (GridOrigin *) origin;
  const TnGridPart *part = &self->grid.parts[block];
  const guint32 start = self->part_starts[block];
  const guint32 first = CLAMP (self->first, start, self->part_starts[block + 1]) - start;
  const guint32 count = CLAMP (self->end, start + first, self->part_starts[block + 1]) - start - first;
  GridRows *found = tn_arena_new (arena, GridRows, 1);

  *found = (GridRows){ { .is_shared = count == part->cells->n_rows,
                         .is_kept = is_kept,
                         .stored = part->stored + (gsize) first * self->grid.n_columns,
                         .value_flag = TN_STORED_VALUE,
                         .arena = arena,
                         .first_line = (guint64) start + first + 1,
                         .line_of = line_of },
                       part->lines + first };
  *rows = &found->rows;
  if (found->rows.is_shared) {
    found->rows.cells = tn_cells_ref (part->cells);
    return TRUE;
  }

  g_autoptr (TnChunk) whole = tn_chunk_new_from_cells (part->cells);
  g_autoptr (TnChunk) slice = tn_chunk_slice (whole, first, count);
  return slice != NULL && (found->rows.cells = tn_chunk_copy_cells (slice)) != NULL;
}

static gboolean
sample_tail (TnOrigin *origin, TnSample *sample, G_GNUC_UNUSED TnLog *log)
{
  const GridOrigin *self = (GridOrigin *) origin;
  guint32 places[TN_SAMPLED_ROWS];

  sample_rows (self, self->end - MIN (self->end - self->first, TAIL_ROWS), sample, places);
  return TRUE;
}

static gboolean
drop_last_rows (TnOrigin *origin, guint64 count, G_GNUC_UNUSED TnLog *log)
{
  GridOrigin *self = (GridOrigin *) origin;

  while (count > 0 && self->end > self->first)
    count -= !is_empty_row (self, --self->end);
  return TRUE;
}

static void
free_origin (TnOrigin *origin)
{
  GridOrigin *self = (GridOrigin *) origin;

  tn_grid_clear (&self->grid);
  g_strfreev (origin->names);
  g_free (origin->shown);
  g_free (self->part_starts);
  g_free (self);
}

static GBytes *
load_whole (const TnSource *source, TnLog *log)
{
  const gsize size = tn_source_size (source);
  tn_autofree char *bytes = tn_new (char, size + 1);

  if (bytes == NULL || !tn_source_read (source, 0, size, bytes, log) ||
      !tn_source_check_unchanged (source, log))
    return NULL;
  char *taken = g_steal_pointer (&bytes);
  return g_bytes_new_with_free_func (taken, size, tn_free, taken);
}

static gboolean
read_grid (TnGrid *grid, const TnSource *source, TnFileType type, const TnOpening *opening, TnLog *log)
{
  const TnFileSettings *settings = opening->settings;
  const gboolean in_place = type == TN_FILE_SQLITE && !tn_source_is_copy (source);
  g_autoptr (GBytes) bytes = in_place ? NULL : load_whole (source, log);
  g_autofree const char **blanks = g_new0 (const char *, settings->blanks.length + 1);
  const TnGridSource from = { type,
                              opening->path,
                              opening->typed,
                              bytes,
                              settings->sheet,
                              settings->range,
                              settings->table,
                              blanks,
                              settings->keep_empty_rows,
                              settings->fill_merged_cells };

  for (guint i = 0; i < settings->blanks.length; i++)
    blanks[i] = tn_list_items (settings->blanks, const char *)[i];
  return (bytes != NULL || in_place) && tn_grid_read (grid, &from, opening->workers, log);
}

static void
add_choices (const TnGrid *grid, const char *setting, json_object *details)
{
  if (grid->choices != NULL)
    tn_details_add (details, "choices", setting, tn_json_strings ((const char *const *) grid->choices));
  tn_json_add_string (json_object_object_get (details, "detected"), setting, grid->chosen);
}

/* A line for each of the sheet's first rows, so that they count as `skipRows` does. */
static void
add_lines (const GridOrigin *self, json_object *details)
{
  json_object *lines = json_object_new_array ();

  for (guint32 at = 0; at < self->end && line_at (self, at) <= SHOWN_ROWS; at++) {
    g_autoptr (GString) line = g_string_new (NULL);
    guint32 row = at;
    const TnGridPart *part = find_part (self, &row);

    for (guint column = 0; column < MIN (self->grid.n_columns, SHOWN_COLUMNS); column++) {
      const TnText cell = tn_cells_run (part->cells, row, column, 1);
      g_autofree char *shown = g_utf8_make_valid (cell.bytes, (gssize) MIN (cell.length, SHOWN_CELL_BYTES));
      g_string_append_printf (line, "%s%s", column > 0 ? " | " : "", g_strdelimit (shown, "\r\n", ' '));
    }
    while (json_object_array_length (lines) + 1 < part->lines[row])
      json_object_array_add (lines, json_object_new_string (""));
    json_object_array_add (lines, json_object_new_string (line->str));
  }
  json_object_object_add (details, "lines", lines);
}

/* The grid leaves them out, so they show as gaps between its lines from that row on. */
static TnOddRows
count_empty_rows (const GridOrigin *self, guint32 from)
{
  const guint32 lead = line_at (self, from) - from;
  guint32 before = from, after = self->end - 1;
  const guint32 count = line_at (self, after) - after - lead;

  while (before + 1 < after) {
    const guint32 middle = before + (after - before) / 2;
    *(line_at (self, middle) - middle == lead ? &before : &after) = middle;
  }
  return (TnOddRows){ count, count > 0 ? line_at (self, before) + 1 : 0 };
}

static gboolean
read_heading (GridOrigin *self, const TnOpening *opening, TnLog *log)
{
  const TnHeadingOptions options = tn_heading_options (opening->settings);
  g_auto (TnSample) sample = { 0 };
  guint32 places[TN_SAMPLED_ROWS];
  TnHeading heading;

  add_lines (self, opening->details);
  while (self->first < self->end && line_at (self, self->first) <= opening->settings->skip_rows)
    self->first++;
  sample_rows (self, self->first, &sample, places);
  if (sample.n_rows == 0)
    return tn_log_fail (log, "skipRows", "%s is empty after the rows that `skipRows` leaves out.",
                        self->origin.shown);

  tn_heading_read (&heading, &sample, &options, self->origin.shown, log);
  self->origin.names = heading.names;
  self->origin.n_named = heading.n_named;
  self->first =
    heading.n_rows > 0 ? places[heading.first_row + heading.n_rows - 1] + 1 : places[heading.first_row];
  self->origin.empty_rows = count_empty_rows (self, self->first - (heading.n_rows > 0));
  tn_details_add (opening->details, "detected", "skipRows",
                  json_object_new_int64 ((gint64) sample.rows[heading.first_row].line - 1));
  return TRUE;
}

static void
index_parts (GridOrigin *self)
{
  self->part_starts = g_new0 (guint32, self->grid.n_parts + 1);
  for (guint i = 0; i < self->grid.n_parts; i++) {
    const TnCells *cells = self->grid.parts[i].cells;
    self->end = self->part_starts[i + 1] = self->part_starts[i] + cells->n_rows;
    self->origin.size += cells->starts[(gsize) cells->n_rows * cells->n_columns];
  }
}

static void
take_names (GridOrigin *self, TnLog *log)
{
  self->origin.names = self->grid.names != NULL ? g_strdupv (self->grid.names) : g_new0 (char *, 1);
  self->origin.n_named = self->grid.n_columns;
  self->origin.texts_are_no_numbers = TRUE;
  tn_header_names_settle (self->origin.names, log);
}

TnOrigin *
tn_origin_open_grid (TnSource *source, TnFileType type, const TnOpening *opening, TnLog *log)
{
  static const TnOriginClass sheet = { begin, read_block, sample_tail, drop_last_rows, NULL, free_origin };
  static const TnOriginClass records = { begin, read_block, NULL, drop_last_rows, NULL, free_origin };
  g_autoptr (TnSource) taken = source;
  GridOrigin *self = g_new0 (GridOrigin, 1);
  const gboolean is_sheet = type == TN_FILE_XLSX;
  const gboolean is_read = read_grid (&self->grid, taken, type, opening, log);

  self->origin = (TnOrigin){ is_sheet ? &sheet : &records, .shown = g_strdup (tn_source_shown (taken)) };
  self->origin.has_no_lines = type != TN_FILE_JSON;
  add_choices (&self->grid, is_sheet ? "sheet" : "table", opening->details);
  if (is_read)
    index_parts (self);
  if (is_read && !is_sheet)
    take_names (self, log);
  if (is_read && (!is_sheet || read_heading (self, opening, log)))
    return &self->origin;
  free_origin (&self->origin);
  return NULL;
}
