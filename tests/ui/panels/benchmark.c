/* How long the panels hold up the main thread on large tables: `ninja -C build panels-benchmark`.
 * TENON_BENCH_SCALE scales the rows. */
#include "panels.h"

#include "preview/cell-grid.h"
#include "preview/outlet.h"
#include "preview/profile-card.h"

#define LIMIT_MS 50
#define MANY_COLUMNS 2000

static double longest_ms;
static gboolean missed;

static void
note_stall (gint64 began)
{
  longest_ms = MAX (longest_ms, (double) (g_get_monotonic_time () - began) / 1000);
}

static void
turn_once (void)
{
  const gint64 began = g_get_monotonic_time ();

  if (g_main_context_iteration (NULL, FALSE))
    note_stall (began);
  else
    g_usleep (500);
}

static void
report (const char *what, gint64 began)
{
  const gint64 ended = g_get_monotonic_time ();

  while (g_get_monotonic_time () - ended < 200 * G_TIME_SPAN_MILLISECOND)
    turn_once ();
  g_print ("%-34s took %6.0f ms; longest stall %5.1f ms (at most %d) %s\n", what,
           (double) (ended - began) / 1000, longest_ms, LIMIT_MS, longest_ms <= LIMIT_MS ? "ok" : "MISSED");
  missed |= longest_ms > LIMIT_MS;
  longest_ms = 0;
}

#define MEASURE(what, action, is_done)                                                                       \
  G_STMT_START                                                                                               \
  {                                                                                                          \
    const gint64 began = g_get_monotonic_time ();                                                            \
    action;                                                                                                  \
    note_stall (began);                                                                                      \
    while (!(is_done))                                                                                       \
      turn_once ();                                                                                          \
    report (what, began);                                                                                    \
  }                                                                                                          \
  G_STMT_END

static gboolean
is_profiled (Panels *panels)
{
  g_autoptr (GPtrArray) cards = find_all (panels->preview, TN_TYPE_PROFILE_CARD);
  g_autofree char *text = cards->len > 0 ? tn_profile_card_describe (cards->pdata[cards->len - 1]) : NULL;

  return text != NULL && strstr (text, "Distinct") != NULL;
}

static void
measure_rows (guint n_rows)
{
  g_autoptr (Panels) panels = panels_new ();
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GString) csv = g_string_new ("id,customer,amount\n");

  for (guint i = 0; i < n_rows; i++)
    g_string_append_printf (csv, "%u,C%d,%d.%02d\n", i, g_rand_int_range (random, 0, 100000),
                            g_rand_int_range (random, 0, 9999), g_rand_int_range (random, 0, 100));
  panels_open (panels, "read", "{'path': 'in0.csv'}", TN_NAMES (csv->str));

  TnCellGrid *grid = find_nth (panels->preview, TN_TYPE_CELL_GRID, 0);
  TnOutlet outlet = { .widget = panels->preview, .document = panels->document };
  g_autofree char *path = g_build_filename (panels->sandbox->folder, "out.csv", NULL);

  g_print ("%u rows\n", n_rows);
  MEASURE ("Export", tn_outlet_export (&outlet, tn_cell_grid_get_view (grid), path),
           outlet.exporting == NULL);
  MEASURE ("Sort by text", g_signal_emit_by_name (grid, "heading-activated", 1),
           tn_cell_grid_get_view (grid)->sorted_by == 1);
  MEASURE ("Sort by number", g_signal_emit_by_name (grid, "heading-activated", 2),
           tn_cell_grid_get_view (grid)->sorted_by == 2);
  gtk_widget_activate_action (panels->preview, "preview.find", NULL);
  MEASURE ("Find", gtk_editable_set_text (find_nth (panels->preview, GTK_TYPE_SEARCH_ENTRY, 0), "c123"),
           find_text (panels->preview, " of ") != NULL);
  MEASURE ("Profile", click_text (panels->preview, "Profile"), is_profiled (panels));
}

static void
measure_columns (void)
{
  g_autoptr (Panels) panels = panels_new ();
  g_autoptr (GString) csv = g_string_new (NULL);

  for (guint i = 0; i < 100 * MANY_COLUMNS; i++)
    g_string_append_printf (csv, "%s%u%c", i < MANY_COLUMNS ? "c" : "", i,
                            (i + 1) % MANY_COLUMNS == 0 ? '\n' : ',');
  panels_open (panels, "distinct", "{}", TN_NAMES (csv->str));

  GtkMenuButton *button = find_nth (panels_field (panels, "by"), GTK_TYPE_MENU_BUTTON, 0);
  g_print ("%d columns\n", MANY_COLUMNS);
  MEASURE ("Open a column picker", gtk_menu_button_popup (button), TRUE);
  MEASURE ("Search in it", gtk_editable_set_text (find_nth (button, GTK_TYPE_SEARCH_ENTRY, 0), "c1"), TRUE);
  gtk_menu_button_popdown (button);
  MEASURE ("Select the block that reads them", tn_document_show (panels->document, "in0", 0), TRUE);
  MEASURE ("Profile", click_text (panels->preview, "Profile"), TRUE);
}

int
main (int argc, char **argv)
{
  const char *scale = g_getenv ("TENON_BENCH_SCALE");

  panels_init (&argc, &argv);
  measure_rows ((guint) (1e7 * (scale != NULL ? g_ascii_strtod (scale, NULL) : 1)));
  measure_columns ();
  return missed;
}
