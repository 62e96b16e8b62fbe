/* Changes for one run, as `--set` gives them. */
#pragma once

#include "pipeline/pipeline.h"

/* The pipeline with "NAME=VALUE" applied to a parameter, or "ID.SETTING=VALUE" to a node; or NULL with an
 * error in the log. A relative path in the value starts from the working directory. */
TnPipeline *tn_pipeline_override (const TnPipeline *pipeline, const char *override, TnLog *log);
