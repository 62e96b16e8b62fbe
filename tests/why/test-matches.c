#include "ui/panels/panels.h"

#include "preview/cell-label.h"
#include "preview/reporter.h"

static const char *const accounts[] = { "k,n\nacme,1\nacme,2\nBOLT ,3\nCRUX,4\n<b>,5\n",
                                        "k,m\nACME,1\nBOLT,2\nCRUX,3\n", NULL };

static void
await_report (Panels *panels)
{
  panels_settle (panels);
  tn_wait_until (!tn_reporter_is_working (tn_reporter_of (panels->document)));
  panels_settle (panels);
}

static void
open_matches (Panels *panels, const char *block, const char *settings, const char *const *inputs)
{
  panels_open (panels, block, settings, inputs);
  await_report (panels);
  click_text (panels->preview, "Details");
  await_report (panels);
}

static guint
count_cells (Panels *panels, const char *text)
{
  g_autoptr (GPtrArray) cells = find_all (panels->preview, TN_TYPE_CELL_LABEL);
  guint count = 0;

  for (guint i = 0; i < cells->len; i++)
    count +=
      gtk_widget_get_mapped (cells->pdata[i]) && g_str_equal (tn_cell_label_get_text (cells->pdata[i]), text);
  return count;
}

static void
test_banner (void)
{
  g_autoptr (Panels) panels = panels_new ();

  panels_open (panels, "join", "{'on': ['k']}", accounts);
  await_report (panels);
  g_assert_nonnull (find_text (panels->preview, "20% of left rows matched"));
  g_assert_nonnull (
    find_text (panels->preview, "Letter case: 2 of the 4 unmatched rows, like “acme” and “ACME”."));

  click_text (panels->preview, "Ignore case");
  await_report (panels);
  panels_assert_settings (panels, "{'on': ['k'], 'ignore': ['case']}");
  g_assert_nonnull (find_text (panels->preview, "60% of left rows matched"));
}

static void
test_causes_and_fixes (void)
{
  g_autoptr (Panels) panels = panels_new ();

  open_matches (panels, "join", "{'on': ['k']}", accounts);
  g_assert_cmpuint (count_cells (panels, "acme"), ==, 2);
  g_assert_nonnull (find_text (panels->preview, "<b>"));

  GtkWidget *row = gtk_widget_get_ancestor (find_text (panels->preview, "BOLT␣"), GTK_TYPE_LIST_BOX_ROW);
  gtk_test_accessible_assert_property (row, GTK_ACCESSIBLE_PROPERTY_LABEL, "Extra spaces, 1 row");
  gtk_widget_activate (row);
  panels_settle (panels);
  g_assert_cmpuint (count_cells (panels, "acme"), ==, 0);
  g_assert_cmpuint (count_cells (panels, "BOLT␣"), ==, 1);

  click_text (panels->preview, "Ignore case: 2 more rows match");
  await_report (panels);
  g_assert_nonnull (find_text (panels->preview, "3 matched (60%)"));
  g_assert_cmpuint (count_cells (panels, "BOLT␣"), ==, 1);

  tn_document_undo (panels->document);
  await_report (panels);
  panels_assert_settings (panels, "{'on': ['k']}");
  g_assert_null (tn_document_get_undo_label (panels->document));
  g_assert_nonnull (find_text (panels->preview, "1 matched (20%)"));
}

static void
test_an_old_count_cannot_be_applied (void)
{
  g_autoptr (Panels) panels = panels_new ();

  open_matches (panels, "join", "{'on': ['k']}", accounts);
  g_signal_emit_by_name (gtk_widget_get_parent (find_text (panels->preview, "Ignore case: 2")), "clicked");
  tn_reporter_apply (tn_reporter_of (panels->document), "Ignore extra spaces", "{\"ignore\": [\"spaces\"]}");
  await_report (panels);
  panels_assert_settings (panels, "{'on': ['k'], 'ignore': ['case']}");
}

static void
test_checks (void)
{
  g_autoptr (Panels) panels = panels_new ();

  open_matches (panels, "lookup", "{'keyColumn': 'k', 'ignore': ['case', 'spaces']}", accounts);
  click_text (panels->preview, "Add 2 checks for later runs");
  await_report (panels);
  panels_assert_settings (
    panels,
    "{'keyColumn': 'k', 'ignore': ['case', 'spaces'], 'expect': ['allRightMatched', 'uniqueRightKeys']}");
  g_assert_null (find_text (panels->preview, "for later runs"));
}

static void
test_a_stopped_block (void)
{
  static const char *const tables[] = { "k\nacme\n", "k\nACME\n", NULL };
  g_autoptr (Panels) panels = panels_new ();

  open_matches (panels, "join", "{'expect': ['allLeftMatched']}", tables);
  g_assert_cmpint (tn_document_get_outcome (panels->document, "it")->status, ==, TN_NODE_FAILED);
  g_assert_true (gtk_widget_get_mapped (find_text (panels->preview, "Ignore case: 1 more row matches")));
  click_text (panels->preview, "Ignore case: 1 more row matches");
  await_report (panels);
  g_assert_cmpint (tn_document_get_outcome (panels->document, "it")->status, ==, TN_NODE_DONE);
}

static void
test_gaps (void)
{
  static const char *const tables[] = { "t\n10:00:03\n10:00:50\n10:04:00\n", "t,v\n10:00:00,1\n", NULL };
  g_autoptr (Panels) panels = panels_new ();

  open_matches (panels, "asofJoin", "{'keyColumn': 't', 'direction': 'backward', 'tolerance': 10}", tables);
  GtkWidget *bar = gtk_widget_get_ancestor (find_text (panels->preview, "1m"), GTK_TYPE_BUTTON);
  const char *promise = "With a tolerance of 1m, 2 left rows match (66.7%)";
  gtk_test_accessible_assert_property (bar, GTK_ACCESSIBLE_PROPERTY_LABEL, promise);
  g_signal_emit_by_name (bar, "clicked");
  await_report (panels);
  panels_assert_settings (panels, "{'keyColumn': 't', 'direction': 'backward', 'tolerance': '1m'}");
  g_assert_nonnull (find_text (panels->preview, "2 matched (66.7%)"));
}

int
main (int argc, char **argv)
{
  panels_init (&argc, &argv);
  g_test_add_func ("/matches/banner", test_banner);
  g_test_add_func ("/matches/causes-and-fixes", test_causes_and_fixes);
  g_test_add_func ("/matches/an-old-count-cannot-be-applied", test_an_old_count_cannot_be_applied);
  g_test_add_func ("/matches/checks", test_checks);
  g_test_add_func ("/matches/a-stopped-block", test_a_stopped_block);
  g_test_add_func ("/matches/gaps", test_gaps);
  return g_test_run ();
}
