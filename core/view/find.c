#include "view/find.h"

#include "compute/normalize.h"

typedef struct {
  const TnFinds *finds;
  const TnWorkers *workers;
  guint8 *found; /* for each row */
} Search;

/* Sets `found` for each text that holds the needle. */
static void
mark_texts (const TnFinds *finds, TnText *texts, guint32 count, TnArena *arena, guint8 *found)
{
  const GString *needle = finds->needle;

  tn_normalize (texts, count, TN_IGNORE_CASE, arena);
  for (guint32 i = 0; i < count; i++)
    if (texts[i].length >= needle->len && memmem (texts[i].bytes, texts[i].length, needle->str, needle->len))
      found[i] = TRUE;
}

static gboolean
search_chunk (gpointer context, gsize index, TnWorker *worker)
{
  const Search *search = context;
  const TnTable *table = search->finds->view->table;
  const TnChunk *chunk = table->chunks[index];
  const guint32 n_rows = tn_chunk_n_rows (chunk);
  TnText texts[TN_BATCH];

  for (guint32 first = 0; first < n_rows; first += TN_BATCH) {
    const guint32 count = MIN (TN_BATCH, n_rows - first);
    if (tn_workers_cancelled (search->workers))
      return FALSE;
    for (guint column = 0; column < table->schema->n_columns; column++) {
      tn_chunk_read (chunk, column, first, count, texts);
      mark_texts (search->finds, texts, count, &worker->arena,
                  search->found + table->first_rows[index] + first);
      tn_arena_reset (&worker->arena);
    }
  }
  return TRUE;
}

static GString *
normalize_needle (const char *text)
{
  g_auto (TnArena) arena = { 0 };
  TnText needle = tn_arena_copy (&arena, tn_text (text));

  tn_normalize (&needle, 1, TN_IGNORE_CASE, &arena);
  return g_string_new_len (needle.bytes, (gssize) needle.length);
}

static gboolean
list_places (TnFinds *finds, const guint8 *found)
{
  const guint32 n_rows = finds->view->table->n_rows;
  guint32 n_found = 0;

  for (guint32 row = 0; row < n_rows; row++)
    n_found += found[row];
  finds->places = tn_new (guint32, n_found);
  if (finds->places == NULL)
    return FALSE;

  for (guint32 place = 0; finds->n_places < n_found; place++)
    if (found[tn_view_row (finds->view, place)])
      finds->places[finds->n_places++] = place;
  return TRUE;
}

TnFinds *
tn_finds_new (TnView *view, const char *text, TnWorkers *workers)
{
  g_autoptr (TnFinds) finds = g_new0 (TnFinds, 1);
  finds->view = tn_view_ref (view);
  finds->needle = normalize_needle (text);

  tn_autofree guint8 *found = tn_new0 (guint8, view->table->n_rows);
  Search search = { finds, workers, found };
  if (found == NULL || !tn_workers_run (workers, view->table->n_chunks, search_chunk, &search) ||
      !list_places (finds, found))
    return NULL;
  return g_steal_pointer (&finds);
}

void
tn_finds_free (TnFinds *finds)
{
  tn_view_unref (finds->view);
  g_string_free (finds->needle, TRUE);
  tn_free (finds->places);
  g_free (finds);
}

guint32
tn_finds_rank (const TnFinds *finds, guint32 place)
{
  guint32 low = 0, high = finds->n_places;

  while (low < high) {
    const guint32 middle = low + (high - low) / 2;
    if (finds->places[middle] < place)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

gboolean
tn_finds_contain (const TnFinds *finds, TnCellSpot spot)
{
  g_auto (TnArena) arena = { 0 };
  TnText text = tn_view_cell (finds->view, spot.column, spot.place);
  guint8 found = FALSE;

  mark_texts (finds, &text, 1, &arena, &found);
  return found;
}

/* The first matching cell of a row from `column` on, in that direction. */
static gboolean
find_in_row (const TnFinds *finds, guint32 place, int column, int step, TnCellSpot *spot)
{
  for (; column >= 0 && column < (int) finds->view->table->schema->n_columns; column += step) {
    const TnCellSpot tried = { place, (guint) column };
    if (tn_finds_contain (finds, tried)) {
      *spot = tried;
      return TRUE;
    }
  }
  return FALSE;
}

gboolean
tn_finds_step (const TnFinds *finds, gboolean backward, TnCellSpot *spot)
{
  const int step = backward ? -1 : 1;

  if (finds->n_places == 0)
    return FALSE;
  if (find_in_row (finds, spot->place, (int) spot->column + step, step, spot))
    return TRUE;

  const guint32 rank = backward ? tn_finds_rank (finds, spot->place) + finds->n_places - 1
                                : tn_finds_rank (finds, spot->place + 1);
  const int edge = backward ? (int) finds->view->table->schema->n_columns - 1 : 0;
  return find_in_row (finds, finds->places[rank % finds->n_places], edge, step, spot);
}
