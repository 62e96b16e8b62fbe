/* Counts, for 512 records at once, in how many of some bitmaps each has its bit set. */
#pragma once

#include "fuzzy/distance.h"

#define TN_LANES 512U
#define TN_TALLY_STEP 8U
#define TN_TALLY_MOST 120U

typedef guint64 TnLanes __attribute__ ((vector_size (TN_LANES / 8), aligned (8)));

typedef struct {
  const TnLanes *counted[TN_TALLY_MOST];
  guint n_counted; /* a multiple of TN_TALLY_STEP */

  /* A record passes with a count of needs[n], if it is also in the first n of `easing`. */
  const TnLanes *easing[TN_WINKLER_PREFIX];
  guint n_easing;
  guint needs[TN_WINKLER_PREFIX + 1];
} TnTally;

/* The first block from `block` up to `end` in which any record passes, with those records; or `end`. */
typedef guint32 (*TnTallyScan) (const TnTally *tally, guint32 block, guint32 end, TnLanes *passed);

/* The fastest that this processor can run. */
TnTallyScan tn_tally_choose (void);
