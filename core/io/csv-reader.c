#include "io/csv-reader.h"

#include "base/limits.h"
#include "base/phrase.h"
#include "io/blanking.h"
#include "io/column-survey.h"
#include "io/csv-blocks.h"

#include <pthread.h>

typedef struct {
  TnColumnSurvey *columns;
  TnOddRows empty_rows, short_rows;
  guint64 n_rows;
} Survey;

struct TnCsvReader {
  TnSource *source;
  TnCsvLayout layout;
  TnLog header_log;
  TnColumnRule *rules;
  GStrv blank_names;
  TnText *blanks;
  guint n_blanks;

  Survey known; /* that the rows are described by */
  gboolean is_sure;

  /* The pass that is under way. */
  TnCsvBlocks *blocks;
  guint8 *matters;
  gboolean keeps_rows;
  pthread_mutex_t lock;
  Survey seen;
};

static guint
width (const TnCsvReader *reader)
{
  return reader->layout.shape.n_columns;
}

static gboolean
make_rules (TnCsvReader *reader, const TnReadOptions *options)
{
  g_autoptr (TnSchema) schema = tn_schema_new ();

  reader->rules = g_new (TnColumnRule, width (reader));
  for (guint column = 0; column < width (reader); column++) {
    reader->rules[column] = (TnColumnRule){ reader->layout.names[column], TN_ANY, !options->has_blanks };
    if (options->n_types > 0)
      tn_schema_add (schema, reader->layout.names[column], tn_type_of (TN_ANY));
  }
  for (guint i = 0, column; i < options->n_types; i++) {
    if (!tn_schema_bind (schema, options->typed_names[i], tn_source_shown (reader->source), "types",
                         &reader->header_log, &column))
      return FALSE;
    reader->rules[column].forced = options->typed_kinds[i];
  }

  reader->n_blanks = options->n_blanks;
  reader->blank_names = g_new0 (char *, options->n_blanks + 1);
  reader->blanks = g_new (TnText, options->n_blanks);
  for (guint i = 0; i < options->n_blanks; i++)
    reader->blanks[i] = tn_text (reader->blank_names[i] = g_strdup (options->blanks[i]));
  return TRUE;
}

TnCsvReader *
tn_csv_reader_new (TnSource *source, const TnReadOptions *options, TnLog *log)
{
  g_autoptr (TnCsvReader) reader = g_new0 (TnCsvReader, 1);

  reader->source = source;
  pthread_mutex_init (&reader->lock, NULL);
  if (tn_csv_layout_find (&reader->layout, source, &options->csv, &reader->header_log) &&
      make_rules (reader, options))
    return g_steal_pointer (&reader);
  tn_log_move (log, &reader->header_log);
  return NULL;
}

static void
clear_pass (TnCsvReader *reader)
{
  g_clear_pointer (&reader->blocks, tn_csv_blocks_free);
  g_clear_pointer (&reader->seen.columns, g_free);
}

void
tn_csv_reader_free (TnCsvReader *reader)
{
  clear_pass (reader);
  pthread_mutex_destroy (&reader->lock);
  tn_csv_layout_clear (&reader->layout);
  tn_log_clear (&reader->header_log);
  tn_source_free (reader->source);
  g_strfreev (reader->blank_names);
  g_free (reader->known.columns);
  g_free (reader->blanks);
  g_free (reader->matters);
  g_free (reader->rules);
  g_free (reader);
}

guint64
tn_csv_reader_size (const TnCsvReader *reader)
{
  return tn_source_size (reader->source);
}

gboolean
tn_csv_reader_is_sure (const TnCsvReader *reader)
{
  return reader->is_sure;
}

static gsize
begin_pass (TnCsvReader *reader, gboolean keeps_rows)
{
  clear_pass (reader);
  reader->blocks = tn_csv_blocks_new (reader->source, &reader->layout);
  reader->seen = (Survey){ g_new0 (TnColumnSurvey, width (reader)), .empty_rows = reader->layout.empty_rows };
  reader->keeps_rows = keeps_rows;
  return tn_csv_blocks_count (reader->blocks);
}

