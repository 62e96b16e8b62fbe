#include "model/paths.h"

#include <fnmatch.h>

char *
tn_spell_literally (const char *text)
{
  GString *spelled = g_string_new (text);
  g_string_replace (spelled, "${", "$${", 0);
  return g_string_free (spelled, FALSE);
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

GPtrArray *
tn_list_files (const char *folder, const char *pattern)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  const char *name;
  while (dir != NULL && (name = g_dir_read_name (dir)) != NULL) {
    g_autofree char *path = g_build_filename (folder, name, NULL);
    if (fnmatch (pattern, name, FNM_PERIOD) == 0 && g_file_test (path, G_FILE_TEST_IS_REGULAR))
      g_ptr_array_add (paths, g_steal_pointer (&path));
  }
  g_ptr_array_sort (paths, compare_paths);
  return paths;
}

/* Up to the last whole word that all the names share, so that next month's file fits too. */
static gsize
common_start (const char *const *paths, gsize folder_length)
{
  const char *first = paths[0] + folder_length;
  gsize length = strcspn (first, "*?[\\0123456789");
  for (const char *const *path = paths + 1; *path != NULL; path++)
    while (strncmp (first, *path + folder_length, length) != 0)
      length--;
  while (length > 0 && !g_ascii_isdigit (first[length]) && strchr (" -_", first[length - 1]) == NULL)
    length--;
  return length;
}

char *
tn_common_pattern (const char *const *paths, guint *n_matches)
{
  if (paths[0] == NULL || paths[1] == NULL)
    return NULL;
  const char *name = strrchr (paths[0], '/') + 1;
  const gsize folder_length = name - paths[0];
  const char *ending = strrchr (name, '.');
  for (const char *const *path = paths; *path != NULL; path++)
    if (ending == NULL || !g_str_has_suffix (*path, ending) ||
        strncmp (*path, paths[0], folder_length) != 0 || strchr (*path + folder_length, '/') != NULL)
      return NULL;

  g_autofree char *folder = g_strndup (paths[0], folder_length);
  g_autofree char *pattern =
    g_strdup_printf ("%.*s*%s", (int) common_start (paths, folder_length), name, ending);
  g_autoptr (GPtrArray) matches = tn_list_files (folder, pattern);
  *n_matches = matches->len;
  return g_strconcat (folder, pattern, NULL);
}
