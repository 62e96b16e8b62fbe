#include "formats/grid.h"

#include "base/phrase.h"
#include "formats/readers.h"

#include <json.h>

#define MOST_FIXES 4

GBytes *
tn_grid_load (const char *path, const char *shown, TnLog *log)
{
  g_autoptr (GError) error = NULL;
  char *content = NULL;
  gsize length = 0;

  if (g_file_get_contents (path, &content, &length, &error))
    return g_bytes_new_take (content, length);

  /* GLib's message repeats the path before its reason. */
  const char *reason = g_strrstr (error->message, ": ");
  tn_log_fail (log, "path", "Cannot read %s: %s.", tn_named (shown).text,
               reason != NULL ? reason + 2 : error->message);
  return NULL;
}

gboolean
tn_grid_read (TnGrid *grid, const TnGridSource *source, TnWorkers *workers, TnLog *log)
{
  g_autoptr (GBytes) bytes = NULL;
  TnGridSource loaded = *source;

  if (source->type == TN_FILE_SQLITE)
    return tn_sqlite_read (grid, source, workers, log);
  if (source->bytes == NULL &&
      (loaded.bytes = bytes = tn_grid_load (source->path, source->shown, log)) == NULL)
    return FALSE;
  return (source->type == TN_FILE_XLSX ? tn_xlsx_read : tn_json_read) (grid, &loaded, workers, log);
}

void
tn_grid_clear (TnGrid *grid)
{
  for (guint i = 0; i < grid->n_parts; i++) {
    g_clear_pointer (&grid->parts[i].cells, tn_cells_unref);
    tn_free (grid->parts[i].stored);
    tn_free (grid->parts[i].lines);
  }
  g_free (grid->parts);
  g_strfreev (grid->names);
  g_strfreev (grid->choices);
  g_free (grid->chosen);
  *grid = (TnGrid){ 0 };
}

static char *
fold_name (const char *name)
{
  g_autofree char *composed = g_utf8_normalize (name, -1, G_NORMALIZE_NFC);
  return composed != NULL ? g_strstrip (g_utf8_casefold (composed, -1)) : g_strdup (name);
}

static int
find_choice (const char *const *choices, const char *wanted)
{
  g_autofree char *folded = fold_name (wanted);
  int found = -1, n_found = 0;

  for (int i = 0; choices[i] != NULL; i++) {
    g_autofree char *choice = fold_name (choices[i]);

    if (g_str_equal (choices[i], wanted))
      return i;
    if (g_str_equal (choice, folded)) {
      found = i;
      n_found++;
    }
  }
  return n_found == 1 ? found : -1;
}

static void
offer_choice (TnMessage *message, const char *setting, const char *choice)
{
  g_autofree char *label = g_strdup_printf ("Read %s", tn_named (choice).text);
  json_object *patch = json_object_new_object ();

  json_object_object_add (patch, setting, json_object_new_string (choice));
  tn_message_add_fix (message, label, json_object_to_json_string (patch));
  json_object_put (patch);
}

int
tn_grid_choose (TnGrid *grid, const char *wanted, const char *setting, const char *noun, const char *shown,
                TnLog *log)
{
  const char *const *choices = (const char *const *) grid->choices;
  const guint n_choices = g_strv_length (grid->choices);
  const int index = wanted != NULL ? find_choice (choices, wanted) : n_choices == 1 ? 0 : -1;

  if (index >= 0) {
    grid->chosen = g_strdup (choices[index]);
    return index;
  }
  if (n_choices == 0) {
    tn_log_fail (log, "path", "%s has no %s to read.", tn_named (shown).text, noun);
    return -1;
  }

  g_autofree char *list = tn_list_names (choices, n_choices);
  const char *nearest = wanted != NULL ? tn_nearest_name (wanted, choices, n_choices) : NULL;
  TnMessage *message =
    wanted != NULL ? tn_log_error (log, setting, "%s has no %s %s. Set `%s` to one that it has: %s.",
                                   tn_named (shown).text, noun, tn_named (wanted).text, setting, list)
                   : tn_log_error (log, setting, "%s has more than one %s: %s. Set `%s` to the one to read.",
                                   tn_named (shown).text, noun, list, setting);

  for (guint i = 0; i < n_choices; i++)
    if (nearest != NULL ? nearest == choices[i] : n_choices <= MOST_FIXES)
      offer_choice (message, setting, choices[i]);
  return -1;
}
