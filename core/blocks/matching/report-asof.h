/* The report of As-of Join. */
#pragma once

#include "blocks/matching/matching.h"
#include "compute/asof.h"

gboolean tn_asof_report (TnJob *job, const TnMatching *matching, const TnAsofRule *rule, TnReport *report);
