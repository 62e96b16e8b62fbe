/* The inside of TnChunk. For table/ only. */
#pragma once

#include "table/sheet.h"

#define TN_BLANK_PART G_MAXUINT

typedef struct {
  TnShared shared;
  guint32 at[];
} TnChunkRows;

/* Row r of the chunk is row `first + r` of the sheet, or else row `rows->at[first + r]`. */
typedef struct {
  TnSheet *sheet;
  TnChunkRows *rows;
  guint32 first;
} TnChunkPart;

typedef struct {
  guint part;
  guint column;
} TnChunkPlace;

/* Numbers the rows as a part does, but has no sheet. */
typedef struct {
  guint table;
  TnChunkPart numbers;
} TnChunkMark;

typedef struct TnDiskPage TnDiskPage;
void tn_page_unref (TnDiskPage *page);

struct TnChunk {
  TnShared shared;
  guint32 n_rows;
  guint n_columns;
  guint n_parts;
  TnChunkPlace *places;
  TnChunkPart *parts;
  guint n_marks;
  TnChunkMark *marks;
  TnDiskPage *page;     /* of a stored chunk, which has no parts; any places are of the page's columns */
  guint32 first_number; /* of a stored chunk's column that counts its rows */
};

/* NULL for a column of blanks. */
static inline const TnChunkPart *
tn_chunk_part (const TnChunk *chunk, guint column)
{
  return chunk->places[column].part != TN_BLANK_PART ? &chunk->parts[chunk->places[column].part] : NULL;
}

/* NULL unless the column is stored typed. */
static inline const TnType *
tn_chunk_stored_type (const TnChunk *chunk, guint column)
{
  const TnChunkPart *part = tn_chunk_part (chunk, column);
  return part != NULL && part->sheet->cells[0]->typed != NULL ? &part->sheet->cells[0]->typed->type : NULL;
}

/* Whether it is all the rows of one cells, in order. */
static inline gboolean
tn_chunk_part_is_whole (const TnChunk *chunk, const TnChunkPart *part)
{
  return part->rows == NULL && part->sheet->n_cells == 1 && part->sheet->cells[0]->n_rows == chunk->n_rows;
}

/* With the places of its columns, but no parts. */
TnChunk *tn_chunk_new_alike (const TnChunk *chunk, guint32 n_rows);
TnChunkRows *tn_chunk_rows_new (guint32 count);
void tn_chunk_add_place (TnChunk *chunk, TnChunkPlace place);
/* Shares the sheet and the rows. Returns its index. */
guint tn_chunk_append_part (TnChunk *chunk, TnChunkPart part);
