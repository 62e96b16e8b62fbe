#include "compute/dictionary-state.h"
#include "compute/sort.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define IDS_PER_CLAIM 128U
#define SAMPLED_KEYS 32U
#define SLAB_BYTES ((gsize) 1 << 16)

/* Holds the bytes of long keys. */
typedef struct Slab {
  struct Slab *previous;
  gsize used, size;
  char bytes[];
} Slab;

typedef struct {
  guint32 next, end;
} Claim;

struct TnDesk {
  Claim hashed, dense;
  guint32 n_keys;
  Slab *slab;
  char apart[64];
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

static gboolean
grow_entries (TnDictionary *dictionary, guint64 room)
{
  TnDictionaryEntry *entries =
    room < TN_NO_ID ? tn_realloc (dictionary->entries, room, sizeof *entries) : NULL;

  if (entries == NULL)
    return FALSE;
  dictionary->entries = entries;
  dictionary->room = room;
  return TRUE;
}

/* The run's other workers may be waiting for this one, so it takes as many threads of its own. */
static gboolean
grow_slots (TnDictionary *dictionary, guint64 room)
{
  g_autoptr (TnWorkers) helpers = tn_workers_new (dictionary->n_desks, NULL);

  if (!tn_slots_grow (&dictionary->slots, room, helpers))
    return FALSE;
  dictionary->hashed_room = room;
  return TRUE;
}

/* The ids that all the workers together could claim in the batches they are adding. */
static guint64
slack (const TnDictionary *dictionary)
{
  return (guint64) dictionary->n_desks * (TN_BATCH + 2 * IDS_PER_CLAIM);
}

TnDictionary *
tn_dictionary_new (guint32 expected, const TnWorkers *workers)
{
  g_autoptr (TnDictionary) dictionary = g_new0 (TnDictionary, 1);

  /* A seed that a file cannot know keeps its keys from colliding by design. */
  for (gsize i = 0; i < G_N_ELEMENTS (dictionary->seeds); i++)
    dictionary->seeds[i] = (guint64) g_random_int () << 32 | g_random_int ();
  dictionary->n_desks = tn_workers_count (workers);
  dictionary->desks = g_new0 (TnDesk, dictionary->n_desks);
  dictionary->lock = TN_WRITERS_FIRST;

  const guint64 room = expected + 2 * slack (dictionary);
  return grow_entries (dictionary, room) && grow_slots (dictionary, room) ? g_steal_pointer (&dictionary)
                                                                          : NULL;
}

void
tn_dictionary_free (TnDictionary *dictionary)
{
  if (dictionary == NULL)
    return;
  for (guint i = 0; i < dictionary->n_desks; i++) {
    for (Slab *slab = dictionary->desks[i].slab, *previous; slab != NULL; slab = previous) {
      previous = slab->previous;
      tn_free (slab);
    }
  }
  pthread_rwlock_destroy (&dictionary->lock);
  tn_free (dictionary->slots.at);
  tn_free (dictionary->entries);
  tn_free (dictionary->dense_ids);
  tn_free (dictionary->dense_rows);
  g_free (dictionary->desks);
  g_free (dictionary);
}

static gboolean
has_room (const TnDictionary *dictionary, const guint32 *n_claimed, guint64 room)
{
  return __atomic_load_n (n_claimed, __ATOMIC_RELAXED) + slack (dictionary) <= room;
}

static guint64
next_room (guint64 room)
{
  return room * (room < (1U << 20) ? 4 : 2);
}

/* On success the lock is held for reading. */
static gboolean
enter_with_room (TnDictionary *dictionary)
{
  for (;;) {
    pthread_rwlock_rdlock (&dictionary->lock);
    if (has_room (dictionary, &dictionary->n_ids, dictionary->room) &&
        has_room (dictionary, &dictionary->n_hashed_ids, dictionary->hashed_room))
      return TRUE;
    pthread_rwlock_unlock (&dictionary->lock);

    pthread_rwlock_wrlock (&dictionary->lock);
    const gboolean grown = (has_room (dictionary, &dictionary->n_ids, dictionary->room) ||
                            grow_entries (dictionary, next_room (dictionary->room))) &&
                           (has_room (dictionary, &dictionary->n_hashed_ids, dictionary->hashed_room) ||
                            grow_slots (dictionary, next_room (dictionary->hashed_room)));
    pthread_rwlock_unlock (&dictionary->lock);
    if (!grown)
      return FALSE;
  }
}

static Claim
claim_ids (TnDictionary *dictionary)
{
  const guint32 first = __atomic_fetch_add (&dictionary->n_ids, IDS_PER_CLAIM, __ATOMIC_RELAXED);
  return (Claim){ first, first + IDS_PER_CLAIM };
}

static gboolean
store_long_key (TnDesk *desk, TnKey *key)
{
  const gsize length = tn_key_length (*key);

  if (desk->slab == NULL || desk->slab->used + length > desk->slab->size) {
    const gsize size =
      length + (desk->slab == NULL ? SLAB_BYTES : MIN (2 * desk->slab->size, 128 * SLAB_BYTES));
    Slab *slab = tn_alloc (sizeof (Slab) + size, 1);
    if (slab == NULL)
      return FALSE;
    *slab = (Slab){ desk->slab, 0, size };
    desk->slab = slab;
  }
  key->bytes = memcpy (desk->slab->bytes + desk->slab->used, key->bytes, length);
  desk->slab->used += length;
  return TRUE;
}

/* Writes the entry of the desk's next id, which no slot leads to yet. */
static inline gboolean
draft_entry (TnDictionary *dictionary, TnDesk *desk, TnKey key, guint64 row)
{
  if (G_UNLIKELY (desk->hashed.next == desk->hashed.end)) {
    desk->hashed = claim_ids (dictionary);
    __atomic_fetch_add (&dictionary->n_hashed_ids, IDS_PER_CLAIM, __ATOMIC_RELAXED);
    for (guint32 id = desk->hashed.next; id < desk->hashed.end; id++)
      dictionary->entries[id].first_row = TN_UNUSED_ID;
  }
  if (G_UNLIKELY (tn_key_is_long (key)) && !store_long_key (desk, &key))
    return FALSE;
  dictionary->entries[desk->hashed.next] = (TnDictionaryEntry){ key, row };
  return TRUE;
}

static inline void
lower_first_row (TnDictionaryEntry *entry, guint64 row)
{
  guint64 known = __atomic_load_n (&entry->first_row, __ATOMIC_RELAXED);
  while (G_UNLIKELY (row < known) && !__atomic_compare_exchange_n (&entry->first_row, &known, row, TRUE,
                                                                   __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    continue;
}

/* TN_NO_ID when memory runs out. */
static inline guint32
add_key (TnDictionary *dictionary, TnDesk *desk, TnKey key, guint64 hash, guint64 row)
{
  for (gsize at = hash >> dictionary->slots.shift;; at = (at + 1) & dictionary->slots.mask) {
    guint64 slot = tn_slots_load (&dictionary->slots, at);

    if (slot == 0) {
      if (!draft_entry (dictionary, desk, key, row))
        return TN_NO_ID;
      if (__atomic_compare_exchange_n (&dictionary->slots.at[at], &slot, hash | (desk->hashed.next + 1),
                                       FALSE, __ATOMIC_RELEASE, __ATOMIC_ACQUIRE)) {
        desk->n_keys++;
        return desk->hashed.next++;
      }
      dictionary->entries[desk->hashed.next].first_row = TN_UNUSED_ID;
    }
    if (tn_slot_has_hash (slot, hash) && keys_equal (dictionary->entries[tn_slot_id (slot)].key, key)) {
      lower_first_row (&dictionary->entries[tn_slot_id (slot)], row);
      return tn_slot_id (slot);
    }
  }
}

/* Leaves in `ids` each key's likely id. A slot, an entry and a long key's bytes each miss the cache, so each
 * pass prefetches for the next. */
static inline void
look_ahead (const TnDictionary *dictionary, const TnKey *keys, guint32 count, guint64 *hashes, guint32 *ids)
{
  const TnSlots slots = dictionary->slots;
  const TnDictionaryEntry *entries = dictionary->entries;
  gboolean has_long = FALSE;

  for (guint32 i = 0; i < count; i++) {
    hashes[i] = hash_key (dictionary, keys[i]);
    has_long |= tn_key_is_long (keys[i]);
    __builtin_prefetch (&slots.at[hashes[i] >> slots.shift]);
  }
  for (guint32 i = 0; i < count; i++) {
    gsize at = hashes[i] >> slots.shift;
    ids[i] = tn_slots_candidate (&slots, hashes[i], &at);
    __builtin_prefetch (&entries[ids[i] == TN_NO_ID ? 0 : ids[i]]);
  }
  for (guint32 i = 0; has_long && i < count; i++) {
    if (ids[i] == TN_NO_ID || !tn_key_is_long (entries[ids[i]].key))
      continue;
    __builtin_prefetch (entries[ids[i]].key.bytes);
    __builtin_prefetch (entries[ids[i]].key.bytes + tn_key_length (entries[ids[i]].key) - 1);
  }
}

/* With the lock held. `row_step` is 0 where the rows do not matter. */
static gboolean
add_keys (TnDictionary *dictionary, TnDesk *desk, const TnKey *keys, guint32 count, guint64 row,
          guint row_step, guint32 *ids)
{
  guint64 hashes[TN_BATCH];

  look_ahead (dictionary, keys, count, hashes, ids);
  for (guint32 i = 0; i < count; i++, row += row_step) {
    if (ids[i] != TN_NO_ID && keys_equal (dictionary->entries[ids[i]].key, keys[i]))
      lower_first_row (&dictionary->entries[ids[i]], row);
    else if (tn_key_is_blank (keys[i]))
      ids[i] = TN_NO_ID;
    else if ((ids[i] = add_key (dictionary, desk, keys[i], hashes[i], row)) == TN_NO_ID)
      return FALSE;
  }
  return TRUE;
}

gboolean
tn_dictionary_add (TnDictionary *dictionary, const TnKey *keys, guint32 count, guint64 first_row,
                   const TnWorker *worker, guint32 *ids)
{
  if (!enter_with_room (dictionary))
    return FALSE;

  const gboolean added =
    add_keys (dictionary, &dictionary->desks[worker->index], keys, count, first_row, 1, ids);
  pthread_rwlock_unlock (&dictionary->lock);
  return added;
}

static inline guint32
add_to_cell (TnDictionary *dictionary, TnDesk *desk, guint32 *cell)
{
  guint32 known = 0;

  if (G_UNLIKELY (desk->dense.next == desk->dense.end))
    desk->dense = claim_ids (dictionary);
  if (!__atomic_compare_exchange_n (cell, &known, desk->dense.next + 1, FALSE, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED))
    return known - 1;
  desk->n_keys++;
  return desk->dense.next++;
}

/* Identifies the keys that the dense index has cells for. Lists the others, and returns their count. */
static guint32
add_dense_keys (TnDictionary *dictionary, TnDesk *desk, const TnKey *keys, guint32 count, guint32 *ids,
                guint32 *others)
{
  const TnDenseIndex dense = dictionary->dense;
  guint32 n_missed = 0, n_others = 0;

  tn_dense_index_read (dense, dictionary->dense_ids, keys, count, ids);
  for (guint32 i = 0; i < count; i++) {
    others[n_missed] = i;
    n_missed += ids[i] == TN_NO_ID;
  }
  for (guint32 i = 0; i < n_missed; i++) {
    const guint64 place = tn_dense_index_place (dense, keys[others[i]]);

    if (place < dense.length)
      ids[others[i]] = add_to_cell (dictionary, desk, &dictionary->dense_ids[place]);
    else
      others[n_others++] = others[i];
  }
  return n_others;
}

static TnHeights
measure_keys (const TnKey *keys, guint32 count)
{
  TnHeights heights = TN_NO_HEIGHTS;

  for (guint32 i = 0; i < count; i++)
    if (tn_key_is_word (keys[i]))
      heights = tn_heights_add (heights, keys[i]);
  return heights;
}

static gboolean
identify (TnDictionary *dictionary, const TnKey *keys, guint32 count, const TnWorker *worker, guint32 *ids)
{
  TnDesk *desk = &dictionary->desks[worker->index];
  guint32 others[TN_BATCH + 1], found[TN_BATCH];
  TnKey missed[TN_BATCH];

  if (!enter_with_room (dictionary))
    return FALSE;

  const gboolean has_dense = dictionary->dense_ids != NULL;
  const guint32 n_others = has_dense ? add_dense_keys (dictionary, desk, keys, count, ids, others) : count;
  for (guint32 i = 0; has_dense && i < n_others; i++)
    missed[i] = keys[others[i]];

  const TnKey *rest = has_dense ? missed : keys;
  const TnHeights heights = measure_keys (rest, has_dense || tn_key_is_word (keys[0]) ? n_others : 0);
  const gboolean widens = tn_dictionary_can_reach (dictionary, heights);
  gboolean added = widens || add_keys (dictionary, desk, rest, n_others, 0, 0, has_dense ? found : ids);
  pthread_rwlock_unlock (&dictionary->lock);
  if (widens) {
    pthread_rwlock_wrlock (&dictionary->lock);
    added = !tn_dictionary_can_reach (dictionary, heights) || tn_dictionary_reach (dictionary, heights);
    pthread_rwlock_unlock (&dictionary->lock);
    return added && identify (dictionary, keys, count, worker, ids);
  }
  for (guint32 i = 0; added && has_dense && i < n_others; i++)
    ids[others[i]] = found[i];
  return added;
}

/* Keeps the first key of each run, and gives each key its run. Returns the count of runs. */
static guint32
find_runs (const TnKey *keys, guint32 count, TnKey *heads, guint32 *runs)
{
  guint32 last = runs[0] = 0;

  heads[0] = keys[0];
  for (guint32 i = 1; i < count; i++) {
    runs[i] = last += ((keys[i].low ^ keys[i - 1].low) | (keys[i].high ^ keys[i - 1].high)) != 0;
    heads[last] = keys[i];
  }
  return last + 1;
}

/* Rows that are in their keys' order, or that a join has multiplied, come in runs. */
gboolean
tn_dictionary_identify (TnDictionary *dictionary, const TnKey *keys, guint32 count, const TnWorker *worker,
                        guint32 *ids)
{
  TnKey heads[TN_BATCH];
  guint32 found[TN_BATCH];

  if (count < SAMPLED_KEYS || find_runs (keys, SAMPLED_KEYS, heads, ids) > SAMPLED_KEYS / 2)
    return identify (dictionary, keys, count, worker, ids);
  if (!identify (dictionary, heads, find_runs (keys, count, heads, ids), worker, found))
    return FALSE;
  for (guint32 i = 0; i < count; i++)
    ids[i] = found[ids[i]];
  return TRUE;
}

static guint32
find_key (const TnDictionary *dictionary, TnKey key, guint64 hash)
{
  for (gsize at = hash >> dictionary->slots.shift;; at = (at + 1) & dictionary->slots.mask) {
    const guint32 id = tn_slots_candidate (&dictionary->slots, hash, &at);
    if (id == TN_NO_ID || keys_equal (dictionary->entries[id].key, key))
      return id;
  }
}

void
tn_dictionary_find (const TnDictionary *dictionary, const TnKey *keys, guint32 count, guint32 *ids)
{
  guint64 hashes[TN_BATCH];

  if (dictionary->dense_rows != NULL) {
    tn_dense_index_read (dictionary->dense, dictionary->dense_ids, keys, count, ids);
    return;
  }
  look_ahead (dictionary, keys, count, hashes, ids);
  for (guint32 i = 0; i < count; i++) {
    if (ids[i] != TN_NO_ID && G_UNLIKELY (!keys_equal (dictionary->entries[ids[i]].key, keys[i])))
      ids[i] = find_key (dictionary, keys[i], hashes[i]);
  }
}

void
tn_dictionary_find_rows (const TnDictionary *dictionary, const TnKey *keys, guint32 count, guint32 *rows)
{
  if (dictionary->dense_rows != NULL) {
    tn_dense_index_read (dictionary->dense, dictionary->dense_rows, keys, count, rows);
    return;
  }
  tn_dictionary_find (dictionary, keys, count, rows);
  tn_dictionary_to_rows (dictionary, rows, count);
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
  for (guint32 i = 0; i < count; i++)
    ids[i] = ids[i] == TN_NO_ID ? TN_NO_ROW : (guint32) dictionary->entries[ids[i]].first_row;
}

guint32 *
tn_dictionary_list (const TnDictionary *dictionary, TnWorkers *workers)
{
  tn_autofree guint64 *first_rows = tn_new (guint64, dictionary->n_ids);
  tn_autofree guint32 *ids = tn_new (guint32, dictionary->n_ids);
  guint32 count = 0;

  if (first_rows == NULL || ids == NULL)
    return NULL;
  for (guint32 id = 0; id < dictionary->n_ids; id++) {
    first_rows[count] = dictionary->entries[id].first_row;
    ids[count] = id;
    count += first_rows[count] != TN_UNUSED_ID;
  }
  return tn_sort_words (first_rows, ids, count, workers) ? g_steal_pointer (&ids) : NULL;
}
