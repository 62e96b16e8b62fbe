/* A chunk on disk is a page: a head, a head for each column, the typed columns, the cells' lengths and the
 * text. Typed values are counted from their least in as few bytes as they need, and a cell of text has a byte
 * for its length in place of an offset. That costs about as much as a copy, where a general codec would cost
 * more than the disk. */
#include "table/chunk-parts.h"

#include "platform/bytes.h"
#include "platform/disk.h"

/* In place of a length; the length is then among the long ones. */
#define LONG_CELL G_MAXUINT8
/* In a stored chunk's places: the column that counts its rows, which is not in the page. */
#define NUMBERS (G_MAXUINT - 1)
#define LOCATED_RUNS 4096U
#define MEASURED_AT_ONCE 8U

struct TnDiskPage {
  TnShared shared;
  TnDiskSpan *span;
  guint64 size; /* once loaded */
};

typedef enum { BLANK, TEXT, TYPED } Storage;

typedef struct {
  guint32 n_columns, n_texts;
  guint64 n_text_bytes;
} Head;

typedef struct {
  gint64 least;
  TnType type;
  guint8 storage, is_special, has_blanks, width;
} ColumnHead;

/* A page in the making. */
typedef struct {
  char *bytes;
  gsize length, room;
  gsize next_length, text_start; /* places in the bytes */
  GArray *long_ones;             /* or NULL */
  guint64 size;
} Encoding;

/* Columns of text that lie side by side in one part. */
typedef struct {
  const TnChunkPart *part;
  guint column, width;
} Run;

static gboolean
grow (Encoding *encoding, gsize more)
{
  char *bytes = tn_realloc (encoding->bytes, encoding->length + more + encoding->length / 2, 1);

  if (bytes != NULL) {
    encoding->bytes = bytes;
    encoding->room = tn_block_size (bytes);
  }
  return bytes != NULL;
}

/* Room for that much more, or NULL. */
static inline char *
reserve (Encoding *encoding, gsize more)
{
  return G_LIKELY (encoding->length + more <= encoding->room) || grow (encoding, more)
           ? encoding->bytes + encoding->length
           : NULL;
}

static void
clear_encoding (Encoding *encoding)
{
  g_clear_pointer (&encoding->bytes, tn_free);
  g_clear_pointer (&encoding->long_ones, g_array_unref);
}

static gboolean
encode_typed (Encoding *encoding, const TnChunk *chunk, guint column, ColumnHead *head)
{
  const guint32 n_rows = chunk->n_rows;
  tn_autofree gint64 *values = tn_new (gint64, n_rows);
  tn_autofree guint8 *validity = tn_new (guint8, n_rows / 8 + 1);
  char *out = reserve (encoding, n_rows * sizeof (gint64) + n_rows / 8 + 1);
  gint64 least = G_MAXINT64, greatest = G_MININT64;
  TnWords words;

  if (values == NULL || validity == NULL || out == NULL)
    return FALSE;
  memset (validity, 0xFF, n_rows / 8 + 1);
  for (guint32 first = 0; first < n_rows; first += TN_BATCH) {
    const guint32 count = MIN (TN_BATCH, n_rows - first);

    tn_chunk_pick_words (chunk, column, (TnPicks){ first, .count = count }, head->type, &words);
    memcpy (values + first, words.values, count * sizeof *values);
    for (guint32 i = 0; words.present != NULL && i < count; i++) {
      validity[(first + i) / 8] ^= (guint8) (!words.present[i] << i % 8);
      head->has_blanks |= !words.present[i];
    }
  }
  for (guint32 row = 0; row < n_rows; row++) {
    least = MIN (least, values[row]);
    greatest = MAX (greatest, values[row]);
  }

  const gsize width = (g_bit_storage ((guint64) greatest - (guint64) least) + 7) / 8;
  for (guint32 row = 0; row < n_rows; row++)
    memcpy (out + row * width, &(guint64){ GUINT64_TO_LE ((guint64) values[row] - (guint64) least) },
            sizeof (guint64));
  if (head->has_blanks)
    memcpy (out + n_rows * width, validity, n_rows / 8 + 1);
  head->least = least;
  head->width = (guint8) width;
  encoding->length += n_rows * width + (head->has_blanks ? n_rows / 8 + 1 : 0);
  encoding->size += n_rows * sizeof (gint64);
  return TRUE;
}

