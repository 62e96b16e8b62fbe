#include "values/tally.h"

#include "values/digit-kernel.h"
#include "values/float-text.h"
#include "values/scanner.h"
#include "values/values.h"

#include <float.h>
#include <math.h>

/* A whole number of fewer digits is exact as a float. */
#define LONG_WHOLE_DIGITS 16

#define KIND(kind) (1U << (kind))
#define NUMBERS (KIND (TN_INTEGER) | KIND (TN_DECIMAL) | KIND (TN_FLOAT))

static inline guint32
count_bit (gsize count)
{
  return 1U << MIN (count, 31);
}

/* FALSE for an integer that does not fit in 64 bits. */
static inline gboolean
add_long_whole (TnTally *tally, TnText digits, gboolean negative, gboolean is_integer)
{
  TnExact value = 0;
  TnNumber number;
  gboolean exact = TRUE;

  if (digits.length <= TN_WORD_DIGITS)
    value = tn_read_digits (digits.bytes, digits.length);
  else
    exact = tn_number_parse (digits, &number) && tn_number_to_exact (number, 0, &value);
  if (is_integer && (!exact || value - negative > G_MAXINT64))
    return FALSE;
  /* A float has this many bits from the highest that is set to the lowest. */
  tally->long_whole |= !exact || value >> DBL_MANT_DIG >= (value & -value);
  return TRUE;
}

/* `mark` is where the digits and any fraction end. */
static gboolean
add_float (TnTally *tally, TnText text, const char *mark, gboolean has_point)
{
  const char *end = text.bytes + text.length;
  const gboolean has_sign = mark + 1 < end && (mark[1] == '+' || mark[1] == '-');
  const char *digits = mark + 1 + has_sign;

  if ((*mark | 0x20) != 'e' || !(has_point || has_sign) || digits == end ||
      digits + tn_count_digits (digits, end) != end || !isfinite (tn_float_parse (text.bytes, text.length)))
    return FALSE;
  tally->kinds |= KIND (TN_FLOAT);
  return TRUE;
}

/* `whole` digits follow any sign. */
static inline gboolean
add_number (TnTally *tally, TnText text, gboolean negative, gsize whole)
{
  const char *end = text.bytes + text.length;
  const char *digits = text.bytes + negative;
  const char *at = digits + whole;
  gsize scale = 0;

  if (*digits == '0') {
    if (whole > 1)
      return FALSE;
    tally->negative_zero |=
      negative && memcmp (text.bytes, "-0.000000000000000000", MIN (text.length, 21)) == 0;
    whole = 0;
  }
  if (at < end && *at == '.') {
    if ((scale = tn_count_digits (at + 1, end)) == 0)
      return FALSE;
    at += 1 + scale;
  }
  if (G_UNLIKELY (at < end))
    return add_float (tally, text, at, scale > 0);
  if (G_UNLIKELY (whole >= LONG_WHOLE_DIGITS) &&
      !add_long_whole (tally, (TnText){ digits, whole }, negative, scale == 0))
    return FALSE;

  tally->kinds |= scale > 0 ? KIND (TN_DECIMAL) : KIND (TN_INTEGER);
  tally->wholes |= count_bit (whole);
  tally->scales |= count_bit (scale);
  return TRUE;
}

static inline gboolean
add_time (TnTally *tally, TnText text)
{
  TnScanner scanner = tn_scanner (text);
  TnClock clock;

  /* 3:45 is plain too: it may be minutes and seconds, so it must not leave as 03:45:00. */
  if (!tn_scan_clock (&scanner, &clock) || scanner.at < scanner.end)
    return FALSE;
  tally->kinds |= KIND (TN_TIME);
  tally->nanoseconds |= clock.fraction.length > TN_MICROSECONDS;
  return TRUE;
}

static inline gboolean
add_date (TnTally *tally, TnText text)
{
  const char *at = text.bytes;
  TnScanner rest = { at + 11, at + text.length };
  TnClock clock = { 0 };
  int offset = 0;

  if (text.length < 10 || (tn_non_digits (at) & 0x3FF) != 0x90 || at[7] != '-' ||
      !tn_civil_exists (tn_digits_to_civil (at)))
    return FALSE;
  if (text.length > 10 &&
      ((at[10] != ' ' && at[10] != 'T') || at[12] == ':' || !tn_scan_clock (&rest, &clock)))
    return FALSE;

  const gboolean instant = rest.at < rest.end;
  if (instant &&
      (!(tn_scan_byte (&rest, 'Z') || tn_scan_offset (&rest, FALSE, &offset)) || rest.at < rest.end))
    return FALSE;
  tally->kinds |= text.length > 10 ? KIND (TN_TIMESTAMP) : KIND (TN_DATE);
  tally->nanoseconds |= clock.fraction.length > TN_MICROSECONDS;
  tally->instants |= instant;
  tally->offsets |= offset != 0;
  tally->wall_clocks |= !instant;
  return TRUE;
}

