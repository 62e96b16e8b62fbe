/* Open addressing. A slot holds the top half of a key's hash and its id, so growing needs no key, and a
 * worker inserts with one compare-and-swap. Each pass over a batch prefetches for the next. */
#include "compute/dictionary.h"

#include <pthread.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define IDS_PER_CLAIM 128U
#define SHELF_BYTES ((gsize) 1 << 16)
#define UNUSED G_MAXUINT64
#define MOST_RUNGS_PER_KEY 4U
/* Small tables get spare slots, which keeps collisions and their mispredicted branches rare. */
#define ROOMY_SLOTS ((gsize) 1 << 17)

typedef struct {
  TnKey key;
  guint64 first_row;
} Entry;

/* Holds the bytes of long keys. */
typedef struct Shelf {
  struct Shelf *previous;
  gsize used, size;
  char bytes[];
} Shelf;

/* What one worker has claimed. */
typedef struct {
  guint32 next_id, end_id;
  guint32 n_keys;
  Shelf *shelf;
  char apart[64];
} Desk;

/* The ids of keys that are numbers of one sign, by their distance from the least. */
typedef struct {
  guint64 least, length;
  guint32 *ids;        /* with TN_NO_ID after the last */
  guint32 *first_rows; /* by one more than the id, with TN_NO_ROW first */
} Ladder;

struct TnDictionary {
  Ladder ladder;
  guint64 *slots;
  gsize mask;
  guint shift; /* from a hash to its slot */
  Entry *entries;
  guint64 room; /* for entries */
  guint64 seeds[2];
  guint n_desks;
  Desk *desks;
  char apart[64];
  guint32 n_ids;
  pthread_rwlock_t lock; /* adding reads it, growing writes it */
};

static inline guint64
fold (guint64 a, guint64 b)
{
  const unsigned __int128 product = (unsigned __int128) a * b;
  return (guint64) product ^ (guint64) (product >> 64);
}

/* Only its top half is used. */
static inline guint64
hash_key (const TnDictionary *dictionary, TnKey key)
{
  const guint64 hash = G_UNLIKELY (tn_key_is_long (key))
                         ? XXH3_64bits_withSeed (key.bytes, tn_key_length (key), dictionary->seeds[0])
                         : fold (key.low ^ dictionary->seeds[0], key.high ^ dictionary->seeds[1]);
  return fold (hash, G_GUINT64_CONSTANT (0x9E3779B97F4A7C15)) << 32;
}

static inline gboolean
keys_equal (TnKey a, TnKey b)
{
  return a.high == b.high &&
         (a.low == b.low || (tn_key_is_long (a) && memcmp (a.bytes, b.bytes, tn_key_length (a)) == 0));
}

/* An empty slot is 0, and gives TN_NO_ID. */
static inline guint32
slot_id (guint64 slot)
{
  return (guint32) slot - 1;
}

static inline gboolean
slot_has_hash (guint64 slot, guint64 hash)
{
  return (slot ^ hash) >> 32 == 0;
}

static inline guint64
load_slot (const TnDictionary *dictionary, gsize at)
{
  return __atomic_load_n (&dictionary->slots[at], __ATOMIC_ACQUIRE);
}

static gboolean
resize (TnDictionary *dictionary, guint64 room)
{
  const gsize wanted = MAX (room + room / 3, MIN (8 * room, ROOMY_SLOTS));
  const guint bits = MIN (g_bit_storage (wanted - 1), 32);
  const gsize mask = ((gsize) 1 << bits) - 1;
  tn_autofree guint64 *slots = tn_new0 (guint64, mask + 1);
  Entry *entries = slots != NULL && room < TN_NO_ID ? tn_new (Entry, room) : NULL;

  if (entries == NULL)
    return FALSE;
  tn_populate (slots);
  for (gsize old = 0; dictionary->slots != NULL && old <= dictionary->mask; old++) {
    if (dictionary->slots[old] == 0)
      continue;
    gsize at = dictionary->slots[old] >> (64 - bits);
    while (slots[at] != 0)
      at = (at + 1) & mask;
    slots[at] = dictionary->slots[old];
  }
  if (dictionary->n_ids > 0)
    memcpy (entries, dictionary->entries, dictionary->n_ids * sizeof (Entry));

  tn_free (dictionary->slots);
  tn_free (dictionary->entries);
  dictionary->slots = g_steal_pointer (&slots);
  dictionary->entries = entries;
  dictionary->mask = mask;
  dictionary->shift = 64 - bits;
  dictionary->room = room;
  return TRUE;
}

