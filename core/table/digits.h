/* Reading runs of digits in padded text, eight at a time. */
#pragma once

#include "base/bytes.h"
#include "table/calendar.h"

/* The value of the `count` lowest bytes of a word, which are digits; `count` is 1 to 8. */
static inline guint64
tn_digits_in_word (guint64 word, gsize count)
{
  word = (word & TN_EACH_BYTE (0x0F)) << (64 - 8 * count);
  word = (word * (10 * 0x100 + 1) >> 8) & 0x00FF00FF00FF00FF;
  word = (word * (100 * 0x10000 + 1) >> 16) & 0x0000FFFF0000FFFF;
  return word * (10000 * 0x100000000 + 1) >> 32;
}

static inline int
tn_two_digits (const char *at)
{
  return at[0] * 10 + at[1] - '0' * 11;
}

/* YYYY-MM-DD */
static inline TnCivil
tn_digits_to_civil (const char *at)
{
  return (TnCivil){ tn_two_digits (at) * 100 + tn_two_digits (at + 2), tn_two_digits (at + 5),
                    tn_two_digits (at + 8) };
}

/* One bit for each of 16 bytes that is not a digit. */
static inline guint
tn_non_digits (const char *at)
{
  return tn_mask16 ((TnBytes16) (tn_load16 (at) - '0') > 9);
}

/* How many digits follow, short of `end`. */
static inline gsize
tn_count_digits (const char *at, const char *end)
{
  const gsize most = (gsize) (end - at);
  gsize count = 0;
  guint others;

  while (G_UNLIKELY ((others = tn_non_digits (at + count)) == 0) && count + 16 < most)
    count += 16;
  count += (gsize) __builtin_ctz (others | 0x10000);
  return MIN (count, most);
}
