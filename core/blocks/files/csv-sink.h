/* Writing CSV: chunks are formatted on any worker, and written in order. */
#pragma once

#include "blocks/block.h"
#include "io/outputs.h"

struct TnState {
  const char *path, *shown;
  char separator;
  gboolean header;
  TnOutputFile *file; /* NULL in a preview */
};

gboolean tn_csv_sink_prepare (TnJob *job, TnState *state);
gboolean tn_csv_sink_step (TnStep *step, TnState *state, TnChunk *chunk);
gboolean tn_csv_sink_gather (TnJob *job, TnState *state, TnParcel *parcel);
void tn_csv_sink_free_parcel (TnParcel *parcel);

#define TN_CSV_SINK_FUNCTIONS                                                                                \
  .state_size = sizeof (TnState), .prepare = tn_csv_sink_prepare, .step = tn_csv_sink_step,                  \
  .gather = tn_csv_sink_gather, .free_parcel = tn_csv_sink_free_parcel
