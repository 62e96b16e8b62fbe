/* A binary search of a large group would miss the cache at most steps. The directory cuts each group's range
 * of words into even buckets, so that only one bucket is searched. */
#include "compute/sorted-index.h"

#include "compute/order.h"
#include "compute/partition.h"
#include "compute/sort.h"

#define WORDS_PER_BUCKET 4U
#define SPAN (1U << 16)

typedef struct {
  guint32 first, end;
  guint32 *entries; /* where each bucket begins */
  guint32 n_buckets;
  guint shift;
  guint64 least;
} Buckets;

/* Of a group with words enough for two. */
static inline Buckets
buckets_of (const TnSortedIndex *index, guint32 first, guint32 end)
{
  const guint bits = g_bit_storage ((end - first) / WORDS_PER_BUCKET) - 1;
  const guint64 least = index->words[first];
  const guint shift = MAX (g_bit_storage (index->words[end - 1] - least), bits) - bits;
  return (Buckets){ first, end, index->directory + first / WORDS_PER_BUCKET, 1U << bits, shift, least };
}

static inline gboolean
has_buckets (guint32 first, guint32 end)
{
  return end - first >= 2 * WORDS_PER_BUCKET;
}

static void
fill_buckets (const TnSortedIndex *index, Buckets buckets)
{
  for (guint32 bucket = 0; bucket < buckets.n_buckets; bucket++)
    buckets.entries[bucket] = buckets.end;
  for (guint32 place = buckets.end; place-- > buckets.first;)
    buckets.entries[(index->words[place] - buckets.least) >> buckets.shift] = place;
  for (guint32 bucket = buckets.n_buckets - 1; bucket-- > 0;)
    buckets.entries[bucket] = MIN (buckets.entries[bucket], buckets.entries[bucket + 1]);
}

static gboolean
fill_groups (gpointer context, guint32 first, guint32 count, G_GNUC_UNUSED TnWorker *worker)
{
  const TnSortedIndex *index = context;

  for (const guint32 *start = index->starts + first; start < index->starts + first + count; start++)
    if (has_buckets (start[0], start[1]))
      fill_buckets (index, buckets_of (index, start[0], start[1]));
  return TRUE;
}

typedef struct {
  guint32 *ids;
  const guint64 *words;
} Rows;

static gboolean
drop_blanks (gpointer context, guint32 first, guint32 count, G_GNUC_UNUSED TnWorker *worker)
{
  const Rows rows = *(const Rows *) context;

  for (guint32 row = first; row < first + count; row++)
    if (G_UNLIKELY (rows.words[row] == TN_WORD_BLANK))
      rows.ids[row] = TN_NO_ID;
  return TRUE;
}

TnSortedIndex *
tn_sorted_index_new (TnGroups *groups, const guint64 *words, TnWorkers *workers)
{
  g_autoptr (TnSortedIndex) index = g_new (TnSortedIndex, 1);
  const guint32 most = groups->n_keyed;

  *index = (TnSortedIndex){ 0, tn_new (guint32, (gsize) groups->n_groups + 1), tn_new (guint64, most),
                            tn_new (guint32, most), tn_new (guint32, most / WORDS_PER_BUCKET) };
  const TnPartition partition = { groups->n_rows, groups->ids,   groups->n_groups, NULL,
                                  words,          index->starts, index->rows,      index->words };
  if (index->starts == NULL || index->words == NULL || index->rows == NULL || index->directory == NULL ||
      !tn_workers_span (workers, groups->n_rows, SPAN, drop_blanks, &(Rows){ groups->ids, words }) ||
      !tn_partition (&partition, workers) ||
      !tn_sort_spans (index->words, index->rows, index->starts, groups->n_groups, workers) ||
      !tn_workers_span (workers, groups->n_groups, groups->n_groups / TN_BATCH + 1, fill_groups, index))
    return NULL;
  index->count = index->starts[groups->n_groups];
  return g_steal_pointer (&index);
}

void
tn_sorted_index_free (TnSortedIndex *index)
{
  if (index == NULL)
    return;
  tn_free (index->starts);
  tn_free (index->words);
  tn_free (index->rows);
  tn_free (index->directory);
  g_free (index);
}

/* Without a branch that depends on the words. */
static inline guint32
search_between (const guint64 *words, guint32 first, guint32 end, guint64 word)
{
  guint32 count = end - first;

  for (; count > 8; count -= count / 2)
    first += words[first + count / 2 - 1] <= word ? count / 2 : 0;

  guint32 place = first;
  for (guint32 i = 0; i < 8; i++)
    place += (i < count) & (words[first + i] <= word);
  return place;
}

void
tn_sorted_index_search (const TnSortedIndex *index, const guint32 *groups, const guint64 *words,
                        guint32 count, guint32 *places)
{
  const guint32 *entries[TN_BATCH];
  gboolean is_last[TN_BATCH];
  guint32 ends[TN_BATCH];

  for (guint32 i = 0; i < count; i++) {
    places[i] = groups[i] != TN_NO_ID ? index->starts[groups[i]] : 0;
    ends[i] = groups[i] != TN_NO_ID ? index->starts[groups[i] + 1] : 0;
    entries[i] = NULL;
    if (!has_buckets (places[i], ends[i]))
      continue;

    const Buckets buckets = buckets_of (index, places[i], ends[i]);
    const guint64 bucket =
      MIN ((MAX (words[i], buckets.least) - buckets.least) >> buckets.shift, buckets.n_buckets - 1);
    entries[i] = buckets.entries + bucket;
    is_last[i] = bucket + 1 == buckets.n_buckets;
    __builtin_prefetch (entries[i]);
  }
  for (guint32 i = 0; i < count; i++) {
    if (entries[i] != NULL) {
      places[i] = entries[i][0];
      ends[i] = is_last[i] ? ends[i] : entries[i][1];
    }
    __builtin_prefetch (index->words + places[i]);
    __builtin_prefetch (index->words + places[i] + 7);
    __builtin_prefetch (index->rows + places[i]);
  }
  for (guint32 i = 0; i < count; i++)
    places[i] = search_between (index->words, places[i], ends[i], words[i]);
}
