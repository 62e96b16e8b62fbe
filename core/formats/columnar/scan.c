/* Blocks are smaller than pages, so several share each decoded stretch. A thread whose block is not ready
 * decodes whichever stretch is next, for its own block or a later one, and so hardly ever waits. */
#include "formats/columnar/source.h"

#include "base/array.h"

#define BLOCK_ROWS ((guint32) TN_PIECE (32768))

typedef struct {
  guint group;
  guint32 first, n_rows; /* in the group */
  guint64 row;           /* in the file */
} Block;

typedef struct {
  TnColumnStretch stretch;
  guint64 row;
  guint32 n_rows_left; /* that no block has taken */
  gboolean is_done;
  TnStrip strip; /* empty after a failure */
  TnFindings found;
  TnLog log;
} Piece;

/* A column that is wanted. */
typedef struct {
  TnColumnStretch last;
  guint64 reached; /* the row after its pieces */
  GQueue pieces;
} Lane;

struct TnScan {
  TnColumnar *file;
  Block *blocks;
  gsize n_blocks;

  pthread_mutex_t lock; /* guards the rest */
  pthread_cond_t decoded;
  Lane *lanes;
  guint n_lanes, n_pieces, n_decoding;
  gsize n_blocks_read;
  gsize next_block; /* these two say where to look for the next piece */
  guint next_lane;
};

static gboolean
is_wanted (const TnColumnar *file, guint column)
{
  return file->source.wanted.columns == NULL || file->source.wanted.columns[column];
}

static gboolean
is_stored (const TnColumnarField *field)
{
  return field->constant == NULL && field->storage.meaning != TN_HOLDS_NOTHING;
}

static TnDecoding
start_decoding (const TnColumnar *file, guint column, TnLog *log)
{
  return (TnDecoding){ &file->fields[column].storage, file->source.types[column],
                       file->source.wanted.takes_misfits, .log = log };
}

static gboolean
may_pass (const TnColumnar *file, guint group)
{
  g_autoptr (TnChunk) extremes = tn_chunk_new (2);

  for (guint column = 0; column < file->n_fields; column++) {
    TnDecoding decoding = start_decoding (file, column, NULL);
    const char *constant = file->fields[column].constant;
    const gboolean is_ordered =
      (decoding.type.kind == TN_TEXT) == (decoding.storage->meaning == TN_HOLDS_TEXT);
    g_autoptr (TnCells) cells = constant == NULL && is_ordered && is_wanted (file, column)
                                  ? tn_columnar_extremes (file, group, column, &decoding)
                                  : NULL;

    if (cells != NULL && (decoding.found & ~TN_FOUND_BAD_TEXT) == 0)
      tn_chunk_add_cells (extremes, cells);
    else if (constant == NULL || !tn_chunk_add_constant (extremes, tn_text (constant)))
      tn_chunk_add_blank (extremes);
  }
  return file->source.wanted.test->may_pass (file->source.wanted.test, extremes);
}

TnScan *
tn_scan_new (TnColumnar *file, gsize *n_blocks)
{
  const TnWanted *wanted = &file->source.wanted;
  TnScan *scan = g_new (TnScan, 1);
  guint64 row = 0;

  *scan = (TnScan){ file, .lock = PTHREAD_MUTEX_INITIALIZER, .decoded = PTHREAD_COND_INITIALIZER };
  for (guint group = 0; group < file->n_groups && row < wanted->n_rows; row += file->group_rows[group++]) {
    const guint32 n_rows = wanted->test == NULL || may_pass (file, group)
                             ? (guint32) MIN (file->group_rows[group], wanted->n_rows - row)
                             : 0;

    for (guint32 first = 0; first < n_rows; first += BLOCK_ROWS)
      TN_APPEND (scan->blocks, scan->n_blocks,
                 ((Block){ group, first, MIN (BLOCK_ROWS, n_rows - first), row + first }));
  }
  for (guint column = 0; column < file->n_fields; column++)
    if (is_wanted (file, column) && is_stored (&file->fields[column]))
      TN_APPEND (scan->lanes, scan->n_lanes, ((Lane){ .last.column = column }));
  *n_blocks = scan->n_blocks;
  return scan;
}