static void
adopt_pass (TnCsvReader *reader, gboolean is_sure)
{
  g_free (reader->known.columns);
  reader->known = reader->seen;
  reader->seen.columns = NULL;
  reader->is_sure = is_sure;
}

/* One block's rows and what they hold. */
typedef struct {
  TnSurveyed surveyed; /* first, so that `line_of` can find its block */
  TnCsvRows rows;
  const TnCsvShape *shape;
  TnArena *arena;
  const guint64 *lines;
  TnColumnSurvey *columns;
} Block;

static void
block_clear (Block *block)
{
  tn_cells_unref (block->rows.cells);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Block, block_clear)

static guint64
line_of (TnSurveyed *surveyed, guint32 row)
{
  Block *block = (Block *) surveyed;
  if (block->lines == NULL)
    block->lines = tn_csv_row_lines (&block->rows, block->shape, block->arena);
  return block->lines[row];
}

static gboolean
merge_block (TnCsvReader *reader, const Block *block, TnLog *log)
{
  Survey *seen = &reader->seen;

  pthread_mutex_lock (&reader->lock);
  for (guint column = 0; column < width (reader); column++)
    tn_column_survey_merge (&seen->columns[column], &block->columns[column]);
  tn_odd_rows_merge (&seen->empty_rows, block->rows.empty_rows);
  tn_odd_rows_merge (&seen->short_rows, block->rows.short_rows);
  const guint64 n_rows = seen->n_rows += block->rows.cells->n_rows;
  pthread_mutex_unlock (&reader->lock);

  return n_rows <= TN_MAX_ROWS ||
         tn_log_fail (log, "path", "%s has more than %s rows, the most that a table can have.",
                      tn_source_shown (reader->source), tn_count (TN_MAX_ROWS).text);
}

static gboolean
read_block (TnCsvReader *reader, gsize index, TnArena *arena, const TnReadWatcher *watcher, Block *block,
            TnLog *log)
{
  *block = (Block){ .rows.kept = reader->keeps_rows, .shape = &reader->layout.shape, .arena = arena };
  if (!tn_csv_blocks_read (reader->blocks, index, &block->rows, arena, log))
    return FALSE;
  tn_blank_texts (block->rows.cells, reader->blanks, reader->n_blanks);

  block->surveyed =
    (TnSurveyed){ block->rows.cells, tn_source_shown (reader->source), block->rows.raw.line, line_of };
  block->columns = tn_arena_new (arena, TnColumnSurvey, width (reader));
  memset (block->columns, 0, width (reader) * sizeof (TnColumnSurvey));
  for (guint column = 0; column < width (reader); column++)
    if (!tn_column_survey (&block->columns[column], &reader->rules[column], &block->surveyed, column, log))
      return FALSE;
  if (watcher != NULL)
    watcher->progress (watcher, tn_csv_blocks_end (reader->blocks, index), tn_source_size (reader->source));
  return merge_block (reader, block, log);
}

static TnType
type_of (const TnCsvReader *reader, const TnColumnSurvey *columns, guint column)
{
  return tn_column_survey_type (&columns[column], &reader->rules[column]);
}

/* `found` is a survey of the cells, or of more. */
static void
blank_markers (const TnCsvReader *reader, TnCells *cells, const TnColumnSurvey *found, TnArena *arena)
{
  guint8 *marked = tn_arena_alloc (arena, width (reader));

  for (guint column = 0; column < width (reader); column++)
    marked[column] =
      found[column].n_markers > 0 && tn_type_blanks_markers (type_of (reader, reader->known.columns, column));
  tn_blank_markers (cells, marked);
}

