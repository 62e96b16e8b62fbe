#include "aggregation/measure-source.h"

#include "aggregation/totals.h"

static void
read_exact (const TnMeasureSource *source, const TnChunk *chunk, TnMeasured *values)
{
  const guint32 n_rows = tn_chunk_n_rows (chunk);

  for (guint32 first = 0; first < n_rows; first += TN_BATCH)
    tn_chunk_read_exact (chunk, source->column, first, MIN (TN_BATCH, n_rows - first), source->type,
                         values->exact + first, values->present + first);
}

static void
read_floats (const TnMeasureSource *source, const TnChunk *chunk, TnMeasured *values)
{
  const guint32 n_rows = tn_chunk_n_rows (chunk);
  TnExact exact[TN_BATCH];

  for (guint32 first = 0; first < n_rows; first += TN_BATCH) {
    const TnPicks picks = { first, .count = MIN (TN_BATCH, n_rows - first) };

    if (source->type.kind == TN_FLOAT) {
      tn_chunk_pick_floats (chunk, source->column, picks, values->floats + first, values->present + first);
      continue;
    }
    /* Only a correlation reads these as floats, and their unit makes no difference to it. */
    tn_chunk_pick_exact (chunk, source->column, picks, source->type, exact, values->present + first);
    for (guint32 i = 0; i < picks.count; i++)
      values->floats[first + i] =
        exact[i] == (gint64) exact[i] ? (double) (gint64) exact[i] : (double) exact[i];
  }
}

/* A group's id makes a shorter key than its cells would. */
static gboolean
read_pairs (const TnMeasureSource *source, const TnStep *step, const TnChunk *chunk, const guint32 *ids,
            guint32 *pairs)
{
  const guint32 n_rows = tn_chunk_n_rows (chunk);
  const TnKeyPart parts[] = { { 0, tn_count_type (), 0 }, tn_grouping_part (1, source->type) };
  g_autoptr (TnCells) groups = tn_cells_new_typed (tn_count_type (), n_rows, FALSE);
  g_autoptr (TnChunk) both = groups != NULL ? tn_chunk_new_from_cells (groups) : NULL;

  if (both == NULL)
    return FALSE;
  for (guint32 row = 0; row < n_rows; row++)
    groups->typed->values[row] = ids[row];
  tn_chunk_add_column (both, chunk, source->column);
  return tn_identify_rows (source->pairs, &(TnKeyRule){ parts, G_N_ELEMENTS (parts), TN_BLANK_IS_A_VALUE },
                           both, step->worker, pairs);
}

static gboolean
read_values (const TnMeasureSource *source, const TnStep *step, const TnChunk *chunk, const guint32 *ids,
             TnMeasured *values)
{
  const guint32 n_rows = tn_chunk_n_rows (chunk);
  TnArena *arena = &step->worker->arena;

  switch (source->form) {
  case TN_FORM_EXACT:
    values->exact = tn_arena_new (arena, TnExact, n_rows);
    read_exact (source, chunk, values);
    return TRUE;
  case TN_FORM_FLOAT:
    values->floats = tn_arena_new (arena, double, n_rows);
    read_floats (source, chunk, values);
    return TRUE;
  case TN_FORM_COMPOSED:
    values->composed = memcpy (tn_arena_new (arena, TnText, n_rows), values->texts, n_rows * sizeof (TnText));
    tn_normalize (values->composed, n_rows, 0, arena);
    break;
  case TN_FORM_PAIR:
    values->pairs = source->firsts == NULL ? tn_arena_new (arena, guint32, n_rows) : NULL;
    if (values->pairs != NULL && !read_pairs (source, step, chunk, ids, values->pairs))
      return FALSE;
    break;
  case TN_FORM_TEXT:
    break;
  }
  for (guint32 first = 0; first < n_rows; first += TN_BATCH)
    tn_chunk_pick_filled (chunk, source->column, (TnPicks){ first, .count = MIN (TN_BATCH, n_rows - first) },
                          values->present + first);
  return TRUE;
}

gboolean
tn_measure_source_read (TnMeasureSource *source, const TnStep *step, const TnChunk *chunk, const guint32 *ids,
                        TnMeasured *values)
{
  const guint32 n_rows = tn_chunk_n_rows (chunk);
  guint32 n_blanks = 0;

  *values = (TnMeasured){ .present = tn_arena_new (&step->worker->arena, guint8, n_rows) };
  if (source->form == TN_FORM_COMPOSED || source->needs_texts) {
    values->texts = tn_arena_new (&step->worker->arena, TnText, n_rows);
    for (guint32 first = 0; first < n_rows; first += TN_BATCH)
      tn_chunk_pick_texts (chunk, source->column, (TnPicks){ first, .count = MIN (TN_BATCH, n_rows - first) },
                           &step->worker->arena, values->texts + first);
  }
  if (!read_values (source, step, chunk, ids, values))
    return FALSE;
  for (guint32 row = 0; row < n_rows; row++)
    n_blanks += !values->present[row];
  __atomic_fetch_add (&source->n_blanks, n_blanks, __ATOMIC_RELAXED);
  for (guint64 row = step->first_row; source->firsts != NULL && row < step->first_row + n_rows; row++)
    values->present[row - step->first_row] &= source->firsts[row / 8] >> row % 8;
  return TRUE;
}
