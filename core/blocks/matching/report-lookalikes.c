#include "blocks/matching/report-lookalikes.h"

#define EVERYTHING ((TnIgnore) (2 * TN_IGNORE_LEADING_ZEROS - 1))
#define ANY_SPACES (TN_IGNORE_SPACES | TN_IGNORE_ALL_SPACES)
#define MIXER G_GUINT64_CONSTANT (0x9E3779B97F4A7C15)
#define SEVERAL_GROUPS (TN_NO_ID - 1)
#define SPAN (16 * TN_BATCH)

/* Folding case turns the mark U+0345 into an iota, whereas ignoring accents drops it. */
#define IOTA "ι"
#define GREEK_LEADS "\xCD\xCE\xCF\xE1"

typedef struct {
  guint64 hash;
  guint telling; /* TnIgnore */
  gboolean is_empty;
} Outline;

static inline guint64
mix (guint64 hash, guint64 word)
{
  return (hash ^ hash >> 32 ^ word) * MIXER;
}

/* What each byte counts as, or 0; and above that, what could change it. */
static guint16 traits[256];

__attribute__ ((constructor)) static void
sort_bytes (void)
{
  for (guint byte = 0; byte < 256; byte++)
    traits[byte] = (guint16) (byte >= 0x80                    ? byte | EVERYTHING << 8
                              : g_ascii_isupper ((char) byte) ? byte | 0x20 | TN_IGNORE_CASE << 8
                              : g_ascii_isalnum ((char) byte) ? byte
                              : byte <= ' '                   ? ANY_SPACES << 8
                                                              : TN_IGNORE_PUNCTUATION << 8);
}

/* The letters and digits after any leading zeros. */
static inline Outline
outline_bytes (TnText text)
{
  const guint8 *at = (const guint8 *) text.bytes, *end = at + text.length;
  guint64 hash = 1;
  guint seen = 0;

  for (; at < end && ((guint8) traits[*at] == 0 || *at == '0'); at++)
    seen |= *at == '0' ? TN_IGNORE_LEADING_ZEROS << 8 : traits[*at];

  const gboolean is_empty = at == end;
  for (; at < end; at++) {
    const guint8 letter = (guint8) traits[*at];
    seen |= traits[*at];
    hash = letter != 0 ? (hash ^ letter) * MIXER : hash;
  }
  return (Outline){ hash, seen >> 8, is_empty };
}

static TnText
bare_letters (TnText text, TnArena *arena)
{
  tn_normalize (&text, 1, EVERYTHING, arena);

  char *bare = tn_arena_alloc (arena, text.length);
  gsize length = 0;
  for (gsize at = 0; at < text.length; at++)
    if (at + 1 < text.length && memcmp (text.bytes + at, IOTA, 2) == 0)
      at++;
    else
      bare[length++] = text.bytes[at];
  return (TnText){ bare, length };
}

static inline Outline
outline_text (TnText text, TnArena *arena)
{
  Outline outline = outline_bytes (text);

  if (G_UNLIKELY (outline.telling & TN_IGNORE_ACCENTS)) {
    outline = outline_bytes (bare_letters (text, arena));
    outline.telling = EVERYTHING;
  }
  return outline;
}

static guint64
hash_value (TnKey key)
{
  guint64 hash = key.high;

  for (gsize i = 0; tn_key_is_long (key) && i < tn_key_length (key); i++)
    hash = mix (hash, (guint8) key.bytes[i]);
  return tn_key_is_long (key) ? hash : mix (mix (0, hash), key.low);
}

static gboolean
is_text (const TnKeyPart *part)
{
  return part->type.kind == TN_TEXT || part->type.kind == TN_ANY;
}

typedef struct {
  const TnKeyPart *parts;
  guint n_parts;
  const TnChunk *chunk;
  TnDictionary *dictionary; /* NULL to learn only what is telling */
  gboolean adds;
  guint32 *ids;
  guint telling;
} Outlining;

