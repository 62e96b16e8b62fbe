#pragma once

#include "command.h"
#include "pipeline/pipeline.h"

/* Prints the table that --print names. Without it, runs the nodes that write, or with none prints the last.
 */
gboolean tn_execute (TnPipeline *pipeline, const TnArguments *arguments, TnLog *log);
