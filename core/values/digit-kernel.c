/* The first 16 bytes of each text are laid side by side. The loops over them have a fixed length and only
 * arithmetic inside, which the compiler turns into vector instructions. */
#include "values/digit-kernel.h"

#include "platform/vector.h"
#include "values/digits.h"

#define HEAD 16U
#define HEADS_PER_MASK (STRIDE / HEAD)

typedef struct {
  guint64 words[TN_STRIP][2] __attribute__ ((aligned (STRIDE)));
  guint32 lengths[TN_STRIP]; /* at most HEAD + 1 */
} Strip;

/* For each text, a bit for each byte of its head. */
typedef union {
  guint16 of[TN_STRIP];
  guint64 fours[TN_STRIP / HEADS_PER_MASK];
} Bits;

/* Blanks fill the rest. */
static inline __attribute__ ((always_inline)) void
lay_out (Strip *strip, const TnText *texts, guint count)
{
  static const char nothing[HEAD];
  TnText filled[TN_STRIP];

  if (count < TN_STRIP) {
    for (guint i = 0; i < TN_STRIP; i++)
      filled[i] = i < count ? texts[i] : (TnText){ nothing, 0 };
    texts = filled;
  }
#pragma GCC unroll 8
  for (guint i = 0; i < TN_STRIP; i++)
    memcpy (strip->words[i], texts[i].bytes, HEAD);
  for (guint i = 0; i < TN_STRIP; i++)
    strip->lengths[i] = MIN ((guint32) texts[i].length, HEAD + 1);
}

static inline guint64
word_of (const Strip *strip, guint i, guint half)
{
  return GUINT64_FROM_LE (strip->words[i][half]);
}

static inline guint32
bits_of (const Bits *bits, guint i)
{
  return bits->of[G_BYTE_ORDER == G_LITTLE_ENDIAN ? i : i ^ (HEADS_PER_MASK - 1)];
}

static inline void
find_bytes (const Strip *strip, char least, char greatest, Bits *bits)
{
  for (guint i = 0; i < G_N_ELEMENTS (bits->fours); i++) {
    const char *bytes = (const char *) strip->words + i * STRIDE;
    bits->fours[i] = least == greatest ? vector_equal (bytes, least) : vector_within (bytes, least, greatest);
  }
}

static inline guint64
mask_of (const char *flags)
{
  return vector_equal (flags, TRUE);
}

/* Of a power of two. Vectors can convert to floats where they cannot count zeros. */
static inline guint32
exponent_of (guint32 power)
{
  const union {
    float value;
    guint32 bits;
  } converted = { (float) (gint32) power };
  return (converted.bits >> 23) - 127;
}

static guint64
tally_numbers (const TnText *texts, guint count, TnTally *tally)
{
  Strip strip;
  Bits digits, zeros, points, minuses;
  char is_left[TN_STRIP];
  guint32 wholes = 0, scales = 0, negative_zero = 0;

  lay_out (&strip, texts, count);
  find_bytes (&strip, '0', '9', &digits);
  find_bytes (&strip, '0', '0', &zeros);
  find_bytes (&strip, '.', '.', &points);
  find_bytes (&strip, '-', '-', &minuses);
  for (guint i = 0; i < TN_STRIP; i++) {
    const guint32 length = strip.lengths[i];
    const guint32 end = 1U << length;
    const guint32 sign = bits_of (&minuses, i) & (length > 0);
    const guint32 others = ~bits_of (&digits, i) & (end - 1) & ~sign;
    const guint32 whole_end = others != 0 ? others : end;
    const guint32 whole_bit = whole_end >> sign;
    const guint32 leading_zero = bits_of (&zeros, i) >> sign & 1;
    const guint32 faults = (others & ~bits_of (&points, i)) | (others & (others - 1)) | (others << 1 & end) |
                           (leading_zero != 0 ? whole_bit ^ 2 : whole_bit & 1) | length / HEAD;
    const guint32 taken = -(guint32) (faults == 0);
    const guint32 places = length - exponent_of (whole_end) - (others != 0);

    wholes |= whole_bit >> leading_zero & taken;
    scales |= 1U << (places & 31) & taken;
    negative_zero |= ((bits_of (&digits, i) & ~bits_of (&zeros, i) & (end - 1)) == 0) & sign & taken;
    is_left[i] = (char) ((faults != 0) & (length > 0));
  }
  tally->kinds |= (scales & 1) << TN_INTEGER | (guint) (scales > 1) << TN_DECIMAL;
  tally->wholes |= wholes;
  tally->scales |= scales;
  tally->negative_zero |= (guint8) negative_zero;
  return mask_of (is_left);
}

