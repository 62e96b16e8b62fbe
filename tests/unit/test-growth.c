/* Joins whose rows multiply: refused with the count and the cause, or built whole after being counted. */
#include "support/sandbox.h"

#define READS                                                                                                \
  "{'id': 'l', 'block': 'read', 'settings': {'path': 'l.csv'}},"                                             \
  "{'id': 'r', 'block': 'read', 'settings': {'path': 'r.csv'}},"
#define WRITE ",{'id': 'out', 'block': 'write', 'inputs': {'table': 'it'}, 'settings': {'path': 'out.csv'}}"
#define BLOCK(name, settings)                                                                                \
  READS "{'id': 'it', 'block': '" name "', 'inputs': {'left': 'l', 'right': 'r'}, 'settings': {" settings    \
        "}}" WRITE

static Sandbox *
lay_out (guint n_left, guint n_right)
{
  Sandbox *sandbox = sandbox_new ();

  for (guint side = 0; side < 2; side++) {
    g_autoptr (GString) csv = g_string_new ("k\n");
    for (guint row = 0; row < (side == 0 ? n_left : n_right); row++)
      g_string_append (csv, "7\n");
    sandbox_write (sandbox, side == 0 ? "l.csv" : "r.csv", csv->str, -1);
  }
  sandbox_write (sandbox, "out.csv", "earlier", -1);
  return sandbox;
}

static void
assert_refused (const char *nodes, const char *const *words)
{
  g_autoptr (Sandbox) sandbox = lay_out (600000, 100000);

  g_assert_false (sandbox_run (sandbox, nodes, 3));
  g_autofree char *messages = sandbox_messages (sandbox);
  g_autofree char *output = sandbox_read (sandbox, "out.csv");
  for (; *words != NULL; words++)
    if (strstr (messages, *words) == NULL)
      g_error ("%s is missing from\n%s", *words, messages);
  g_assert_cmpstr (output, ==, "earlier");
  g_assert_null (sandbox_preview (sandbox, nodes, "it", 0));
}

static void
test_refused (void)
{
  assert_refused (BLOCK ("join", "'on': ['k']"),
                  TN_NAMES ("60,000,000,000 rows", "k = \"7\"", "600,000 left", "100,000 right"));
  assert_refused (BLOCK ("crossJoin", ""), TN_NAMES ("60,000,000,000 rows", "600,000 left", "100,000 right"));
  assert_refused (BLOCK ("join", "'on': [{'left': 'k', 'op': '>=', 'right': 'k'}]"),
                  TN_NAMES ("more than 2,000,000,000 rows"));
}

static void
test_counted_then_built (void)
{
  const guint n_left = 2100;
  const guint n_right = 4100;
  g_autoptr (Sandbox) sandbox = lay_out (n_left, n_right);

  g_assert_true (sandbox_run (sandbox, BLOCK ("join", "'on': ['k']"), 3));
  g_autofree char *output = sandbox_read (sandbox, "out.csv");
  g_autofree char *messages = sandbox_messages (sandbox);
  g_assert_cmpuint (strlen (output), ==, 2 * ((gsize) n_left * n_right + 1));
  g_assert_nonnull (strstr (messages, "became 8,610,000 rows"));
}

/* One match for each row takes no longer for all the others that it passes over. */
static void
test_one_of_very_many (void)
{
  g_autoptr (Sandbox) sandbox = lay_out (100000, 100000);
  g_autofree char *unmatched = sandbox_preview (
    sandbox, BLOCK ("join", "'kind': 'semi', 'on': [{'left': 'k', 'op': '<=', 'right': 'k'}]"), "it", 2);

  g_assert_cmpstr (unmatched, ==, "k\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/growth/refused", test_refused);
  g_test_add_func ("/growth/counted-then-built", test_counted_then_built);
  g_test_add_func ("/growth/one-of-very-many", test_one_of_very_many);
  return g_test_run ();
}
