/* Where branches part, rows are held for those that have to wait. A branch's first stages can take them at
 * once instead, and what those give is fewer rows or narrower ones. */
#include "engine/planner/rules.h"

void
tn_share_scans (TnExecutor *executor)
{
  for (guint i = 0; i < executor->stages->len; i++) {
    TnStage *stage = tn_executor_stage (executor, i);

    stage->choices.opens_early =
      tn_stage_is_planned (stage) && stage->n_outlets > 0 && stage->feeds->len > 0 &&
      (stage->feeds->len == 1 || stage->choices.is_added) && !stage->plan.multiplies &&
      !stage->plan.wants_whole && !stage->plan.loads_input &&
      (tn_stage_feed (stage, 0)->flow == TN_FLOW_STREAMED ||
       tn_stage_feed (stage, 0)->flow == TN_FLOW_NUMBERED);
  }
}