/* The digits of YYYY-MM-DD as numbers, with zeros for the dashes. */
typedef struct {
  guint32 year, month_and_dashes, day;
} DateDigits;

static inline DateDigits
date_digits (const Strip *strip, guint i)
{
  const guint64 head = word_of (strip, i, 0) ^ G_GUINT64_CONSTANT (0x2D30302D30303030);
  return (DateDigits){ (guint32) head, (guint32) (head >> 32), (guint16) word_of (strip, i, 1) ^ 0x3030U };
}

static inline guint32
pair_value (guint32 digits)
{
  return (digits & 0xF) * 10 + (digits >> 8 & 0xF);
}

static inline guint32
above_nine (guint32 digits)
{
  return (digits | (digits + 0x06060606)) & 0xF0F0F0F0;
}

static guint64
check_dates (const TnText *texts, guint count)
{
  const guint32 days_past_28 = 0x3BBEECC; /* two bits for each month, from January's at 2 */
  Strip strip;
  char is_left[TN_STRIP];

  lay_out (&strip, texts, count);
  for (guint i = 0; i < TN_STRIP; i++) {
    const DateDigits date = date_digits (&strip, i);
    const guint32 month = pair_value (date.month_and_dashes >> 8);
    const guint32 n_days = 28 + (days_past_28 >> (2 * month & 31) & 3);
    const guint32 faults = above_nine (date.year) | above_nine (date.month_and_dashes) |
                           above_nine (date.day) | (date.month_and_dashes & 0xFF0000FF) |
                           (strip.lengths[i] ^ 10);

    is_left[i] = (char) ((strip.lengths[i] > 0) & ((faults != 0) | (date.year == 0) | (month - 1 >= 12) |
                                                   (pair_value (date.day) - 1 >= n_days)));
  }
  return mask_of (is_left);
}

/* The two halves of a TnExact, which the compiler cannot put in a vector whole. */
typedef struct {
  gint64 halves[2];
} __attribute__ ((may_alias)) Halves;

/* A blank among the numbers of a strip. */
#define NO_NUMBER G_MININT64

static void
widen (const TnWord *restrict words, guint count, TnExact *restrict values)
{
  Halves *out = (Halves *) values;

  for (guint i = 0; i < count; i++) {
    out[i].halves[G_BYTE_ORDER == G_BIG_ENDIAN] = words[i];
    out[i].halves[G_BYTE_ORDER != G_BIG_ENDIAN] = words[i] >> 63;
  }
}

static gboolean
narrow (const TnExact *restrict values, guint count, TnWord *restrict words)
{
  const Halves *in = (const Halves *) values;
  gint64 lost = 0;

  for (guint i = 0; i < count; i++) {
    words[i] = in[i].halves[G_BYTE_ORDER == G_BIG_ENDIAN];
    lost |= in[i].halves[G_BYTE_ORDER != G_BIG_ENDIAN] ^ words[i] >> 63;
  }
  return lost == 0;
}

static void
compare (const TnWord *a, const TnWord *b, guint count, TnWord *orders)
{
  for (guint i = 0; i < count; i++)
    orders[i] = (a[i] > b[i]) - (a[i] < b[i]);
}

static void
place (const TnWord *restrict words, guint count, gint64 least, guint32 most, guint32 *restrict places)
{
  for (guint i = 0; i < count; i++)
    places[i] = (guint32) MIN ((guint64) words[i] - (guint64) least, most);
}

/* Lists those of a stride's first `count` whose byte is zero. */
static inline guint
list_zeros (const char *bytes, guint first, guint count, guint32 *indexes)
{
  const guint64 zeros = vector_equal (bytes, 0) & tn_low_bits (count);

  mask_list (indexes, zeros, first);
  return (guint) __builtin_popcountll (zeros);
}

static guint
list_within (const TnWord *words, guint count, gint64 least, guint64 span, guint32 *indexes)
{
  guint n_listed = 0;

  for (guint first = 0; first < count; first += STRIDE) {
    const guint n_here = MIN (STRIDE, count - first);
    char outside[STRIDE] = { 0 };

    for (guint i = 0; i < n_here; i++)
      outside[i] = (char) ((guint64) words[(gsize) first + i] - (guint64) least > span);
    n_listed += list_zeros (outside, first, n_here, indexes + n_listed);
  }
  return n_listed;
}

static guint
list_equal (const guint16 *numbers, guint first, guint count, guint16 wanted, guint32 *indexes)
{
  guint n_listed = 0;

  for (const guint end = first + count; first < end; first += STRIDE) {
    const guint n_here = MIN (STRIDE, end - first);
    char differs[STRIDE] = { 0 };

    for (guint i = 0; i < n_here; i++)
      differs[i] = (char) (numbers[(gsize) first + i] != wanted);
    n_listed += list_zeros (differs, first, n_here, indexes + n_listed);
  }
  return n_listed;
}