/* The lengths of that many cells, with their separators. It may write a few more. */
static inline void
measure_cells (const guint32 *starts, gsize count, guint8 *lengths)
{
  for (gsize first = 0; first < count; first += MEASURED_AT_ONCE) {
    guint8 some[MEASURED_AT_ONCE];

    for (gsize i = 0; i < MEASURED_AT_ONCE; i++)
      some[i] = (guint8) (starts[first + i + 1] - starts[first + i]);
    memcpy (lengths + first, some, sizeof some);
  }
}

static void
list_long_cells (Encoding *encoding, const guint32 *starts, gsize count, guint8 *lengths)
{
  for (gsize i = 0; i < count; i++) {
    const guint32 length = starts[i + 1] - starts[i];

    if (G_LIKELY (length < LONG_CELL))
      continue;
    lengths[i] = LONG_CELL;
    if (encoding->long_ones == NULL)
      encoding->long_ones = g_array_new (FALSE, FALSE, sizeof (guint32));
    g_array_append_val (encoding->long_ones, length);
  }
}

/* Cells that follow each other, or blanks where there are no `starts`. */
static inline gboolean
encode_run (Encoding *encoding, const guint32 *starts, const char *text, gsize count, char separator)
{
  const TnText run = starts != NULL ? (TnText){ text + starts[0], starts[count] - starts[0] - 1 }
                                    : tn_blank_run ((guint) count);
  char *out = reserve (encoding, run.length + 1);

  if (out == NULL)
    return FALSE;

  guint8 *lengths = (guint8 *) encoding->bytes + encoding->next_length;
  encoding->length += run.length + 1;
  encoding->next_length += count;
  *tn_copy_padded (out, run) = separator;
  if (starts == NULL)
    memset (lengths, 1, count);
  else
    measure_cells (starts, count, lengths);
  if (G_UNLIKELY (run.length + 1 >= LONG_CELL) && starts != NULL)
    list_long_cells (encoding, starts, count, lengths);
  return TRUE;
}

static guint
find_runs (const TnChunk *chunk, Run *runs)
{
  guint n_runs = 0;

  for (guint column = 0; column < chunk->n_columns; column++) {
    const TnChunkPart *part = tn_chunk_part (chunk, column);
    const guint place = chunk->places[column].column;

    if (part == NULL || tn_chunk_stored_type (chunk, column) != NULL)
      continue;
    if (n_runs > 0 && runs[n_runs - 1].part == part &&
        runs[n_runs - 1].column + runs[n_runs - 1].width == place)
      runs[n_runs - 1].width++;
    else
      runs[n_runs++] = (Run){ part, place, 1 };
  }
  return n_runs;
}

/* Each row goes to the page that `pages` says, or else all to the first. Reading them in their order misses
 * the cache far less than to gather one page after another. */
static gboolean
encode_text (Encoding *encodings, const TnChunk *chunk, const guint32 *pages)
{
  g_autofree Run *runs = g_new (Run, chunk->n_columns);
  const guint n_runs = find_runs (chunk, runs);

  if (n_runs == 0 || chunk->n_rows == 0)
    return TRUE;

  const TnCells *cells = runs->part->sheet->cells[0];
  if (pages == NULL && n_runs == 1 && runs->width == cells->n_columns &&
      tn_chunk_part_is_whole (chunk, runs->part))
    return encode_run (encodings, cells->starts, cells->text, (gsize) cells->n_rows * cells->n_columns, '\n');

  const gsize batch = CLAMP (LOCATED_RUNS / n_runs, 1, TN_BATCH);
  g_autofree const guint32 **starts = g_new (const guint32 *, batch *n_runs);
  g_autofree const char **texts = g_new (const char *, batch *n_runs);
  for (guint32 first = 0; first < chunk->n_rows; first += batch) {
    const guint32 count = MIN (batch, chunk->n_rows - first);

    for (guint r = 0; r < n_runs; r++) {
      const TnChunkPart *part = runs[r].part;
      const TnSheetRows rows = { part->rows != NULL ? part->rows->at + part->first + first : NULL,
                                 part->first + first, count };
      tn_sheet_locate (part->sheet, runs[r].column, rows, starts + r * batch, texts + r * batch);
    }
    for (guint32 i = 0; i < count; i++) {
      Encoding *encoding = &encodings[pages != NULL ? pages[first + i] : 0];

      for (guint r = 0; r < n_runs; r++)
        if (!encode_run (encoding, starts[r * batch + i], texts[r * batch + i], runs[r].width,
                         r + 1 < n_runs ? ',' : '\n'))
          return FALSE;
      __builtin_prefetch (encoding->bytes + encoding->length + 128, 1);
    }
  }
  return TRUE;
}