static void
stretch_clear (TnColumnStretch *stretch)
{
  TnPageDictionary *dictionary = g_steal_pointer (&stretch->dictionary);

  if (dictionary == NULL || !tn_shared_release (&dictionary->shared))
    return;
  tn_cells_unref (dictionary->cells);
  g_free (dictionary);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TnColumnStretch, stretch_clear)

static void
piece_free (gpointer data)
{
  Piece *piece = data;

  stretch_clear (&piece->stretch);
  tn_strip_clear (&piece->strip);
  tn_log_clear (&piece->log);
  g_free (piece);
}

void
tn_scan_free (TnScan *scan)
{
  for (guint i = 0; i < scan->n_lanes; i++) {
    stretch_clear (&scan->lanes[i].last);
    g_queue_clear_full (&scan->lanes[i].pieces, piece_free);
  }
  g_free (scan->lanes);
  g_free (scan->blocks);
  g_free (scan);
}

static TnColumnStretch
start_group (guint group, guint column)
{
  TnPageDictionary *dictionary = g_new (TnPageDictionary, 1);

  *dictionary = (TnPageDictionary){ .lock = PTHREAD_MUTEX_INITIALIZER };
  return (TnColumnStretch){ group, column, .dictionary = dictionary };
}

static gboolean
advance (const TnColumnar *file, TnColumnStretch *stretch, guint32 until, TnDecoding *decoding)
{
  stretch->first += stretch->n_rows;
  return file->class->measure (file, stretch, until, decoding);
}

gboolean
tn_scan_tell_fault (const TnColumnar *file, guint column, const TnDecoding *decoding)
{
  if (decoding->fault == NULL)
    return FALSE;

  g_autofree char *fault =
    tn_phrase ("in the column %s, %s", TN_NAME (file->fields[column].name), decoding->fault);
  return tn_columnar_fail (file, fault, decoding->log);
}

gboolean
tn_scan_probe (const TnColumnar *file, guint group, guint column, TnDecoding *decoding)
{
  const guint32 n_rows = file->group_rows[group];
  g_auto (TnColumnStretch) stretch = start_group (group, column);

  for (guint32 done = 0; done < n_rows; done += stretch.n_rows) {
    g_auto (TnStrip) strip = { 0 };

    if (!advance (file, &stretch, done + MIN (BLOCK_ROWS, n_rows - done), decoding) ||
        !file->class->decode (file, &stretch, decoding, &strip))
      return FALSE;
  }
  return TRUE;
}

static Piece *
add_piece (TnScan *scan, Lane *lane, const Block *block)
{
  const guint column = lane->last.column;
  Piece *piece = g_new0 (Piece, 1);
  TnDecoding decoding = start_decoding (scan->file, column, &piece->log);

  if (block->first == 0) {
    stretch_clear (&lane->last);
    lane->last = start_group (block->group, column);
  }
  if (!advance (scan->file, &lane->last, block->first + block->n_rows, &decoding)) {
    lane->last.n_rows = scan->file->group_rows[block->group] - lane->last.first;
    piece->is_done = !tn_scan_tell_fault (scan->file, column, &decoding);
  }
  piece->stretch = lane->last;
  tn_shared_hold (&piece->stretch.dictionary->shared);
  piece->row = block->row - block->first + piece->stretch.first;
  piece->n_rows_left = piece->stretch.n_rows;
  lane->reached = piece->row + piece->stretch.n_rows;
  if (piece->stretch.first + piece->stretch.n_rows == scan->file->group_rows[block->group])
    stretch_clear (&lane->last);
  g_queue_push_tail (&lane->pieces, piece);
  scan->n_pieces++;
  return piece;
}

