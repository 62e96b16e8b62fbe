/* Walks along the wires. They keep their own stacks, since a chain may be thousands of nodes long. */
#include "pipeline/draft.h"

typedef enum { UNSEEN, ON_PATH, DONE } Mark;

typedef struct {
  guint node, next_wire;
} Frame;

typedef struct {
  const TnPipeline *pipeline;
  guint8 *marks;
  Frame *path;
  guint depth;
  guint *order;
  guint n_done;
} Walk;

static Walk
walk_start (const TnPipeline *pipeline)
{
  const gsize room = pipeline->n_nodes + 1;
  return (Walk){ pipeline, g_new0 (guint8, room), g_new0 (Frame, room), .order = g_new (guint, room) };
}

static void
walk_clear (Walk *walk)
{
  g_free (walk->marks);
  g_free (walk->path);
  g_free (walk->order);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Walk, walk_clear)

static void
enter (Walk *walk, guint node)
{
  walk->marks[node] = ON_PATH;
  walk->path[walk->depth++] = (Frame){ node, 0 };
}

/* Visits a node and all that feeds it. Returns -1, or a node on the path that it has come back to. */
static int
visit (Walk *walk, guint start)
{
  if (walk->marks[start] == UNSEEN)
    enter (walk, start);
  while (walk->depth > 0) {
    Frame *frame = &walk->path[walk->depth - 1];
    const TnNode *node = walk->pipeline->nodes[frame->node];

    if (frame->next_wire == node->n_wires) {
      walk->marks[frame->node] = DONE;
      walk->order[walk->n_done++] = frame->node;
      walk->depth--;
      continue;
    }
    const int source = tn_pipeline_find (walk->pipeline, node->wires[frame->next_wire++].node);
    if (walk->marks[source] == ON_PATH)
      return source;
    if (walk->marks[source] == UNSEEN)
      enter (walk, (guint) source);
  }
  return -1;
}

guint *
tn_pipeline_order (const TnPipeline *pipeline)
{
  g_auto (Walk) walk = walk_start (pipeline);
  for (guint i = 0; i < pipeline->n_nodes; i++)
    visit (&walk, i);
  return g_steal_pointer (&walk.order);
}

gboolean
tn_pipeline_would_cycle (const TnPipeline *pipeline, const char *from, const char *to)
{
  const int source = tn_pipeline_find (pipeline, from);
  const int target = tn_pipeline_find (pipeline, to);
  if (source < 0 || target < 0)
    return FALSE;

  g_auto (Walk) walk = walk_start (pipeline);
  visit (&walk, (guint) source);
  return walk.marks[target] == DONE;
}

const char **
tn_draft_find_cycle (const TnPipeline *draft)
{
  g_auto (Walk) walk = walk_start (draft);
  int again = -1;

  for (guint i = 0; i < draft->n_nodes && again < 0; i++)
    again = visit (&walk, i);
  if (again < 0)
    return NULL;

  const char **ids = g_new0 (const char *, walk.depth + 1);
  ids[0] = draft->nodes[again]->id;
  for (guint i = 1; walk.path[walk.depth - i].node != (guint) again; i++)
    ids[i] = draft->nodes[walk.path[walk.depth - i].node]->id;
  return ids;
}
