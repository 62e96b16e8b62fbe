#include "formats/csv/kernel.h"

#include "platform/vector.h"

/* What each of 64 bytes is. */
typedef struct {
  guint64 valid;
  guint64 breaks;      /* CR and LF, quoted or not */
  guint64 second_half; /* the LF of a CRLF */
  guint64 separators;  /* the rest are not inside quotes */
  guint64 row_ends;    /* both halves of a CRLF */
  guint64 quotes;      /* that open or close */
  guint64 inside;      /* with the opening quote, without the closing one */
} Marks;

static inline guint64
last_bit (guint64 mask, gsize length)
{
  return mask >> (MIN (length, STRIDE) - 1) & 1;
}

/* A quote that would open in the middle of a cell (5" nail) is a character, which changes the meaning of
 * those after it. */
static inline void
pair_quotes (Marks *marks, guint64 delimiters, const TnCsvState *state)
{
  for (;;) {
    marks->inside = mask_parity (marks->quotes) ^ -state->in_quotes;
    const guint64 may_open = (delimiters | marks->quotes) << 1 | (state->in_cell ^ 1);
    const guint64 stray = marks->quotes & marks->inside & ~may_open;
    if (G_LIKELY (stray == 0))
      return;
    marks->quotes ^= stray & -stray;
  }
}

static inline __attribute__ ((always_inline)) Marks
mark (const char *bytes, gsize length, TnCsvDialect dialect, TnCsvState *state)
{
  Marks marks = { .valid = tn_low_bits (length) };
  const guint64 returns = vector_equal (bytes, '\r') & marks.valid;
  const guint64 feeds = vector_equal (bytes, '\n') & marks.valid;

  marks.breaks = returns | feeds;
  marks.second_half = feeds & (returns << 1 | state->after_return);
  marks.separators = vector_equal (bytes, dialect.separator) & marks.valid;
  marks.quotes = vector_equal (bytes, dialect.quote) & marks.valid;

  const guint64 delimiters = marks.separators | marks.breaks;
  if ((marks.quotes | state->in_quotes) != 0)
    pair_quotes (&marks, delimiters, state);
  marks.separators &= ~marks.inside;
  marks.row_ends = marks.breaks & ~marks.inside;
  *state = (TnCsvState){ last_bit (marks.inside, length), last_bit (~(delimiters | marks.quotes), length),
                         last_bit (returns, length) };
  return marks;
}

static inline gsize
count_bits (guint64 mask)
{
  return (gsize) __builtin_popcountll (mask);
}

/* How many bits there are up to the highest that is set. */
static inline gsize
reach (guint64 mask)
{
  return STRIDE - (gsize) __builtin_clzll (mask);
}

/* Most bytes lie among others that have no quote and no CR, where far less has to be worked out. The last
 * ones of a text never count as such. */
static inline gboolean
is_plain (TnText raw, gsize at, char quote)
{
  return at + STRIDE < raw.length &&
         (vector_equal (raw.bytes + at, quote) | vector_equal (raw.bytes + at, '\r')) == 0;
}

static inline gboolean
is_at_rest (const TnCsvState *state)
{
  return (state->in_quotes | state->after_return) == 0;
}

/* The length up to the last line feed in the strides before `at`, of which there is one. */
static inline gsize
reach_last_feed (TnText raw, gsize at)
{
  guint64 feeds;

  do
    at -= STRIDE;
  while ((feeds = vector_equal (raw.bytes + at, '\n')) == 0);
  return at + reach (feeds);
}