static void
outline_batch (const Outlining *outlining, guint32 first, guint32 count, TnArena *arena, TnKey *keys,
               guint8 *telling)
{
  TnText texts[TN_BATCH];
  TnKey values[TN_BATCH];

  for (guint32 i = 0; i < count; i++) {
    keys[i] = (TnKey){ .high = (guint64) (sizeof (guint64) + 1) << 56 };
    telling[i] = 0;
  }
  for (const TnKeyPart *part = outlining->parts; part < outlining->parts + outlining->n_parts; part++) {
    if (!is_text (part)) {
      tn_keys_make (&(TnKeyRule){ part, 1, TN_BLANK_IS_A_VALUE }, outlining->chunk, first, count, arena,
                    values);
      for (guint32 i = 0; i < count; i++)
        keys[i].low = mix (keys[i].low, hash_value (values[i]));
      continue;
    }
    tn_chunk_read (outlining->chunk, part->column, first, count, texts);
    for (guint32 i = 0; i < count; i++) {
      const Outline outline = outline_text (texts[i], arena);
      keys[i].low = mix (keys[i].low, outline.hash);
      telling[i] |= (guint8) outline.telling;
    }
  }
}

static gboolean
outline_span (gpointer context, guint32 first, guint32 count, TnWorker *worker)
{
  Outlining *outlining = context;
  TnKey keys[TN_BATCH];
  guint8 telling[TN_BATCH];
  guint all = 0;

  for (guint32 at = first; at < first + count; at += TN_BATCH) {
    const guint32 batch = MIN (TN_BATCH, first + count - at);
    outline_batch (outlining, at, batch, &worker->arena, keys, telling);
    if (outlining->adds) {
      if (!tn_dictionary_add (outlining->dictionary, keys, batch, at, worker, outlining->ids + at))
        return FALSE;
    } else if (outlining->dictionary != NULL) {
      tn_dictionary_find (outlining->dictionary, keys, batch, outlining->ids + at);
    }
    for (guint32 i = 0; i < batch; i++)
      all |= outlining->dictionary == NULL || outlining->ids[at + i] != TN_NO_ID ? telling[i] : 0;
  }
  __atomic_fetch_or (&outlining->telling, all, __ATOMIC_RELAXED);
  return TRUE;
}

static gboolean
outline_rows (TnLookalikes *lookalikes, const TnInquiry *inquiry, TnSide side, const TnRowList *rows,
              TnDictionary *dictionary, guint32 *ids)
{
  g_autoptr (TnChunk) chunk = tn_inquiry_take (inquiry, side, rows);
  Outlining outlining = { inquiry->matching->compared.parts[side],
                          inquiry->report->n_spelled,
                          chunk,
                          dictionary,
                          dictionary != NULL && side == TN_LEFT,
                          .ids = ids };
  const gboolean done = chunk != NULL && tn_workers_span (inquiry->job->workers, tn_chunk_n_rows (chunk),
                                                          SPAN, outline_span, &outlining);

  lookalikes->telling |= outlining.telling;
  return done;
}

/* Equal keys stay equal when more is ignored, unless nothing is left of them, or they are Greek and folding
 * their case brings back an iota that went as an accent. */
static inline gboolean
is_fragile (TnText text, TnIgnore ignore, TnArena *arena)
{
  const gboolean may_gain_iota = (ignore & (TN_IGNORE_ACCENTS | TN_IGNORE_CASE)) == TN_IGNORE_ACCENTS;

  if (G_LIKELY (text.length == 0 ||
                (!may_gain_iota && text.bytes[0] != '0' && g_ascii_isalnum (text.bytes[0]))))
    return FALSE;
  for (gsize at = 0; may_gain_iota && at < text.length; at++)
    if (strchr (GREEK_LEADS, text.bytes[at]) != NULL)
      return TRUE;
  return outline_text (text, arena).is_empty;
}

typedef struct {
  const TnInquiry *inquiry;
  guint8 *fragile;
} Testing;

