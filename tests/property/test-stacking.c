/* Union and Zip against plain loops over the same cells, and graphs in which streams part and meet again. */
#include "support/sandbox.h"

#define N_NAMES 5
#define MOST_TABLES 4

typedef struct {
  guint n_rows;
  guint n_columns;
  guint names[N_NAMES]; /* in the table's order */
} Shape;

/* Column 0 turns from integer to text near the end of a long table, after any guess. */
static void
append_cell (GString *csv, guint table, guint name, guint row)
{
  if (name == 0)
    g_string_append_printf (csv, row == 9500 ? "x%u," : "%u,", row);
  else
    g_string_append_printf (csv, name == 1 && row % 5 == 0 ? "\"t%u,r%u\"," : "t%u-r%u-%0100u,", table, row,
                            name);
}

static void
end_row (GString *csv)
{
  csv->str[csv->len - 1] = '\n';
}

static Shape
choose_shape (GRand *random, guint n_rows, guint n_columns)
{
  Shape shape = { n_rows, n_columns, { 0, 1, 2, 3, 4 } };

  for (guint i = 1; i < N_NAMES; i++) {
    const guint other = (guint) g_rand_int_range (random, 1, (gint32) i + 1);
    const guint name = shape.names[i];
    shape.names[i] = shape.names[other];
    shape.names[other] = name;
  }
  return shape;
}

static void
write_table (Sandbox *sandbox, GString *nodes, guint table, const Shape *shape)
{
  g_autofree char *name = g_strdup_printf ("t%u.csv", table);
  g_autoptr (GString) csv = g_string_new (NULL);

  for (guint column = 0; column < shape->n_columns; column++)
    g_string_append_printf (csv, "c%u,", shape->names[column]);
  end_row (csv);
  for (guint row = 0; row < shape->n_rows; row++) {
    for (guint column = 0; column < shape->n_columns; column++)
      append_cell (csv, table, shape->names[column], row);
    end_row (csv);
  }
  sandbox_write (sandbox, name, csv->str, -1);
  g_string_append_printf (nodes, "{'id': 't%u', 'block': 'read', 'settings': {'path': '%s'}},", table, name);
}

static void
check_result (Sandbox *sandbox, GString *nodes, guint threads, const char *wanted)
{
  g_string_append (
    nodes, ",{'id': 'out', 'block': 'write', 'inputs': {'table': 'it'}, 'settings': {'path': 'out.csv'}}");
  g_assert_true (sandbox_run (sandbox, nodes->str, threads));

  g_autofree char *written = sandbox_read (sandbox, "out.csv");
  g_autofree char *shown = sandbox_preview (sandbox, nodes->str, "it", 0);
  assert_same_text (written, wanted, nodes->str);
  assert_same_text (shown, wanted, nodes->str);
}

static gboolean
has_name (const Shape *shape, guint name)
{
  for (guint column = 0; column < shape->n_columns; column++)
    if (shape->names[column] == name)
      return TRUE;
  return FALSE;
}

static Shape
line_up (const Shape *shapes, guint n_tables, gboolean common)
{
  Shape all = { 0 };

  for (guint table = 0; table < n_tables; table++) {
    for (guint column = 0; column < shapes[table].n_columns; column++) {
      const guint name = shapes[table].names[column];
      gboolean wanted = !has_name (&all, name);
      for (guint other = 0; common && other < n_tables; other++)
        wanted &= has_name (&shapes[other], name);
      if (wanted)
        all.names[all.n_columns++] = name;
    }
  }
  return all;
}

static char *
naive_union (const Shape *shapes, guint n_tables, const Shape *all, gboolean by_position,
             gboolean names_sources)
{
  GString *csv = g_string_new (NULL);

  for (guint column = 0; column < all->n_columns; column++)
    g_string_append_printf (csv, "c%u,", all->names[column]);
  g_string_append (csv, names_sources ? "from," : "");
  end_row (csv);
  for (guint table = 0; table < n_tables; table++) {
    for (guint row = 0; row < shapes[table].n_rows; row++) {
      for (guint column = 0; column < all->n_columns; column++) {
        if (by_position || has_name (&shapes[table], all->names[column]))
          append_cell (csv, table, by_position ? shapes[table].names[column] : all->names[column], row);
        else
          g_string_append_c (csv, ',');
      }
      if (names_sources)
        g_string_append_printf (csv, "t%u,", table);
      end_row (csv);
    }
  }
  return g_string_free (csv, FALSE);
}

static guint
choose_rows (GRand *random, guint seed)
{
  return (guint) g_rand_int_range (random, 0, 8) +
         (seed % 12 < 4 && seed < 24 && g_rand_boolean (random) ? 10000 : 0);
}

