/* The work on one block of a file's rows, on any thread. */
#include "blocks/read/file.h"

#include "base/limits.h"

typedef struct {
  TnReadFile *file;
  guint n_columns;
  TnRows *rows;
  TnColumnStatistics *found; /* NULL where the block has been analyzed before */
  const TnText **texts;      /* for tn_rows_replace */
  guint8 *is_converted;
} Block;

static void
block_clear (Block *block)
{
  if (block->rows == NULL)
    return;
  tn_cells_unref (block->rows->cells);
  tn_chunk_unref (block->rows->typed);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Block, block_clear)

static void *
take_zeroed (TnArena *arena, gsize size)
{
  return memset (tn_arena_alloc (arena, size), 0, size);
}

static gboolean
read_block (Block *block, TnReadFile *file, gsize index, gboolean is_kept, TnArena *arena, TnLog *log)
{
  const guint n_blanks = file->settings.blanks.length;

  *block = (Block){ file, .n_columns = file->rules.n_columns };
  if (!file->source->class->next (file->source, index, is_kept, arena, &block->rows, log) ||
      (file->source->is_typed && !file->is_direct && !tn_rows_spell (block->rows, file->source->types)) ||
      (n_blanks > 0 && !tn_rows_own (block->rows)))
    return FALSE;
  if (n_blanks > 0)
    tn_blank_texts (block->rows->cells, file->blanks, n_blanks);
  return TRUE;
}

static void
analyze_column (const Block *block, guint column)
{
  const TnReadFile *file = block->file;
  tn_statistics_collect (&block->found[column], &file->known.columns[column], &file->column_rules[column],
                         block->rows, column);
}

static gboolean
merge_block (const Block *block, TnLog *log)
{
  TnReadFile *file = block->file;
  TnFileStatistics *seen = &file->seen;
  const TnCells *cells = block->rows->cells;
  const gsize n_cells = (gsize) cells->n_rows * cells->n_columns;

  pthread_mutex_lock (&file->lock);
  for (guint column = 0; column < block->n_columns; column++)
    tn_statistics_merge (&seen->columns[column], &block->found[column]);
  for (TnOddity oddity = 0; oddity < TN_N_ODDITIES; oddity++)
    tn_odd_rows_merge (&seen->odd[oddity], block->rows->odd[oddity]);
  seen->n_bytes += cells->starts[n_cells] + n_cells * sizeof *cells->starts;
  const guint64 n_rows = seen->n_rows += cells->n_rows;
  pthread_mutex_unlock (&file->lock);

  return n_rows <= TN_MAX_ROWS ||
         tn_log_fail (log, "path",
                      "file-too-many-rows|%s has more than %s rows, the most that a table can have.",
                      file->source->shown, TN_COUNT (TN_MAX_ROWS));
}

/* A later fault can show that backslashes are escapes, or that there are more columns. */
static gboolean
may_change (const Block *block)
{
  const TnSource *source = block->file->source;
  const TnCells *cells = block->rows->cells;

  return source->may_lack_columns ||
         (source->may_be_misread &&
          memchr (cells->text, '\\', cells->starts[(gsize) cells->n_rows * cells->n_columns]) != NULL);
}

gboolean
tn_read_file_analyze (TnReadFile *file, gsize index, gboolean is_first_look, TnArena *arena,
                      gboolean *is_last, TnLog *log)
{
  g_auto (Block) block = { 0 };

  if (!read_block (&block, file, index, FALSE, arena, log))
    return FALSE;
  *is_last = block.rows->is_last;
  if (index == 0 && !is_first_look)
    return TRUE;
  if (is_first_look)
    file->start_may_change = may_change (&block);
  block.found = take_zeroed (arena, block.n_columns * sizeof (TnColumnStatistics));
  for (guint column = 0; column < block.n_columns; column++)
    analyze_column (&block, column);
  return merge_block (&block, log);
}

static gboolean
convert_column (const Block *block, guint column, TnColumnStatistics *found, TnLog *log)
{
  const TnReadFile *file = block->file;
  const TnConversion conversion = { &file->inferred_types[column], &file->column_rules[column],
                                    file->source->shown, file->zone, file->settings.clock_change };

  block->is_converted[column] = TRUE;
  return tn_rows_own (block->rows) &&
         tn_column_convert (&conversion, block->rows, column, &block->texts[column], found, log);
}

/* Once only one reading is left for a column, converting its cells is analysis enough. */
static gboolean
has_one_reading (const Block *block, guint column)
{
  TnReadFile *file = block->file;
  const TnReading reading = file->inferred_types[column].how.reading;
  const guint rivals =
    (reading <= TN_READ_COMMA ? TN_NUMBER_READINGS : TN_DATE_READINGS) & ~TN_READING (reading);

  if (reading == TN_READ_AS_IS || file->known.columns[column].fitting == 0 || block->rows->stored != NULL ||
      file->column_rules[column].forced != TN_ANY)
    return FALSE;
  pthread_mutex_lock (&file->lock);
  const guint ruled_out = file->seen.columns[column].ruled_out;
  pthread_mutex_unlock (&file->lock);
  return (file->rules.settled & TN_READING (reading)) != 0 || (rivals & ~ruled_out) == 0;
}

