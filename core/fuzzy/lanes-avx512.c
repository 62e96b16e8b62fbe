#ifdef __x86_64__
#define LANE_BYTES 64
#define LANE_TARGET __attribute__ ((target ("avx512f")))
#define LANE_LOOPS tn_lane_loops_avx512
#include "fuzzy/lane-loops.h"
#endif