static gboolean
mark_fragile (gpointer context, guint32 first, guint32 count, TnWorker *worker)
{
  const Testing *testing = context;
  const TnCompared *compared = &testing->inquiry->matching->compared;
  TnText texts[TN_BATCH];

  for (const TnKeyPart *part = compared->parts[TN_LEFT]; part < compared->parts[TN_LEFT] + compared->n_equal;
       part++)
    for (guint32 at = first; is_text (part) && at < first + count; at += TN_BATCH) {
      const guint32 batch = MIN (TN_BATCH, first + count - at);
      tn_chunk_read (tn_inquiry_table (testing->inquiry, TN_LEFT), part->column, at, batch, texts);
      for (guint32 i = 0; i < batch; i++)
        testing->fragile[at + i] |= is_fragile (texts[i], part->ignore, &worker->arena);
    }
  return TRUE;
}

/* With `fragile` NULL, every matched row is. */
static gboolean
list_left (TnLookalikes *lookalikes, const TnInquiry *inquiry, const guint8 *fragile)
{
  const guint32 n_rows = tn_chunk_n_rows (tn_inquiry_table (inquiry, TN_LEFT));
  TnRowList *left = &lookalikes->left;

  if (!tn_row_list_init (left, n_rows))
    return FALSE;
  for (guint32 row = 0; row < n_rows; row++)
    if (inquiry->partners[row] != TN_NO_ROW ? fragile == NULL || fragile[row]
                                            : tn_inquiry_is_open (inquiry, row))
      left->rows[left->count++] = row;
  return TRUE;
}

/* `right_outlines` has the outline of each of `tried` (NULL for every row). Sets `sole_groups` to the one
 * group that has each outline, or TN_NO_ID for none, or SEVERAL_GROUPS. */
static gboolean
list_right (TnLookalikes *lookalikes, const TnGroups *groups, const TnRowList *tried, guint32 *sole_groups)
{
  const guint32 count = tried != NULL ? tried->count : groups->n_rows;
  TnRowList *right = &lookalikes->right;

  if (!tn_row_list_init (right, count))
    return FALSE;
  memset (sole_groups, 0xFF, lookalikes->n_outlines * sizeof *sole_groups);
  for (guint32 i = 0; i < count; i++) {
    const guint32 outline = lookalikes->right_outlines[i], row = tried != NULL ? tried->rows[i] : i;
    if (outline == TN_NO_ID || groups->ids[row] == TN_NO_ID)
      continue;
    sole_groups[outline] = sole_groups[outline] == TN_NO_ID || sole_groups[outline] == groups->ids[row]
                             ? groups->ids[row]
                             : SEVERAL_GROUPS;
    lookalikes->right_outlines[right->count] = outline;
    right->rows[right->count++] = row;
  }
  return TRUE;
}

/* `ids` has the outline of each of `left`. An unmatched row can gain nothing from the group that it is in. */
static gboolean
keep_those_alike (TnLookalikes *lookalikes, const TnInquiry *inquiry, const guint32 *ids,
                  const TnRowList *tried)
{
  tn_autofree guint32 *sole_groups = tn_new (guint32, lookalikes->n_outlines);
  TnRowList *left = &lookalikes->left;
  guint32 count = 0;

  if (sole_groups == NULL || !list_right (lookalikes, inquiry->groups, tried, sole_groups))
    return FALSE;
  for (guint32 i = 0; i < left->count; i++) {
    const guint32 row = left->rows[i], group = sole_groups[ids[i]];
    if (inquiry->partners[row] != TN_NO_ROW || (group != TN_NO_ID && group != inquiry->left_groups[row])) {
      lookalikes->left_outlines[row] = ids[i];
      left->rows[count++] = row;
    }
  }
  left->count = count;
  return TRUE;
}

