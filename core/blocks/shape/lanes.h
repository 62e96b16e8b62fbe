/* Adding rows to their groups' records in the rows' order, on several threads. Groups are dealt into lanes by
 * their ids, and each chunk goes through the lanes one after another, right behind the chunk before it. So
 * there is one record for each group however many threads there are, and floats add up the same way every
 * time. */
#pragma once

#include "base/turn.h"
#include "blocks/job.h"
#include "blocks/shape/accumulators.h"
#include "blocks/shape/records.h"

typedef struct {
  TnTurn turn;
  TnIdRecords records; /* each begins with its group's number of rows */
  TnMeasure *measures;
  char apart[64];
} TnLane;

typedef struct {
  TnLane *lanes;
  guint bits; /* the lowest of an id, that choose its lane */
  guint n_measures;
} TnLanes;

/* Every lane gets a copy of the records' layout and of the measures, which have taken in nothing yet. */
void tn_lanes_init (TnLanes *lanes, const TnIdRecords *layout, const TnMeasure *measures, guint n_measures,
                    guint n_workers);
void tn_lanes_clear (TnLanes *lanes);

static inline guint
tn_lanes_count (const TnLanes *lanes)
{
  return 1U << lanes->bits;
}

static inline TnLane *
tn_lane_of (const TnLanes *lanes, guint32 id)
{
  return &lanes->lanes[id & (tn_lanes_count (lanes) - 1)];
}

static inline char *
tn_lanes_record (const TnLanes *lanes, guint32 id)
{
  return tn_id_records_at (&tn_lane_of (lanes, id)->records, id >> lanes->bits);
}

/* A chunk's rows, lane by lane. */
typedef struct {
  guint32 *starts; /* of each lane, and then the count of rows */
  guint32 *rows;   /* NULL with one lane, for all in their order */
  guint32 *ids;    /* within the lane */
} TnDealtRows;

TnDealtRows tn_lanes_deal (const TnLanes *lanes, guint32 *ids, guint32 n_rows, TnArena *arena);

/* From a numbered step. `readings` has each measure's values in the dealt order, or NULL for one that reads
 * none. Sets `fresh` for each row that begins a group. FALSE when memory runs out. */
gboolean tn_lanes_add (TnLanes *lanes, const TnStep *step, const TnDealtRows *dealt,
                       const TnReading *const *readings, guint8 *fresh);
/* For a numbered step that has failed, so that the later ones need not wait for it. */
void tn_lanes_skip (TnLanes *lanes, const TnStep *step, guint32 n_rows);
