/* tn_groups_find for a whole table, on the workers. FALSE when the run is cancelled or memory runs out. */
#pragma once

#include "compute/groups.h"

gboolean tn_groups_find_whole (const TnGroups *groups, const TnKeyRule *rule, const TnChunk *chunk,
                               TnWorkers *workers, guint32 *ids);