static gboolean
find_lookalikes (TnLookalikes *lookalikes, const TnInquiry *inquiry)
{
  TnWorkers *workers = inquiry->job->workers;
  const guint32 n_left = tn_chunk_n_rows (tn_inquiry_table (inquiry, TN_LEFT));
  const TnRowList *tried = inquiry->leaders.rows != NULL ? &inquiry->leaders : NULL;
  const guint32 n_right = tried != NULL ? tried->count : inquiry->groups->n_rows;
  tn_autofree guint8 *fragile = tn_new0 (guint8, n_left);

  if (fragile == NULL ||
      !tn_workers_span (workers, n_left, SPAN, mark_fragile, &(Testing){ inquiry, fragile }) ||
      !list_left (lookalikes, inquiry, fragile))
    return FALSE;

  g_autoptr (TnDictionary) dictionary = tn_dictionary_new (MIN (lookalikes->left.count, n_right), workers);
  tn_autofree guint32 *ids = tn_new (guint32, lookalikes->left.count);
  lookalikes->left_outlines = tn_new (guint32, n_left);
  lookalikes->right_outlines = tn_new (guint32, n_right);
  if (dictionary == NULL || ids == NULL || lookalikes->left_outlines == NULL ||
      lookalikes->right_outlines == NULL ||
      !outline_rows (lookalikes, inquiry, TN_LEFT, &lookalikes->left, dictionary, ids) ||
      !outline_rows (lookalikes, inquiry, TN_RIGHT, tried, dictionary, lookalikes->right_outlines))
    return FALSE;
  lookalikes->n_outlines = tn_dictionary_n_ids (dictionary);
  return keep_those_alike (lookalikes, inquiry, ids, tried);
}

gboolean
tn_lookalikes_init (TnLookalikes *lookalikes, const TnInquiry *inquiry)
{
  const TnCompared *compared = &inquiry->matching->compared;
  gboolean has_text = FALSE;

  *lookalikes = (TnLookalikes){ 0 };
  for (guint i = 0; i < inquiry->report->n_spelled; i++)
    has_text |= is_text (&compared->parts[TN_LEFT][i]);
  if (!has_text || inquiry->open.count == 0)
    return TRUE;
  if (inquiry->report->n_spelled == compared->n_equal)
    return find_lookalikes (lookalikes, inquiry);
  return list_left (lookalikes, inquiry, NULL) &&
         outline_rows (lookalikes, inquiry, TN_LEFT, NULL, NULL, NULL) &&
         outline_rows (lookalikes, inquiry, TN_RIGHT, NULL, NULL, NULL);
}

void
tn_lookalikes_clear (TnLookalikes *lookalikes)
{
  tn_row_list_clear (&lookalikes->left);
  tn_row_list_clear (&lookalikes->right);
  tn_free (lookalikes->left_outlines);
  tn_free (lookalikes->right_outlines);
}

static gboolean
list_alike (const TnLookalikes *lookalikes, const TnRowList *rows, TnRowList *right)
{
  tn_autofree guint8 *wanted = tn_new0 (guint8, lookalikes->n_outlines);

  if (wanted == NULL || !tn_row_list_init (right, lookalikes->right.count))
    return FALSE;
  for (guint32 i = 0; i < rows->count; i++)
    wanted[lookalikes->left_outlines[rows->rows[i]]] = TRUE;
  for (guint32 i = 0; i < lookalikes->right.count; i++) {
    right->rows[right->count] = lookalikes->right.rows[i];
    right->count += wanted[lookalikes->right_outlines[i]];
  }
  return TRUE;
}

guint32 *
tn_lookalikes_match (const TnLookalikes *lookalikes, const TnInquiry *inquiry, TnIgnore ignore,
                     const TnRowList *rows)
{
  const gboolean narrows = lookalikes->left_outlines != NULL;
  tn_autofree guint32 *partners = tn_new (guint32, rows->count);
  g_auto (TnRowList) right = { 0 };

  if (partners == NULL || (narrows && !list_alike (lookalikes, rows, &right)) ||
      (rows->count > 0 && !inquiry->rematch (inquiry, ignore, rows, narrows ? &right : NULL, partners)))
    return NULL;
  return g_steal_pointer (&partners);
}
