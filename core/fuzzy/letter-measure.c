/* Levenshtein and Jaro-Winkler both need two texts to have many letters in common, wherever they stand.
 * The index sorts the right records by group and length, and keeps a bitmap of them for each trait, such as
 * "has a second e". Adding up the bitmaps of a left text's traits counts the letters in common with every
 * record. Traits that share a bitmap can only raise a count. */
#include "compute/sort.h"
#include "fuzzy/lanes.h"
#include "fuzzy/measure.h"

#include <math.h>

#define N_LETTER_TRAITS 512U
#define N_TRAITS_PER_PLACE 32U
#define EMPTY_TRAIT (N_LETTER_TRAITS + TN_WINKLER_PREFIX * N_TRAITS_PER_PLACE)
#define N_TRAITS (EMPTY_TRAIT + 1)

struct TnMeasure {
  const TnMeasureSource *source;
  guint32 count;
  guint32 *records;
  guint64 *lengths;
  guint32 longest;
  TnLanes *bitmaps;
  gpointer storage;
  gsize stride;
  TnLaneScan scan;
};

struct TnProbe {
  const TnMeasure *measure;
  TnPattern pattern;
  TnLaneCount tally;
  guint n_traits; /* 0 until the first sifting */
};

/* Numbers the repeats of each letter. `seen` starts as zeros, and `forget` makes it so again. */
static inline guint
letter_trait (gunichar letter, guint32 *seen)
{
  const guint32 repeat = seen[letter % N_LETTER_TRAITS]++;
  return (letter + 128 * repeat + 27 * (repeat / 4)) % N_LETTER_TRAITS;
}

static void
forget (TnLetters text, guint32 *seen)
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
  const TnMeasure *measure = context;
  TnLanes *block = memset (tn_arena_new (&worker->arena, TnLanes, N_TRAITS), 0, N_TRAITS * sizeof *block);
  guint32 seen[N_LETTER_TRAITS] = { 0 };

  for (guint32 lane = 0; lane < count; lane++) {
    const TnLetters text = measure->source->right.of[measure->records[first + lane]];
    const guint64 bit = G_GUINT64_CONSTANT (1) << lane % 64;
    for (guint32 i = 0; i < text.length; i++) {
      const guint trait = letter_trait (text.at[i], seen);
      block[trait][lane / 64] |= bit;
    }
    for (guint32 i = 0; i < MIN (text.length, TN_WINKLER_PREFIX); i++)
      block[place_trait (text.at[i], i)][lane / 64] |= bit;
    forget (text, seen);
  }
  for (guint trait = 0; trait < N_TRAITS; trait++)
    measure->bitmaps[trait * measure->stride + first / TN_LANES] = block[trait];
  return TRUE;
}

static void
free_measure (TnMeasure *measure)
{
  tn_free (measure->records);
  tn_free (measure->lengths);
  tn_free (measure->storage);
  g_free (measure);
}

static gboolean
fill_measure (TnMeasure *measure, TnWorkers *workers)
{
  const TnMeasureSource *source = measure->source;

  measure->records = tn_new (guint32, measure->count);
  measure->lengths = tn_new (guint64, measure->count);
  measure->storage = tn_new (TnLanes, N_TRAITS * measure->stride + 1);
  if (measure->records == NULL || measure->lengths == NULL || measure->storage == NULL)
    return FALSE;
  measure->bitmaps =
    (TnLanes *) ((char *) measure->storage + -(guintptr) measure->storage % sizeof (TnLanes));

  for (guint32 record = 0; record < source->right_records->count; record++)
    measure->longest = MAX (measure->longest, source->right.of[record].length);
  for (guint32 i = 0; i < measure->count; i++) {
    measure->records[i] = source->groups->items[i];
    measure->lengths[i] = source->right.of[measure->records[i]].length;
  }
  return tn_sort_spans (measure->lengths, measure->records, source->groups->starts, source->n_groups,
                        workers) &&
         tn_workers_span (workers, measure->count, TN_LANES, fill_block, measure);
}

static TnMeasure *
build (const TnMeasureSource *source, TnWorkers *workers)
{
  TnMeasure *measure = g_new0 (TnMeasure, 1);

  measure->source = source;
  measure->count = source->groups->starts[source->n_groups];
  /* Odd, so that the bitmaps fall on different cache sets. */
  measure->stride = (measure->count + TN_LANES - 1) / TN_LANES | 1;
  measure->scan = tn_lane_scan_choose ();
  if (!fill_measure (measure, workers))
    g_clear_pointer (&measure, free_measure);
  return measure;
}

static void
free_probe (TnProbe *probe)
{
  tn_pattern_clear (&probe->pattern);
  g_free (probe);
}

static TnProbe *
new_probe (const TnMeasure *measure)
{
  const TnMeasureSource *source = measure->source;
  TnProbe *probe = g_new0 (TnProbe, 1);

  probe->measure = measure;
  if (!tn_pattern_init (&probe->pattern, MAX (source->left.greatest, source->right.greatest),
                        measure->longest))
    g_clear_pointer (&probe, free_probe);
  return probe;
}

