#include "compute/key-filter.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define SPAN (16 * TN_BATCH)
/* A bitmap may have this many bits for each key, or as many as fit a core's cache. */
#define BITMAP_BITS_PER_KEY 64U
#define FEW_BITS (1U << 23)
#define BLOOM_BITS_PER_KEY 16U

struct TnKeyFilter {
  gboolean has_range, is_bitmap;
  TnWordRange range;
  guint64 *words;
  guint64 n_words;
};

/* For each key, a word and the bits that must all be set in it. */
typedef struct {
  guint32 words[TN_BATCH];
  guint64 bits[TN_BATCH];
} Probes;

static inline guint64
hash_key (TnKey key)
{
  return tn_key_is_long (key) ? XXH3_64bits (key.bytes, tn_key_length (key)) : XXH3_64bits (&key, sizeof key);
}

/* A blank's bits are in a last word, which stays empty. */
static void
make_probes (const TnKeyFilter *filter, const TnKeyRule *rule, const TnChunk *chunk, TnPicks picks,
             TnArena *arena, Probes *probes)
{
  const TnArena mark = *arena;
  TnKey keys[TN_BATCH];

  if (filter->is_bitmap) {
    tn_word_range_place (filter->range, rule, chunk, picks, probes->words);
    for (guint32 i = 0; i < picks.count; i++) {
      probes->bits[i] = G_GUINT64_CONSTANT (1) << probes->words[i] % 64;
      probes->words[i] =
        probes->words[i] <= filter->range.span ? probes->words[i] / 64 : (guint32) filter->n_words;
    }
    return;
  }
  tn_keys_make (rule, chunk, picks.first, picks.count, arena, keys);
  for (guint32 i = 0; i < picks.count; i++) {
    const guint64 hash = hash_key (keys[i]), one = 1;
    probes->words[i] =
      (guint32) (tn_key_is_blank (keys[i]) ? filter->n_words : (hash >> 32) * filter->n_words >> 32);
    probes->bits[i] = one << hash % 64 | one << (hash >> 6) % 64 | one << (hash >> 12) % 64;
    __builtin_prefetch (&filter->words[probes->words[i]]);
  }
  tn_arena_rewind (arena, mark);
}

typedef struct {
  const TnKeyFilter *filter;
  const TnKeyRule *rule;
  const TnChunk *chunk;
} Filling;

static gboolean
fill_span (gpointer context, guint32 first, guint32 count, TnWorker *worker)
{
  const Filling *filling = context;
  const TnKeyFilter *filter = filling->filter;
  Probes probes;

  for (const guint32 end = first + count; first < end; first += TN_BATCH) {
    count = MIN (TN_BATCH, end - first);
    make_probes (filter, filling->rule, filling->chunk, (TnPicks){ first, .count = count }, &worker->arena,
                 &probes);
    for (guint32 i = 0; i < count; i++)
      if (probes.words[i] < filter->n_words)
        __atomic_fetch_or (&filter->words[probes.words[i]], probes.bits[i], __ATOMIC_RELAXED);
  }
  return TRUE;
}

TnKeyFilter *
tn_key_filter_new (const TnKeyRule *rule, const TnChunk *chunk, TnWorkers *workers)
{
  const guint64 n_keys = tn_chunk_n_rows (chunk);
  TnKeyFilter *filter = g_new0 (TnKeyFilter, 1);

  filter->has_range = tn_word_range_measure (rule, chunk, workers, &filter->range);
  filter->is_bitmap =
    filter->has_range && filter->range.span < CLAMP (BITMAP_BITS_PER_KEY * n_keys, FEW_BITS, G_MAXINT32);
  filter->n_words = (filter->is_bitmap ? filter->range.span : BLOOM_BITS_PER_KEY * n_keys) / 64 + 1;
  if ((filter->words = tn_new0 (guint64, filter->n_words + 1)) == NULL ||
      !tn_workers_span (workers, (guint32) n_keys, SPAN, fill_span, &(Filling){ filter, rule, chunk }))
    g_clear_pointer (&filter, tn_key_filter_free);
  return filter;
}

void
tn_key_filter_free (TnKeyFilter *filter)
{
  tn_free (filter->words);
  g_free (filter);
}

guint32
tn_key_filter_select (const TnKeyFilter *filter, const TnKeyRule *rule, const TnChunk *chunk, guint32 first,
                      guint32 count, TnArena *arena, guint32 *rows)
{
  const TnPicks picks = { first, .count = count };
  const guint64 *words = filter->words;
  guint32 n_passed = 0;
  Probes probes;

  /* The place past the span has no bit set either, so the commonest test needs no probes. */
  if (filter->is_bitmap) {
    tn_word_range_place (filter->range, rule, chunk, picks, probes.words);
#pragma GCC unroll 8
    for (guint32 i = 0; i < count; i++) {
      rows[n_passed] = first + i;
      n_passed += words[probes.words[i] / 64] >> probes.words[i] % 64 & 1;
    }
    return n_passed;
  }
  make_probes (filter, rule, chunk, picks, arena, &probes);
  for (guint32 i = 0; i < count; i++) {
    rows[n_passed] = first + i;
    n_passed += (words[probes.words[i]] & probes.bits[i]) == probes.bits[i];
  }
  return n_passed;
}

gboolean
tn_key_filter_may_meet (const TnKeyFilter *filter, const TnKeyRule *rule, const TnChunk *extremes)
{
  TnExact ends[2];
  guint8 present[2];

  if (!filter->has_range)
    return TRUE;
  tn_chunk_read_exact (extremes, rule->parts->column, 0, 2, rule->parts->type, ends, present);
  return !present[0] || !present[1] ||
         (ends[1] >= filter->range.least && ends[0] <= filter->range.least + (TnExact) filter->range.span);
}
