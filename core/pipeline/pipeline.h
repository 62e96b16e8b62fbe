/* A pipeline as its file has it, half-built or not. It is immutable and reference-counted: an edit gives a
 * new one that shares the untouched nodes, so a worker can hold a snapshot and undo is a list of them. */
#pragma once

#include "blocks/block.h"

typedef struct {
  char *input; /* the port of the node that has this wire */
  char *node;  /* where it comes from */
  char *port;
} TnWire;

typedef struct {
  char *id;
  const TnBlock *block;
  char *title;    /* or NULL */
  char *settings; /* the JSON text of an object, with its parameters unresolved */
  TnWire *wires;  /* in the order of the block's ports */
  guint n_wires;
  gboolean placed;
  int x, y;
} TnNode;

typedef struct {
  TnNode **nodes; /* in the file's order; every wire leads to one of them, and there is no cycle */
  guint n_nodes;
  char *parameters; /* the JSON text of an object */
  char *folder;     /* what relative paths start from */
} TnPipeline;

TnPipeline *tn_pipeline_ref (TnPipeline *pipeline);
void tn_pipeline_unref (TnPipeline *pipeline);
/* The node's index, or -1. Takes constant time. */
int tn_pipeline_find (const TnPipeline *pipeline, const char *id);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TnPipeline, tn_pipeline_unref)
