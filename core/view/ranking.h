/* The rows of a table in the order of one column: stable, with blanks last. Zeroed, it is empty. */
#pragma once

#include "table/table.h"

typedef struct {
  guint32 *rows;
  guint64 *words;   /* beside each row; equal where the values are */
  guint32 n_values; /* the rows that come before the blanks */
} TnRanking;

/* FALSE when memory runs out or the work is cancelled. */
gboolean tn_ranking_init (TnRanking *ranking, const TnTable *table, guint column, gboolean descending,
                          TnWorkers *workers);
void tn_ranking_clear (TnRanking *ranking);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TnRanking, tn_ranking_clear)
