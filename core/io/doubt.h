/* The words for a verdict's doubt. */
#pragma once

#include "base/message.h"
#include "io/verdict.h"

/* Why the column is text, with the fixes that would settle it; NULL if that needs no explaining. It is an
 * error for a column whose type is forced. `shown` names the file. */
TnMessage *tn_doubt_explain (const TnVerdict *verdict, const TnColumnSurvey *survey, const TnColumnRule *rule,
                             const char *shown);

/* The value of `decimalMark` or `dateOrder` that stands for a reading. */
const char *tn_reading_name (TnReading reading);
const char *tn_reading_setting (TnReading reading);
/* "a decimal comma", "the day first". */
const char *tn_reading_phrase (TnReading reading);
void tn_offer_reading (TnMessage *message, TnReading reading);
/* A sighted value in plain spelling, or as it is if it does not read that way. */
char *tn_sighting_respell (const TnSighting *sighting, const TnRespelling *how);
