/* Writes decisions into the settings' JSON. */
#pragma once

#include "blocks/combine/fuzzy-match-decisions.h"

typedef struct {
  TnSchema *schema;
  TnChunk *rows;
  GArray *naming; /* the columns that name a row, as guint */
} TnDecidedTable;

/* See tn_fuzzy_review_decide; without a verdict, tn_fuzzy_review_forget. */
char *tn_decisions_patch (const TnDecidedTable tables[2], TnFuzzyKeep keep, const char *settings,
                          const guint32 rows[2], const TnRuling *verdict);
