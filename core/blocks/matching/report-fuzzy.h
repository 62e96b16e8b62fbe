/* The report of Fuzzy Match. */
#pragma once

#include "blocks/combine/fuzzy-match-plan.h"

gboolean tn_fuzzy_report (TnJob *job, const TnMatching *matching, const TnFuzzyPlan *plan, TnReport *report);