/* The ids that all the workers together could claim in the batches they are adding. */
static guint64
slack (const TnDictionary *dictionary)
{
  return (guint64) dictionary->n_desks * (TN_BATCH + IDS_PER_CLAIM);
}

TnDictionary *
tn_dictionary_new (guint32 expected, const TnWorkers *workers)
{
  g_autoptr (TnDictionary) dictionary = g_new0 (TnDictionary, 1);
  pthread_rwlockattr_t writers_first;

  /* A seed that a file cannot know keeps its keys from colliding by design. */
  arc4random_buf (dictionary->seeds, sizeof dictionary->seeds);
  dictionary->n_desks = tn_workers_count (workers);
  dictionary->desks = g_new0 (Desk, dictionary->n_desks);
  pthread_rwlockattr_init (&writers_first);
  pthread_rwlockattr_setkind_np (&writers_first, PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP);
  pthread_rwlock_init (&dictionary->lock, &writers_first);
  pthread_rwlockattr_destroy (&writers_first);
  return resize (dictionary, expected + 2 * slack (dictionary)) ? g_steal_pointer (&dictionary) : NULL;
}

void
tn_dictionary_free (TnDictionary *dictionary)
{
  if (dictionary == NULL)
    return;
  for (guint i = 0; i < dictionary->n_desks; i++) {
    for (Shelf *shelf = dictionary->desks[i].shelf, *previous; shelf != NULL; shelf = previous) {
      previous = shelf->previous;
      tn_free (shelf);
    }
  }
  pthread_rwlock_destroy (&dictionary->lock);
  tn_free (dictionary->slots);
  tn_free (dictionary->entries);
  tn_free (dictionary->ladder.ids);
  tn_free (dictionary->ladder.first_rows);
  g_free (dictionary->desks);
  g_free (dictionary);
}

static gboolean
has_room (const TnDictionary *dictionary)
{
  return __atomic_load_n (&dictionary->n_ids, __ATOMIC_RELAXED) + slack (dictionary) <= dictionary->room;
}

/* On success the lock is held for reading. */
static gboolean
enter_with_room (TnDictionary *dictionary)
{
  for (;;) {
    pthread_rwlock_rdlock (&dictionary->lock);
    if (has_room (dictionary))
      return TRUE;
    pthread_rwlock_unlock (&dictionary->lock);

    pthread_rwlock_wrlock (&dictionary->lock);
    const guint64 factor = dictionary->room < (1U << 20) ? 4 : 2;
    const gboolean grown = has_room (dictionary) || resize (dictionary, factor * dictionary->room);
    pthread_rwlock_unlock (&dictionary->lock);
    if (!grown)
      return FALSE;
  }
}

static gboolean
shelve (Desk *desk, TnKey *key)
{
  const gsize length = tn_key_length (*key);

  if (desk->shelf == NULL || desk->shelf->used + length > desk->shelf->size) {
    const gsize size =
      length + (desk->shelf == NULL ? SHELF_BYTES : MIN (2 * desk->shelf->size, 128 * SHELF_BYTES));
    Shelf *shelf = tn_alloc (sizeof (Shelf) + size, 1);
    if (shelf == NULL)
      return FALSE;
    *shelf = (Shelf){ desk->shelf, 0, size };
    desk->shelf = shelf;
  }
  key->bytes = memcpy (desk->shelf->bytes + desk->shelf->used, key->bytes, length);
  desk->shelf->used += length;
  return TRUE;
}

/* Writes the entry of the desk's next id, which no slot leads to yet. */
static inline gboolean
draft_entry (TnDictionary *dictionary, Desk *desk, TnKey key, guint64 row)
{
  if (G_UNLIKELY (desk->next_id == desk->end_id)) {
    desk->next_id = __atomic_fetch_add (&dictionary->n_ids, IDS_PER_CLAIM, __ATOMIC_RELAXED);
    desk->end_id = desk->next_id + IDS_PER_CLAIM;
    for (guint32 id = desk->next_id; id < desk->end_id; id++)
      dictionary->entries[id].first_row = UNUSED;
  }
  if (G_UNLIKELY (tn_key_is_long (key)) && !shelve (desk, &key))
    return FALSE;
  dictionary->entries[desk->next_id] = (Entry){ key, row };
  return TRUE;
}