/* NULL if there is none, or if enough has been decoded ahead of that block. */
static Piece *
claim_piece (TnScan *scan, gsize for_block)
{
  const gboolean has_room = scan->n_pieces < scan->n_lanes + 2 * scan->file->n_threads;

  for (; scan->next_block < (has_room ? scan->n_blocks : for_block + 1);
       scan->next_block++, scan->next_lane = 0) {
    const Block *block = &scan->blocks[scan->next_block];

    while (scan->next_lane < scan->n_lanes) {
      Lane *lane = &scan->lanes[scan->next_lane++];
      if (lane->reached < block->row + block->n_rows)
        return add_piece (scan, lane, block);
    }
  }
  return NULL;
}

/* Finds the row to blame. A dictionary may have a bad value that no row does, and is then left behind. */
static gboolean
check_values (const TnColumnar *file, Piece *piece, const TnDecoding *decoding)
{
  const char *name = file->source.names[piece->stretch.column];
  const TnKind kind = decoding->type.kind;
  const gboolean may_misfit =
    (decoding->found & TN_FOUND_MISFIT) != 0 && kind != TN_TEXT && !file->source.wanted.takes_misfits;

  if (!may_misfit && (decoding->found & TN_FOUND_BAD_TEXT) == 0)
    return TRUE;
  for (guint32 row = 0; row < piece->stretch.n_rows; row++) {
    const TnText text = tn_chunk_cell (piece->strip.chunk, 0, row);

    if (memchr (text.bytes, '\0', text.length) != NULL)
      return tn_log_fail (&piece->log, "path",
                          "parquet-text-has-nul|%s, row %s: the text in column %s holds a NUL. Mend it where "
                          "the file was made.",
                          file->source.shown, TN_COUNT (piece->row + row + 1), TN_NAME (name));
    if (!g_utf8_validate_len (text.bytes, text.length, NULL))
      return tn_log_fail (
        &piece->log, "path",
        "column-not-utf8|%s, row %s: the text in column %s is not UTF-8. Mend it where the file was made.",
        file->source.shown, TN_COUNT (piece->row + row + 1), TN_NAME (name));
    if (may_misfit && text.length > 0 && tn_value_type (text).kind != kind &&
        (kind != TN_FLOAT || text.bytes[text.length - 1] == 'f'))
      return tn_log_fail (
        &piece->log, "types",
        "value-outside-type|%s, row %s: the column %s holds %s, which Tenon cannot keep as %s. To "
        "read the column as text, say so in `types`.",
        file->source.shown, TN_COUNT (piece->row + row + 1), TN_NAME (name), TN_VALUE (text),
        tn_type_describe (decoding->type));
  }

  TnCells *copy = tn_chunk_copy_cells (piece->strip.chunk);
  tn_strip_clear (&piece->strip);
  return tn_strip_init (&piece->strip, copy);
}

static void
decode_piece (const TnColumnar *file, Piece *piece)
{
  TnDecoding decoding = start_decoding (file, piece->stretch.column, &piece->log);

  if (!(file->class->decode (file, &piece->stretch, &decoding, &piece->strip) ||
        tn_scan_tell_fault (file, piece->stretch.column, &decoding)) ||
      !check_values (file, piece, &decoding))
    tn_strip_clear (&piece->strip);
  piece->found = decoding.found;
}

static gboolean
overlaps (const Piece *piece, const Block *block)
{
  return piece->row < block->row + block->n_rows && block->row < piece->row + piece->stretch.n_rows;
}

static gboolean
is_ready (const Lane *lane, const Block *block)
{
  for (const GList *link = lane->pieces.head; link != NULL; link = link->next)
    if (overlaps (link->data, block) && !((const Piece *) link->data)->is_done)
      return FALSE;
  return lane->reached >= block->row + block->n_rows;
}

/* FALSE if there is nothing to decode. */
static gboolean
decode_next (TnScan *scan, gsize for_block)
{
  Piece *piece = claim_piece (scan, for_block);

  if (piece == NULL)
    return FALSE;
  if (!piece->is_done) {
    scan->n_decoding++;
    pthread_mutex_unlock (&scan->lock);
    decode_piece (scan->file, piece);
    pthread_mutex_lock (&scan->lock);
    scan->n_decoding--;
  }
  piece->is_done = TRUE;
  pthread_cond_broadcast (&scan->decoded);
  return TRUE;
}

