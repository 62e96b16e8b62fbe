/* Finds the rows whose words all lie within bounds, without trying every one. The rows are in the order of a
 * sorted index, and a tree above them knows the least and greatest word of each stretch, on every axis. */
#pragma once

#include "compute/sorted-index.h"

typedef struct TnRangeTree TnRangeTree;

/* Axis 0 is the index's own words; `other_words` has the rest, each by the table's rows. Borrows the index.
 * NULL when memory runs out. */
TnRangeTree *tn_range_tree_new (const TnSortedIndex *index, guint32 n_groups, guint64 *const *other_words,
                                guint n_axes);
void tn_range_tree_free (TnRangeTree *tree);

typedef struct {
  guint64 low, high; /* both included */
} TnBounds;

typedef struct {
  guint32 first, end;     /* places of one group, none of them above the bounds of axis 0 */
  const TnBounds *bounds; /* for each axis */
} TnRangeQuery;

/* Starts to fetch what a search will look at first. */
void tn_range_tree_prefetch (const TnRangeTree *tree, const TnRangeQuery *query);

guint32 tn_range_tree_count (const TnRangeTree *tree, const TnRangeQuery *query);
/* Writes their rows, in no order, and returns how many. There is room for `end - first`. */
guint32 tn_range_tree_list (const TnRangeTree *tree, const TnRangeQuery *query, guint32 *rows);

typedef enum { TN_PICK_ANY, TN_PICK_FIRST, TN_PICK_LAST } TnPick;
/* One of their rows, or TN_NO_ROW. */
guint32 tn_range_tree_pick (const TnRangeTree *tree, const TnRangeQuery *query, TnPick pick);

/* Remembers that these rows were hit, from any thread, in less time than listing them. */
void tn_range_tree_hit (TnRangeTree *tree, const TnRangeQuery *query);
/* Afterwards: sets `hit` for each such row. */
void tn_range_tree_hits (const TnRangeTree *tree, guint8 *hit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TnRangeTree, tn_range_tree_free)
