/* Each node goes in the layer just before the first node that it feeds, so that wires stay short, and level
 * with the middle of its inputs. */
#include "pipeline/layout.h"

#include "pipeline/draft.h"

enum { MARGIN = 40, COLUMN_GAP = 80, ROW_GAP = 32, GRID = 8 };

typedef struct {
  gint64 x, y;
  TnSize size;
  gboolean settled;
  gboolean feeds; /* some node has a wire from it */
  guint layer;
  guint rank; /* in a walk back from the ends, which puts a left input above a right one */
} Box;

typedef struct {
  const TnPipeline *pipeline;
  Box *boxes;
  GPtrArray *settled; /* of Box, from the top down */
} Layout;

static Box *
source_of (const Layout *layout, guint node, guint wire)
{
  return &layout->boxes[tn_pipeline_find (layout->pipeline, layout->pipeline->nodes[node]->wires[wire].node)];
}

static void
assign_layers (const Layout *layout, const guint *order)
{
  const guint count = layout->pipeline->n_nodes;

  for (guint i = 0; i < count; i++)
    for (guint wire = 0; wire < layout->pipeline->nodes[order[i]]->n_wires; wire++)
      layout->boxes[order[i]].layer =
        MAX (layout->boxes[order[i]].layer, source_of (layout, order[i], wire)->layer + 1);
  for (guint i = count; i-- > 0;)
    for (guint wire = 0; wire < layout->pipeline->nodes[order[i]]->n_wires; wire++) {
      Box *source = source_of (layout, order[i], wire);
      const guint before = layout->boxes[order[i]].layer - 1;
      source->layer = source->feeds ? MIN (source->layer, before) : before;
      source->feeds = TRUE;
    }
}

static void
assign_ranks (const Layout *layout)
{
  g_autoptr (GPtrArray) stack = g_ptr_array_new ();
  guint rank = 0;

  for (guint i = layout->pipeline->n_nodes; i-- > 0;)
    if (!layout->boxes[i].feeds)
      g_ptr_array_add (stack, &layout->boxes[i]);
  while (stack->len > 0) {
    Box *box = g_ptr_array_steal_index (stack, stack->len - 1);
    const guint node = (guint) (box - layout->boxes);
    if (box->rank != 0)
      continue;
    box->rank = ++rank;
    for (guint wire = layout->pipeline->nodes[node]->n_wires; wire-- > 0;)
      g_ptr_array_add (stack, source_of (layout, node, wire));
  }
}

static void
settle (Layout *layout, Box *box)
{
  guint place = layout->settled->len;

  while (place > 0 && ((const Box *) layout->settled->pdata[place - 1])->y > box->y)
    place--;
  g_ptr_array_insert (layout->settled, (int) place, box);
  box->settled = TRUE;
}

static gint64
snap (gint64 coordinate)
{
  return (coordinate + GRID - 1) & ~(gint64) (GRID - 1);
}

/* Moves the box down until it touches no other. */
static void
drop_into_place (Layout *layout, Box *box)
{
  for (guint i = 0; i < layout->settled->len; i++) {
    const Box *other = layout->settled->pdata[i];
    if (box->x < other->x + other->size.width + ROW_GAP && other->x < box->x + box->size.width + ROW_GAP &&
        box->y < other->y + other->size.height + ROW_GAP && other->y < box->y + box->size.height + ROW_GAP)
      box->y = snap (other->y + other->size.height + ROW_GAP);
  }
  settle (layout, box);
}

/* Also moves the box to the right of its inputs. */
static gint64
middle_of_inputs (const Layout *layout, Box *box)
{
  const guint node = (guint) (box - layout->boxes);
  const guint n_wires = layout->pipeline->nodes[node]->n_wires;
  gint64 sum = 0;

  for (guint wire = 0; wire < n_wires; wire++) {
    const Box *source = source_of (layout, node, wire);
    sum += source->y + source->size.height / 2;
    box->x = MAX (box->x, snap (source->x + source->size.width + COLUMN_GAP));
  }
  return n_wires > 0 ? MAX (snap (sum / n_wires - box->size.height / 2), MARGIN) : MARGIN;
}

static int
compare_boxes (gconstpointer a, gconstpointer b)
{
  const Box *first = *(const Box *const *) a;
  const Box *second = *(const Box *const *) b;

  if (first->layer != second->layer)
    return first->layer < second->layer ? -1 : 1;
  return first->rank < second->rank ? -1 : first->rank > second->rank;
}

static void
place_layers (Layout *layout)
{
  g_autoptr (GPtrArray) queue = g_ptr_array_new ();
  gint64 left = MARGIN, right = MARGIN - COLUMN_GAP, top = MARGIN;
  guint layer = 0;

  for (guint i = 0; i < layout->pipeline->n_nodes; i++)
    if (!layout->boxes[i].settled)
      g_ptr_array_add (queue, &layout->boxes[i]);
  g_ptr_array_sort (queue, compare_boxes);

  for (guint i = 0; i < queue->len; i++) {
    Box *box = queue->pdata[i];
    if (box->layer != layer) {
      layer = box->layer;
      left = snap (right + COLUMN_GAP);
      top = MARGIN;
    }
    box->x = left;
    const gint64 wish = middle_of_inputs (layout, box);
    box->y = MAX (top, wish);
    drop_into_place (layout, box);
    top = box->y;
    right = MAX (right, left + box->size.width);
  }
}

TnPipeline *
tn_pipeline_lay_out (const TnPipeline *pipeline, const TnSize *sizes, TnLayoutScope scope)
{
  g_autofree guint *order = tn_pipeline_order (pipeline);
  g_autofree Box *boxes = g_new0 (Box, pipeline->n_nodes + 1);
  g_autoptr (GPtrArray) settled = g_ptr_array_new ();
  Layout layout = { pipeline, boxes, settled };
  TnPipeline *draft = tn_draft_new (pipeline);

  for (guint i = 0; i < pipeline->n_nodes; i++) {
    boxes[i] = (Box){ pipeline->nodes[i]->x, pipeline->nodes[i]->y, .size = sizes[i] };
    if (scope == TN_LAYOUT_UNPLACED && pipeline->nodes[i]->placed)
      settle (&layout, &boxes[i]);
  }
  assign_layers (&layout, order);
  assign_ranks (&layout);
  place_layers (&layout);

  for (guint i = 0; i < pipeline->n_nodes; i++) {
    const TnNode *old = pipeline->nodes[i];
    if (old->placed && old->x == boxes[i].x && old->y == boxes[i].y)
      continue;
    TnNode *node = tn_draft_change_node (draft, i);
    node->placed = TRUE;
    node->x = tn_clamp_position (boxes[i].x);
    node->y = tn_clamp_position (boxes[i].y);
  }
  return draft;
}
