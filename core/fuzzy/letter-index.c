#include "fuzzy/letter-index.h"

#include "compute/sort.h"

#define N_LETTER_TRAITS 512U
#define N_TRAITS_PER_PLACE 32U
#define EMPTY_TRAIT (N_LETTER_TRAITS + TN_WINKLER_PREFIX * N_TRAITS_PER_PLACE)
#define N_TRAITS (EMPTY_TRAIT + 1)

G_STATIC_ASSERT (TN_EDIT_OTHER_LENGTH <= TN_PADDING);

/* Numbers the repeats of each letter. `seen` starts as zeros, and `forget` makes it so again. */
static inline guint
letter_trait (gunichar letter, guint32 *seen)
{
  const guint32 repeat = seen[letter % N_LETTER_TRAITS]++;
  return (letter + 128 * repeat + 27 * (repeat / 4)) % N_LETTER_TRAITS;
}

static void
forget (TnFuzzyLetters text, guint32 *seen)
{
  for (guint32 i = 0; i < text.length; i++)
    seen[text.at[i] % N_LETTER_TRAITS] = 0;
}

static inline guint
place_trait (gunichar letter, guint place)
{
  return N_LETTER_TRAITS + place * N_TRAITS_PER_PLACE + letter % N_TRAITS_PER_PLACE;
}

static gboolean
fill_block (gpointer context, guint32 first, guint32 count, TnWorker *worker)
{
  const TnLetterIndex *index = context;
  TnLanes *block = memset (tn_arena_new (&worker->arena, TnLanes, N_TRAITS), 0, N_TRAITS * sizeof *block);
  guint32 seen[N_LETTER_TRAITS] = { 0 };

  for (guint32 lane = 0; lane < count; lane++) {
    const TnFuzzyLetters text = index->source->right.of[index->records[first + lane]];
    const guint64 bit = G_GUINT64_CONSTANT (1) << lane % 64;
    for (guint32 i = 0; i < text.length; i++) {
      const guint trait = letter_trait (text.at[i], seen);
      block[trait].words[lane / 64] |= bit;
    }
    for (guint32 i = 0; i < MIN (text.length, TN_WINKLER_PREFIX); i++)
      block[place_trait (text.at[i], i)].words[lane / 64] |= bit;
    forget (text, seen);
    for (guint32 i = 0; text.length <= TN_EDIT_OTHER_LENGTH && i < text.length; i++)
      index->bytes[index->offsets[first + lane] + i] = (guint8) text.at[i];
  }
  for (guint trait = 0; trait < N_TRAITS; trait++)
    index->bitmaps[trait * index->stride + first / TN_LANES] = block[trait];
  return TRUE;
}

static gboolean
sort_records (TnLetterIndex *index, TnWorkers *workers)
{
  const TnMeasureSource *source = index->source;
  gsize n_bytes = 0;

  for (guint32 i = 0; i < index->count; i++) {
    index->records[i] = source->groups->items[i];
    index->lengths[i] = source->right.of[index->records[i]].length;
  }
  if (!tn_sort_spans (index->lengths, index->records, source->groups->starts, source->n_groups, workers))
    return FALSE;
  for (guint32 i = 0; i < index->count; i++) {
    index->offsets[i] = n_bytes;
    n_bytes += index->lengths[i] <= TN_EDIT_OTHER_LENGTH ? index->lengths[i] : 0;
  }
  index->bytes = tn_new (guint8, n_bytes);
  return index->bytes != NULL;
}

gboolean
tn_letter_index_init (TnLetterIndex *index, const TnMeasureSource *source, TnWorkers *workers)
{
  const guint32 count = source->groups->starts[source->n_groups];
  /* Odd, so that the bitmaps fall on different cache sets. */
  const gsize stride = (count + TN_LANES - 1) / TN_LANES | 1;

  *index = (TnLetterIndex){
    .source = source,
    .count = count,
    .records = tn_new (guint32, count),
    .lengths = tn_new (guint64, count),
    .offsets = tn_new (gsize, count),
    .storage = tn_new (TnLanes, N_TRAITS * stride + 1),
    .stride = stride,
  };
  if (!index->records || !index->lengths || !index->offsets || !index->storage)
    return FALSE;
  index->bitmaps = (TnLanes *) ((char *) index->storage + -(guintptr) index->storage % sizeof (TnLanes));
  return sort_records (index, workers) && tn_workers_span (workers, count, TN_LANES, fill_block, index);
}

void
tn_letter_index_clear (TnLetterIndex *index)
{
  tn_free (index->records);
  tn_free (index->lengths);
  tn_free (index->storage);
  tn_free (index->bytes);
  tn_free (index->offsets);
}

static const TnLanes *
bitmap (const TnLetterIndex *index, guint trait)
{
  return index->bitmaps + trait * index->stride;
}

/* Of a long text only the last letters are counted, whose traits are the rarest. */
guint
tn_letter_index_list_traits (const TnLetterIndex *index, TnFuzzyLetters text, TnLaneCount *tally)
{
  guint32 seen[N_LETTER_TRAITS] = { 0 };
  guint n_traits = 0;

  for (guint32 i = 0; i < text.length; i++) {
    const guint trait = letter_trait (text.at[i], seen);
    if (text.length - i <= TN_LANE_BITMAPS)
      tally->counted[n_traits++] = bitmap (index, trait);
  }
  for (tally->n_counted = n_traits; tally->n_counted % TN_LANE_STEP != 0; tally->n_counted++)
    tally->counted[tally->n_counted] = bitmap (index, EMPTY_TRAIT);

  tally->n_easing = index->source->method == TN_JARO_WINKLER ? MIN (text.length, TN_WINKLER_PREFIX) : 0;
  for (guint i = 0; i < tally->n_easing; i++)
    tally->easing[i] = bitmap (index, place_trait (text.at[i], i));
  return n_traits;
}