typedef struct {
  TnCsvReader *reader;
  const TnReadWatcher *watcher;
  GPtrArray *cells; /* of each block, if they are kept */
  gsize failed_block;
  TnLog log; /* of the first block that failed */
} Pass;

static gboolean
survey_block (gpointer context, gsize index, TnWorker *worker)
{
  Pass *pass = context;
  g_auto (Block) block = { 0 };
  g_auto (TnLog) log = { 0 };

  if (read_block (pass->reader, index, &worker->arena, pass->watcher, &block, &log)) {
    if (pass->cells != NULL)
      pass->cells->pdata[index] = g_steal_pointer (&block.rows.cells);
    return TRUE;
  }

  pthread_mutex_lock (&pass->reader->lock);
  if (index < pass->failed_block) {
    pass->failed_block = index;
    tn_log_clear (&pass->log);
    tn_log_move (&pass->log, &log);
  }
  pthread_mutex_unlock (&pass->reader->lock);
  return FALSE;
}

static gboolean
survey_blocks (Pass *pass, gsize most_blocks, TnWorkers *workers, TnLog *log)
{
  const gsize n_blocks = begin_pass (pass->reader, pass->cells != NULL);

  pass->failed_block = G_MAXSIZE;
  if (pass->cells != NULL)
    g_ptr_array_set_size (pass->cells, (int) n_blocks);

  const gboolean surveyed = tn_workers_run (workers, MIN (n_blocks, most_blocks), survey_block, pass);
  tn_log_move (log, &pass->log);
  if (surveyed)
    adopt_pass (pass->reader, n_blocks <= most_blocks);
  return surveyed;
}

gboolean
tn_csv_reader_guess (TnCsvReader *reader, TnWorkers *workers, TnLog *log)
{
  return survey_blocks (&(Pass){ .reader = reader }, 1, workers, log);
}

static gboolean
finish_kept_block (gpointer context, gsize index, TnWorker *worker)
{
  const Pass *pass = context;
  blank_markers (pass->reader, g_ptr_array_index (pass->cells, index), pass->reader->known.columns,
                 &worker->arena);
  return TRUE;
}

gboolean
tn_csv_reader_survey (TnCsvReader *reader, TnTable *table, TnWorkers *workers, const TnReadWatcher *watcher,
                      TnLog *log)
{
  g_autoptr (GPtrArray) cells = g_ptr_array_new_with_free_func ((GDestroyNotify) tn_cells_unref);
  Pass pass = { reader, watcher, .cells = table != NULL ? cells : NULL };

  if (!survey_blocks (&pass, G_MAXSIZE, workers, log) ||
      !tn_workers_run (workers, cells->len, finish_kept_block, &pass))
    return FALSE;
  for (guint i = 0; i < cells->len; i++) {
    g_autoptr (TnChunk) chunk = tn_chunk_new_from_cells (g_ptr_array_index (cells, i));
    tn_table_append (table, chunk);
  }
  return TRUE;
}

static TnMessage *
doubt_of (const TnCsvReader *reader, const TnColumnSurvey *columns, guint column)
{
  return tn_column_survey_doubt (&columns[column], &reader->rules[column], tn_source_shown (reader->source));
}

void
tn_csv_reader_describe (const TnCsvReader *reader, TnSchema *schema)
{
  const TnColumnSurvey *known = reader->known.columns;

  for (guint column = 0; column < width (reader); column++) {
    TnColumn *added = tn_schema_add (schema, reader->layout.names[column], type_of (reader, known, column));
    added->doubt = doubt_of (reader, known, column);
    added->sample = known[column].sample_rank > 0 ? g_utf8_make_valid (known[column].sample, -1) : NULL;
  }
}

gsize
tn_csv_reader_start (TnCsvReader *reader, const guint8 *matters, gboolean keeps_rows)
{
  g_free (reader->matters);
  reader->matters = g_memdup2 (matters, width (reader));
  return begin_pass (reader, keeps_rows);
}

