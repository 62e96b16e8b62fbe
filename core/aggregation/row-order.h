/* A whole table's rows in the order of some columns, for Sort and Window. Stable, with blanks last. */
#pragma once

#include "block/block.h"

/* An item of a list of columns to sort by. */
extern const TnSetting tn_sort_key_item;
/* Such a list, for a node's summary. */
char *tn_describe_sort_keys (TnList keys);

typedef struct TnSortKey {
  guint column;
  TnType type;
  gboolean descending;
} TnSortKey;

/* Zeroed, it has no keys. */
typedef struct TnRowOrder {
  TnSortKey *keys;
  guint n_keys;
  guint32 *rows; /* the row at each place */
  guint8 *tied;  /* where ties are wanted: whether a place's keys equal those of the place before */
} TnRowOrder;

/* Without keys. */
extern const TnRowOrder tn_table_order;

gboolean tn_row_order_bind (TnRowOrder *order, TnPlan *plan, TnList keys, const char *setting);
void tn_row_order_clear (TnRowOrder *order);

/* Sorts within each span of `order->rows` from starts[i] to starts[i + 1]. Where there are no rows yet, it
 * starts from the table's order. FALSE when memory runs out or the run is cancelled. */
gboolean tn_row_order_sort (TnRowOrder *order, const TnChunk *table, const guint32 *starts, guint32 n_spans,
                            gboolean want_ties, TnWorkers *workers);