static void
rank (const guint32 (*bits)[2], guint32 *places, guint count)
{
  for (guint i = 0; i < count; i++) {
    const guint32 *word = bits[places[i] / 32];
    const guint32 up_to_own = word[0] << (31 - places[i] % 32);

    places[i] = (word[1] + (guint32) __builtin_popcount (up_to_own) - 1) | ((up_to_own >> 31) - 1);
  }
}

static void
widen_marked (const gint64 *restrict numbers, guint count, TnExact *restrict values, guint8 *restrict present)
{
  Halves *out = (Halves *) values;

  for (guint i = 0; i < count; i++) {
    const gint64 number = numbers[i] != NO_NUMBER ? numbers[i] : 0;

    out[i].halves[G_BYTE_ORDER == G_BIG_ENDIAN] = number;
    out[i].halves[G_BYTE_ORDER != G_BIG_ENDIAN] = number >> 63;
    present[i] = numbers[i] != NO_NUMBER;
  }
}

/* GCC leaves a loop with shifts of this kind scalar, so it is written in vectors. */
typedef guint64 Words __attribute__ ((vector_size (VECTOR_BYTES)));
#define N_WORDS (VECTOR_BYTES / sizeof (guint64))

/* Words moved towards their ends, or back. Nothing is left after 8 bytes. */
static inline Words
forward (Words words, Words bytes)
{
  return words << (8 * bytes & 63) & (Words) (bytes < 8);
}

static inline Words
backward (Words words, Words bytes)
{
  return words >> (8 * bytes & 63) & (Words) (bytes < 8);
}

/* As TN_FOLD_DIGITS, in narrower lanes: most processors cannot multiply vectors of whole words. */
static inline Words
fold_digits (Words digits)
{
  typedef guint16 Pairs __attribute__ ((vector_size (VECTOR_BYTES)));
  typedef guint32 Fours __attribute__ ((vector_size (VECTOR_BYTES)));
  const Pairs pairs = ((Pairs) digits & 0x0F0F) * (10 * 0x100 + 1) >> 8;
  const Fours fours = (Fours) pairs * (100 * 0x10000 + 1) >> 16;
  const Words halves = (Words) (fours * (Fours) ((Words){ 0 } + 0x100000000 + 10000));

  return (halves & 0xFFFFFFFF) + (halves >> 32);
}

/* Each number is moved so that its point, or the place of one, comes `scale` bytes before the head's end. The
 * bytes that are then no digits count as zeros, and the point's is closed up. */
static inline Words
align_and_read (Words first, Words second, Words length, Words shift, guint scale)
{
  const guint64 before_point = scale > 0 ? tn_low_bits (8 * (7 - scale)) : 0;
  const guint64 after_point = scale > 0 ? ~tn_low_bits (8 * (8 - scale)) : G_MAXUINT64;
  const Words all = ~(Words){ 0 };
  const Words negative = (Words) ((first & 0xFF) == '-');

  first &= ~forward (all, length) & ~(negative & 0xFF);
  second &= backward (all, HEAD - length);

  Words high = forward (first, shift);
  Words low = forward (second, shift) | backward (first, 8 - shift) | forward (first, shift - 8);
  low = (low & before_point) << 8 | (low & after_point);
  const Words number =
    ((fold_digits (high) * (scale > 0 ? 10000000 : 100000000) + fold_digits (low)) ^ negative) - negative;
  return number | ((Words) (length == 0) & (guint64) NO_NUMBER);
}

typedef union {
  guint64 of[TN_STRIP];
  Words at[TN_STRIP / N_WORDS];
} StripWords;

/* Most strips have only numbers of up to eight bytes, without a sign and with all their places. FALSE for any
 * other. */
static inline gboolean
read_short_numbers (const TnText *texts, guint scale, TnExact *values, guint8 *present)
{
  const guint64 after_point = scale > 0 ? ~tn_low_bits (8 * (8 - scale)) : G_MAXUINT64;
  const guint64 point = after_point >> 8 & ~after_point, before_point = ~(point | after_point);
  StripWords words;
  Words faults = { 0 };
  gsize lengths = 0;

#pragma GCC unroll 8
  for (guint i = 0; i < TN_STRIP; i++) {
    lengths |= texts[i].length - 1;
    words.of[i] = (tn_load_word (texts[i].bytes) ^ TN_EACH_BYTE ('0')) << (-8 * texts[i].length & 63);
  }
  if (lengths >= 8)
    return FALSE;
  for (guint i = 0; i < TN_STRIP / N_WORDS; i++) {
    const Words digits = (words.at[i] & before_point) << 8 | (words.at[i] & after_point);

    faults |= ((words.at[i] ^ TN_EACH_BYTE ('.' ^ '0')) & point) |
              ((digits | (digits + TN_EACH_BYTE (6))) & TN_EACH_BYTE (0xF0));
    words.at[i] = fold_digits (digits);
  }
  for (guint i = 0; i < N_WORDS; i++)
    if (faults[i] != 0)
      return FALSE;
  widen ((const TnWord *) words.of, TN_STRIP, values);
  memset (present, TRUE, TN_STRIP);
  return TRUE;
}