/* All of the page up to its text, but for the lengths, which only get their room. */
static gboolean
begin_page (Encoding *encoding, const TnChunk *chunk)
{
  const gsize head_bytes = sizeof (Head) + chunk->n_columns * sizeof (ColumnHead);
  Head head = { .n_columns = chunk->n_columns };

  if (reserve (encoding, head_bytes + tn_chunk_size (chunk)) == NULL)
    return FALSE;
  encoding->length = head_bytes;
  for (guint column = 0; column < chunk->n_columns; column++) {
    const TnChunkPart *part = tn_chunk_part (chunk, column);
    const TnType *type = tn_chunk_stored_type (chunk, column);
    ColumnHead own = { .storage = type != NULL ? TYPED : part != NULL ? TEXT : BLANK };

    if (type != NULL)
      own.type = *type;
    if (type != NULL && !encode_typed (encoding, chunk, column, &own))
      return FALSE;
    own.is_special = own.storage == TEXT && part->sheet->special[chunk->places[column].column];
    head.n_texts += own.storage == TEXT;
    memcpy (encoding->bytes + sizeof head + column * sizeof own, &own, sizeof own);
  }
  memcpy (encoding->bytes, &head, sizeof head);

  const gsize n_cells = (gsize) chunk->n_rows * head.n_texts;
  if (reserve (encoding, n_cells + MEASURED_AT_ONCE) == NULL)
    return FALSE;
  encoding->next_length = encoding->length;
  encoding->text_start = encoding->length += n_cells + MEASURED_AT_ONCE;
  encoding->size += n_cells * sizeof (guint32);
  return TRUE;
}

static gboolean
end_page (Encoding *encoding)
{
  const gsize n_text_bytes = encoding->length - encoding->text_start;
  const gsize n_long_bytes = encoding->long_ones != NULL ? encoding->long_ones->len * sizeof (guint32) : 0;

  if (n_text_bytes > G_MAXUINT32 || reserve (encoding, n_long_bytes) == NULL)
    return FALSE;
  if (n_long_bytes > 0)
    memcpy (encoding->bytes + encoding->length, encoding->long_ones->data, n_long_bytes);
  encoding->length += n_long_bytes;
  encoding->size += ((Head *) encoding->bytes)->n_text_bytes = n_text_bytes;
  return TRUE;
}

static gboolean
encode (Encoding *encoding, const TnChunk *chunk)
{
  return begin_page (encoding, chunk) && encode_text (encoding, chunk, NULL) && end_page (encoding);
}

/* Moves past the column. */
static TnCells *
decode_typed (const char **bytes, const ColumnHead *head, guint32 n_rows, TnAllocator allocate)
{
  const gsize width = head->width, n_validity = head->has_blanks ? n_rows / 8 + 1 : 0;
  const guint64 mask = tn_low_bits (8 * width), least = (guint64) head->least;
  const TnTyped typed = { head->type, allocate (n_rows, sizeof (gint64)),
                          n_validity > 0 ? allocate (n_validity, 1) : NULL, NULL };
  g_autoptr (TnCells) cells = tn_cells_new_from_typed (typed, n_rows);
  const char *from = *bytes;

  if (typed.values == NULL || (n_validity > 0 && typed.validity == NULL))
    return NULL;
  for (guint32 row = 0; row < n_rows; row++)
    typed.values[row] = (gint64) ((tn_load_word (from + row * width) & mask) + least);
  if (n_validity > 0)
    memcpy (typed.validity, from + n_rows * width, n_validity);
  *bytes += n_rows * width + n_validity;
  cells->is_paged = tn_block_is_paged (typed.values);
  return g_steal_pointer (&cells);
}

