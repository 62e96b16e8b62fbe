/* `--set`. */
#pragma once

#include "command.h"
#include "pipeline/pipeline.h"

/* The pipeline with each override applied, or NULL. */
TnPipeline *tn_overrides_apply (TnPipeline *pipeline, const TnArguments *arguments, TnLog *log);
/* The same for the file that the first operand names, which no node may write. */
TnPipeline *tn_overrides_open (const TnArguments *arguments, TnLog *log);
