#include "io/pattern.h"

#include "io/paths.h"

#include <fnmatch.h>
#include <string.h>

typedef struct {
  GPtrArray *matches;
  GHashTable *targets; /* by identity */
  gsize name_offset;
} Search;

static void
free_match (gpointer data)
{
  TnPatternMatch *match = data;
  g_free (match->path);
  g_free (match);
}

static int
compare_matches (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(TnPatternMatch *const *) a)->path, (*(TnPatternMatch *const *) b)->path);
}

static void
add_match (const Search *search, const char *path)
{
  g_autofree char *identity = tn_path_identify (path, STDIN_FILENO);

  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR) || g_hash_table_contains (search->targets, identity))
    return;
  TnPatternMatch *match = g_new (TnPatternMatch, 1);
  match->path = g_strdup (path);
  match->name = match->path + search->name_offset;
  g_ptr_array_add (search->matches, match);
}

static gboolean
name_matches (const char *part, const char *name)
{
  return fnmatch (part, name, FNM_PERIOD | FNM_NOESCAPE | FNM_CASEFOLD) == 0 &&
         (!g_str_has_prefix (name, "~$") || g_str_has_prefix (part, "~$"));
}

/* `folder` is empty or ends in a slash. */
static void
search_folder (const Search *search, const char *folder, const char *rest)
{
  const gsize length = strcspn (rest, "/");
  g_autofree char *part = g_strndup (rest, length);
  g_autoptr (GDir) listing = g_dir_open (folder[0] != '\0' ? folder : ".", 0, NULL);

  for (const char *name; listing != NULL && (name = g_dir_read_name (listing)) != NULL;) {
    if (!name_matches (part, name))
      continue;
    g_autofree char *path = g_strconcat (folder, name, rest[length] == '/' ? "/" : "", NULL);
    if (rest[length] == '/')
      search_folder (search, path, rest + length + strspn (rest + length, "/"));
    else
      add_match (search, path);
  }
}

/* Where the first part begins that has a wildcard and is not there as it stands; NULL if there is none. */
static const char *
find_pattern (const char *path)
{
  for (const char *part = path; *part != '\0'; part += strspn (part, "/")) {
    const gsize length = strcspn (part, "/");
    g_autofree char *literal = g_strndup (path, (gsize) (part - path) + length);

    if (strcspn (part, "*?[") < length && !g_file_test (literal, G_FILE_TEST_EXISTS))
      return part;
    part += length;
  }
  return NULL;
}

GPtrArray *
tn_pattern_expand (const char *path, const char *const *targets)
{
  const char *pattern = find_pattern (path);

  if (pattern == NULL)
    return NULL;

  g_autoptr (GHashTable) identities = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *folder = g_strndup (path, (gsize) (pattern - path));
  const Search search = { g_ptr_array_new_with_free_func (free_match), identities, strlen (folder) };

  for (; targets != NULL && *targets != NULL; targets++)
    g_hash_table_add (identities, tn_path_identify (*targets, STDOUT_FILENO));
  search_folder (&search, folder, pattern);
  g_ptr_array_sort (search.matches, compare_matches);
  return search.matches;
}

char *
tn_pattern_show (const char *typed, const TnPatternMatch *match)
{
  gsize length = strlen (typed);

  for (const char *part = match->name; part != NULL; part = strchr (part + 1, '/')) {
    length -= length > 0 && part != match->name;
    while (length > 0 && typed[length - 1] != '/')
      length--;
  }
  return g_strdup_printf ("%.*s%s", (int) length, typed, match->name);
}
