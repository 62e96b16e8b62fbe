#include "blocks/shape/lanes.h"

#define MOST_BITS 4U
/* Adding up is a small part of a row's work, and dealing has its own cost. */
#define WORKERS_PER_LANE 2U

void
tn_lanes_init (TnLanes *lanes, const TnIdRecords *layout, const TnMeasure *measures, guint n_measures,
               guint n_workers)
{
  lanes->bits = MIN (g_bit_storage (n_workers / WORKERS_PER_LANE) - 1, MOST_BITS);
  lanes->n_measures = n_measures;
  lanes->lanes = g_new (TnLane, tn_lanes_count (lanes));
  for (TnLane *lane = lanes->lanes; lane < lanes->lanes + tn_lanes_count (lanes); lane++) {
    *lane = (TnLane){ .records = *layout, .measures = g_memdup2 (measures, n_measures * sizeof *measures) };
    tn_turn_init (&lane->turn);
  }
}

void
tn_lanes_clear (TnLanes *lanes)
{
  for (guint i = 0; lanes->lanes != NULL && i < tn_lanes_count (lanes); i++) {
    TnLane *lane = &lanes->lanes[i];
    for (guint m = 0; m < lanes->n_measures; m++)
      tn_pile_store_clear (&lane->measures[m].store);
    tn_id_records_clear (&lane->records);
    tn_turn_clear (&lane->turn);
    g_free (lane->measures);
  }
  g_free (lanes->lanes);
}

TnDealtRows
tn_lanes_deal (const TnLanes *lanes, guint32 *ids, guint32 n_rows, TnArena *arena)
{
  const guint32 mask = tn_lanes_count (lanes) - 1;
  TnDealtRows dealt = { tn_arena_new (arena, guint32, mask + 2), NULL, ids };
  guint32 next[1U << MOST_BITS] = { 0 };

  dealt.starts[0] = 0;
  dealt.starts[mask + 1] = n_rows;
  if (mask == 0)
    return dealt;

  dealt.rows = tn_arena_new (arena, guint32, n_rows);
  dealt.ids = tn_arena_new (arena, guint32, n_rows);
  for (guint32 row = 0; row < n_rows; row++)
    next[ids[row] & mask]++;
  for (guint32 lane = 0; lane <= mask; lane++) {
    dealt.starts[lane + 1] = dealt.starts[lane] + next[lane];
    next[lane] = dealt.starts[lane];
  }
  for (guint32 row = 0; row < n_rows; row++) {
    const guint32 place = next[ids[row] & mask]++;
    dealt.rows[place] = row;
    dealt.ids[place] = ids[row] >> lanes->bits;
  }
  return dealt;
}

static gboolean
add_batch (const TnLanes *lanes, TnLane *lane, const TnDealtRows *dealt, guint32 first, guint32 count,
           const TnReading *const *readings, guint8 *fresh)
{
  const TnIdRecords all = lane->records;
  char *records[TN_BATCH];

  for (guint32 i = 0; i < count; i++) {
    records[i] = tn_id_records_at (&all, dealt->ids[first + i]);
    __builtin_prefetch (records[i], 1);
    __builtin_prefetch (records[i] + all.size - 1, 1);
  }
  for (guint32 i = 0; i < count; i++)
    if (G_UNLIKELY ((*(guint32 *) records[i])++ == 0))
      fresh[dealt->rows != NULL ? dealt->rows[first + i] : first + i] = TRUE;
  for (guint m = 0; m < lanes->n_measures; m++) {
    TnMeasure *measure = &lane->measures[m];
    if (readings[m] != NULL &&
        !measure->accumulator->add (
          measure, (TnMeasureBatch){ *readings[m], first, count, records, .offset = measure->offset }))
      return FALSE;
  }
  return TRUE;
}

gboolean
tn_lanes_add (TnLanes *lanes, const TnStep *step, const TnDealtRows *dealt, const TnReading *const *readings,
              guint8 *fresh)
{
  const guint32 n_rows = dealt->starts[tn_lanes_count (lanes)];
  gboolean added = TRUE;

  memset (fresh, FALSE, n_rows);
  for (guint i = 0; i < tn_lanes_count (lanes); i++) {
    TnLane *lane = &lanes->lanes[i];
    const guint32 start = dealt->starts[i];
    const guint32 end = dealt->starts[i + 1];

    tn_turn_wait (&lane->turn, step->first_row);
    added = added && tn_id_records_cover (&lane->records, dealt->ids + start, end - start);
    for (guint32 first = start; added && first < end; first += TN_BATCH)
      added = add_batch (lanes, lane, dealt, first, MIN (TN_BATCH, end - first), readings, fresh);
    tn_turn_pass_many (&lane->turn, step->first_row, n_rows);
  }
  return added;
}

void
tn_lanes_skip (TnLanes *lanes, const TnStep *step, guint32 n_rows)
{
  for (guint i = 0; i < tn_lanes_count (lanes); i++)
    tn_turn_pass_many (&lanes->lanes[i].turn, step->first_row, n_rows);
}
