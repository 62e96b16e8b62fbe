#include "engine/targets.h"

#include "base/phrase.h"
#include "io/paths.h"

static const TnPath *
path_at (const GPtrArray *paths, guint index)
{
  return g_ptr_array_index (paths, index);
}

static void
note_inputs (const TnResolution *resolution, guint node, GHashTable *readers)
{
  const GPtrArray *reads = resolution->nodes[node]->reads;
  char *id = resolution->pipeline->nodes[node]->id;

  for (guint i = 0; i < reads->len; i++) {
    const TnPath *path = path_at (reads, i);
    if (g_hash_table_insert (readers, tn_path_identify (path->resolved, STDIN_FILENO), id) ||
        !tn_path_is_standard (path->resolved))
      continue;
    tn_log_refuse (&resolution->logs[node], "path",
                   "Another node reads standard input too. Read it once, and wire that node to both places.");
  }
}

static void
check_outputs (const TnResolution *resolution, guint node, GHashTable *readers, GHashTable *writers)
{
  const GPtrArray *writes = resolution->nodes[node]->writes;

  for (guint i = 0; i < writes->len; i++) {
    const TnPath *path = path_at (writes, i);
    char *identity = tn_path_identify (path->resolved, STDOUT_FILENO);
    const char *reader = g_hash_table_lookup (readers, identity);
    const char *writer = g_hash_table_lookup (writers, identity);

    if (reader != NULL)
      tn_log_refuse (
        &resolution->logs[node], "path",
        "%s is the input of the node %s, and writing it would destroy that data. Choose another file.",
        tn_named (path->typed).text, tn_named (reader).text);
    else if (writer != NULL)
      tn_log_refuse (&resolution->logs[node], "path", "The node %s writes %s too. Give each its own file.",
                     tn_named (writer).text, tn_named (path->typed).text);
    g_hash_table_insert (writers, identity, resolution->pipeline->nodes[node]->id);
  }
}

void
tn_targets_check (TnResolution *resolution)
{
  g_autoptr (GHashTable) readers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) writers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < resolution->pipeline->n_nodes; i++)
    if (resolution->nodes[i] != NULL)
      note_inputs (resolution, i, readers);
  for (guint i = 0; i < resolution->pipeline->n_nodes; i++)
    if (resolution->nodes[i] != NULL)
      check_outputs (resolution, i, readers, writers);
}
