/* The inside of TnDictionary. For compute/ only. */
#pragma once

#include "compute/dense-index.h"
#include "compute/dictionary.h"
#include "compute/slots.h"

#define TN_UNUSED_ID G_MAXUINT64

typedef struct {
  TnKey key;
  guint64 first_row; /* or TN_UNUSED_ID */
} TnDictionaryEntry;

/* What one worker has claimed. */
typedef struct TnDesk TnDesk;

struct TnDictionary {
  TnSlots slots;
  TnDictionaryEntry *entries;
  guint64 room, hashed_room; /* for ids, and for those of them that have slots */
  guint64 seeds[2];
  TnDenseIndex dense;
  guint32 *dense_ids;  /* or NULL. A key that is identified here has no slot or entry. */
  guint32 *dense_rows; /* only once it is sealed, with every key in it */
  guint n_desks;
  TnDesk *desks;

  char apart[64];
  guint32 n_ids, n_hashed_ids;
  pthread_rwlock_t lock; /* adding reads it, growing writes it */
};

typedef struct {
  guint64 least, greatest;
} TnHeights;

#define TN_NO_HEIGHTS ((TnHeights){ G_MAXUINT64, 0 })

static inline TnHeights
tn_heights_join (TnHeights a, TnHeights b)
{
  return (TnHeights){ MIN (a.least, b.least), MAX (a.greatest, b.greatest) };
}

static inline TnHeights
tn_heights_add (TnHeights heights, TnKey key)
{
  return tn_heights_join (heights, (TnHeights){ tn_key_height (key), tn_key_height (key) });
}

/* Whether the dense index may take in keys of those heights too. */
gboolean tn_dictionary_can_reach (const TnDictionary *dictionary, TnHeights heights);
/* Widens it so, with the lock held for writing. FALSE when memory runs out. */
gboolean tn_dictionary_reach (TnDictionary *dictionary, TnHeights heights);