static void
aim (TnProbe *probe, guint32 left)
{
  tn_pattern_set (&probe->pattern, probe->measure->source->left.of[left]);
  probe->n_traits = 0;
}

static TnFraction
score (TnProbe *probe, guint32 right, double least)
{
  const TnMeasureSource *source = probe->measure->source;
  return source->method == TN_JARO_WINKLER
           ? tn_pattern_jaro_winkler (&probe->pattern, source->right.of[right])
           : tn_pattern_levenshtein (&probe->pattern, source->right.of[right], least);
}

static const TnLanes *
bitmap (const TnMeasure *measure, guint trait)
{
  return measure->bitmaps + trait * measure->stride;
}

/* Of a long text only the last letters are counted, whose traits are the rarest. */
static void
list_traits (TnProbe *probe)
{
  const TnMeasure *measure = probe->measure;
  const TnLetters text = probe->pattern.text;
  TnLaneCount *tally = &probe->tally;
  guint32 seen[N_LETTER_TRAITS] = { 0 };

  for (guint32 i = 0; i < text.length; i++) {
    const guint trait = letter_trait (text.at[i], seen);
    if (text.length - i <= TN_LANE_BITMAPS)
      tally->counted[probe->n_traits++] = bitmap (measure, trait);
  }
  for (tally->n_counted = probe->n_traits; tally->n_counted % TN_LANE_STEP != 0; tally->n_counted++)
    tally->counted[tally->n_counted] = bitmap (measure, EMPTY_TRAIT);

  tally->n_easing = measure->source->method == TN_JARO_WINKLER ? MIN (text.length, TN_WINKLER_PREFIX) : 0;
  for (guint i = 0; i < tally->n_easing; i++)
    tally->easing[i] = bitmap (measure, place_trait (text.at[i], i));
}

/* The least of m / a + m / b, for m letters in common, that reaches `least` with this common prefix. */
static double
jaro_share (double least, guint prefix)
{
  const double bonus = 0.1 * prefix;
  const double helped = (least - bonus) / (1 - bonus);
  return 3 * MIN (least, MAX (helped, 0.699999)) - 1;
}

/* The least ratio of the shorter length to the longer. */
static double
least_length_ratio (const TnProbe *probe, double least)
{
  return probe->tally.n_easing > 0 ? jaro_share (least, probe->tally.n_easing) - 1 : least;
}

/* The needs never fall as `length` rises, so they hold for longer records too. */
static void
set_needs (TnProbe *probe, double least, double length)
{
  TnLaneCount *tally = &probe->tally;
  const double own = probe->pattern.text.length;

  for (guint prefix = 0; prefix <= tally->n_easing; prefix++) {
    const double common = tally->n_easing > 0 ? jaro_share (least, prefix) * (own * length / (own + length))
                                              : least * MAX (own, length);
    const double counted = CLAMP (common - (own - probe->n_traits), 0, probe->n_traits + 1);
    tally->needs[prefix] = (guint) ceil (counted);
  }
}

static void
pass_lanes (const TnMeasure *measure, const TnLanes *passed, guint32 block, guint32 first, guint32 end,
            TnSieve *sieve)
{
  for (guint word = 0; word < TN_LANES / 64; word++)
    for (guint64 bits = (*passed)[word]; bits != 0; bits &= bits - 1) {
      const guint32 place = block * TN_LANES + word * 64 + (guint) __builtin_ctzll (bits);
      if (place >= first && place < end)
        sieve->pass (sieve, measure->records[place]);
    }
}

/* Takes the blocks that begin with one length at a time. */
static void
sift_places (TnProbe *probe, guint32 first, guint32 end, TnSieve *sieve)
{
  const TnMeasure *measure = probe->measure;
  const double own = probe->pattern.text.length;

  while (first < end) {
    const guint64 length = measure->lengths[first];
    if (least_length_ratio (probe, sieve->floor) * (double) length > own)
      return;

    const guint32 stop = (tn_words_find (measure->lengths, first, end, length + 1) - 1) / TN_LANES + 1;
    double least = 0;
    for (guint32 block = first / TN_LANES; block < stop; block++) {
      TnLanes passed;
      if (least < sieve->floor)
        set_needs (probe, least = sieve->floor, (double) length);
      block = measure->scan (&probe->tally, block, stop, &passed);
      if (block < stop)
        pass_lanes (measure, &passed, block, first, end, sieve);
    }
    first = stop * TN_LANES;
  }
}

static void
sift (TnProbe *probe, guint32 group, TnSieve *sieve)
{
  const TnMeasure *measure = probe->measure;
  const double own = probe->pattern.text.length;
  guint32 first = measure->source->groups->starts[group];
  guint32 end = measure->source->groups->starts[group + 1];

  if (probe->n_traits == 0)
    list_traits (probe);
  const double ratio = least_length_ratio (probe, sieve->floor);
  first = tn_words_find (measure->lengths, first, end, (guint64) MAX (ceil (own * ratio), 1));
  if (ratio > 1e-9)
    end = tn_words_find (measure->lengths, first, end, (guint64) (own / ratio) + 1);
  sift_places (probe, first, end, sieve);
}

const TnMeasureKind tn_letter_measure = { build, free_measure, new_probe, free_probe, aim, score, sift };
