/* Making chunks and views of them. */
#include "table/chunk-parts.h"

#include "base/array.h"

/* Missing an earlier part only repeats it, while searching them all would be quadratic in wide tables. */
#define PARTS_SEARCHED 8U

TnChunkRows *
tn_chunk_rows_new (guint32 count)
{
  TnChunkRows *rows = tn_alloc (sizeof (TnChunkRows) + count * sizeof (guint32), 1);
  if (rows != NULL)
    rows->shared = (TnShared){ 0 };
  return rows;
}

static void
rows_unref (TnChunkRows *rows)
{
  if (rows != NULL && tn_shared_release (&rows->shared))
    tn_free (rows);
}

TnChunk *
tn_chunk_new (guint32 n_rows)
{
  TnChunk *chunk = g_new0 (TnChunk, 1);
  chunk->n_rows = n_rows;
  return chunk;
}

TnChunk *
tn_chunk_new_from_cells (TnCells *cells)
{
  TnChunk *chunk = tn_chunk_new (cells->n_rows);
  tn_chunk_add_cells (chunk, cells);
  return chunk;
}

TnChunk *
tn_chunk_ref (TnChunk *chunk)
{
  tn_shared_hold (&chunk->shared);
  return chunk;
}

void
tn_chunk_unref (TnChunk *chunk)
{
  if (chunk == NULL || !tn_shared_release (&chunk->shared))
    return;
  for (guint i = 0; i < chunk->n_parts; i++) {
    tn_sheet_unref (chunk->parts[i].sheet);
    rows_unref (chunk->parts[i].rows);
  }
  for (guint i = 0; i < chunk->n_marks; i++)
    rows_unref (chunk->marks[i].numbers.rows);
  if (chunk->page != NULL)
    tn_page_unref (chunk->page);
  g_free (chunk->marks);
  g_free (chunk->parts);
  g_free (chunk->places);
  g_free (chunk);
}

guint32
tn_chunk_n_rows (const TnChunk *chunk)
{
  return chunk->n_rows;
}

guint
tn_chunk_n_columns (const TnChunk *chunk)
{
  return chunk->n_columns;
}

guint
tn_chunk_append_part (TnChunk *chunk, TnChunkPart part)
{
  tn_shared_hold (&part.sheet->shared);
  if (part.rows != NULL)
    tn_shared_hold (&part.rows->shared);
  TN_APPEND (chunk->parts, chunk->n_parts, part);
  return chunk->n_parts - 1;
}

void
tn_chunk_add_place (TnChunk *chunk, TnChunkPlace place)
{
  TN_APPEND (chunk->places, chunk->n_columns, place);
}

static gboolean
same_rows (const TnChunkPart *a, const TnChunkPart *b)
{
  return a->rows == b->rows && a->first == b->first;
}

static guint
share_part (TnChunk *chunk, const TnChunkPart *part)
{
  for (guint back = 1; back <= MIN (chunk->n_parts, PARTS_SEARCHED); back++) {
    const TnChunkPart *own = &chunk->parts[chunk->n_parts - back];
    if (own->sheet == part->sheet && same_rows (own, part))
      return chunk->n_parts - back;
  }
  return tn_chunk_append_part (chunk, *part);
}

/* The first mark of a table stands: a later column may come from a neighbouring row. */
static void
add_mark (TnChunk *chunk, guint table, TnChunkRows *rows, guint32 first)
{
  for (guint i = 0; i < chunk->n_marks; i++)
    if (chunk->marks[i].table == table)
      return;
  if (rows != NULL)
    tn_shared_hold (&rows->shared);
  TN_APPEND (chunk->marks, chunk->n_marks, ((TnChunkMark){ table, { NULL, rows, first } }));
}

static void
inherit_marks (TnChunk *chunk, const TnChunk *from, guint32 first)
{
  for (guint i = 0; i < from->n_marks; i++)
    add_mark (chunk, from->marks[i].table, from->marks[i].numbers.rows, from->marks[i].numbers.first + first);
}

void
tn_chunk_mark (TnChunk *chunk, guint table, guint32 first_row)
{
  add_mark (chunk, table, NULL, first_row);
}

guint32 *
tn_chunk_mark_each (TnChunk *chunk, guint table)
{
  TnChunkRows *rows = tn_chunk_rows_new (chunk->n_rows);

  if (rows == NULL)
    return NULL;
  add_mark (chunk, table, rows, 0);
  rows_unref (rows);
  return chunk->marks[chunk->n_marks - 1].numbers.rows->at;
}

