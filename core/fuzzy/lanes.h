/* Counts, for 512 records at once, in how many of some bitmaps each has its bit set. */
#pragma once

#include "fuzzy/distance.h"

#define TN_LANES 512U
#define TN_LANE_STEP 8U
#define TN_LANE_BITMAPS 120U

typedef guint64 TnLanes __attribute__ ((vector_size (TN_LANES / 8), aligned (8)));

typedef struct {
  const TnLanes *counted[TN_LANE_BITMAPS];
  guint n_counted; /* a multiple of TN_LANE_STEP */

  /* A record passes with a count of needs[n], if it is also in the first n of `easing`. */
  const TnLanes *easing[TN_WINKLER_PREFIX];
  guint n_easing;
  guint needs[TN_WINKLER_PREFIX + 1];
} TnLaneCount;

/* The first block from `block` up to `end` in which any record passes, with those records; or `end`. */
typedef guint32 (*TnLaneScan) (const TnLaneCount *tally, guint32 block, guint32 end, TnLanes *passed);

/* The fastest that this processor can run. */
TnLaneScan tn_lane_scan_choose (void);