static gboolean
add_boolean (TnTally *tally, TnText text)
{
  if ((text.length != 4 && text.length != 5) ||
      g_ascii_strncasecmp (text.bytes, text.length == 4 ? "true" : "false", text.length) != 0)
    return FALSE;
  tally->kinds |= KIND (TN_BOOLEAN);
  return TRUE;
}

static inline gboolean
add_value (TnTally *tally, TnText text)
{
  const gboolean negative = text.bytes[0] == '-';
  const gsize whole = tn_count_digits (text.bytes + negative, text.bytes + text.length);

  if (whole == 0)
    return add_boolean (tally, text);
  if (whole < text.length && text.bytes[whole] == '-')
    return add_date (tally, text);
  if (whole < text.length && text.bytes[whole] == ':')
    return add_time (tally, text);
  return add_number (tally, text, negative, whole);
}

/* YYYY-MM-DD, short of a leap day. */
static inline gboolean
is_usual_date (const char *at)
{
  const TnBytes16 least = { '0', '0', '0', '0', '-', '0', '0', '-', '0', '0' };
  const TnBytes16 spans = { 9, 9, 9, 9, 0, 1, 9, 0, 3, 9, 255, 255, 255, 255, 255, 255 };
  static const guint8 days[20] = { 0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31 };

  return tn_mask16 (tn_load16 (at) - least <= spans) == 0xFFFF && memcmp (at, "0000", 4) != 0 &&
         (guint) tn_two_digits (at + 8) - 1 < days[tn_two_digits (at + 5)];
}

/* From the 27th byte on there are only digits, and perhaps a Z. */
static inline gboolean
ends_alike (TnText text, TnText model)
{
  const guint others = tn_non_digits (text.bytes + 26) & (guint) tn_low_bits (text.length - 26);
  const gboolean has_zone = model.bytes[model.length - 1] == 'Z';

  return has_zone ? others == 1U << (text.length - 27) && text.bytes[text.length - 1] == 'Z' : others == 0;
}

/* As long as `model`, whose seconds, fraction and zone they share the shape of. */
static inline const TnText *
pass_timestamps (const TnText *text, const TnText *end, TnText model)
{
  static const TnBytes16 clock_spans = { 0, 2, 9, 0, 5, 9, 0, 5, 9, 0, 9, 9, 9, 9, 9, 9 };
  const TnBytes16 clock = tn_load16 (model.bytes + 10);
  const TnBytes16 is_digit = (TnBytes16) (clock - '0' <= 9);
  const TnBytes16 least = (clock & ~is_digit) | ('0' & is_digit), spans = clock_spans & is_digit;
  const guint used = (guint) tn_low_bits (model.length - 10) & 0xFFFF;

  while (text < end && text->length == model.length && (model.length <= 26 || ends_alike (*text, model)) &&
         is_usual_date (text->bytes) &&
         (tn_mask16 (tn_load16 (text->bytes + 10) - least <= spans) & used) == used &&
         tn_two_digits (text->bytes + 11) <= 23)
    text++;
  return text;
}

/* Whether it is a timestamp with no offset but Z. */
static inline gboolean
is_usual_timestamp (TnText model)
{
  const TnBytes16 rest = tn_load16 (model.bytes + 16);

  return model.length >= 16 && model.bytes[4] == '-' && model.bytes[13] == ':' &&
         (tn_mask16 ((rest == '+') | (rest == '-')) & tn_low_bits (model.length - 16)) == 0;
}

/* Floats that are written with all their digits are too long for a strip. */
static inline const TnText *
pass_long_fractions (TnTally *tally, const TnText *text, const TnText *end)
{
  for (; text < end && text->length < 32; text++) {
    const gboolean negative = text->bytes[0] == '-';
    const char *at = text->bytes + negative;
    const guint length = (guint) text->length - (guint) negative;
    const guint others = (tn_non_digits (at) | tn_non_digits (at + 16) << 16) & (guint) tn_low_bits (length);
    const guint whole = (guint) __builtin_ctz (others | 1U << 31);

    if (text->length == 0 || others != 1U << whole || whole - 1 >= LONG_WHOLE_DIGITS - 1 ||
        at[whole] != '.' || whole + 1 == length || (*at == '0' && (whole > 1 || at[length - 1] == '0')))
      break;
    tally->kinds |= KIND (TN_DECIMAL);
    tally->wholes |= count_bit (whole - (*at == '0'));
    tally->scales |= count_bit (length - whole - 1);
  }
  return text;
}