static void
test_union (void)
{
  static const char *const modes[] = { "'columns': 'all'", "'columns': 'common'", "'columns': 'same'",
                                       "'by': 'position'" };

  for (guint seed = 0; seed < 80; seed++) {
    g_autoptr (GRand) random = g_rand_new_with_seed (seed);
    g_autoptr (Sandbox) sandbox = sandbox_new ();
    g_autoptr (GString) nodes = g_string_new (NULL);
    const guint n_tables = (guint) g_rand_int_range (random, 2, MOST_TABLES + 1);
    const guint mode = seed % G_N_ELEMENTS (modes);
    const gboolean names_sources = g_rand_boolean (random);
    Shape shapes[MOST_TABLES];

    for (guint table = 0; table < n_tables; table++) {
      const guint n_rows = choose_rows (random, seed);
      shapes[table] = choose_shape (random, n_rows,
                                    mode >= 2 ? N_NAMES : (guint) g_rand_int_range (random, 1, N_NAMES + 1));
      write_table (sandbox, nodes, table, &shapes[table]);
    }
    g_string_append_printf (
      nodes, "{'id': 'it', 'block': 'union', 'inputs': {'tables': ['t0', 't1'%s%s]}, 'settings': {%s%s}}",
      n_tables > 2 ? ", 't2'" : "", n_tables > 3 ? ", 't3'" : "", modes[mode],
      names_sources ? ", 'sourceColumn': 'from'" : "");

    const Shape all = line_up (shapes, n_tables, mode == 1);
    g_autofree char *wanted = naive_union (shapes, n_tables, &all, mode == 3, names_sources);
    check_result (sandbox, nodes, 1 + seed % 3, wanted);
  }
}

static char *
naive_zip (const Shape *shapes, const guint *tables, gboolean suffixes_left)
{
  GString *csv = g_string_new (NULL);

  for (guint side = 0; side < 2; side++) {
    for (guint column = 0; column < shapes[side].n_columns; column++) {
      const guint name = shapes[side].names[column];
      const char *suffix = side == 1 ? "_right" : suffixes_left ? "_left" : "";
      g_string_append_printf (csv, "c%u%s,", name, has_name (&shapes[!side], name) ? suffix : "");
    }
  }
  end_row (csv);
  for (guint row = 0; row < shapes[0].n_rows; row++) {
    for (guint side = 0; side < 2; side++)
      for (guint column = 0; column < shapes[side].n_columns; column++)
        append_cell (csv, tables[side], shapes[side].names[column], row);
    end_row (csv);
  }
  return g_string_free (csv, FALSE);
}

static void
test_zip (void)
{
  for (guint seed = 0; seed < 40; seed++) {
    g_autoptr (GRand) random = g_rand_new_with_seed (seed);
    g_autoptr (Sandbox) sandbox = sandbox_new ();
    g_autoptr (GString) nodes = g_string_new (NULL);
    const guint n_rows = choose_rows (random, seed);
    Shape shapes[2];

    for (guint side = 0; side < 2; side++) {
      shapes[side] = choose_shape (random, n_rows, (guint) g_rand_int_range (random, 2, N_NAMES + 1));
      write_table (sandbox, nodes, side, &shapes[side]);
    }
    g_string_append_printf (
      nodes,
      "{'id': 'it', 'block': 'zip', 'inputs': {'left': 't0', 'right': 't1'}, 'settings': {'overlap': '%s'}}",
      seed % 2 ? "suffixBoth" : "suffixRight");

    g_autofree char *wanted = naive_zip (shapes, (const guint[]){ 0, 1 }, seed % 2);
    check_result (sandbox, nodes, 1 + seed % 4, wanted);
  }
}

/* Each graph gives back the rows of t0 in two copies or side by side, by another way through the executor. */
static void
test_streams_that_meet (void)
{
  static const char *const twice[] = {
    "{'id': 'it', 'block': 'union', 'inputs': {'tables': ['t0', 't0']}}",
    "{'id': 'j', 'block': 'join', 'inputs': {'left': 't0', 'right': 't0'}, 'settings': {'kind': 'semi', "
    "'on': ['c0']}},"
    "{'id': 'it', 'block': 'union', 'inputs': {'tables': ['j.unmatchedLeft', 't0', 'j.unmatchedRight', "
    "'j']}}",
    "{'id': 'none', 'block': 'table', 'settings': {'csv': 'c0'}},"
    "{'id': 'j', 'block': 'lookup', 'inputs': {'left': 't0', 'right': 'none'}, 'settings': {'keyColumn': "
    "'c0'}},"
    "{'id': 'copy', 'block': 'write', 'inputs': {'table': 'j'}, 'settings': {'path': 'copy.csv'}},"
    "{'id': 'it', 'block': 'union', 'inputs': {'tables': ['j.unmatchedLeft', 'j']}}",
  };
  const Shape shape = { 12000, 3, { 0, 1, 2 } };
  const Shape both[] = { shape, shape };
  g_autoptr (Sandbox) sandbox = sandbox_new ();
  g_autoptr (GString) source = g_string_new (NULL);

  write_table (sandbox, source, 0, &shape);
  g_autofree char *once = sandbox_read (sandbox, "t0.csv");
  g_autofree char *doubled = g_strconcat (once, strchr (once, '\n') + 1, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (twice); i++) {
    g_autoptr (GString) nodes = g_string_append (g_string_new (source->str), twice[i]);
    check_result (sandbox, nodes, 3, doubled);
  }

  g_autofree char *zipped = naive_zip (both, (const guint[]){ 0, 0 }, TRUE);
  g_string_append (
    source,
    "{'id': 'again', 'block': 'read', 'settings': {'path': 't0.csv'}},"
    "{'id': 'j', 'block': 'join', 'inputs': {'left': 't0', 'right': 'again'}, 'settings': {'columns': []}},"
    "{'id': 'it', 'block': 'zip', 'inputs': {'left': 'j', 'right': 'again'}}");
  check_result (sandbox, source, 4, zipped);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/union", test_union);
  g_test_add_func ("/zip", test_zip);
  g_test_add_func ("/streams-that-meet", test_streams_that_meet);
  return g_test_run ();
}