static void
make_ready (TnScan *scan, const Lane *lane, gsize block)
{
  while (!is_ready (lane, &scan->blocks[block]))
    if (!decode_next (scan, block))
      pthread_cond_wait (&scan->decoded, &scan->lock);
}

/* A stretch reaches to the end of the block that it was made for, so a block lies in one or two. */
typedef struct {
  TnStrip strips[2];
  guint n_strips;
} Slices;

static gboolean
take_slices (TnScan *scan, Lane *lane, const Block *block, Slices *slices, TnLog *log)
{
  for (GList *link = lane->pieces.head, *next; link != NULL; link = next) {
    Piece *piece = link->data;

    next = link->next;
    if (!overlaps (piece, block))
      continue;
    if (piece->strip.chunk == NULL) {
      tn_log_copy (log, &piece->log);
      return FALSE;
    }

    const guint64 first = MAX (block->row, piece->row);
    const guint32 n_rows =
      (guint32) (MIN (block->row + block->n_rows, piece->row + piece->stretch.n_rows) - first);
    slices->strips[slices->n_strips++] =
      tn_strip_slice (&piece->strip, (guint32) (first - piece->row), n_rows);
    scan->file->fields[lane->last.column].has_nan |= (piece->found & TN_FOUND_NAN) != 0;
    if ((piece->n_rows_left -= n_rows) == 0) {
      g_queue_delete_link (&lane->pieces, link);
      piece_free (piece);
      scan->n_pieces--;
    }
  }
  return TRUE;
}

static gboolean
add_column (const TnColumnar *file, guint column, const Slices *slices, TnChunk *chunk)
{
  const char *constant = file->fields[column].constant;
  g_auto (TnStrip) whole = { 0 };

  if (constant != NULL && is_wanted (file, column))
    return tn_chunk_add_constant (chunk, tn_text (constant));
  if (slices->n_strips == 0)
    tn_chunk_add_blank (chunk);
  else if (tn_strip_stack (&whole, slices->strips, slices->n_strips,
                           file->source.wanted.takes_misfits ? tn_type_of (TN_TEXT)
                                                             : file->source.types[column]))
    tn_chunk_add_column (chunk, whole.chunk, 0);
  return tn_chunk_n_columns (chunk) > column;
}

TnChunk *
tn_scan_read (TnScan *scan, gsize index, guint64 *first_row, TnLog *log)
{
  const TnColumnar *file = scan->file;
  const Block *block = &scan->blocks[index];
  g_autofree Slices *slices = g_new0 (Slices, file->n_fields);
  g_autoptr (TnChunk) chunk = tn_chunk_new (block->n_rows);
  gboolean is_read = TRUE;

  pthread_mutex_lock (&scan->lock);
  for (guint i = 0; is_read && i < scan->n_lanes; i++) {
    make_ready (scan, &scan->lanes[i], index);
    is_read = take_slices (scan, &scan->lanes[i], block, &slices[scan->lanes[i].last.column], log);
  }
  /* Later steps take blocks in turn, so this one would only wait for an earlier one whose thread decodes. */
  while (scan->n_blocks_read < index && scan->n_decoding > 0 && decode_next (scan, index))
    continue;
  scan->n_blocks_read++;
  pthread_mutex_unlock (&scan->lock);

  for (guint column = 0; column < file->n_fields; column++) {
    is_read = is_read && add_column (file, column, &slices[column], chunk);
    for (guint i = 0; i < slices[column].n_strips; i++)
      tn_strip_clear (&slices[column].strips[i]);
  }
  *first_row = block->row;
  return is_read && (index + 1 < scan->n_blocks || tn_input_file_check_unchanged (file->source.input, log))
           ? g_steal_pointer (&chunk)
           : NULL;
}