static gboolean
analyze_by_converting (const Block *block, guint column, TnLog *log)
{
  const TnReading reading = block->file->inferred_types[column].how.reading;
  TnColumnStatistics *found = &block->found[column];

  found->fitting = (guint8) TN_READING (reading);
  return convert_column (block, column, found, log) &&
         (found->traits[reading].flags & TN_TRAITS_OF_AMOUNTS) == 0;
}

/* Whether a file with these rows as well would still give the same result. */
static gboolean
bears_out_guess (const Block *block, const TnReadTarget *target)
{
  const TnReadFile *file = block->file;
  TnInferredType *inferred_types = tn_arena_new (block->rows->arena, TnInferredType, block->n_columns);

  tn_read_file_guess_types (file, block->found, block->rows->arena, inferred_types);
  for (guint column = 0; column < block->n_columns; column++) {
    const guint place = file->places[column];

    if (tn_read_file_skips (file, column, target))
      continue;
    if (!tn_inferred_types_act_alike (&inferred_types[column], &file->inferred_types[column]) ||
        (file->is_skimmed && inferred_types[column].leans))
      return FALSE;
    if (place == TN_NO_COLUMN ||
        tn_type_equal (inferred_types[column].type, file->inferred_types[column].type))
      continue;

    const TnType guessed = target->schema->columns[place].type;
    const TnType type = tn_type_widen (guessed, inferred_types[column].type);
    const gboolean has_markers = file->known.columns[column].n_markers + block->found[column].n_markers > 0;
    if ((target->matters[place] && !tn_type_equal (type, guessed)) ||
        (has_markers && tn_type_blanks_markers (type) != tn_type_blanks_markers (guessed)))
      return FALSE;
  }
  return TRUE;
}

static gboolean
check_guess (Block *block, const TnReadTarget *target, TnLog *log)
{
  gboolean has_news = FALSE;

  block->found = take_zeroed (block->rows->arena, block->n_columns * sizeof (TnColumnStatistics));
  for (guint column = 0; column < block->n_columns; column++) {
    if (tn_read_file_skips (block->file, column, target))
      continue;
    if (!has_one_reading (block, column))
      analyze_column (block, column);
    else if (!analyze_by_converting (block, column, log))
      return FALSE;
    has_news =
      has_news || tn_statistics_has_news (&block->file->known.columns[column], &block->found[column]);
  }
  return merge_block (block, log) && (!has_news || bears_out_guess (block, target));
}

/* A forced type or a time zone may find fault with a column even if it is not used. */
static gboolean
convert_rest (const Block *block, const TnReadTarget *target, TnLog *log)
{
  for (guint column = 0; column < block->n_columns; column++) {
    const TnInferredType *inferred = &block->file->inferred_types[column];
    const gboolean is_wanted = tn_read_file_is_used (block->file, column, target);

    if (inferred->how.reading != TN_READ_AS_IS && !block->is_converted[column] &&
        (is_wanted || inferred->how.forced != TN_ANY || inferred->is_zoned) &&
        !convert_column (block, column, &(TnColumnStatistics){ 0 }, log))
      return FALSE;
    if (!is_wanted)
      block->texts[column] = NULL;
  }
  return tn_rows_replace (block->rows, block->texts);
}

static gboolean
blank_markers (const Block *block, const TnReadTarget *target)
{
  const TnReadFile *file = block->file;
  const TnColumnStatistics *found = block->found != NULL ? block->found : file->known.columns;
  guint *columns = tn_arena_new (block->rows->arena, guint, block->n_columns);
  guint count = 0;

  for (guint column = 0; column < block->n_columns; column++)
    if (found[column].n_markers > 0 && !block->is_converted[column] &&
        tn_read_file_is_used (file, column, target) &&
        tn_type_blanks_markers (target->schema->columns[file->places[column]].type))
      columns[count++] = column;
  if (count == 0)
    return TRUE;
  if (!tn_rows_own (block->rows))
    return FALSE;
  tn_blank_markers (block->rows->cells, columns, count);
  return TRUE;
}

TnChunk *
tn_read_file_convert (TnReadFile *file, gsize index, const TnReadTarget *target, TnArena *arena,
                      gboolean *is_last, TnLog *log)
{
  g_auto (Block) block = { 0 };

  if (!read_block (&block, file, index, target->keeps_rows, arena, log))
    return NULL;
  *is_last = block.rows->is_last;
  if (file->is_direct)
    return g_steal_pointer (&block.rows->typed);
  block.texts = take_zeroed (arena, block.n_columns * sizeof (TnText *));
  block.is_converted = take_zeroed (arena, block.n_columns);
  if (!file->is_sure && index > 0 && !check_guess (&block, target, log))
    return NULL;
  return convert_rest (&block, target, log) && blank_markers (&block, target)
           ? tn_chunk_new_from_cells (block.rows->cells)
           : NULL;
}
