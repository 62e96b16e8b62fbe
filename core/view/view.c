#include "view/view.h"

#include "view/ranking.h"

TnView *
tn_view_new (TnTable *table)
{
  TnView *view = g_atomic_rc_box_new0 (TnView);
  view->table = tn_table_ref (table);
  view->sorted_by = TN_NO_COLUMN;
  return view;
}

TnView *
tn_view_new_sorted (TnTable *table, guint column, gboolean descending, TnWorkers *workers)
{
  g_auto (TnRanking) ranking = { 0 };
  if (!tn_ranking_init (&ranking, table, column, descending, workers))
    return NULL;

  TnView *view = tn_view_new (table);
  view->rows = g_steal_pointer (&ranking.rows);
  view->sorted_by = column;
  view->descending = descending;
  return view;
}

TnView *
tn_view_ref (TnView *view)
{
  return g_atomic_rc_box_acquire (view);
}

static void
clear_view (gpointer data)
{
  TnView *view = data;
  tn_table_unref (view->table);
  tn_free (view->rows);
}

void
tn_view_unref (TnView *view)
{
  g_atomic_rc_box_release_full (view, clear_view);
}
