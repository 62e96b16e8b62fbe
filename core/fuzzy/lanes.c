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

typedef guint32 Words __attribute__ ((vector_size (TN_EDIT_LANES * sizeof (guint32))));

/* The recurrence is that of `advance` in distance.c. */
INLINE void
count_edits (const TnLaneEdits *batch, guint32 *edits)
{
  guint32 equals[TN_EDIT_OTHER_LENGTH][TN_EDIT_LANES];
  const guint last = batch->own_length - 1;
  guint32 longest = 0;
  Words lengths;
  Words rises = ~(Words){ 0 };
  Words falls = { 0 };
  Words sums = falls + batch->own_length;

  for (guint lane = 0; lane < TN_EDIT_LANES; lane++)
    longest = MAX (longest, batch->lengths[lane]);
  for (guint lane = 0; lane < TN_EDIT_LANES; lane += 4)
    for (guint i = 0; i < longest; i++)
#pragma GCC unroll 4
      for (guint k = 0; k < 4; k++)
        equals[i][lane + k] = batch->places[batch->others[lane + k][i]];

  memcpy (&lengths, batch->lengths, sizeof lengths);
  for (guint i = 0; i < longest; i++) {
    Words equal;
    memcpy (&equal, equals[i], sizeof equal);
    const Words vertical = equal | falls;
    const Words horizontal = (((equal & rises) + rises) ^ rises) | equal;
    const Words gains = falls | ~(horizontal | rises);
    const Words losses = rises & horizontal;
    const Words running = (i - lengths) >> 31;
    sums += (gains >> last & running) - (losses >> last & running);
    rises = losses << 1 | ~(vertical | gains << 1 | 1);
    falls = (gains << 1 | 1) & vertical;
  }
  memcpy (edits, &sums, sizeof sums);
}

#define DEFINE_LOOPS(name, attribute)                                                                        \
  attribute static guint32 scan_##name (const TnLaneCount *tally, guint32 block, guint32 end,                \
                                        TnLanes *passed)                                                     \
  {                                                                                                          \
    return scan (tally, block, end, passed);                                                                 \
  }                                                                                                          \
  attribute static void count_edits_##name (const TnLaneEdits *batch, guint32 *edits)                        \
  {                                                                                                          \
    count_edits (batch, edits);                                                                              \
  }                                                                                                          \
  static const TnLaneLoops name = { scan_##name, count_edits_##name }

DEFINE_LOOPS (portable, );
#ifdef __x86_64__
DEFINE_LOOPS (avx2, __attribute__ ((target ("avx2"))));
DEFINE_LOOPS (avx512, __attribute__ ((target ("avx512f"))));
#endif

TnLaneLoops
tn_lane_loops (void)
{
#ifdef __x86_64__
  if (tn_vector_level () != TN_VECTORS_PORTABLE)
    return tn_vector_level () == TN_VECTORS_AVX512 ? avx512 : avx2;
#endif
  return portable;
}
