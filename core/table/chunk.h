/* Some rows of a table, as a view: each column is stored cells plus row indexes, one hop deep, so nothing
 * is copied until it is shown or written. Reference-counted, and immutable once shared.
 * Calls that return a chunk or a boolean give NULL or FALSE when memory runs out. */
#pragma once

#include "platform/arena.h"
#include "platform/disk.h"
#include "table/typed.h"

/* In a list of rows: no partner, so blanks. */
#define TN_NO_ROW G_MAXUINT32

/* No row's number has the top bit, so only TN_NO_ROW can set them all. */
static inline gboolean
tn_rows_have_gaps (const guint32 *rows, guint32 count)
{
  guint32 bits = 0;

#pragma GCC unroll 4
  for (guint32 i = 0; i < count; i++)
    bits |= rows[i];
  return bits == TN_NO_ROW;
}

/* Rows to read at once, so that a batch's texts and keys stay in the first-level cache. */
#define TN_BATCH 512U
/* A good size for a chunk that a block makes. */
#define TN_CHUNK_ROWS 8192U

typedef struct TnChunk TnChunk;

/* Without columns. */
TnChunk *tn_chunk_new (guint32 n_rows);
/* Without columns, for other columns of the same rows. */
TnChunk *tn_chunk_new_for (const TnChunk *rows);
TnChunk *tn_chunk_new_from_cells (TnCells *cells);
TnChunk *tn_chunk_ref (TnChunk *chunk);
void tn_chunk_unref (TnChunk *chunk);

guint32 tn_chunk_n_rows (const TnChunk *chunk);
guint tn_chunk_n_columns (const TnChunk *chunk);

/* These add columns to a new chunk, from a source with as many rows. */
void tn_chunk_add_column (TnChunk *chunk, const TnChunk *from, guint column);
void tn_chunk_add_columns (TnChunk *chunk, const TnChunk *from);
void tn_chunk_add_cells (TnChunk *chunk, TnCells *cells);
/* Rows of the cells, such as a dictionary's. Returns room for each row's index or TN_NO_ROW, or NULL. */
guint32 *tn_chunk_add_indexed (TnChunk *chunk, TnCells *cells);
void tn_chunk_add_blank (TnChunk *chunk);
gboolean tn_chunk_add_constant (TnChunk *chunk, TnText value);
/* Finishes the builder and adds its columns. */
gboolean tn_chunk_add_built (TnChunk *chunk, TnCellsBuilder *builder);

/* Those rows, in that order; they may repeat or be TN_NO_ROW. */
TnChunk *tn_chunk_take (const TnChunk *chunk, const guint32 *rows, guint32 n_rows);
TnChunk *tn_chunk_slice (const TnChunk *chunk, guint32 first, guint32 n_rows);
/* `n_columns` columns, of which each of the chunk's is at its place, unless that is past them. The rest are
 * blank. */
TnChunk *tn_chunk_place (const TnChunk *chunk, const guint *places, guint n_columns);
/* With blanks in the columns that are not needed. */
TnChunk *tn_chunk_prune (TnChunk *chunk, const guint8 *needed);
/* A copy of the cells as text, which pins nothing else. */
TnCells *tn_chunk_copy_cells (const TnChunk *chunk);
/* A copy that pins nothing else, in which typed columns stay typed and blank ones take no room. Copies of
 * chunks whose columns are stored the same way are alike. `is_kept` is as for tn_alloc_kept. */
TnChunk *tn_chunk_copy (const TnChunk *chunk, gboolean is_kept);
/* Whether it shows all that it pins, each row once and in order. */
gboolean tn_chunk_is_compact (const TnChunk *chunk);

/* Whether their columns are stored alike and in the same places, and they pin few rows that they do not show.
 */
gboolean tn_chunks_can_concat (TnChunk *const *chunks, guint n_chunks);
/* All the rows of such chunks as one that shares their cells, or NULL. */
TnChunk *tn_chunk_concat (TnChunk *const *chunks, guint n_chunks);
/* As tn_table_weigh. */
guint64 tn_chunk_weigh (const TnChunk *chunk, GHashTable *seen);

/* For tracing a row: a mark says which rows of some table a new chunk's are. Marks follow the rows into every
 * view of them, and are lost in a copy. They also put a block's parts back in order. */
void tn_chunk_mark (TnChunk *chunk, guint table, guint32 first_row);
/* For a chunk without a mark of that table. Returns room for each row's number, or NULL. */
guint32 *tn_chunk_mark_each (TnChunk *chunk, guint table);
/* For a new chunk of all those chunks' rows. */
gboolean tn_chunk_continue_marks (TnChunk *whole, TnChunk *const *chunks, guint n_chunks);
/* TN_NO_ROW if the row has nothing from that table. */
guint32 tn_chunk_marked_row (const TnChunk *chunk, guint table, guint32 row);

