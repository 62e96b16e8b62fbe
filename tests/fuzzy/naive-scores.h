/* The four methods, by their textbook definitions. */
#pragma once

#include "naive.h"

/* For every pair of rows, left row after left row. A blank gives 0. */
Ratio *naive_scores (TnFuzzyMethod method, char **left, char **right);
