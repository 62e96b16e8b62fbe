/* Keys and their ids while the dictionary grows under several workers, against a GHashTable. */
#include "compute/groups.h"

#define N_ROWS 300000U

typedef enum { DENSE, DENSE_WITH_BLANKS, RISING, FALLING, STRAYING, SPARSE, LONG_TEXT, N_SHAPES } Shape;

typedef struct {
  TnDictionary *dictionary;
  const TnKeyRule *rule;
  const TnChunk *chunk;
  guint32 *ids;
} Identifying;

static TnChunk *
make_keys (Shape shape, guint32 spread, GRand *random)
{
  TnChunk *chunk = tn_chunk_new (N_ROWS);
  TnCellsBuilder builder;
  char text[64];

  tn_cells_builder_init (&builder, 1, N_ROWS);
  for (guint32 row = 0; row < N_ROWS; row++) {
    const gint64 drawn = g_rand_int_range (random, 0, (gint32) spread);
    const gint64 number = shape == RISING                        ? row + drawn % 50
                          : shape == FALLING                     ? N_ROWS / 2 - (gint64) row + drawn % 50
                          : shape == STRAYING && row % 1000 == 0 ? drawn * drawn
                                                                 : 5000 + drawn;

    g_snprintf (text, sizeof text, "%s%" G_GINT64_FORMAT,
                shape == LONG_TEXT ? "a beginning that all share " : "",
                shape == SPARSE ? number * 1000003 - 9000000000 : number);
    tn_cells_builder_add (&builder, tn_text (shape == DENSE_WITH_BLANKS && row % 97 == 0 ? "" : text));
  }
  g_assert_true (tn_chunk_add_built (chunk, &builder));
  return chunk;
}

static char *
text_at (const TnChunk *chunk, guint32 row)
{
  const TnText text = tn_chunk_cell (chunk, 0, row);
  return g_strndup (text.bytes, text.length);
}

/* One more than the first row of each text. */
static GHashTable *
find_first_rows (const TnChunk *chunk)
{
  GHashTable *firsts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint32 row = N_ROWS; row > 0; row--)
    g_hash_table_insert (firsts, text_at (chunk, row - 1), GUINT_TO_POINTER (row));
  return firsts;
}

static guint32
first_row_like (GHashTable *firsts, const TnChunk *chunk, guint32 row)
{
  g_autofree char *text = text_at (chunk, row);
  return GPOINTER_TO_UINT (g_hash_table_lookup (firsts, text)) - 1;
}

static gboolean
identify_span (gpointer context, guint32 first, guint32 count, TnWorker *worker)
{
  const Identifying *work = context;
  TnKey keys[TN_BATCH];

  tn_keys_make (work->rule, work->chunk, first, count, &worker->arena, keys);
  return tn_dictionary_identify (work->dictionary, keys, count, worker, work->ids + first);
}

static void
test_shape (gconstpointer data)
{
  const Shape shape = GPOINTER_TO_UINT (data);
  const TnKeyRule rule = { &(TnKeyPart){ .type = tn_type_of (shape == LONG_TEXT ? TN_TEXT : TN_INTEGER) }, 1,
                           TN_BLANK_IS_A_VALUE };
  g_autoptr (GRand) random = g_rand_new_with_seed (shape);
  g_autoptr (TnWorkers) workers = tn_workers_new (3, NULL);
  g_autoptr (TnChunk) chunk = make_keys (shape, N_ROWS, random);
  g_autoptr (TnChunk) others = make_keys (shape, 2 * N_ROWS, random);
  g_autoptr (GHashTable) firsts = find_first_rows (chunk);
  g_autoptr (TnDictionary) dictionary = tn_dictionary_new (0, workers);
  g_autofree guint32 *found = g_new (guint32, N_ROWS);
  g_auto (TnArena) arena = { 0 };

  g_assert_true (tn_workers_span (workers, N_ROWS, TN_BATCH, identify_span,
                                  &(Identifying){ dictionary, &rule, chunk, found }));
  g_assert_cmpuint (tn_dictionary_n_keys (dictionary), ==, g_hash_table_size (firsts));
  g_autofree guint8 *is_taken = g_new0 (guint8, tn_dictionary_n_ids (dictionary));
  for (guint32 row = 0; row < N_ROWS; row++) {
    const guint32 first = first_row_like (firsts, chunk, row);
    g_assert_true (found[row] == found[first] && is_taken[found[row]] == (first < row));
    is_taken[found[row]] = TRUE;
  }

  g_autoptr (TnGroups) groups = tn_groups_new (&rule, chunk, workers);
  tn_dictionary_seal (groups->dictionary, workers);
  tn_groups_find_rows (groups, &rule, others, &arena, found);
  for (guint32 row = 0; row < N_ROWS; row++)
    g_assert_cmpuint (found[row], ==, first_row_like (firsts, others, row));
}

int
main (int argc, char **argv)
{
  static const char *const paths[N_SHAPES] = { "/dictionary/dense",    "/dictionary/dense-with-blanks",
                                               "/dictionary/rising",   "/dictionary/falling",
                                               "/dictionary/straying", "/dictionary/sparse",
                                               "/dictionary/long-text" };

  g_test_init (&argc, &argv, NULL);
  for (Shape shape = 0; shape < N_SHAPES; shape++)
    g_test_add_data_func (paths[shape], GUINT_TO_POINTER (shape), test_shape);
  return g_test_run ();
}
