#include "model/suggester.h"

#include "model/background.h"
#include "model/evaluator.h"
#include "model/roles.h"
#include "settings/declared.h"

struct TnSuggester {
  TnDocument *document;
  GHashTable *pending; /* id to the GCancellable of its search, or NULL before that starts */
  GHashTable *given;   /* id to the JSON text last suggested for it */
};

typedef struct {
  TnSuggester *suggester;
  char *id;
  const TnBlock *block;
  GPtrArray *tables;
} Search;

static void
search_free (gpointer data)
{
  Search *search = data;
  g_ptr_array_unref (search->tables);
  g_free (search->id);
  g_free (search);
}

static void
abandon (gpointer cancellable)
{
  if (cancellable != NULL) {
    g_cancellable_cancel (cancellable);
    g_object_unref (cancellable);
  }
}

static gboolean
is_wired (const TnNode *node)
{
  return tn_block_takes (node->block, node->n_wires);
}

static gboolean
names_columns (const TnSetting *setting)
{
  for (const TnSetting *field = setting->fields; field != NULL && field->name != NULL; field++)
    if (names_columns (field))
      return TRUE;
  return setting->kind == TN_SETTING_COLUMN || (setting->item != NULL && names_columns (setting->item));
}

static gboolean
is_initial (const TnSetting *setting, json_object *value)
{
  g_autoptr (json_object) initial = setting->initial != NULL ? tn_json_value (setting->initial) : NULL;
  return json_object_equal (value, initial);
}

/* The node's settings without those that were suggested, or NULL if the user has named any column. */
static json_object *
settings_awaiting_keys (TnSuggester *suggester, const TnNode *node)
{
  const char *given_text = g_hash_table_lookup (suggester->given, node->id);
  g_autoptr (json_object) given = tn_json_object (given_text != NULL ? given_text : "{}");
  g_autoptr (json_object) settings = tn_json_object (node->settings);
  for (const TnSetting *setting = node->block->settings; setting != NULL && setting->name != NULL;
       setting++) {
    json_object *value = json_object_object_get (settings, setting->name);
    if (json_object_equal (value, json_object_object_get (given, setting->name)))
      json_object_object_del (settings, setting->name);
    else if (value != NULL && names_columns (setting) && !is_initial (setting, value))
      return NULL;
  }
  return g_steal_pointer (&settings);
}

static char *
settings_with_keys (TnSuggester *suggester, const TnNode *node, const char *suggestion)
{
  g_autoptr (json_object) own = settings_awaiting_keys (suggester, node);
  g_autoptr (json_object) settings = suggestion != NULL ? tn_json_object (suggestion) : NULL;
  if (own == NULL || settings == NULL)
    return NULL;
  tn_json_merge (settings, own);
  tn_settings_fill_initial (node->block->settings, settings);
  g_hash_table_replace (suggester->given, g_strdup (node->id), g_strdup (suggestion));
  return tn_json_format (settings);
}

static void
run_search (GTask *task, G_GNUC_UNUSED gpointer source, gpointer data, GCancellable *cancellable)
{
  const Search *search = data;
  g_autoptr (TnWorkers) workers = tn_workers_new (0, cancellable);
  char *found = search->block->suggest ((TnTable **) search->tables->pdata, search->tables->len, workers);
  g_task_return_pointer (task, found, g_free);
}

static void
search_ended (G_GNUC_UNUSED GObject *source, GAsyncResult *result, gpointer data)
{
  const Search *search = data;
  if (g_cancellable_is_cancelled (g_task_get_cancellable (G_TASK (result))))
    return;
  TnSuggester *suggester = search->suggester;
  g_autofree char *suggestion = g_task_propagate_pointer (G_TASK (result), NULL);
  const TnNode *node = tn_document_get_node (suggester->document, search->id);
  g_autofree char *settings = settings_with_keys (suggester, node, suggestion);
  g_hash_table_remove (suggester->pending, search->id);
  tn_document_settle_keys (suggester->document, search->id, settings);
}

static gboolean
inputs_are_working (TnSuggester *suggester, const TnNode *node)
{
  for (guint i = 0; i < node->n_wires; i++)
    if (tn_document_is_working (suggester->document, node->wires[i].node))
      return TRUE;
  return FALSE;
}

