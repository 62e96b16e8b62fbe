/* Pairs of similar keys: exactly what comparing every pair would give. */
#pragma once

#include "base/workers.h"
#include "table/number.h"

typedef enum { TN_LEVENSHTEIN, TN_JARO_WINKLER, TN_TOKEN_SORT, TN_TFIDF } TnFuzzyMethod;
typedef enum { TN_KEEP_BEST, TN_KEEP_ALL, TN_KEEP_ONE_TO_ONE } TnFuzzyKeep;