/* Most values are of the same kind as `model`, which has been added. Takes in the next ones, up to one that
 * is unlike it or is in no plain spelling. */
static inline const TnText *
pass_alike (TnTally *tally, const TnText *text, const TnText *end, TnText model)
{
  const gboolean is_date = model.length == 10 && model.bytes[4] == '-' && model.bytes[7] == '-';

  if (is_usual_timestamp (model))
    return pass_timestamps (text, end, model);
  if (!is_date && (tally->kinds & ~NUMBERS) != 0)
    return text;
  if (model.length >= LONG_WHOLE_DIGITS)
    return pass_long_fractions (tally, text, end);
  for (guint n_left = 0, count; end - text >= TN_SHORT_STRIP && n_left < TN_STRIP / 2; text += count) {
    const TnDigitKernel *kernel = tn_best_kernel (tn_digit_kernel);
    count = (guint) MIN (TN_STRIP, end - text);
    guint64 left = is_date ? kernel->check_dates (text, count) : kernel->tally_numbers (text, count, tally);

    for (n_left = 0; left != 0; left &= left - 1, n_left++)
      if (!add_value (tally, text[__builtin_ctzll (left)]))
        return text + __builtin_ctzll (left);
  }
  return text;
}

gsize
tn_tally_add (TnTally *tally, const TnText *texts, gsize count)
{
  const TnText *text = texts, *end = texts + count;
  TnTally local = *tally;

  /* Where values and markers alternate, a strip would be begun for each and wasted. */
  for (guint n_added = 0; text < end;) {
    if (text->length == 0)
      text++;
    else if (!add_value (&local, *text))
      break;
    else
      text = ++n_added < TN_SHORT_STRIP / 2 ? text + 1 : pass_alike (&local, text + 1, end, *text);
  }
  *tally = local;
  return (gsize) (text - texts);
}

void
tn_tally_merge (TnTally *tally, const TnTally *other)
{
  tally->kinds |= other->kinds;
  tally->wholes |= other->wholes;
  tally->scales |= other->scales;
  tally->nanoseconds |= other->nanoseconds;
  tally->instants |= other->instants;
  tally->offsets |= other->offsets;
  tally->wall_clocks |= other->wall_clocks;
  tally->long_whole |= other->long_whole;
  tally->negative_zero |= other->negative_zero;
}

static TnType
number_type (const TnTally *tally)
{
  const guint scale = g_bit_storage (tally->scales) - 1;
  const guint whole = g_bit_storage (tally->wholes) - 1;
  TnType type = tn_type_of (TN_INTEGER);

  if (tally->kinds != KIND (TN_INTEGER)) {
    if ((tally->kinds & KIND (TN_FLOAT)) != 0 || whole + scale > TN_READ_DIGITS)
      return tally->long_whole ? tn_type_of (TN_TEXT) : (TnType){ TN_FLOAT, .ragged = TRUE };
    type = tn_type_decimal (scale, TN_READ_DIGITS);
  }
  type.ragged = tally->negative_zero || (tally->scales & (tally->scales - 1)) != 0;
  type.long_whole = tally->long_whole;
  return type;
}

TnType
tn_tally_type (const TnTally *tally)
{
  const guint kinds = tally->kinds;
  const guint8 scale = tally->nanoseconds ? TN_NANOSECONDS : TN_MICROSECONDS;

  if (kinds == 0)
    return tn_type_of (TN_ANY);
  if ((kinds & ~NUMBERS) == 0)
    return number_type (tally);
  if (kinds == KIND (TN_BOOLEAN) || kinds == KIND (TN_DATE))
    return tn_type_of ((TnKind) __builtin_ctz (kinds));
  if (kinds == KIND (TN_TIME))
    return (TnType){ TN_TIME, .scale = scale };
  if ((kinds & ~KIND (TN_DATE)) == KIND (TN_TIMESTAMP) && tally->instants != tally->wall_clocks)
    return (TnType){ TN_TIMESTAMP, .scale = scale, .instant = tally->instants,
                     .has_dates = kinds != KIND (TN_TIMESTAMP) };
  return tn_type_of (TN_TEXT);
}

TnType
tn_value_type (TnText text)
{
  TnTally tally = { 0 };
  return tn_tally_add (&tally, &text, 1) == 1 ? tn_tally_type (&tally) : tn_type_of (TN_TEXT);
}