static gboolean
decode_text (TnCells *cells, const char *bytes, const Head *head, TnAllocator allocate)
{
  const gsize n_cells = (gsize) cells->n_rows * cells->n_columns;
  const guint8 *lengths = (const guint8 *) bytes;
  const char *text = bytes + n_cells + MEASURED_AT_ONCE, *long_ones = text + head->n_text_bytes;
  guint32 *starts = cells->starts = allocate (n_cells + 1, sizeof (guint32));
  guint32 start = 0;

  if ((cells->text = allocate (head->n_text_bytes, 1)) == NULL || starts == NULL)
    return FALSE;
  memcpy (cells->text, text, head->n_text_bytes);
  starts[0] = 0;
  for (gsize i = 0; i < n_cells; i++) {
    guint32 length = lengths[i];

    if (G_UNLIKELY (length == LONG_CELL)) {
      memcpy (&length, long_ones, sizeof length);
      long_ones += sizeof length;
    }
    starts[i + 1] = start += length;
  }
  cells->is_paged = tn_block_is_paged (cells->text);
  return TRUE;
}

static guint
add_part (TnChunk *chunk, TnCells *cells)
{
  TnSheet *sheet = tn_sheet_new (&cells, 1);
  const guint part = tn_chunk_append_part (chunk, (TnChunkPart){ .sheet = sheet });

  tn_sheet_unref (sheet);
  return part;
}

/* The text is the last part. */
static TnChunk *
decode (const char *bytes, guint32 n_rows, TnAllocator allocate)
{
  const Head *head = (const Head *) bytes;
  const ColumnHead *columns = (const ColumnHead *) (head + 1);
  g_autoptr (TnChunk) chunk = tn_chunk_new (n_rows);
  g_autoptr (TnCells) text = tn_cells_new (head->n_texts);
  guint n_typed = 0, n_texts = 0;

  bytes = (const char *) (columns + head->n_columns);
  for (guint column = 0; column < head->n_columns; column++)
    n_typed += columns[column].storage == TYPED;
  for (const ColumnHead *column = columns; column < columns + head->n_columns; column++) {
    g_autoptr (TnCells) typed =
      column->storage == TYPED ? decode_typed (&bytes, column, n_rows, allocate) : NULL;

    if (column->storage == BLANK) {
      tn_chunk_add_blank (chunk);
    } else if (column->storage == TEXT) {
      text->special[n_texts] = column->is_special;
      tn_chunk_add_place (chunk, (TnChunkPlace){ n_typed, n_texts++ });
    } else if (typed != NULL) {
      tn_chunk_add_place (chunk, (TnChunkPlace){ add_part (chunk, typed), 0 });
    } else {
      return NULL;
    }
  }
  text->n_rows = n_rows;
  if (n_texts > 0 && !decode_text (text, bytes, head, allocate))
    return NULL;
  if (n_texts > 0)
    add_part (chunk, text);
  return g_steal_pointer (&chunk);
}

static TnChunk *
store (const Encoding *encoding, guint32 n_rows)
{
  TnDiskSpan *span = tn_disk_write (encoding->bytes, encoding->length);

  if (span == NULL)
    return NULL;

  TnChunk *stored = tn_chunk_new (n_rows);
  stored->n_columns = ((const Head *) encoding->bytes)->n_columns;
  stored->page = g_new (TnDiskPage, 1);
  *stored->page = (TnDiskPage){ { 0 }, span, encoding->size };
  return stored;
}

TnChunk *
tn_chunk_store (const TnChunk *chunk)
{
  Encoding encoding = { 0 };
  TnChunk *stored = encode (&encoding, chunk) ? store (&encoding, chunk->n_rows) : NULL;

  clear_encoding (&encoding);
  return stored;
}

