#include "compute/groups-whole.h"

typedef struct {
  const TnGroups *groups;
  const TnKeyRule *rule;
  const TnChunk *chunk;
  guint32 *ids;
} Finding;

static gboolean
find_span (gpointer context, guint32 first, guint32 count, TnWorker *worker)
{
  const Finding *finding = context;
  g_autoptr (TnChunk) slice = tn_chunk_slice (finding->chunk, first, count);

  if (slice != NULL)
    tn_groups_find (finding->groups, finding->rule, slice, &worker->arena, finding->ids + first);
  return slice != NULL;
}

gboolean
tn_groups_find_whole (const TnGroups *groups, const TnKeyRule *rule, const TnChunk *chunk, TnWorkers *workers,
                      guint32 *ids)
{
  Finding finding = { groups, rule, chunk, ids };
  return tn_workers_span (workers, tn_chunk_n_rows (chunk), TN_CHUNK_ROWS, find_span, &finding);
}
