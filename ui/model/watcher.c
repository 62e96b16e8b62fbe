#include "model/watcher.h"

#include "io/pattern.h"
#include "pipeline/resolve.h"

#include <fnmatch.h>
#include <stdlib.h>

/* A program that saves a file writes it in many pieces; reading waits for a pause. */
enum { QUIET_MS = 250 };

struct TnWatcher {
  TnEvaluator *evaluator;
  GHashTable *watches; /* id to GPtrArray of Watch */
};

/* The folder is watched, because saving often replaces the file, and a pattern may come to match a new one.
 */
typedef struct {
  TnEvaluator *evaluator;
  char *id;
  char *name;
  GFileMonitor *monitor;
  guint timeout;
} Watch;

static gboolean
refresh (gpointer data)
{
  Watch *watch = data;
  g_autofree char *id = g_strdup (watch->id);
  watch->timeout = 0;
  tn_evaluator_refresh (watch->evaluator, id);
  return G_SOURCE_REMOVE;
}

static void
folder_changed (Watch *watch, GFile *file)
{
  g_autofree char *name = g_file_get_basename (file);
  if (!g_str_equal (name, watch->name) && fnmatch (watch->name, name, FNM_PERIOD | FNM_CASEFOLD) != 0)
    return;
  g_clear_handle_id (&watch->timeout, g_source_remove);
  watch->timeout = g_timeout_add (QUIET_MS, refresh, watch);
}

static void
watch_free (gpointer data)
{
  Watch *watch = data;
  g_clear_handle_id (&watch->timeout, g_source_remove);
  g_signal_handlers_disconnect_by_data (watch->monitor, watch);
  g_file_monitor_cancel (watch->monitor);
  g_object_unref (watch->monitor);
  g_free (watch->id);
  g_free (watch->name);
  g_free (watch);
}

static void
add_watch (TnWatcher *watcher, GPtrArray *watches, const char *id, const char *path)
{
  g_autofree char *folder_path = g_path_get_dirname (path);
  g_autoptr (GFile) folder = g_file_new_for_path (folder_path);
  GFileMonitor *monitor = g_file_monitor_directory (folder, G_FILE_MONITOR_NONE, NULL, NULL);
  if (monitor == NULL)
    return;
  Watch *watch = g_new (Watch, 1);
  *watch = (Watch){ watcher->evaluator, g_strdup (id), g_path_get_basename (path), monitor, 0 };
  g_signal_connect_swapped (monitor, "changed", G_CALLBACK (folder_changed), watch);
  g_ptr_array_add (watches, watch);
}

/* Where the pattern reaches into several folders, those that have a match so far. */
static void
watch_matching_folders (TnWatcher *watcher, GPtrArray *watches, const char *id, const char *pattern)
{
  g_autofree char *name = g_path_get_basename (pattern);
  g_autofree char *watched = g_path_get_dirname (pattern);
  g_autoptr (GPtrArray) matches =
    g_file_test (watched, G_FILE_TEST_IS_DIR) ? NULL : tn_pattern_expand (pattern, NULL);
  for (guint i = 0; matches != NULL && i < matches->len; i++) {
    g_autofree char *folder = g_path_get_dirname (((TnPatternMatch *) matches->pdata[i])->path);
    g_autofree char *path = g_build_filename (folder, name, NULL);
    if (!g_str_equal (folder, watched))
      add_watch (watcher, watches, id, path);
    g_free (watched);
    watched = g_steal_pointer (&folder);
  }
}

static GPtrArray *
watch_node (TnWatcher *watcher, const TnPipeline *pipeline, const TnNode *node)
{
  GPtrArray *watches = g_ptr_array_new_with_free_func (watch_free);
  g_auto (TnLog) log = { 0 };
  g_autoptr (TnResolved) resolved = node->n_wires == 0 ? tn_node_resolve (pipeline, node, &log) : NULL;
  for (guint i = 0; resolved != NULL && i < resolved->reads->len; i++) {
    const TnPath *path = resolved->reads->pdata[i];
    g_autofree char *target = realpath (path->resolved, NULL);
    add_watch (watcher, watches, node->id, path->resolved);
    watch_matching_folders (watcher, watches, node->id, path->resolved);
    if (target != NULL && !g_str_equal (target, path->resolved))
      add_watch (watcher, watches, node->id, target);
  }
  return watches;
}

static gboolean
is_gone (gpointer id, G_GNUC_UNUSED gpointer watches, gpointer pipeline)
{
  return tn_pipeline_find (pipeline, id) < 0;
}

void
tn_watcher_follow (TnWatcher *watcher, const TnPipeline *pipeline, GPtrArray *changed)
{
  g_hash_table_foreach_remove (watcher->watches, is_gone, (gpointer) pipeline);
  for (guint i = 0; i < changed->len; i++) {
    const TnNode *node = tn_pipeline_node (pipeline, changed->pdata[i]);
    g_hash_table_replace (watcher->watches, g_strdup (node->id), watch_node (watcher, pipeline, node));
  }
}

TnWatcher *
tn_watcher_new (TnEvaluator *evaluator)
{
  TnWatcher *watcher = g_new (TnWatcher, 1);
  watcher->evaluator = evaluator;
  watcher->watches =
    g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  return watcher;
}

void
tn_watcher_free (TnWatcher *watcher)
{
  g_hash_table_unref (watcher->watches);
  g_free (watcher);
}