/* NULL while an input has no table. */
static GPtrArray *
input_tables (TnSuggester *suggester, const TnNode *node)
{
  g_autoptr (GPtrArray) tables = g_ptr_array_new_with_free_func ((GDestroyNotify) tn_table_unref);
  for (guint i = 0; i < node->n_wires; i++) {
    TnTable *table = tn_document_get_wire_table (suggester->document, &node->wires[i]);
    if (table == NULL)
      return NULL;
    g_ptr_array_add (tables, tn_table_ref (table));
  }
  return g_steal_pointer (&tables);
}

void
tn_suggester_poll (TnSuggester *suggester)
{
  g_autoptr (GList) ids = g_hash_table_get_keys (suggester->pending);
  for (const GList *id = ids; id != NULL; id = id->next) {
    const TnNode *node = tn_document_get_node (suggester->document, id->data);
    if (g_hash_table_lookup (suggester->pending, node->id) != NULL || inputs_are_working (suggester, node))
      continue;
    const Search wanted = { suggester, NULL, node->block, input_tables (suggester, node) };
    if (wanted.tables == NULL)
      continue;
    Search *search = g_memdup2 (&wanted, sizeof wanted);
    search->id = g_strdup (node->id);
    GCancellable *cancellable = g_cancellable_new ();
    g_hash_table_insert (suggester->pending, g_strdup (node->id), cancellable);
    g_autoptr (GTask) task = g_task_new (NULL, cancellable, search_ended, search);
    g_task_set_task_data (task, search, search_free);
    tn_task_run_in_background (task, run_search);
  }
}

static void
expect (TnSuggester *suggester, const TnNode *node)
{
  if (node->block->suggest == NULL || !is_wired (node))
    return;
  g_autoptr (json_object) settings = settings_awaiting_keys (suggester, node);
  if (settings != NULL)
    g_hash_table_replace (suggester->pending, g_strdup (node->id), NULL);
}

void
tn_suggester_expect (TnSuggester *suggester, const char *id)
{
  expect (suggester, tn_document_get_node (suggester->document, id));
}

/* A step put into a wire, such as a filter, leaves the keys as they are; swapped tables do not. */
static gboolean
has_same_sources (const TnNode *before, const TnNode *after)
{
  for (guint i = 0; i < after->n_wires; i++) {
    gboolean found = FALSE;
    for (guint j = 0; j < before->n_wires; j++)
      found |= g_str_equal (after->wires[i].node, before->wires[j].node);
    if (!found)
      return FALSE;
  }
  return TRUE;
}

void
tn_suggester_note_edit (TnSuggester *suggester, const TnPipeline *before, const TnPipeline *after)
{
  for (guint i = 0; i < before->n_nodes; i++) {
    const TnNode *old = before->nodes[i];
    const TnNode *node = tn_pipeline_node (after, old->id);
    if (node != NULL && node->block == old->block && tn_nodes_have_same_wires (old, node))
      continue;
    const gboolean was_pending = g_hash_table_remove (suggester->pending, old->id);
    if (node == NULL)
      g_hash_table_remove (suggester->given, old->id);
    else if (was_pending || !is_wired (old) ||
             (g_hash_table_contains (suggester->given, old->id) && has_same_sources (old, node)))
      expect (suggester, node);
  }
}

void
tn_suggester_cancel (TnSuggester *suggester)
{
  g_hash_table_remove_all (suggester->pending);
}

gboolean
tn_suggester_is_pending (TnSuggester *suggester, const char *id)
{
  return g_hash_table_lookup (suggester->pending, id) != NULL;
}

gboolean
tn_suggester_expects_any (TnSuggester *suggester)
{
  return g_hash_table_size (suggester->pending) > 0;
}

gboolean
tn_suggester_is_busy (TnSuggester *suggester)
{
  GHashTableIter iter;
  gpointer search;
  for (g_hash_table_iter_init (&iter, suggester->pending); g_hash_table_iter_next (&iter, NULL, &search);)
    if (search != NULL)
      return TRUE;
  return FALSE;
}

TnSuggester *
tn_suggester_new (TnDocument *document)
{
  TnSuggester *suggester = g_new (TnSuggester, 1);
  suggester->document = document;
  suggester->pending = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, abandon);
  suggester->given = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  return suggester;
}

void
tn_suggester_free (TnSuggester *suggester)
{
  g_hash_table_unref (suggester->pending);
  g_hash_table_unref (suggester->given);
  g_free (suggester);
}