/* Texts are padded, and last as long as the chunk. */
TnText tn_chunk_cell (const TnChunk *chunk, guint column, guint32 row);
void tn_chunk_read (const TnChunk *chunk, guint column, guint32 first, guint32 count, TnText *texts);

/* At most TN_BATCH rows: `count` from `first` on, or those at `offsets` from it. */
typedef struct {
  guint32 first, count;
  const guint16 *offsets;
} TnPicks;

/* Its buffers are only for tn_chunk_pick_words. */
typedef struct {
  const TnWord *values;  /* 0 for a blank */
  const guint8 *present; /* NULL if all are */
  gint64 own_values[TN_BATCH];
  guint8 own_present[TN_BATCH];
} TnWords;

/* These are the same whether a column is stored as text or typed. The first spells typed values in the arena,
 * and keeps nothing; the others give what tn_values_exact and tn_values_float would. */
void tn_chunk_pick_texts (const TnChunk *chunk, guint column, TnPicks picks, TnArena *arena, TnText *texts);
void tn_chunk_pick_exact (const TnChunk *chunk, guint column, TnPicks picks, TnType type, TnExact *values,
                          guint8 *present);
void tn_chunk_pick_floats (const TnChunk *chunk, guint column, TnPicks picks, double *values,
                           guint8 *present);
/* FALSE if a value does not fit in a word. */
gboolean tn_chunk_pick_words (const TnChunk *chunk, guint column, TnPicks picks, TnType type, TnWords *words);
/* Which cells are not empty. */
void tn_chunk_pick_filled (const TnChunk *chunk, guint column, TnPicks picks, guint8 *filled);

static inline void
tn_chunk_read_exact (const TnChunk *chunk, guint column, guint32 first, guint32 count, TnType type,
                     TnExact *values, guint8 *present)
{
  tn_chunk_pick_exact (chunk, column, (TnPicks){ first, .count = count }, type, values, present);
}

/* The buffers of a column that is all of one typed column's rows in order, or NULL. */
const TnTyped *tn_chunk_typed (const TnChunk *chunk, guint column);
/* If a column repeats far fewer cells than it has rows: those cells, and each row's index or TN_NO_ROW. */
TnCells *tn_chunk_dictionary (const TnChunk *chunk, guint column, const guint32 **indexes);

/* Whether a cell of the column may need quotes in CSV. */
gboolean tn_chunk_is_special (const TnChunk *chunk, guint column);
/* How many columns from this one on lie side by side, with none special: at least 1. */
guint tn_chunk_run_width (const TnChunk *chunk, guint column);
/* Reads such a run as tn_chunk_pick_texts does, as one text for each row with commas between its cells. */
void tn_chunk_pick_run (const TnChunk *chunk, guint column, guint width, TnPicks picks, TnArena *arena,
                        TnText *texts);

/* chunk-store.c: a stored chunk has its rows on disk. It can be counted, weighed, picked from and loaded, and
 * nothing else. Only the executor and block/held.c meet one. */

TnChunk *tn_chunk_store (const TnChunk *chunk);
/* Each row goes to the stored chunk that `pages` says. One that gets no rows stays NULL. */
gboolean tn_chunk_store_apart (const TnChunk *chunk, const guint32 *pages, guint n_pages, TnChunk **stored);
/* Stored, or paged out. */
gboolean tn_chunk_is_on_disk (const TnChunk *chunk);
/* 0 unless it is stored. */
guint64 tn_chunk_bytes_stored (const TnChunk *chunk);
/* Any other chunk gives itself. */
TnChunk *tn_chunk_load (TnChunk *chunk, TnAllocator allocate);
/* Those columns, or all in order for NULL, where one past the chunk's last is blank. */
TnChunk *tn_chunk_pick_columns (const TnChunk *chunk, const guint *columns, guint n_columns);
/* For a new chunk, which may be stored: a column that counts its rows from `first` on. */
gboolean tn_chunk_add_numbers (TnChunk *chunk, guint32 first);
/* About the memory that a copy of its rows takes. */
guint64 tn_chunk_size (const TnChunk *chunk);
/* The same rows in mapped files, where they are read like any others. Cells that lie there already are
 * shared. */
TnChunk *tn_chunk_page_out (const TnChunk *chunk);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TnChunk, tn_chunk_unref)
