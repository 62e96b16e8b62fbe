/* Stands in for libFuzzer in an ordinary build:  fuzz-TARGET FOLDER
 * Tries each file in the folder, and then mutations of them that are the same on every run. */
#include "fuzz/target.h"

#define N_MUTATIONS 1500

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static GPtrArray *
load_seeds (const char *path)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  GPtrArray *seeds = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);

  for (const char *name; (name = g_dir_read_name (folder)) != NULL;)
    g_ptr_array_add (names, g_build_filename (path, name, NULL));
  g_ptr_array_sort (names, compare_names);
  for (guint i = 0; i < names->len; i++) {
    char *bytes;
    gsize length;
    g_assert_true (g_file_get_contents (names->pdata[i], &bytes, &length, NULL));
    g_ptr_array_add (seeds, g_bytes_new_take (bytes, length));
  }
  return seeds;
}

static gsize
below (GRand *random, gsize limit)
{
  return (gsize) g_rand_int_range (random, 0, (gint32) MAX (limit, 1));
}

static TnText
text_of (GBytes *seed)
{
  return (TnText){ g_bytes_get_data (seed, NULL), g_bytes_get_size (seed) };
}

/* Replaces a few bytes with any byte, or with a few from `other`. */
static void
mutate (GString *input, TnText other, GRand *random)
{
  const gsize at = below (random, input->len), from = below (random, other.length);

  g_string_erase (input, (gssize) at, (gssize) below (random, MIN (input->len - at, 4)));
  if (g_rand_boolean (random))
    g_string_insert_c (input, (gssize) at, (char) g_rand_int (random));
  else
    g_string_insert_len (input, (gssize) at, other.bytes + from,
                         (gssize) below (random, MIN (other.length - from, 16)));
}

int
main (int argc, char **argv)
{
  g_assert_cmpint (argc, ==, 2);
  g_autoptr (GPtrArray) seeds = load_seeds (argv[1]);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  g_assert_cmpuint (seeds->len, >, 0);
  for (guint i = 0; i < seeds->len + N_MUTATIONS; i++) {
    const TnText seed = text_of (seeds->pdata[i % seeds->len]);
    g_autoptr (GString) input = g_string_new_len (seed.bytes, (gssize) seed.length);

    for (gsize n = i < seeds->len ? 0 : 1 + below (random, 3); n > 0; n--)
      mutate (input, text_of (seeds->pdata[below (random, seeds->len)]), random);
    LLVMFuzzerTestOneInput ((const guint8 *) input->str, input->len);
  }
  return 0;
}
