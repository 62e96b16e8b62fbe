/* The rows of a whole table by group, and inside each group by word, for finding a word's place quickly. */
#pragma once

#include "compute/groups.h"

typedef struct {
  guint32 count;
  guint32 *starts; /* of each group, and then the end of the last */
  guint64 *words;
  guint32 *rows; /* equal words are in the table's order */
  guint32 *directory;
} TnSortedIndex;

/* Leaves out the rows that have no group or a blank word, whose ids in `groups` it overwrites.
 * NULL when memory runs out or the run is cancelled. */
TnSortedIndex *tn_sorted_index_new (TnGroups *groups, const guint64 *words, TnWorkers *workers);
void tn_sorted_index_free (TnSortedIndex *index);

/* For at most TN_BATCH pairs of a group and a word: the first place in that group whose word is greater, or
 * the group's end. It is 0 for TN_NO_ID. */
void tn_sorted_index_search (const TnSortedIndex *index, const guint32 *groups, const guint64 *words,
                             guint32 count, guint32 *places);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TnSortedIndex, tn_sorted_index_free)
