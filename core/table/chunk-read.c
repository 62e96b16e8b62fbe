/* Reading a chunk's cells. */
#include "table/chunk-parts.h"
#include "values/digit-kernel.h"
#include "values/values.h"

/* A dictionary has at most one cell for this many rows. */
#define ROWS_PER_ENTRY 4U

static inline TnSheetRows
find_rows (const TnChunkPart *part, TnPicks picks, guint32 *spare)
{
  const guint32 start = part->first + picks.first;

  if (picks.offsets == NULL)
    return (TnSheetRows){ part->rows != NULL ? part->rows->at + start : NULL, start, picks.count };
  for (guint32 i = 0; part->rows == NULL && i < picks.count; i++)
    spare[i] = start + picks.offsets[i];

  const guint32 *from = part->rows != NULL ? part->rows->at + start : NULL;
  const gsize count = from != NULL ? picks.count : 0;
#pragma GCC unroll 8
  for (gsize i = 0; i < count; i++)
    spare[i] = from[picks.offsets[i]];
  return (TnSheetRows){ spare, .count = picks.count };
}

/* Without offsets, any count will do. */
static void
read_stored_text (const TnChunk *chunk, guint column, guint width, TnPicks picks, TnText *texts)
{
  const TnChunkPart *part = tn_chunk_part (chunk, column);
  const TnColumnRun run = { chunk->places[column].column, width };
  guint32 spare[TN_BATCH];

  if (part == NULL) {
    const TnText blank = tn_blank_run (width);
    for (guint32 i = 0; i < picks.count; i++)
      texts[i] = blank;
    return;
  }

  const TnSheetRows rows = find_rows (part, picks, spare);
  if (rows.list == NULL)
    tn_sheet_read_span (part->sheet, run, rows.first, rows.count, texts);
  else
    tn_sheet_read_rows (part->sheet, run, rows.list, rows.count, texts);
}

static void
read_stored_words (const TnChunk *chunk, guint column, TnPicks picks, TnWords *words)
{
  const TnChunkPart *part = tn_chunk_part (chunk, column);
  guint32 spare[TN_BATCH];

  tn_sheet_read_words (part->sheet, find_rows (part, picks, spare), words);
}

void
tn_chunk_read (const TnChunk *chunk, guint column, guint32 first, guint32 count, TnText *texts)
{
  read_stored_text (chunk, column, 1, (TnPicks){ first, .count = count }, texts);
}

static gboolean
is_exact_number (TnKind kind)
{
  return kind == TN_INTEGER || kind == TN_DECIMAL;
}

void
tn_chunk_pick_run (const TnChunk *chunk, guint column, guint width, TnPicks picks, TnArena *arena,
                   TnText *texts)
{
  const TnType *stored = tn_chunk_stored_type (chunk, column);
  TnWords words;

  if (stored == NULL) {
    read_stored_text (chunk, column, width, picks, texts);
    return;
  }

  const TnType type = *stored;
  char *out = tn_arena_alloc (arena, picks.count * tn_typed_longest (type) + TN_SPELLING);
  read_stored_words (chunk, column, picks, &words);
  if (is_exact_number (type.kind)) {
    tn_spell_numbers (words.values, words.present, picks.count, type.scale, out, texts);
    return;
  }
  for (guint32 i = 0; i < picks.count; out += texts[i++].length)
    texts[i] =
      (TnText){ out,
                words.present == NULL || words.present[i] ? tn_typed_spell (type, words.values[i], out) : 0 };
}

void
tn_chunk_pick_texts (const TnChunk *chunk, guint column, TnPicks picks, TnArena *arena, TnText *texts)
{
  tn_chunk_pick_run (chunk, column, 1, picks, arena, texts);
}

/* Gives the power of ten that makes them values of `type`, or -1 if only the text will do. */
static int
find_words (const TnChunk *chunk, guint column, TnPicks picks, TnType type, TnWords *words)
{
  const TnChunkPart *part = tn_chunk_part (chunk, column);
  const TnType *stored = tn_chunk_stored_type (chunk, column);
  guint32 spare[TN_BATCH];

  if (stored != NULL) {
    if (stored->scale > type.scale ||
        !(stored->kind == type.kind || (is_exact_number (stored->kind) && is_exact_number (type.kind))))
      return -1;
    read_stored_words (chunk, column, picks, words);
    return type.scale - stored->scale;
  }

  const TnTyped *numbers =
    part != NULL && part->sheet->n_cells == 1 && tn_kind_is_number (type.kind)
      ? tn_cells_numbers (part->sheet->cells[0], chunk->places[column].column, type, picks.count,
                          picks.first == 0 && picks.offsets == NULL &&
                            picks.count == MIN (TN_BATCH, chunk->n_rows) &&
                            chunk->n_rows > part->sheet->cells[0]->n_rows / 2)
      : NULL;
  if (numbers == NULL)
    return -1;
  tn_typed_read (numbers, find_rows (part, picks, spare), words);
  return 0;
}