guint32
tn_chunk_marked_row (const TnChunk *chunk, guint table, guint32 row)
{
  for (guint i = 0; i < chunk->n_marks; i++) {
    const TnChunkPart *numbers = &chunk->marks[i].numbers;
    if (chunk->marks[i].table == table)
      return numbers->rows != NULL ? numbers->rows->at[numbers->first + row] : numbers->first + row;
  }
  return TN_NO_ROW;
}

TnChunk *
tn_chunk_new_for (const TnChunk *rows)
{
  TnChunk *chunk = tn_chunk_new (rows->n_rows);
  inherit_marks (chunk, rows, 0);
  return chunk;
}

void
tn_chunk_add_column (TnChunk *chunk, const TnChunk *from, guint column)
{
  TnChunkPlace place = from->places[column];
  inherit_marks (chunk, from, 0);
  if (place.part != TN_BLANK_PART)
    place.part = share_part (chunk, &from->parts[place.part]);
  tn_chunk_add_place (chunk, place);
}

void
tn_chunk_add_columns (TnChunk *chunk, const TnChunk *from)
{
  inherit_marks (chunk, from, 0);
  for (guint column = 0; column < from->n_columns; column++)
    tn_chunk_add_column (chunk, from, column);
}

static void
add_sheet (TnChunk *chunk, TnCells *cells, TnChunkRows *rows)
{
  TnSheet *sheet = tn_sheet_new (&cells, 1);
  const guint part = tn_chunk_append_part (chunk, (TnChunkPart){ sheet, rows, 0 });

  for (guint column = 0; column < cells->n_columns; column++)
    tn_chunk_add_place (chunk, (TnChunkPlace){ part, column });
  tn_sheet_unref (sheet);
}

void
tn_chunk_add_cells (TnChunk *chunk, TnCells *cells)
{
  add_sheet (chunk, cells, NULL);
}

guint32 *
tn_chunk_add_indexed (TnChunk *chunk, TnCells *cells)
{
  TnChunkRows *rows = tn_chunk_rows_new (chunk->n_rows);

  if (rows == NULL)
    return NULL;
  add_sheet (chunk, cells, rows);
  rows_unref (rows);
  return chunk->parts[chunk->n_parts - 1].rows->at;
}

void
tn_chunk_add_blank (TnChunk *chunk)
{
  tn_chunk_add_place (chunk, (TnChunkPlace){ TN_BLANK_PART, 0 });
}

gboolean
tn_chunk_add_constant (TnChunk *chunk, TnText value)
{
  TnCellsBuilder builder;
  tn_cells_builder_init (&builder, 1, 1);
  tn_cells_builder_add (&builder, value);

  g_autoptr (TnCells) cells = tn_cells_builder_finish (&builder);
  guint32 *indexes = cells != NULL ? tn_chunk_add_indexed (chunk, cells) : NULL;
  return indexes != NULL && memset (indexes, 0, chunk->n_rows * sizeof *indexes) != NULL;
}

gboolean
tn_chunk_add_built (TnChunk *chunk, TnCellsBuilder *builder)
{
  g_autoptr (TnCells) cells = tn_cells_builder_finish (builder);
  if (cells != NULL)
    tn_chunk_add_cells (chunk, cells);
  return cells != NULL;
}

/* The same columns, for parts that the caller appends in the same order. */
TnChunk *
tn_chunk_new_alike (const TnChunk *chunk, guint32 n_rows)
{
  TnChunk *alike = tn_chunk_new (n_rows);
  if (chunk->n_columns > 0) {
    /* With the room that TN_APPEND counts on. */
    alike->places = g_new (TnChunkPlace, (gsize) 1 << g_bit_storage (chunk->n_columns));
    memcpy (alike->places, chunk->places, chunk->n_columns * sizeof (TnChunkPlace));
    alike->n_columns = chunk->n_columns;
  }
  return alike;
}

static TnChunkRows *
compose_rows (const TnChunkPart *part, const guint32 *rows, guint32 n_rows, gboolean has_gaps)
{
  TnChunkRows *composed = tn_chunk_rows_new (n_rows);
  const guint32 first = part->first, *from = part->rows != NULL ? part->rows->at + first : NULL;

  if (composed == NULL)
    return NULL;
  if (from == NULL) {
    for (guint32 i = 0; i < n_rows; i++)
      composed->at[i] = rows[i] == TN_NO_ROW ? TN_NO_ROW : first + rows[i];
  } else if (has_gaps) {
    for (guint32 i = 0; i < n_rows; i++)
      composed->at[i] = rows[i] == TN_NO_ROW ? TN_NO_ROW : from[rows[i]];
  } else {
#pragma GCC unroll 8
    for (gsize i = 0; i < n_rows; i++)
      composed->at[i] = from[rows[i]];
  }
  return composed;
}

