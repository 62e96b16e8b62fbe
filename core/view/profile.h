/* What one column holds, from all of its rows. Values are given as rows that hold them. */
#pragma once

#include "table/table.h"

#define TN_PROFILE_BINS 24
#define TN_PROFILE_COMMONEST 8

typedef struct {
  guint32 count;
  guint32 least_row, greatest_row; /* where `count` is not 0 */
} TnBar;

typedef struct {
  guint32 n_blanks;
  guint32 n_distinct;
  TnBar values;       /* all that are not blank */
  guint32 middle_row; /* the lower median */

  /* The most frequent first, and among those the least. */
  TnBar commonest[TN_PROFILE_COMMONEST];
  guint n_commonest;

  /* Of equal width, from the least value to the greatest; for numbers, dates and times only. */
  TnBar bins[TN_PROFILE_BINS];
  guint n_bins;
} TnProfile;

/* FALSE when memory runs out or the work is cancelled. */
gboolean tn_profile_column (const TnTable *table, guint column, TnWorkers *workers, TnProfile *profile);

/* A cell that is not blank, in a column of numbers, dates or times, as a point on a line. */
double tn_profile_position (const TnTable *table, guint column, guint32 row);