static void
copy_presence (const TnWords *words, guint32 count, guint8 *present)
{
  if (words->present != NULL)
    memcpy (present, words->present, count);
  else
    memset (present, TRUE, count);
}

static void
make_exact (const TnChunk *chunk, guint column, TnPicks picks, TnType type, const TnWords *words, int power,
            TnExact *values, guint8 *present)
{
  g_auto (TnArena) arena = { 0 };
  TnText texts[TN_BATCH];

  if (power < 0) {
    tn_chunk_pick_texts (chunk, column, picks, &arena, texts);
    tn_values_exact (texts, picks.count, type, values, present);
    return;
  }
  tn_best_kernel (tn_digit_kernel)->widen (words->values, picks.count, values);
  for (guint32 i = 0; power > 0 && i < picks.count; i++)
    values[i] *= tn_powers_of_ten[power];
  copy_presence (words, picks.count, present);
}

void
tn_chunk_pick_exact (const TnChunk *chunk, guint column, TnPicks picks, TnType type, TnExact *values,
                     guint8 *present)
{
  TnWords words;
  const int power = find_words (chunk, column, picks, type, &words);

  make_exact (chunk, column, picks, type, &words, power, values, present);
}

gboolean
tn_chunk_pick_words (const TnChunk *chunk, guint column, TnPicks picks, TnType type, TnWords *words)
{
  const int power = find_words (chunk, column, picks, type, words);
  TnExact values[TN_BATCH];
  guint8 present[TN_BATCH];

  if (power == 0)
    return TRUE;
  make_exact (chunk, column, picks, type, words, power, values, present);
  words->values = words->own_values;
  words->present =
    memchr (present, FALSE, picks.count) != NULL ? memcpy (words->own_present, present, picks.count) : NULL;
  return tn_values_narrow (values, picks.count, words->own_values);
}

void
tn_chunk_pick_floats (const TnChunk *chunk, guint column, TnPicks picks, double *values, guint8 *present)
{
  g_auto (TnArena) arena = { 0 };
  TnText texts[TN_BATCH];
  TnWords words;

  if (find_words (chunk, column, picks, tn_type_of (TN_FLOAT), &words) == 0) {
    memcpy (values, words.values, picks.count * sizeof *values);
    copy_presence (&words, picks.count, present);
    return;
  }
  tn_chunk_pick_texts (chunk, column, picks, &arena, texts);
  tn_values_float (texts, picks.count, values, present);
}

void
tn_chunk_pick_filled (const TnChunk *chunk, guint column, TnPicks picks, guint8 *filled)
{
  TnText texts[TN_BATCH];
  TnWords words;

  if (tn_chunk_stored_type (chunk, column) != NULL) {
    read_stored_words (chunk, column, picks, &words);
    copy_presence (&words, picks.count, filled);
    return;
  }
  read_stored_text (chunk, column, 1, picks, texts);
  for (guint32 i = 0; i < picks.count; i++)
    filled[i] = texts[i].length > 0;
}

const TnTyped *
tn_chunk_typed (const TnChunk *chunk, guint column)
{
  const TnChunkPart *part = tn_chunk_part (chunk, column);
  return part != NULL && tn_chunk_part_is_whole (chunk, part) ? part->sheet->cells[0]->typed : NULL;
}

TnCells *
tn_chunk_dictionary (const TnChunk *chunk, guint column, const guint32 **indexes)
{
  const TnChunkPart *part = tn_chunk_part (chunk, column);

  if (part == NULL || part->rows == NULL || part->sheet->n_cells > 1 ||
      part->sheet->cells[0]->n_columns > 1 || part->sheet->cells[0]->n_rows > chunk->n_rows / ROWS_PER_ENTRY)
    return NULL;
  *indexes = part->rows->at + part->first;
  return part->sheet->cells[0];
}

TnText
tn_chunk_cell (const TnChunk *chunk, guint column, guint32 row)
{
  TnText text;
  tn_chunk_read (chunk, column, row, 1, &text);
  return text;
}

gboolean
tn_chunk_is_special (const TnChunk *chunk, guint column)
{
  const TnChunkPlace place = chunk->places[column];
  return place.part != TN_BLANK_PART && chunk->parts[place.part].sheet->special[place.column];
}

guint
tn_chunk_run_width (const TnChunk *chunk, guint column)
{
  const TnChunkPlace *first = &chunk->places[column];
  guint width = 1;

  if (tn_chunk_is_special (chunk, column))
    return 1;
  while (column + width < chunk->n_columns && first[width].part == first->part &&
         (first->part == TN_BLANK_PART || first[width].column == first->column + width) &&
         !tn_chunk_is_special (chunk, column + width))
    width++;
  return width;
}