/* Blanks and markers give NO_NUMBER. With `checks`, it also leaves those that have an exponent or more
 * places. */
G_ALWAYS_INLINE static inline guint64
read_strip (const TnText *texts, guint count, guint scale, gboolean checks, StripWords *numbers)
{
  const guint32 room = HEAD - scale - (scale > 0); /* for the sign and the whole digits */
  Strip strip;
  Bits digits, points;
  StripWords firsts, seconds, lengths, shifts;
  char is_left[TN_STRIP];

  lay_out (&strip, texts, count);
  find_bytes (&strip, '0', '9', &digits);
  if (checks)
    find_bytes (&strip, '.', '.', &points);
  for (guint i = 0; i < TN_STRIP; i++) {
    const guint32 length = strip.lengths[i];
    const guint32 stops = (~bits_of (&digits, i) & ~1U) | 1U << length;
    const guint32 shift = room - exponent_of (stops & -stops);
    const guint32 is_value = (bits_of (&digits, i) & 3 & ((1U << length) - 1)) != 0;
    const guint32 is_other =
      checks ? ((stops & ~bits_of (&points, i) & ((1U << length) - 1)) != 0) | (length + shift > HEAD) : 0;

    firsts.of[i] = word_of (&strip, i, 0);
    seconds.of[i] = word_of (&strip, i, 1);
    lengths.of[i] = length & -is_value;
    shifts.of[i] = shift;
    is_left[i] = (char) (is_value & ((shift > HEAD) | (length > HEAD) | is_other));
  }
  for (guint i = 0; i < TN_STRIP / N_WORDS; i++)
    numbers->at[i] = align_and_read (firsts.at[i], seconds.at[i], lengths.at[i], shifts.at[i], scale);
  return mask_of (is_left);
}

static guint64
read_numbers (const TnText *texts, guint count, guint scale, TnExact *values, guint8 *present)
{
  StripWords numbers;

  if (count == TN_STRIP && MAX (texts[0].length, texts[1].length) <= 8 &&
      read_short_numbers (texts, scale, values, present))
    return 0;

  const guint64 left = read_strip (texts, count, scale, FALSE, &numbers);
  widen_marked ((const gint64 *) numbers.of, count, values, present);
  return left;
}

/* Both sides of the division are exact, so it gives the nearest float. A zero is left for its sign. */
static guint64
read_floats (const TnText *texts, guint count, double *restrict values, guint8 *restrict present)
{
  StripWords numbers;
  char is_zero[TN_STRIP] = { 0 };
  const guint64 left = read_strip (texts, count, 7, TRUE, &numbers);

  for (guint i = 0; i < count; i++) {
    const gint64 number = (gint64) numbers.of[i];

    values[i] = (double) (number != NO_NUMBER ? number : 0) / 1e7;
    present[i] = number != NO_NUMBER;
    is_zero[i] = (char) (number == 0);
  }
  return left | mask_of (is_zero);
}

static void
read_dates (const TnText *texts, guint count, TnExact *values, guint8 *present)
{
  Strip strip;
  gint64 days[TN_STRIP];

  lay_out (&strip, texts, count);
  for (guint i = 0; i < TN_STRIP; i++) {
    const DateDigits date = date_digits (&strip, i);
    const TnCivil civil = { (int) (pair_value (date.year) * 100 + pair_value (date.year >> 16)),
                            (int) pair_value (date.month_and_dashes >> 8), (int) pair_value (date.day) };
    const gint64 is_value = -(gint64) ((strip.lengths[i] > 0) & ((date.year & 0xFF) <= 9));

    days[i] = (tn_days_from_civil (civil) & is_value) | (NO_NUMBER & ~is_value);
  }
  widen_marked (days, count, values, present);
}

const TnDigitKernel TN_KERNEL (tn_digit_kernel) = { tally_numbers, check_dates, read_numbers, read_floats,
                                                    read_dates,    widen,       narrow,       compare,
                                                    place,         list_within, list_equal,   rank };