/* `counts` is zeroed, and gets the rows of each. */
static gboolean
begin_pages (Encoding *encodings, guint n_pages, const TnChunk *chunk, const guint32 *pages, guint32 *counts)
{
  tn_autofree guint32 *listed = tn_new (guint32, chunk->n_rows);
  g_autofree guint32 *ends = g_new0 (guint32, n_pages);

  if (listed == NULL)
    return FALSE;
  for (guint32 row = 0; row < chunk->n_rows; row++)
    counts[pages[row]]++;
  for (guint page = 1; page < n_pages; page++)
    ends[page] = ends[page - 1] + counts[page - 1];
  for (guint32 row = 0; row < chunk->n_rows; row++)
    listed[ends[pages[row]]++] = row;
  for (guint page = 0; page < n_pages; page++) {
    if (counts[page] == 0)
      continue;

    g_autoptr (TnChunk) own = tn_chunk_take (chunk, listed + ends[page] - counts[page], counts[page]);
    if (own == NULL || !begin_page (&encodings[page], own))
      return FALSE;
  }
  return TRUE;
}

gboolean
tn_chunk_store_apart (const TnChunk *chunk, const guint32 *pages, guint n_pages, TnChunk **stored)
{
  g_autofree Encoding *encodings = g_new0 (Encoding, n_pages);
  g_autofree guint32 *counts = g_new0 (guint32, n_pages);
  gboolean goes_on =
    begin_pages (encodings, n_pages, chunk, pages, counts) && encode_text (encodings, chunk, pages);

  for (guint page = 0; page < n_pages; page++) {
    if (goes_on && counts[page] > 0)
      goes_on =
        end_page (&encodings[page]) && (stored[page] = store (&encodings[page], counts[page])) != NULL;
    clear_encoding (&encodings[page]);
  }
  return goes_on;
}

void
tn_page_unref (TnDiskPage *page)
{
  if (!tn_shared_release (&page->shared))
    return;
  tn_disk_span_free (page->span);
  g_free (page);
}

guint64
tn_chunk_bytes_stored (const TnChunk *chunk)
{
  return chunk->page != NULL ? tn_disk_span_length (chunk->page->span) : 0;
}

TnChunk *
tn_chunk_load (TnChunk *chunk, TnAllocator allocate)
{
  const TnDiskPage *page = chunk->page;

  if (page == NULL)
    return tn_chunk_ref (chunk);

  tn_autofree char *bytes = tn_alloc (tn_disk_span_length (page->span), 1);
  g_autoptr (TnChunk) all =
    bytes != NULL && tn_disk_read (page->span, bytes) ? decode (bytes, chunk->n_rows, allocate) : NULL;
  if (all == NULL || chunk->places == NULL)
    return g_steal_pointer (&all);

  g_autofree guint *columns = g_new (guint, chunk->n_columns);
  for (guint column = 0; column < chunk->n_columns; column++) {
    columns[column] = chunk->places[column].column != NUMBERS ? chunk->places[column].column : all->n_columns;
    if (chunk->places[column].column == NUMBERS && !tn_chunk_add_numbers (all, chunk->first_number))
      return NULL;
  }
  return tn_chunk_pick_columns (all, columns, chunk->n_columns);
}

gboolean
tn_chunk_add_numbers (TnChunk *chunk, guint32 first)
{
  if (chunk->page != NULL) {
    chunk->first_number = first;
    tn_chunk_add_place (chunk, (TnChunkPlace){ .column = NUMBERS });
    return TRUE;
  }

  g_autoptr (TnCells) numbers = tn_cells_new_typed (tn_type_of (TN_INTEGER), chunk->n_rows, FALSE);
  if (numbers == NULL)
    return FALSE;
  for (guint32 row = 0; row < chunk->n_rows; row++)
    numbers->typed->values[row] = first + row;
  tn_chunk_add_cells (chunk, numbers);
  return TRUE;
}