/* Whether a column that has these values as well would still give the same result. */
static gboolean
bears_out_guess (const TnCsvReader *reader, const TnColumnSurvey *more, guint column)
{
  const TnType guessed = type_of (reader, reader->known.columns, column);
  TnColumnSurvey both = reader->known.columns[column];

  tn_column_survey_merge (&both, more);
  const TnType type = tn_column_survey_type (&both, &reader->rules[column]);
  return (!reader->matters[column] || tn_type_equal (type, guessed)) &&
         (both.n_markers == 0 || tn_type_blanks_markers (type) == tn_type_blanks_markers (guessed));
}

TnChunk *
tn_csv_reader_next (TnCsvReader *reader, gsize index, TnWorker *worker, const TnReadWatcher *watcher,
                    gboolean *stale, TnLog *log)
{
  g_auto (Block) block = { 0 };

  if (!read_block (reader, index, &worker->arena, watcher, &block, log))
    return NULL;
  for (guint column = 0; column < width (reader) && !reader->is_sure; column++)
    if ((*stale = !bears_out_guess (reader, &block.columns[column], column)))
      return NULL;
  blank_markers (reader, block.rows.cells, block.columns, &worker->arena);
  return tn_chunk_new_from_cells (block.rows.cells);
}

static gboolean
has_same_doubt (const TnCsvReader *reader, guint column)
{
  g_autoptr (TnMessage) guessed = doubt_of (reader, reader->known.columns, column);
  g_autoptr (TnMessage) found = doubt_of (reader, reader->seen.columns, column);
  return g_strcmp0 (guessed != NULL ? guessed->text : NULL, found != NULL ? found->text : NULL) == 0;
}

gboolean
tn_csv_reader_end (TnCsvReader *reader)
{
  gboolean held = TRUE;

  for (guint column = 0; column < width (reader) && held && !reader->is_sure; column++)
    held = bears_out_guess (reader, &reader->seen.columns[column], column) &&
           (!reader->matters[column] || has_same_doubt (reader, column));
  adopt_pass (reader, TRUE);
  return held;
}

static void
report_markers (const TnCsvReader *reader, TnLog *log)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  guint64 count = 0;

  for (guint column = 0; column < width (reader); column++) {
    const guint64 n_markers = reader->known.columns[column].n_markers;
    if (n_markers > 0 && tn_type_blanks_markers (type_of (reader, reader->known.columns, column))) {
      g_ptr_array_add (names, reader->layout.names[column]);
      count += n_markers;
    }
  }
  if (count > 0) {
    g_autofree char *list = tn_list_names ((const char **) names->pdata, names->len);
    tn_log_note (log, "blanks",
                 "%s a marker such as NA or NULL %s read as blank, in %s. `blanks` sets which texts are.",
                 tn_counted (count, "cell with", "cells with").text, count == 1 ? "is" : "are", list);
  }
}

void
tn_csv_reader_report (const TnCsvReader *reader, TnLog *log)
{
  const char *shown = tn_source_shown (reader->source);
  const TnOddRows empty = reader->known.empty_rows;
  const TnOddRows short_rows = reader->known.short_rows;

  tn_log_copy (log, &reader->header_log);
  if (!reader->is_sure)
    return;
  if (empty.count > 0)
    tn_log_note (log, "keepEmptyRows", "Skipped %s of %s, the first on line %" G_GUINT64_FORMAT ".",
                 tn_counted (empty.count, "empty row", "empty rows").text, shown, empty.first_line);
  if (short_rows.count > 0)
    tn_log_warn (log, NULL,
                 "%s has %s with fewer than %u values, the first on line %" G_GUINT64_FORMAT
                 ". The missing values are read as blank.",
                 shown, tn_counted (short_rows.count, "short row", "short rows").text, width (reader),
                 short_rows.first_line);
  report_markers (reader, log);
}
