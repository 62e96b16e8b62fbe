/* A node made ready to run: parameters filled in, settings checked and parsed, inputs all there. */
#pragma once

#include "pipeline/pipeline.h"

typedef struct {
  TnSettings *settings;
  char *canonical;   /* the resolved settings as JSON: equal text means equal settings */
  GPtrArray *reads;  /* of const TnPath: its input paths that are set */
  GPtrArray *writes; /* of const TnPath */
  TnArena arena;     /* holds all that `settings` points to */
} TnResolved;

/* NULL, with every problem in the log, if the node cannot run whatever the data. */
TnResolved *tn_node_resolve (const TnPipeline *pipeline, const TnNode *node, TnLog *log);
void tn_resolved_free (TnResolved *resolved);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TnResolved, tn_resolved_free)
