/* What to say about a name that leads nowhere. */
#pragma once

#include "pipeline/pipeline.h"

/* The block that a name, title or alias most likely stands for, or NULL. */
const TnBlock *tn_block_nearest (const char *name);

/* Whole sentences, with the nearest valid name. `ports` are the node's, and `noun` says which they are. */
char *tn_explain_no_block (const char *name);
char *tn_pipeline_explain_no_node (const TnPipeline *pipeline, const char *id);
char *tn_node_explain_no_port (const TnNode *node, const TnPort *ports, const char *noun, const char *name);
