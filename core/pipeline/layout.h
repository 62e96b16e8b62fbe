/* Automatic layout: layers from left to right, with few crossings and no overlap. */
#pragma once

#include "pipeline/pipeline.h"

typedef struct {
  int width, height;
} TnSize;

typedef enum {
  TN_LAYOUT_UNPLACED, /* nodes that have a position keep it, and the others avoid them */
  TN_LAYOUT_ALL,
} TnLayoutScope;

/* A pipeline in which every node is placed. `sizes` has one entry for each node, in the pipeline's order. */
TnPipeline *tn_pipeline_lay_out (const TnPipeline *pipeline, const TnSize *sizes, TnLayoutScope scope);