TnChunk *
tn_chunk_pick_columns (const TnChunk *chunk, const guint *columns, guint n_columns)
{
  TnChunk *picked = tn_chunk_new_for (chunk);

  picked->first_number = chunk->first_number;
  if ((picked->page = chunk->page) != NULL)
    tn_shared_hold (&picked->page->shared);
  for (guint place = 0; place < n_columns; place++) {
    const guint column = columns != NULL ? columns[place] : place;

    if (column >= chunk->n_columns && chunk->page != NULL)
      tn_chunk_add_place (picked, (TnChunkPlace){ .column = G_MAXUINT });
    else if (chunk->page != NULL)
      tn_chunk_add_place (picked,
                          chunk->places != NULL ? chunk->places[column] : (TnChunkPlace){ .column = column });
    else if (column < chunk->n_columns)
      tn_chunk_add_column (picked, chunk, column);
    else
      tn_chunk_add_blank (picked);
  }
  return picked;
}

guint64
tn_chunk_size (const TnChunk *chunk)
{
  double row_bytes = 0;

  if (chunk->page != NULL)
    return chunk->page->size;
  for (guint column = 0; column < chunk->n_columns; column++) {
    const TnChunkPart *part = tn_chunk_part (chunk, column);
    const TnCells *cells = part != NULL ? part->sheet->cells[0] : NULL;
    const gsize n_cells = cells != NULL ? (gsize) cells->n_rows * cells->n_columns : 0;

    if (n_cells > 0)
      row_bytes += cells->typed != NULL
                     ? sizeof (gint64)
                     : sizeof (guint32) + (double) cells->starts[n_cells] / (double) n_cells;
  }
  return (guint64) (row_bytes * chunk->n_rows);
}

static gboolean
page_rows (TnChunkPart *part, guint32 n_rows)
{
  TnChunkRows *rows = tn_alloc_paged (sizeof (TnChunkRows) + n_rows * sizeof (guint32), 1);

  if (rows == NULL)
    return FALSE;
  rows->shared = (TnShared){ 0 };
  memcpy (rows->at, part->rows->at + part->first, n_rows * sizeof (guint32));
  if (tn_shared_release (&part->rows->shared))
    tn_free (part->rows);
  *part = (TnChunkPart){ part->sheet, rows, 0 };
  return TRUE;
}

static gboolean
is_paged (const TnChunk *chunk, guint column)
{
  const TnChunkPart *part = tn_chunk_part (chunk, column);
  return part != NULL && part->sheet->n_cells == 1 && part->sheet->cells[0]->is_paged;
}

gboolean
tn_chunk_is_on_disk (const TnChunk *chunk)
{
  gboolean has_paged = FALSE;

  for (guint column = 0; chunk->page == NULL && column < chunk->n_columns; column++) {
    if (tn_chunk_part (chunk, column) != NULL && !is_paged (chunk, column))
      return FALSE;
    has_paged |= is_paged (chunk, column);
  }
  return chunk->page != NULL || has_paged;
}

TnChunk *
tn_chunk_page_out (const TnChunk *chunk)
{
  g_autofree guint *others = g_new (guint, chunk->n_columns);
  Encoding encoding = { 0 };

  for (guint column = 0; column < chunk->n_columns; column++)
    others[column] = is_paged (chunk, column) ? G_MAXUINT : column;

  g_autoptr (TnChunk) resident = tn_chunk_pick_columns (chunk, others, chunk->n_columns);
  g_autoptr (TnChunk) copy =
    encode (&encoding, resident) ? decode (encoding.bytes, chunk->n_rows, tn_alloc_paged) : NULL;
  g_autoptr (TnChunk) paged = tn_chunk_new_for (chunk);

  clear_encoding (&encoding);
  for (guint column = 0; copy != NULL && column < chunk->n_columns; column++)
    tn_chunk_add_column (paged, is_paged (chunk, column) ? chunk : copy, column);
  for (guint i = 0; i < paged->n_parts; i++)
    if (paged->parts[i].rows != NULL && !tn_block_is_paged (paged->parts[i].rows) &&
        !page_rows (&paged->parts[i], paged->n_rows))
      return NULL;
  return copy != NULL ? g_steal_pointer (&paged) : NULL;
}