static inline void
lower_first_row (Entry *entry, guint64 row)
{
  guint64 known = __atomic_load_n (&entry->first_row, __ATOMIC_RELAXED);
  while (G_UNLIKELY (row < known) && !__atomic_compare_exchange_n (&entry->first_row, &known, row, TRUE,
                                                                   __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    continue;
}

/* TN_NO_ID when memory runs out. */
static inline guint32
add_key (TnDictionary *dictionary, Desk *desk, TnKey key, guint64 hash, guint64 row)
{
  for (gsize at = hash >> dictionary->shift;; at = (at + 1) & dictionary->mask) {
    guint64 slot = load_slot (dictionary, at);

    if (slot == 0) {
      if (!draft_entry (dictionary, desk, key, row))
        return TN_NO_ID;
      if (__atomic_compare_exchange_n (&dictionary->slots[at], &slot, hash | (desk->next_id + 1), FALSE,
                                       __ATOMIC_RELEASE, __ATOMIC_ACQUIRE)) {
        desk->n_keys++;
        return desk->next_id++;
      }
      dictionary->entries[desk->next_id].first_row = UNUSED;
    }
    if (slot_has_hash (slot, hash) && keys_equal (dictionary->entries[slot_id (slot)].key, key)) {
      lower_first_row (&dictionary->entries[slot_id (slot)], row);
      return slot_id (slot);
    }
  }
}

/* The next id from `*at` on whose hash agrees. */
static inline guint32
next_candidate (const TnDictionary *dictionary, guint64 hash, gsize *at)
{
  guint64 slot;
  while ((slot = load_slot (dictionary, *at)) != 0 && !slot_has_hash (slot, hash))
    *at = (*at + 1) & dictionary->mask;
  return slot_id (slot);
}

/* Leaves in `ids` each key's likely id. */
static inline void
look_ahead (const TnDictionary *dictionary, const TnKey *keys, guint32 count, guint64 *hashes, guint32 *ids)
{
  for (guint32 i = 0; i < count; i++) {
    hashes[i] = hash_key (dictionary, keys[i]);
    __builtin_prefetch (&dictionary->slots[hashes[i] >> dictionary->shift]);
  }
  for (guint32 i = 0; i < count; i++) {
    gsize at = hashes[i] >> dictionary->shift;
    ids[i] = next_candidate (dictionary, hashes[i], &at);
    __builtin_prefetch (&dictionary->entries[ids[i] == TN_NO_ID ? 0 : ids[i]]);
  }
}

gboolean
tn_dictionary_add (TnDictionary *dictionary, const TnKey *keys, guint32 count, guint64 first_row,
                   const TnWorker *worker, guint32 *ids)
{
  Desk *desk = &dictionary->desks[worker->index];
  guint64 hashes[TN_BATCH];
  gboolean added = TRUE;

  if (!enter_with_room (dictionary))
    return FALSE;
  look_ahead (dictionary, keys, count, hashes, ids);
  for (guint32 i = 0; i < count && added; i++) {
    if (ids[i] != TN_NO_ID && keys_equal (dictionary->entries[ids[i]].key, keys[i]))
      lower_first_row (&dictionary->entries[ids[i]], first_row + i);
    else if (tn_key_is_blank (keys[i]))
      ids[i] = TN_NO_ID;
    else
      added = (ids[i] = add_key (dictionary, desk, keys[i], hashes[i], first_row + i)) != TN_NO_ID;
  }
  pthread_rwlock_unlock (&dictionary->lock);
  return added;
}

static guint32
find_key (const TnDictionary *dictionary, TnKey key, guint64 hash)
{
  for (gsize at = hash >> dictionary->shift;; at = (at + 1) & dictionary->mask) {
    const guint32 id = next_candidate (dictionary, hash, &at);
    if (id == TN_NO_ID || keys_equal (dictionary->entries[id].key, key))
      return id;
  }
}

/* Whether the key is one word without zero bytes at its top, as a number's is, so that the word says it all.
 */
static inline gboolean
is_word (TnKey key)
{
  return key.high == (guint64) (9 - __builtin_clzll (key.low | 1) / 8) << 56;
}

/* A number's sign is its key's lowest bit, which goes to the top here, far from any ladder. */
static inline guint64
height_of (TnKey key)
{
  return key.low >> 1 | key.low << 63;
}

static inline guint64
rung_of (const Ladder *ladder, TnKey key)
{
  return is_word (key) ? MIN (height_of (key) - ladder->least, ladder->length) : ladder->length;
}

void
tn_dictionary_seal (TnDictionary *dictionary)
{
  const Entry *entries = dictionary->entries;
  const guint64 most_rungs = (guint64) MOST_RUNGS_PER_KEY * dictionary->n_ids;
  guint64 least = G_MAXUINT64, greatest = 0;

  for (guint32 id = 0; id < dictionary->n_ids; id++) {
    if (entries[id].first_row == UNUSED)
      continue;
    least = MIN (least, height_of (entries[id].key));
    greatest = MAX (greatest, height_of (entries[id].key));
    if (!is_word (entries[id].key) || greatest - least >= most_rungs)
      return;
  }
  if (least > greatest)
    return;

  tn_autofree guint32 *ids = tn_new (guint32, greatest - least + 2);
  tn_autofree guint32 *first_rows = tn_new (guint32, (gsize) dictionary->n_ids + 1);
  if (ids == NULL || first_rows == NULL)
    return;
  memset (ids, 0xFF, (greatest - least + 2) * sizeof *ids);
  first_rows[0] = TN_NO_ROW;
  for (guint32 id = 0; id < dictionary->n_ids; id++) {
    first_rows[id + 1] = (guint32) entries[id].first_row;
    if (entries[id].first_row != UNUSED)
      ids[height_of (entries[id].key) - least] = id;
  }
  dictionary->ladder =
    (Ladder){ least, greatest - least + 1, g_steal_pointer (&ids), g_steal_pointer (&first_rows) };
}

static void
find_on_ladder (Ladder ladder, const TnKey *keys, guint32 count, guint32 *ids)
{
  const guint32 *rungs[TN_BATCH];

  for (guint32 i = 0; i < count; i++)
    __builtin_prefetch (rungs[i] = &ladder.ids[rung_of (&ladder, keys[i])]);
  for (guint32 i = 0; i < count; i++)
    ids[i] = *rungs[i];
}

void
tn_dictionary_find (const TnDictionary *dictionary, const TnKey *keys, guint32 count, guint32 *ids)
{
  guint64 hashes[TN_BATCH];

  if (dictionary->ladder.ids != NULL) {
    find_on_ladder (dictionary->ladder, keys, count, ids);
    return;
  }
  look_ahead (dictionary, keys, count, hashes, ids);
  for (guint32 i = 0; i < count; i++)
    if (ids[i] != TN_NO_ID && G_UNLIKELY (!keys_equal (dictionary->entries[ids[i]].key, keys[i])))
      ids[i] = find_key (dictionary, keys[i], hashes[i]);
}

guint32
tn_dictionary_n_keys (const TnDictionary *dictionary)
{
  guint32 n_keys = 0;
  for (guint i = 0; i < dictionary->n_desks; i++)
    n_keys += dictionary->desks[i].n_keys;
  return n_keys;
}

guint32
tn_dictionary_n_ids (const TnDictionary *dictionary)
{
  return dictionary->n_ids;
}

guint64
tn_dictionary_first_row (const TnDictionary *dictionary, guint32 id)
{
  return dictionary->entries[id].first_row;
}

TnKey
tn_dictionary_key (const TnDictionary *dictionary, guint32 id)
{
  return dictionary->entries[id].key;
}

void
tn_dictionary_to_rows (const TnDictionary *dictionary, guint32 *ids, guint32 count)
{
  const guint32 *first_rows = dictionary->ladder.first_rows;

  for (guint32 i = 0; first_rows != NULL && i < count; i++)
    ids[i] = first_rows[ids[i] + 1];
  for (guint32 i = 0; first_rows == NULL && i < count; i++)
    ids[i] = ids[i] == TN_NO_ID ? TN_NO_ROW : (guint32) dictionary->entries[ids[i]].first_row;
}
