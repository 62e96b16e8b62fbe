/* Gives each distinct key an id. Any number of workers may add at once, or find at once.
 * Ids depend on timing and a few stay unused, so no output may depend on their order: use the first rows. */
#pragma once

#include "compute/keys.h"
#include "platform/workers.h"

#define TN_NO_ID G_MAXUINT32

typedef struct TnDictionary TnDictionary;

/* `expected` keys fit without growing. NULL when memory runs out. */
TnDictionary *tn_dictionary_new (guint32 expected, const TnWorkers *workers);
void tn_dictionary_free (TnDictionary *dictionary);

/* Adds the keys of at most TN_BATCH rows, which are numbered from `first_row` in any way that keeps their
 * order. Blank keys get TN_NO_ID. FALSE when memory runs out. */
gboolean tn_dictionary_add (TnDictionary *dictionary, const TnKey *keys, guint32 count, guint64 first_row,
                            const TnWorker *worker, guint32 *ids);
/* The same, and quicker, for one key or more and a dictionary of which nobody will ask anything else. */
gboolean tn_dictionary_identify (TnDictionary *dictionary, const TnKey *keys, guint32 count,
                                 const TnWorker *worker, guint32 *ids);

/* The rest wait until adding is over. */

/* Before much finding in a table's dictionary: where the keys are whole numbers that lie close together, lays
 * them out in an array, which takes a tenth of the cache. No result changes. */
void tn_dictionary_seal (TnDictionary *dictionary, TnWorkers *workers);
/* At most TN_BATCH keys; absent ones get TN_NO_ID. */
void tn_dictionary_find (const TnDictionary *dictionary, const TnKey *keys, guint32 count, guint32 *ids);
/* The same with their first rows in a table of its own, or TN_NO_ROW. */
void tn_dictionary_find_rows (const TnDictionary *dictionary, const TnKey *keys, guint32 count,
                              guint32 *rows);

guint32 tn_dictionary_n_keys (const TnDictionary *dictionary);
/* Every id is below this. */
guint32 tn_dictionary_n_ids (const TnDictionary *dictionary);
/* The least row that had this id's key, or G_MAXUINT64 for an unused id. */
guint64 tn_dictionary_first_row (const TnDictionary *dictionary, guint32 id);
TnKey tn_dictionary_key (const TnDictionary *dictionary, guint32 id);
/* Replaces each id with its first row, in a table of its own; TN_NO_ID becomes TN_NO_ROW. */
void tn_dictionary_to_rows (const TnDictionary *dictionary, guint32 *ids, guint32 count);
/* The keys' ids in order of first appearance, from tn_alloc. NULL when memory runs out or the run is
 * cancelled. */
guint32 *tn_dictionary_list (const TnDictionary *dictionary, TnWorkers *workers);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TnDictionary, tn_dictionary_free)
