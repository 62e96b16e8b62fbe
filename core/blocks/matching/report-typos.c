/* Two keys are one edit apart when they are the same around a hole, which is one character wide in one of
 * them and at most that in the other. The hashes of the open keys' holes go in a dictionary, and those of the
 * right keys are looked up in it, so the cost is the length of the keys and never the number of pairs. */
#include "blocks/matching/report-inquiry.h"

#define MIXER G_GUINT64_CONSTANT (0x9E3779B97F4A7C15)
#define SPAN (8 * TN_BATCH)
/* Most lookups end at a bit of the filter, which is small enough for the cache. */
#define FILTER_BITS_PER_HOLE 16U
/* Lengths are told apart up to here. */
#define LENGTHS 64U

typedef struct Search Search;

/* Holes that wait to be looked up, each with the id of its key. */
typedef struct {
  Search *search;
  TnWorker *worker;
  TnKey holes[TN_BATCH];
  guint32 owners[TN_BATCH];
  guint32 count;
} Batch;

struct Search {
  const TnDictionary *keys[2];
  guint64 lengths[2]; /* a bit for each length that a side's keys have */
  guint64 n_left_letters;
  guint64 *filter;
  guint shift; /* from a hash to its bit */
  TnDictionary *holes;
  guint32 *hole_rows; /* the first right row with each hole */
  guint32 *key_rows;  /* the same for each left key */

  TnSide side;
  gboolean (*flush) (Batch *batch);
};

static inline guint64
length_bit (gsize length)
{
  return G_GUINT64_CONSTANT (1) << length % LENGTHS;
}

static inline gboolean
starts_letter (char byte)
{
  return (byte & 0xC0) != 0x80;
}

static inline TnText
text_of (const Search *search, guint32 id, char *spare)
{
  const TnDictionary *keys = search->keys[search->side];
  return tn_dictionary_first_row (keys, id) != G_MAXUINT64
           ? tn_key_bytes (tn_dictionary_key (keys, id), spare)
           : (TnText){ spare, 0 };
}

static gboolean
measure_span (gpointer context, guint32 first, guint32 count, G_GNUC_UNUSED TnWorker *worker)
{
  Search *search = context;
  char spare[sizeof (TnKey)];
  guint64 lengths = 0, total = 0;

  for (guint32 id = first; id < first + count; id++) {
    const TnText text = text_of (search, id, spare);
    gsize length = 0;
    for (gsize at = 0; at < text.length; at++)
      length += starts_letter (text.bytes[at]);
    lengths |= length > 0 ? length_bit (length) : 0;
    total += length;
  }
  __atomic_fetch_or (&search->lengths[search->side], lengths, __ATOMIC_RELAXED);
  __atomic_fetch_add (&search->n_left_letters, search->side == TN_LEFT ? total : 0, __ATOMIC_RELAXED);
  return TRUE;
}

static inline guint64
extend (guint64 hash, guint32 letter)
{
  return (hash ^ hash >> 29 ^ letter) * MIXER;
}

/* `before[i]` covers the first i letters, and `after[i]` the rest. Returns how many letters there are. */
static inline gsize
hash_ends (TnText text, guint64 *before, guint64 *after)
{
  gsize length = 0;

  before[0] = 1;
  for (gsize at = 0; at < text.length; length++) {
    guint32 letter = (guint8) text.bytes[at++];
    while (G_UNLIKELY (at < text.length && !starts_letter (text.bytes[at])))
      letter = letter << 8 | (guint8) text.bytes[at++];
    after[length] = letter;
    before[length + 1] = extend (before[length], letter);
  }
  after[length] = MIXER;
  for (gsize i = length; i-- > 0;)
    after[i] = extend (after[i + 1], (guint32) after[i]);
  return length;
}

static inline gboolean
add_hole (Batch *batch, guint32 owner, guint64 before, guint64 after)
{
  const Search *search = batch->search;
  const guint64 hash = (before ^ (after >> 32 | after << 32)) * MIXER;
  const guint64 bit = hash >> search->shift;

  batch->holes[batch->count] = (TnKey){ .low = hash, .high = (guint64) (sizeof hash + 1) << 56 };
  batch->owners[batch->count] = owner;
  batch->count += search->side == TN_LEFT || (search->filter[bit / 64] >> bit % 64 & 1);
  return G_LIKELY (batch->count < TN_BATCH) || search->flush (batch);
}

static gboolean
punch_span (gpointer context, guint32 first, guint32 count, TnWorker *worker)
{
  Search *search = context;
  const guint64 other_lengths = search->lengths[search->side == TN_LEFT ? TN_RIGHT : TN_LEFT];
  Batch batch = { search, worker, .count = 0 };
  char spare[sizeof (TnKey)];
  guint64 *before = NULL;
  gsize room = 0;

  for (guint32 id = first; id < first + count; id++) {
    const TnText text = text_of (search, id, spare);
    if (text.length == 0)
      continue;
    if (text.length >= room) {
      room = 2 * text.length;
      before = tn_arena_new (&worker->arena, guint64, 2 * room);
    }

    guint64 *after = before + room;
    const gsize length = hash_ends (text, before, after);
    for (gsize i = 0; (other_lengths & (length_bit (length) | length_bit (length - 1))) && i < length; i++)
      if (!add_hole (&batch, id, before[i], after[i + 1]))
        return FALSE;
    for (gsize i = 0; (other_lengths & length_bit (length + 1)) && i <= length; i++)
      if (!add_hole (&batch, id, before[i], after[i]))
        return FALSE;
  }
  return search->flush (&batch);
}

