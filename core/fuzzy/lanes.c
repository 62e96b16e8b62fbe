#include "base/vector-level.h"

#define LANE_BYTES 16
#define LANE_TARGET
#define LANE_LOOPS tn_lane_loops_portable
#include "fuzzy/lane-loops.h"

TnLaneLoops
tn_lane_loops (void)
{
#ifdef __x86_64__
  if (tn_vector_level () != TN_VECTORS_PORTABLE)
    return tn_vector_level () == TN_VECTORS_AVX512 ? tn_lane_loops_avx512 : tn_lane_loops_avx2;
#endif
  return tn_lane_loops_portable;
}
