#include "fuzzy/lanes.h"

#include "base/vector-level.h"

#define INLINE static inline __attribute__ ((always_inline))
#define N_DIGITS 7

/* Adds two bits to one binary digit of each count. */
INLINE void
add (TnLanes *digit, TnLanes *carry, const TnLanes *a, const TnLanes *b)
{
  const TnLanes odd = *a ^ *b;
  *carry = (*a & *b) | (odd & *digit);
  *digit ^= odd;
}

INLINE void
add_four (TnLanes *digits, TnLanes *carry, const TnLanes *const *bitmaps, guint32 block)
{
  TnLanes twos[2];
  add (&digits[0], &twos[0], &bitmaps[0][block], &bitmaps[1][block]);
  add (&digits[0], &twos[1], &bitmaps[2][block], &bitmaps[3][block]);
  add (&digits[1], carry, &twos[0], &twos[1]);
}

INLINE void
count (const TnLaneCount *tally, guint32 block, guint n_digits, TnLanes *digits)
{
  for (guint i = 0; i < tally->n_counted; i += TN_LANE_STEP) {
    TnLanes fours[2];
    TnLanes carry;
    add_four (digits, &fours[0], tally->counted + i, block);
    add_four (digits, &fours[1], tally->counted + i + 4, block);
    add (&digits[2], &carry, &fours[0], &fours[1]);
#pragma GCC unroll 8
    for (guint place = 3; place < n_digits; place++) {
      digits[place] ^= carry;
      carry &= ~digits[place];
    }
  }
}

/* Adds to `passed` those of `open` whose count reaches `need`. */
INLINE void
pass (const TnLanes *digits, guint n_digits, guint need, const TnLanes *open, TnLanes *passed)
{
  TnLanes enough = ~(TnLanes){ 0 };
#pragma GCC unroll 8
  for (guint place = 0; place < n_digits; place++)
    enough = need >> place & 1 ? enough & digits[place] : enough | digits[place];
  *passed |= enough & *open;
}

INLINE guint32
scan_digits (const TnLaneCount *tally, guint32 block, guint32 end, guint n_digits, TnLanes *passed)
{
  for (; block < end; block++) {
    TnLanes digits[N_DIGITS] = { { 0 } };
    TnLanes open = ~(TnLanes){ 0 };
    TnLanes found = { 0 };

    count (tally, block, n_digits, digits);
    pass (digits, n_digits, tally->needs[0], &open, &found);
    for (guint i = 0; i < tally->n_easing; i++) {
      open &= tally->easing[i][block];
      pass (digits, n_digits, tally->needs[i + 1], &open, &found);
    }
    if (found[0] | found[1] | found[2] | found[3] | found[4] | found[5] | found[6] | found[7]) {
      *passed = found;
      break;
    }
  }
  return block;
}

/* A need is at most one more than the greatest count. */
INLINE guint32
scan (const TnLaneCount *tally, guint32 block, guint32 end, TnLanes *passed)
{
  return tally->n_counted < 32 ? scan_digits (tally, block, end, 5, passed)
                               : scan_digits (tally, block, end, N_DIGITS, passed);
}

static guint32
scan_portable (const TnLaneCount *tally, guint32 block, guint32 end, TnLanes *passed)
{
  return scan (tally, block, end, passed);
}

#ifdef __x86_64__
__attribute__ ((target ("avx2"))) static guint32
scan_avx2 (const TnLaneCount *tally, guint32 block, guint32 end, TnLanes *passed)
{
  return scan (tally, block, end, passed);
}

__attribute__ ((target ("avx512f"))) static guint32
scan_avx512 (const TnLaneCount *tally, guint32 block, guint32 end, TnLanes *passed)
{
  return scan (tally, block, end, passed);
}
#endif

TnLaneScan
tn_lane_scan_choose (void)
{
#ifdef __x86_64__
  if (tn_vector_level () == TN_VECTORS_AVX512)
    return scan_avx512;
  if (tn_vector_level () == TN_VECTORS_AVX2)
    return scan_avx2;
#endif
  return scan_portable;
}