static gboolean
store_holes (Batch *batch)
{
  const Search *search = batch->search;
  const guint32 count = batch->count;
  guint32 ids[TN_BATCH];

  for (guint32 i = 0; i < count; i++) {
    const guint64 bit = batch->holes[i].low >> search->shift;
    __atomic_fetch_or (&search->filter[bit / 64], G_GUINT64_CONSTANT (1) << bit % 64, __ATOMIC_RELAXED);
  }
  batch->count = 0;
  return tn_dictionary_add (search->holes, batch->holes, count, 0, batch->worker, ids);
}

static void
lower (guint32 *least, guint32 row)
{
  guint32 seen = __atomic_load_n (least, __ATOMIC_RELAXED);
  while (row < seen &&
         !__atomic_compare_exchange_n (least, &seen, row, TRUE, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    continue;
}

/* Right keys leave their first row at their holes, and left keys then collect it from theirs. */
static gboolean
meet_at_holes (Batch *batch)
{
  const Search *search = batch->search;
  guint32 ids[TN_BATCH];

  tn_dictionary_find (search->holes, batch->holes, batch->count, ids);
  for (guint32 i = 0; i < batch->count; i++)
    if (search->side == TN_LEFT)
      lower (&search->key_rows[batch->owners[i]], search->hole_rows[ids[i]]);
    else if (ids[i] != TN_NO_ID)
      lower (&search->hole_rows[ids[i]],
             (guint32) tn_dictionary_first_row (search->keys[TN_RIGHT], batch->owners[i]));
  batch->count = 0;
  return TRUE;
}

static gboolean
go_through (Search *search, TnSide side, TnSpanTask task, gboolean (*flush) (Batch *), TnWorkers *workers)
{
  search->side = side;
  search->flush = flush;
  return tn_workers_span (workers, tn_dictionary_n_ids (search->keys[side]), SPAN, task, search);
}

static guint32 *
no_rows (guint32 count)
{
  guint32 *rows = tn_new (guint32, count);
  return rows != NULL ? memset (rows, 0xFF, count * sizeof *rows) : NULL;
}

static gboolean
find_typos (Search *search, TnWorkers *workers)
{
  if (!go_through (search, TN_LEFT, measure_span, NULL, workers) ||
      !go_through (search, TN_RIGHT, measure_span, NULL, workers))
    return FALSE;

  const guint bits = MAX (g_bit_storage (search->n_left_letters * FILTER_BITS_PER_HOLE), 16);
  search->shift = 64 - bits;
  return (search->filter = tn_new0 (guint64, (gsize) 1 << (bits - 6))) != NULL &&
         (search->holes = tn_dictionary_new ((guint32) MIN (search->n_left_letters, G_MAXINT32), workers)) !=
           NULL &&
         go_through (search, TN_LEFT, punch_span, store_holes, workers) &&
         (search->hole_rows = no_rows (tn_dictionary_n_ids (search->holes))) != NULL &&
         (search->key_rows = no_rows (tn_dictionary_n_ids (search->keys[TN_LEFT]))) != NULL &&
         go_through (search, TN_RIGHT, punch_span, meet_at_holes, workers) &&
         go_through (search, TN_LEFT, punch_span, meet_at_holes, workers);
}

/* A number is one edit from so many others that it says nothing. In a key of several columns, a typo has
 * already counted as a partial key. */
gboolean
tn_blame_typos (TnInquiry *inquiry)
{
  const TnKeyRule rule = tn_compared_equal_rule (&inquiry->matching->compared, TN_LEFT);

  if (rule.n_parts != 1 || rule.parts[0].type.kind != TN_TEXT || inquiry->open.count == 0)
    return TRUE;

  g_autoptr (TnChunk) rows = tn_inquiry_take (inquiry, TN_LEFT, &inquiry->open);
  g_autoptr (TnGroups) left = rows != NULL ? tn_groups_new (&rule, rows, inquiry->job->workers) : NULL;
  if (left == NULL)
    return FALSE;

  Search search = { .keys = { left->dictionary, inquiry->groups->dictionary } };
  const gboolean found = find_typos (&search, inquiry->job->workers);
  for (guint32 i = 0; found && i < left->n_rows; i++)
    left->ids[i] = search.key_rows[left->ids[i]];
  if (found)
    tn_inquiry_blame (inquiry, TN_CAUSE_TYPO, &inquiry->open, left->ids);

  tn_free (search.filter);
  tn_free (search.hole_rows);
  tn_free (search.key_rows);
  g_clear_pointer (&search.holes, tn_dictionary_free);
  return found;
}
