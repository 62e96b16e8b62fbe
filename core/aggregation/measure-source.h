/* A column as the measures read it. Those that read it alike share one. */
#pragma once

#include "aggregation/accumulators.h"
#include "aggregation/grouping.h"

typedef struct {
  guint column;
  TnType type;
  TnValueForm form;
  gboolean needs_texts;
  gboolean needs_pairs; /* for more than to count them all */
  TnDictionary *pairs;  /* for TN_FORM_PAIR */
  const guint8 *firsts; /* or NULL: as in TnInputPart, and then it needs no pairs */
  guint64 n_blanks;
} TnMeasureSource;

/* Into the step's arena. `ids` has each row's group. FALSE when memory runs out. */
gboolean tn_measure_source_read (TnMeasureSource *source, const TnStep *step, const TnChunk *chunk,
                                 const guint32 *ids, TnMeasured *values);
