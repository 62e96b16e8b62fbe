#ifdef __x86_64__
#define LANE_BYTES 32
#define LANE_TARGET __attribute__ ((target ("avx2")))
#define LANE_LOOPS tn_lane_loops_avx2
#include "fuzzy/lane-loops.h"
#endif
