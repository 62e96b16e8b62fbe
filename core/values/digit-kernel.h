/* The usual numbers and dates, a strip of padded texts at a time and without a branch. Each loop returns a
 * bit for every text that it leaves to the caller; a blank is never one of them. */
#pragma once

#include "platform/kernel.h"
#include "values/tally.h"
#include "values/values.h"

/* The most texts in one call, and the fewest that repay it. */
#define TN_STRIP 64U
#define TN_SHORT_STRIP 6U

typedef struct {
  /* Takes in the integers and decimals of up to 15 characters. */
  guint64 (*tally_numbers) (const TnText *texts, guint count, TnTally *tally);
  /* Passes the dates, but for leap days. */
  guint64 (*check_dates) (const TnText *texts, guint count);

  /* As tn_values_exact and tn_values_float. */
  guint64 (*read_numbers) (const TnText *texts, guint count, guint scale, TnExact *values, guint8 *present);
  guint64 (*read_floats) (const TnText *texts, guint count, double *values, guint8 *present);
  void (*read_dates) (const TnText *texts, guint count, TnExact *values, guint8 *present);

  /* These take any count of words. */
  void (*widen) (const TnWord *words, guint count, TnExact *values);
  gboolean (*narrow) (const TnExact *values, guint count, TnWord *words);
  /* -1, 0 or 1 for each pair. `orders` may be `a`. */
  void (*compare) (const TnWord *a, const TnWord *b, guint count, TnWord *orders);
  /* Their distances above `least`, or `most` if that is less. */
  void (*place) (const TnWord *words, guint count, gint64 least, guint32 most, guint32 *places);
  /* Lists the indexes of those that are at most `span` above `least`, and returns their count. It may write
   * 16 more. */
  guint (*list_within) (const TnWord *words, guint count, gint64 least, guint64 span, guint32 *indexes);
  /* The same for those from `first` on that are `wanted`. */
  guint (*list_equal) (const guint16 *numbers, guint first, guint count, guint16 wanted, guint32 *indexes);
  /* `bits` has 32 bits and the count of those before them. Replaces each place with the count of the bits
   * before its own, or with G_MAXUINT32 if that is clear. */
  void (*rank) (const guint32 (*bits)[2], guint32 *places, guint count);
} TnDigitKernel;

TN_DECLARE_KERNEL (TnDigitKernel, tn_digit_kernel);