TnChunk *
tn_chunk_take (const TnChunk *chunk, const guint32 *rows, guint32 n_rows)
{
  g_autoptr (TnChunk) taken = tn_chunk_new_alike (chunk, n_rows);
  const gboolean has_gaps = tn_rows_have_gaps (rows, n_rows);
  TnChunkRows *composed = NULL;

  for (guint i = 0; i < chunk->n_parts; i++) {
    const TnChunkPart *part = &chunk->parts[i];
    if (i == 0 || !same_rows (part, part - 1)) {
      rows_unref (composed);
      if ((composed = compose_rows (part, rows, n_rows, has_gaps)) == NULL)
        return NULL;
    }
    tn_chunk_append_part (taken, (TnChunkPart){ part->sheet, composed, 0 });
  }
  rows_unref (composed);
  for (guint i = 0; i < chunk->n_marks; i++) {
    if ((composed = compose_rows (&chunk->marks[i].numbers, rows, n_rows, has_gaps)) == NULL)
      return NULL;
    add_mark (taken, chunk->marks[i].table, composed, 0);
    rows_unref (composed);
  }
  return g_steal_pointer (&taken);
}

TnChunk *
tn_chunk_slice (const TnChunk *chunk, guint32 first, guint32 n_rows)
{
  TnChunk *slice = tn_chunk_new_alike (chunk, n_rows);
  for (const TnChunkPart *part = chunk->parts; part != TN_END (chunk->parts, chunk->n_parts); part++)
    tn_chunk_append_part (slice, (TnChunkPart){ part->sheet, part->rows, part->first + first });
  inherit_marks (slice, chunk, first);
  return slice;
}

TnChunk *
tn_chunk_place (const TnChunk *chunk, const guint *places, guint n_columns)
{
  TnChunk *placed = tn_chunk_new_for (chunk);

  for (guint column = 0; column < n_columns; column++)
    tn_chunk_add_blank (placed);
  for (guint column = 0; column < chunk->n_columns; column++)
    if (places[column] < n_columns && tn_chunk_part (chunk, column) != NULL)
      placed->places[places[column]] =
        (TnChunkPlace){ share_part (placed, tn_chunk_part (chunk, column)), chunk->places[column].column };
  return placed;
}

TnChunk *
tn_chunk_prune (TnChunk *chunk, const guint8 *needed)
{
  guint first = 0;

  while (first < chunk->n_columns && (needed[first] || tn_chunk_part (chunk, first) == NULL))
    first++;
  if (first == chunk->n_columns)
    return tn_chunk_ref (chunk);

  TnChunk *pruned = tn_chunk_new_for (chunk);
  for (guint column = 0; column < chunk->n_columns; column++) {
    if (needed[column])
      tn_chunk_add_column (pruned, chunk, column);
    else
      tn_chunk_add_blank (pruned);
  }
  return pruned;
}

static guint64
weigh_cells (const TnCells *cells)
{
  guint64 bytes = cells->typed != NULL ? cells->n_rows * sizeof (gint64) : 0;

  if (__atomic_load_n (&cells->spelling, __ATOMIC_ACQUIRE) == TN_SPELLED)
    bytes += tn_block_size (cells->text) + tn_block_size (cells->starts);
  for (guint column = 0; column < cells->n_columns; column++)
    if (__atomic_load_n (&cells->derived[column].numbers, __ATOMIC_ACQUIRE) != NULL)
      bytes += cells->n_rows * sizeof (gint64);
  return bytes;
}

guint64
tn_chunk_weigh (const TnChunk *chunk, GHashTable *seen)
{
  guint64 bytes = chunk->n_columns * sizeof (TnChunkPlace);

  for (const TnChunkPart *part = chunk->parts; part != TN_END (chunk->parts, chunk->n_parts); part++) {
    if (part->rows != NULL && g_hash_table_add (seen, part->rows))
      bytes += tn_block_size (part->rows);
    if (!g_hash_table_add (seen, part->sheet))
      continue;
    for (guint i = 0; i < part->sheet->n_cells; i++) {
      if (g_hash_table_add (seen, part->sheet->cells[i]))
        bytes += weigh_cells (part->sheet->cells[i]);
    }
  }
  return bytes;
}