/* Returns where the plain bytes from `at` on end. */
static inline gsize
split_plain (TnText raw, gsize at, TnCsvDialect dialect, TnCsvState *state, TnCsvSplit *found,
             guint64 *not_ascii)
{
  const gsize start = at;
  guint64 ends = 0, n_lines = 0, n_cells = 0, others = 0;

  for (; is_plain (raw, at, dialect.quote); at += STRIDE) {
    const guint64 feeds = vector_equal (raw.bytes + at, '\n');

    ends = feeds | vector_equal (raw.bytes + at, dialect.separator);
    n_lines += count_bits (feeds);
    n_cells += count_bits (ends);
    others |= ~vector_within (raw.bytes + at, 1, 0x7F);
  }
  if (at == start)
    return at;
  found->all_lines += n_lines;
  found->most_cells += n_cells;
  *not_ascii |= others;
  state->in_cell = ~ends >> (STRIDE - 1);
  if (n_lines > 0) {
    found->length = reach_last_feed (raw, at);
    found->lines = found->all_lines;
  }
  return at;
}

static TnCsvSplit
split (TnText raw, TnCsvDialect dialect, TnCsvState *carried)
{
  TnCsvSplit found = { 0 };
  TnCsvState state = *carried;
  guint64 not_ascii = 0;

  for (gsize at = 0; at < raw.length; at += STRIDE) {
    if (is_at_rest (&state))
      at = split_plain (raw, at, dialect, &state, &found, &not_ascii);

    const gsize left = raw.length - at;
    const Marks marks = mark (raw.bytes + at, left, dialect, &state);
    const guint64 lines = marks.breaks & ~marks.second_half;
    const guint64 row_ends =
      G_UNLIKELY (left <= STRIDE) && state.after_return ? marks.row_ends & marks.valid >> 1 : marks.row_ends;
    if (row_ends != 0) {
      found.length = at + reach (row_ends);
      found.lines = found.all_lines + count_bits (lines << (STRIDE - reach (row_ends)));
    }
    found.all_lines += count_bits (lines);
    found.most_cells += count_bits (marks.separators | marks.row_ends);
    not_ascii |= ~vector_within (raw.bytes + at, 1, 0x7F) & marks.valid;
  }
  found.only_ascii = not_ascii == 0;
  *carried = state;
  return found;
}

static inline void
overwrite (char *out, guint64 places, char byte)
{
  for (; places != 0; places &= places - 1)
    out[__builtin_ctzll (places)] = byte;
}

static inline void
mark_columns (const TnCsvSink *sink, gsize n_cells, guint64 ends, guint64 special)
{
  for (; special != 0; special &= special - 1)
    sink->special[(guint32) (n_cells + count_bits (ends & ((special & -special) - 1))) % sink->n_columns] =
      TRUE;
}

static inline guint64
first_bits (guint64 mask, gsize count)
{
  guint64 rest = mask;
  for (; count > 0 && rest != 0; count--)
    rest &= rest - 1;
  return mask ^ rest;
}

typedef struct {
  TnCsvScan done;
  gsize n_cells, whole_cells; /* all, and those of whole rows */
  guint32 length;             /* of the cells' text */
} Progress;

/* Plain bytes with commas are their own cells. Returns where they end. */
static inline gsize
scan_plain (TnText raw, gsize at, const TnCsvSink *sink, TnCsvState *state, Progress *so_far)
{
  const gsize start = at;
  char *restrict const text = sink->text;
  guint32 *restrict next = sink->starts + so_far->n_cells + 1;
  guint32 length = so_far->length;
  guint64 ends = 0, n_rows = 0;

  for (; is_plain (raw, at, '"'); at += STRIDE, length += STRIDE) {
    const guint64 feeds = vector_equal (raw.bytes + at, '\n');

    ends = feeds | vector_equal (raw.bytes + at, ',');
    vector_copy (text + length, raw.bytes + at);
    mask_list (next, ends, length + 1);
    next += count_bits (ends);
    n_rows += count_bits (feeds);
  }
  if (at == start)
    return at;
  so_far->n_cells = (gsize) (next - sink->starts) - 1;
  so_far->length = length;
  state->in_cell = ~ends >> (STRIDE - 1);
  if (n_rows > 0) {
    so_far->done.n_rows += n_rows;
    so_far->done.length = reach_last_feed (raw, at);
    for (so_far->whole_cells = so_far->n_cells;
         sink->starts[so_far->whole_cells] > length - (at - so_far->done.length);)
      so_far->whole_cells--;
  }
  return at;
}

