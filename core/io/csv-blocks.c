#include "io/csv-blocks.h"

#include "base/turn.h"
#include "io/csv-kernel.h"

/* With its cells and its output, a block stays in a core's second-level cache. */
#define BLOCK_BYTES ((gsize) 1 << 17)
/* A wide table still needs enough rows in a block to pay for the work on each column. */
#define BYTES_PER_COLUMN ((gsize) 1 << 10)
#define HEADROOM ((gsize) 1 << 12)
#define LONGEST_ROW_MIB 256

struct TnCsvBlocks {
  const TnSource *source;
  const TnCsvLayout *layout;
  gsize block_bytes;
  gsize count;

  TnTurn turn; /* guards the rest */
  TnCsvState state;
  GByteArray *tail; /* the row that the blocks so far leave unfinished */
  guint64 tail_line;
  guint64 next_line;
  gboolean broken;
};

TnCsvBlocks *
tn_csv_blocks_new (const TnSource *source, const TnCsvLayout *layout)
{
  TnCsvBlocks *blocks = g_new0 (TnCsvBlocks, 1);

  blocks->source = source;
  blocks->layout = layout;
  blocks->block_bytes = MAX (BLOCK_BYTES, layout->shape.n_columns * BYTES_PER_COLUMN);
  blocks->count = (layout->end - layout->offset + blocks->block_bytes - 1) / blocks->block_bytes;
  blocks->tail = g_byte_array_new ();
  blocks->tail_line = blocks->next_line = layout->line;
  tn_turn_init (&blocks->turn);
  return blocks;
}

void
tn_csv_blocks_free (TnCsvBlocks *blocks)
{
  tn_turn_clear (&blocks->turn);
  g_byte_array_unref (blocks->tail);
  g_free (blocks);
}

gsize
tn_csv_blocks_count (const TnCsvBlocks *blocks)
{
  return blocks->count;
}

static guint64
end_of_block (const TnCsvBlocks *blocks, gsize index)
{
  return MIN (blocks->layout->offset + (index + 1) * blocks->block_bytes, blocks->layout->end);
}

static gboolean
fail_long_row (const TnCsvBlocks *blocks, TnLog *log)
{
  return tn_log_fail (log, "quote",
                      "%s, line %" G_GUINT64_FORMAT
                      ": the row that begins here goes on for more than %d MiB. If a "
                      "quote in it is never closed, mend it or set `quote` to \"\".",
                      tn_source_shown (blocks->source), blocks->tail_line, LONGEST_ROW_MIB);
}

/* Puts the earlier blocks' tail before this block's whole rows, and leaves the rest as the new tail. */
static gboolean
cut_rows (TnCsvBlocks *blocks, char *bytes, gsize length, gboolean is_last, TnCsvRows *rows, TnArena *arena)
{
  GByteArray *tail = blocks->tail;
  TnCsvSplit split =
    tn_csv_kernel ()->split ((TnText){ bytes, length }, blocks->layout->shape.dialect, &blocks->state);

  split.length = is_last ? length : split.length;
  rows->raw = (TnExcerpt){ { bytes, 0 }, blocks->tail_line, tn_source_shown (blocks->source) };
  if (split.length > 0) {
    char *start = bytes - MIN (tail->len, HEADROOM);
    if (tail->len > HEADROOM) {
      start = tn_arena_alloc (arena, tail->len + split.length);
      memcpy (start + tail->len, bytes, split.length);
    }
    if (tail->len > 0)
      memcpy (start, tail->data, tail->len);
    rows->raw.text = (TnText){ start, tail->len + split.length };
    rows->most_cells = tail->len + split.most_cells;
    rows->unchecked = split.only_ascii ? tail->len : rows->raw.text.length;
    rows->n_lines = blocks->next_line + (is_last ? split.all_lines : split.lines) - blocks->tail_line;
    blocks->tail_line = blocks->next_line + split.lines;
    g_byte_array_set_size (tail, 0);
  }
  g_byte_array_append (tail, (const guint8 *) bytes + split.length, (guint) (length - split.length));
  blocks->next_line += split.all_lines;
  return tail->len <= (gsize) LONGEST_ROW_MIB << 20;
}

gboolean
tn_csv_blocks_read (TnCsvBlocks *blocks, gsize index, TnCsvRows *rows, TnLog *log)
{
  TnArena *arena = rows->rows.arena;
  const guint64 offset = blocks->layout->offset + index * blocks->block_bytes;
  const gboolean is_last = index + 1 == blocks->count;
  gsize length = end_of_block (blocks, index) - offset;
  char *bytes = (char *) tn_arena_alloc (arena, HEADROOM + length + 2 * TN_PADDING) + HEADROOM;

  bytes += -(guintptr) bytes % TN_PADDING; /* so that no vector straddles two cache lines */
  gboolean read = tn_source_read (blocks->source, offset, length, bytes, log) &&
                  (!is_last || tn_source_check_unchanged (blocks->source, log));
  if (read && is_last && bytes[length - 1] != '\n')
    bytes[length++] = '\n';

  tn_turn_wait (&blocks->turn, index);
  read = read && !blocks->broken &&
         (cut_rows (blocks, bytes, length, is_last, rows, arena) || fail_long_row (blocks, log));
  blocks->broken = !read;
  tn_turn_pass (&blocks->turn, index);

  rows->shape = &blocks->layout->shape;
  TnExcerpt unchecked = rows->raw;
  unchecked.text.length = rows->unchecked;
  return read && tn_csv_check_text (&unchecked, log) && tn_csv_scan (rows, log);
}
