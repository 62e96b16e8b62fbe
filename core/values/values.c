#include "values/values.h"

#include "values/digit-kernel.h"
#include "values/float-text.h"
#include "values/scanner.h"

/* Up to this many digits, and a power of ten to divide them by, are exact as floats. */
#define EXACT_FLOAT_DIGITS 15

static inline guint64
power_of_ten (gsize exponent)
{
  return (guint64) tn_powers_of_ten[exponent];
}

/* A number without sign or exponent in at most 16 bytes, as its digits and how many follow the point. */
static inline guint64
read_short_number (const char *at, gsize length, gsize *scale)
{
  const gsize whole = (gsize) __builtin_ctz (tn_non_digits (at) | 1U << length);

  *scale = length - whole - (whole < length);
  if (length > 8)
    return tn_read_digits (at, whole) * power_of_ten (*scale) + tn_read_digits (at + whole + 1, *scale);

  const guint64 word = tn_load_word (at);
  const guint64 before_point = tn_low_bits (8 * whole);
  return tn_digits_in_word ((word & before_point) | (word >> 8 & ~before_point), MAX (whole + *scale, 1));
}

static inline TnExact
read_number (TnText text, guint scale)
{
  const gboolean negative = text.bytes[0] == '-';
  const gsize length = text.length - (gsize) negative;
  TnExact value = 0;

  if (G_LIKELY (length <= 16)) {
    gsize own_scale;
    value = read_short_number (text.bytes + negative, length, &own_scale);
    value *= tn_powers_of_ten[scale - MIN (scale, own_scale)];
    return negative ? -value : value;
  }

  if (length <= TN_WORD_DIGITS && length + scale <= TN_MAX_DIGITS &&
      tn_count_digits (text.bytes + negative, text.bytes + text.length) == length) {
    value = tn_read_digits (text.bytes + negative, length) * tn_powers_of_ten[scale];
    return negative ? -value : value;
  }
  TnNumber number;
  if (tn_number_parse (text, &number))
    tn_number_to_exact (number, (int) scale, &value);
  return value;
}

/* In UTC, if an offset follows. */
static inline gint64
read_clock (const char *at, const char *end, guint scale)
{
  TnScanner scanner = { at, end };
  TnClock clock;
  int offset = 0;

  tn_scan_clock (&scanner, &clock);
  if (end - scanner.at > 1)
    tn_scan_offset (&scanner, FALSE, &offset);
  clock.seconds -= offset;
  return tn_clock_value (clock, scale);
}

static inline TnExact
read_timestamp (TnText text, guint scale)
{
  const gint64 day = TN_SECONDS_PER_DAY * (gint64) power_of_ten (scale);
  const TnExact midnight = (TnExact) tn_days_from_civil (tn_digits_to_civil (text.bytes)) * day;
  return midnight + (text.length > 10 ? read_clock (text.bytes + 11, text.bytes + text.length, scale) : 0);
}

/* As opposed to a blank or a marker. */
static inline gboolean
is_value (TnText text)
{
  return text.length > 0 && (guint8) (text.bytes[text.bytes[0] == '-' && text.length > 1] - '0') <= 9;
}

static inline gboolean
is_boolean (TnText text)
{
  return text.length > 0 && ((text.bytes[0] | 0x20) == 't' || (text.bytes[0] | 0x20) == 'f');
}

/* `scale` is below 8. */
static void
read_number_strips (const TnText *texts, gsize count, guint scale, TnExact *values, guint8 *present)
{
  for (gsize first = 0; first < count; first += TN_STRIP) {
    guint64 left = tn_best_kernel (tn_digit_kernel)
                     ->read_numbers (texts + first, (guint) MIN (TN_STRIP, count - first), scale,
                                     values + first, present + first);
    for (; left != 0; left &= left - 1) {
      const gsize i = first + (gsize) __builtin_ctzll (left);
      values[i] = read_number (texts[i], scale);
    }
  }
}

void
tn_values_exact (const TnText *texts, gsize count, TnType type, TnExact *values, guint8 *present)
{
#define READ_EACH(test, value)                                                                               \
  for (gsize i = 0; i < count; i++) {                                                                        \
    const TnText text = texts[i];                                                                            \
    const gboolean found = test (text);                                                                      \
    values[i] = found ? (value) : 0;                                                                         \
    present[i] = (guint8) found;                                                                             \
  }

  switch (type.kind) {
  case TN_INTEGER:
  case TN_DECIMAL:
    if (type.scale < 8 && count >= TN_SHORT_STRIP)
      read_number_strips (texts, count, type.scale, values, present);
    else
      READ_EACH (is_value, read_number (text, type.scale))
    break;
  case TN_BOOLEAN:
    READ_EACH (is_boolean, (text.bytes[0] | 0x20) == 't')
    break;
  case TN_DATE:
    for (gsize first = 0; first < count; first += TN_STRIP)
      tn_best_kernel (tn_digit_kernel)
        ->read_dates (texts + first, (guint) MIN (TN_STRIP, count - first), values + first, present + first);
    break;
  case TN_TIME:
    READ_EACH (is_value, read_clock (text.bytes, text.bytes + text.length, type.scale))
    break;
  case TN_TIMESTAMP:
    READ_EACH (is_value, read_timestamp (text, type.scale))
    break;
  default:
    memset (values, 0, count * sizeof *values);
    memset (present, 0, count);
  }
}

gboolean
tn_values_narrow (const TnExact *values, guint count, TnWord *words)
{
  return tn_best_kernel (tn_digit_kernel)->narrow (values, count, words);
}

static inline double
read_float (TnText text)
{
  const gboolean negative = text.bytes[0] == '-';
  const char *at = text.bytes + negative;
  const gsize length = text.length - (gsize) negative;
  const guint exponent_marks = tn_mask16 ((tn_load16 (at) | 0x20) == 'e');

  if (length > EXACT_FLOAT_DIGITS || (exponent_marks & tn_low_bits (length)) != 0)
    return tn_float_parse (text.bytes, text.length);

  gsize scale;
  const double digits = (double) (gint64) read_short_number (at, length, &scale);
  return (negative ? -digits : digits) / (double) (gint64) power_of_ten (scale);
}

void
tn_values_float (const TnText *texts, gsize count, double *values, guint8 *present)
{
  gboolean are_short = count > 0 && texts[0].length <= EXACT_FLOAT_DIGITS;

  while (are_short && count >= TN_SHORT_STRIP) {
    const guint n_here = (guint) MIN (TN_STRIP, count);
    guint64 left = tn_best_kernel (tn_digit_kernel)->read_floats (texts, n_here, values, present);

    are_short = (guint) __builtin_popcountll (left) < TN_STRIP / 2;
    for (; left != 0; left &= left - 1) {
      const guint i = (guint) __builtin_ctzll (left);
      values[i] = read_float (texts[i]);
      present[i] = TRUE;
    }
    texts += n_here;
    values += n_here;
    present += n_here;
    count -= n_here;
  }
  READ_EACH (is_value, read_float (text))
}
