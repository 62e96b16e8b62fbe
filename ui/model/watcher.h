/* Notices when a file that a node reads is changed, made or removed. */
#pragma once

#include "model/evaluator.h"

typedef struct TnWatcher TnWatcher;

TnWatcher *tn_watcher_new (TnEvaluator *evaluator);
void tn_watcher_free (TnWatcher *watcher);
/* Follows the files of that pipeline; only the nodes in `changed` (ids) may read others than before. */
void tn_watcher_follow (TnWatcher *watcher, const TnPipeline *pipeline, GPtrArray *changed);
