#include "compute/dictionary-state.h"

#define MOST_CELLS_PER_KEY 4U
/* While keys are being identified, those with a cell need no slot or entry, which leaves room for more. */
#define MOST_CELLS_PER_ID 8U
#define FEW_CELLS 4096U
#define SPAN (1U << 15)

static TnHeights
join_index (TnDenseIndex dense, TnHeights heights)
{
  return dense.length > 0
           ? tn_heights_join (heights, (TnHeights){ dense.least, dense.least + dense.length - 1 })
           : heights;
}

gboolean
tn_dictionary_can_reach (const TnDictionary *dictionary, TnHeights heights)
{
  const TnHeights all = join_index (dictionary->dense, heights);
  const guint64 n_ids = __atomic_load_n (&dictionary->n_ids, __ATOMIC_RELAXED);

  return heights.least <= heights.greatest && all.greatest - all.least >= dictionary->dense.length &&
         all.greatest - all.least < FEW_CELLS + MOST_CELLS_PER_ID * n_ids;
}

gboolean
tn_dictionary_reach (TnDictionary *dictionary, TnHeights heights)
{
  const TnDenseIndex old = dictionary->dense;
  TnHeights all = join_index (old, heights);
  /* Keys that rise or fall will go on doing so. */
  const guint64 spare = (all.greatest - all.least) / 2;

  if (all.least < old.least)
    all.least -= MIN (spare, all.least);
  if (all.greatest > old.least + (old.length - 1))
    all.greatest += MIN (spare, G_MAXUINT64 - all.greatest);

  const TnDenseIndex dense = { all.least, all.greatest - all.least + 1 };
  const guint64 shift = old.length > 0 ? old.least - dense.least : 0;
  guint32 *cells = tn_realloc (dictionary->dense_ids, dense.length + 1, sizeof *cells);
  if (cells == NULL)
    return FALSE;
  memmove (cells + shift, cells, old.length * sizeof *cells);
  memset (cells, 0, shift * sizeof *cells);
  memset (cells + shift + old.length, 0, (dense.length + 1 - shift - old.length) * sizeof *cells);
  for (gsize at = 0; dictionary->n_hashed_ids > 0 && at <= dictionary->slots.mask; at++) {
    const guint32 id = tn_slot_id (dictionary->slots.at[at]);

    if (id != TN_NO_ID)
      cells[tn_dense_index_place (dense, dictionary->entries[id].key)] = id + 1;
  }
  cells[dense.length] = 0;
  dictionary->dense = dense;
  dictionary->dense_ids = cells;
  return TRUE;
}

typedef struct {
  const TnDictionary *dictionary;
  TnHeights *heights; /* of each span */
} Sealing;

static gboolean
are_dense (const TnDictionary *dictionary, TnHeights heights)
{
  return heights.greatest - heights.least < (guint64) MOST_CELLS_PER_KEY * dictionary->n_ids;
}

static gboolean
measure_span (gpointer context, guint32 first, guint32 count, G_GNUC_UNUSED TnWorker *worker)
{
  const Sealing *sealing = context;
  const TnDictionaryEntry *entries = sealing->dictionary->entries;
  TnHeights heights = TN_NO_HEIGHTS;

  for (const TnDictionaryEntry *entry = entries + first; entry < entries + first + count; entry++) {
    if (entry->first_row == TN_UNUSED_ID)
      continue;
    heights = tn_heights_add (heights, entry->key);
    if (!tn_key_is_word (entry->key) || !are_dense (sealing->dictionary, heights))
      return FALSE;
  }
  sealing->heights[first / SPAN] = heights;
  return TRUE;
}

static gboolean
fill_span (gpointer context, guint32 first, guint32 count, G_GNUC_UNUSED TnWorker *worker)
{
  const TnDictionary *dictionary = context;

  for (guint32 id = first; id < first + count; id++) {
    const TnDictionaryEntry *entry = &dictionary->entries[id];

    if (entry->first_row == TN_UNUSED_ID)
      continue;
    const guint64 cell = tn_dense_index_place (dictionary->dense, entry->key);
    dictionary->dense_ids[cell] = id + 1;
    dictionary->dense_rows[cell] = (guint32) entry->first_row + 1;
  }
  return TRUE;
}

void
tn_dictionary_seal (TnDictionary *dictionary, TnWorkers *workers)
{
  const guint32 n_ids = dictionary->n_ids;
  g_autofree TnHeights *spans = g_new (TnHeights, n_ids / SPAN + 1);
  TnHeights heights = TN_NO_HEIGHTS;

  if (!tn_workers_span (workers, n_ids, SPAN, measure_span, &(Sealing){ dictionary, spans }))
    return;
  for (guint32 first = 0; first < n_ids; first += SPAN)
    heights = tn_heights_join (heights, spans[first / SPAN]);
  if (heights.least > heights.greatest || !are_dense (dictionary, heights))
    return;
  dictionary->dense = (TnDenseIndex){ heights.least, heights.greatest - heights.least + 1 };
  dictionary->dense_ids = tn_new0 (guint32, dictionary->dense.length + 1);
  dictionary->dense_rows = tn_new0 (guint32, dictionary->dense.length + 1);
  if (dictionary->dense_ids == NULL || dictionary->dense_rows == NULL ||
      !tn_workers_span (workers, n_ids, SPAN, fill_span, dictionary))
    g_clear_pointer (&dictionary->dense_rows, tn_free);
}
