/* The planner changes neither a result nor a message: random joins, filters and selections, with and without.
 */
#include "property/model.h"
#include "support/sandbox.h"

#include "engine/explain.h"

static const char *
one_of (GRand *random, const char *const *texts)
{
  return texts[g_rand_int_range (random, 0, (gint32) g_strv_length ((char **) texts))];
}

static char *
choose_join (GRand *random)
{
  const char *kind = one_of (random, TN_NAMES ("left", "inner", "inner", "inner", "right", "full"));
  const char *expect = one_of (
    random, TN_NAMES ("", "", "", "", "", "'allLeftMatched'", "'allRightMatched'", "'uniqueRightKeys'"));
  const char *key = one_of (random, TN_NAMES ("0", "1", "2"));

  switch (g_rand_int_range (random, 0, 5)) {
  case 0:
    return g_strdup_printf (
      "'block': 'lookup', 'settings': {'keyColumn': 'l%s', 'rightKeyColumn': 'r%s', 'expect': [%s], %s}", key,
      key, expect, "'columns': ['r0', 'r1', 'r3', 'r']");
  case 1:
    return g_strdup_printf (
      "'block': 'asofJoin', 'settings': {'keyColumn': 'l0', 'rightKeyColumn': 'r0', 'direction': 'nearest', "
      "'byColumns': [{'left': 'l2', 'right': 'r2'}], 'columns': ['r0', 'r1', 'r3', 'r'], 'expect': [%s]}",
      expect);
  default:
    return g_strdup_printf ("'block': 'join', 'settings': {'kind': '%s', 'multiple': '%s', 'on': [{'left': "
                            "'l%s', 'op': '%s', 'right': 'r%s'}], "
                            "'columns': ['r0', 'r1', 'r3', 'r'], 'expect': [%s]}",
                            kind, one_of (random, TN_NAMES ("all", "all", "last")), key,
                            one_of (random, TN_NAMES ("=", "=", "=", "<")), key, expect);
  }
}

static char *
choose_nodes (GRand *random)
{
  const char *const *tests = TN_NAMES ("l0 > 0", "l1 <= 1.25", "l3 is null", "not l0 in (1, 2, -3)",
                                       "r0 <> 2", "r1 between -1 and 1", "r3 is null", "length(r) > 2",
                                       "l0 < r0", "(l0 = 1 or r0 > 0)", "(l1 > 0 or l0 > 0)", "6 / l0 > 1");
  const char *first = one_of (random, tests);
  const char *second = one_of (random, tests);
  g_autofree char *join = choose_join (random);

  return g_strdup_printf (
    "{'id': 'l', 'block': 'read', 'settings': {'path': 'l.csv'}}, {'id': 'r', 'block': 'read', 'settings': "
    "{'path': 'r.csv'}},"
    "{'id': 'j', 'inputs': {'left': 'l', 'right': 'r'}, %s},"
    "{'id': 'f', 'block': 'filter', 'inputs': {'table': 'j'}, 'settings': {'where': '%s%s%s'}},"
    "{'id': 's', 'block': 'select', 'inputs': {'table': 'f'}, 'settings': {%s}},"
    "{'id': 'out', 'block': 'write', 'inputs': {'table': 's'}, 'settings': {'path': 'out.csv'}},"
    "{'id': 'more', 'block': 'write', 'inputs': {'table': '%s'}, 'settings': {'path': 'more.csv'}}",
    join, first, first != second ? " and " : "", first != second ? second : "",
    one_of (random, TN_NAMES ("'columns': ['l', 'r']", "'drop': ['l3', 'r3']", "'columns': ['l3', 'r0']")),
    one_of (random, TN_NAMES ("s", "s", "s", "s", "j.unmatchedLeft", "j.unmatchedRight", "f.rejected", "j")));
}

/* Both files and the messages. */
static char *
run_with (Sandbox *sandbox, const char *nodes, TnPlanning planning)
{
  sandbox_write (sandbox, "out.csv", "", 0);
  sandbox_write (sandbox, "more.csv", "", 0);
  sandbox->planning = planning;
  sandbox_run (sandbox, nodes, 2);

  g_autofree char *out = sandbox_read (sandbox, "out.csv");
  g_autofree char *more = sandbox_read (sandbox, "more.csv");
  g_autofree char *messages = sandbox_messages (sandbox);
  return g_strconcat (messages, out, more, NULL);
}

static void
count_improvements (Sandbox *sandbox, const char *nodes, guint *counts)
{
  static const char *const signs[] = { "to the left table", "to the right table", "far smaller", "Unused" };
  g_autoptr (TnPipeline) pipeline = sandbox_parse (sandbox, nodes);
  g_autoptr (GArray) steps =
    tn_explain (pipeline, FALSE, &(TnRunOptions){ .planning = TN_PLAN_ALWAYS }, &sandbox->log);

  for (guint i = 0; steps != NULL && i < steps->len; i++)
    for (char **fact = g_array_index (steps, TnExplainedStep, i).facts; *fact != NULL; fact++)
      for (guint sign = 0; sign < G_N_ELEMENTS (signs); sign++)
        counts[sign] += strstr (*fact, signs[sign]) != NULL;
}

static void
write_model (Sandbox *sandbox, GRand *random, char side, guint n_rows, guint payload)
{
  const int range = MAX (4, (int) n_rows / 20);
  const Keys keys = { { INTEGERS, MIXED_NUMBERS, TEXT, INTEGERS }, { range, range, range, 9 } };
  g_autoptr (Model) model = model_new (random, side, n_rows, &keys, payload);
  g_autofree char *name = g_strdup_printf ("%c.csv", side);

  /* The last key has to be converted wherever it is used. */
  for (guint row = 0; row < n_rows; row += 3) {
    g_free (model->rows[row].cells[3]);
    model->rows[row].cells[3] = g_strdup ("NA");
  }
  g_autofree char *csv = model_to_csv (model, NULL);
  sandbox_write (sandbox, name, csv, -1);
}

static void
test_planner (void)
{
  guint counts[4] = { 0 };

  for (guint seed = 0; seed < 300; seed++) {
    g_autoptr (GRand) random = g_rand_new_with_seed (seed);
    g_autoptr (Sandbox) sandbox = sandbox_new ();
    g_autofree char *nodes = choose_nodes (random);

    write_model (sandbox, random, 'l', seed % 30 == 0 ? 4000 : 25, seed % 30 == 0 ? 300 : 0);
    write_model (sandbox, random, 'r', seed % 30 == 1 ? 4000 : 12, seed % 30 == 1 ? 300 : 0);
    g_autofree char *plain = run_with (sandbox, nodes, TN_PLAN_NEVER);
    g_autofree char *planned = run_with (sandbox, nodes, TN_PLAN_ALWAYS);
    assert_same_text (planned, plain, nodes);
    count_improvements (sandbox, nodes, counts);
  }
  for (guint sign = 0; sign < G_N_ELEMENTS (counts); sign++)
    g_assert_cmpuint (counts[sign], >=, 15);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/planner", test_planner);
  return g_test_run ();
}