static TnCsvScan
scan (TnText raw, TnCsvDialect dialect, gsize most_rows, TnCsvSink *out)
{
  const TnCsvSink sink = *out;
  const gboolean may_be_plain = dialect.separator == ',' && dialect.quote == '"' && most_rows >= raw.length;

  TnCsvState state = { 0 };
  guint64 after_closing = 0;
  Progress so_far = { .n_cells = sink.n_cells,
                      .whole_cells = sink.n_cells,
                      .length = sink.starts[sink.n_cells] };

  for (gsize at = 0; at < raw.length && so_far.done.n_rows < most_rows && !so_far.done.stuck; at += STRIDE) {
    if (may_be_plain && is_at_rest (&state) && after_closing == 0)
      at = scan_plain (raw, at, &sink, &state, &so_far);

    const char *bytes = raw.bytes + at;
    const Marks marks = mark (bytes, raw.length - at, dialect, &state);
    const guint64 closing = marks.quotes & ~marks.inside;
    const guint64 follow_closing = closing << 1 | after_closing;
    const guint64 kept =
      marks.valid & ~(marks.quotes & ~follow_closing) & ~(marks.second_half & ~marks.inside);
    const guint64 strays = follow_closing & marks.valid & ~(marks.quotes | marks.separators | marks.breaks);
    const guint64 ends = (marks.separators | marks.row_ends) & kept;
    const guint64 special =
      (marks.breaks | vector_equal (bytes, ',') | vector_equal (bytes, '"')) & kept & ~ends;
    guint64 row_ends = marks.row_ends & kept;

    after_closing = closing >> (STRIDE - 1);
    if (G_UNLIKELY (strays != 0 || so_far.done.n_rows + STRIDE > most_rows)) {
      so_far.done.stuck = strays != 0;
      row_ends = first_bits (row_ends & ((strays & -strays) - 1), most_rows - so_far.done.n_rows);
    }
    if (row_ends != 0) {
      so_far.done.length = at + reach (row_ends);
      so_far.whole_cells = so_far.n_cells + count_bits (ends << (STRIDE - reach (row_ends)));
    }
    so_far.done.n_rows += count_bits (row_ends);

    if (kept == G_MAXUINT64) {
      vector_copy (sink.text + so_far.length, bytes);
      mask_list (sink.starts + so_far.n_cells + 1, ends, so_far.length + 1);
    } else {
      vector_squeeze (sink.text + so_far.length, bytes, kept);
      mask_list (sink.starts + so_far.n_cells + 1, mask_squeeze (ends, kept), so_far.length + 1);
    }
    overwrite (sink.text + so_far.length, mask_squeeze (ends & vector_equal (bytes, '\r'), kept), '\n');
    if (dialect.separator != ',')
      overwrite (sink.text + so_far.length, mask_squeeze (marks.separators, kept), ',');
    mark_columns (&sink, so_far.n_cells, ends, special);
    so_far.n_cells += count_bits (ends);
    so_far.length += (guint32) count_bits (kept);
  }
  out->n_cells = so_far.whole_cells;
  return so_far.done;
}

static gsize
find_exponent (TnText raw)
{
  for (gsize at = 2; at < raw.length; at += STRIDE) {
    const char *bytes = raw.bytes + at;
    guint64 signs = vector_equal (bytes, '-');

    if (signs != 0 && (signs &= (vector_equal (bytes - 1, 'e') | vector_equal (bytes - 1, 'E')) &
                                vector_within (bytes - 2, '0', '9')) != 0)
      return at + (gsize) __builtin_ctzll (signs);
  }
  return raw.length;
}

const TnCsvKernel TN_KERNEL (tn_csv_kernel) = { split, scan, find_exponent };
