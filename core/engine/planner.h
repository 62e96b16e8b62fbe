/* What can be decided once every stage has planned on guessed types, before any has run. For engine/ only. */
#pragma once

#include "engine/stage.h"

/* Whether the inputs are large enough to repay planning twice. */
gboolean tn_planner_is_worthwhile (const TnExecutor *executor);
/* Marks the sources' unused columns, and adds sieves. */
void tn_planner_improve (TnExecutor *executor);
/* After a rehearsal: fails if the files that have to be held cannot fit in memory. */
gboolean tn_planner_check_memory (const TnExecutor *executor, TnLog *log);
