/* The loops that take runs of alike values agree with taking each value on its own. */
#include "table/spell.h"
#include "table/tally.h"
#include "table/values.h"

#define RUN 6

typedef struct {
  char bytes[RUN][40 + TN_PADDING];
  TnText texts[RUN];
} Run;

static const char *const models[] = {
  "0",
  "7",
  "-3",
  "1234567",
  "-12345678",
  "123456789012345",
  "0.50",
  "-0.01",
  "19.99",
  "-104.250",
  "1.0000001",
  "1e+5",
  "true",
  "09:30",
  "2024-02-28",
  "0001-10-30",
  "2026-12-31 23:59:59",
  "2026-03-02T19:30:00.25",
  "2026-03-02T09:30:00Z",
  "2026-03-02 09:30",
  "2026-03-02T09:30:00.123456Z",
  "2026-03-02 09:30:00.1234567",
  "2026-03-02T09:30:00+01:00",
  "2026-03-02 09:30+01",
};

/* Copies of one model, some with a character changed, added or cut off, and with anything after their end. */
static void
draw_run (Run *run, GRand *random)
{
  static const char marks[] = "0001234567899--..: TZe+/";
  const char *model = models[g_rand_int_range (random, 0, G_N_ELEMENTS (models))];

  for (guint i = 0; i < RUN; i++) {
    gint32 length = (gint32) strlen (model);
    for (gsize at = 0; at < 48; at++)
      run->bytes[i][at] = marks[g_rand_int_range (random, 0, sizeof marks - 1)];

    const gint32 spared = g_rand_int_range (random, 0, 3 * length);
    for (gint32 at = 0; at < length; at++)
      if (at != spared)
        run->bytes[i][at] = model[at];
    if (g_rand_int_range (random, 0, 8) == 0)
      length = g_rand_int_range (random, 0, length + 3);
    run->texts[i] = (TnText){ run->bytes[i], (gsize) length };
  }
}

static void
check_numbers (const TnText *texts, gsize count, TnType type)
{
  TnExact values[RUN];
  guint8 present[RUN];

  tn_values_exact (texts, count, type, values, present);
  for (gsize i = 0; i < count; i++) {
    TnNumber number;
    TnExact wanted = 0;
    g_assert_cmpint (present[i], ==, texts[i].length > 0);
    g_assert_true (!present[i] ||
                   (tn_number_parse (texts[i], &number) && tn_number_to_exact (number, type.scale, &wanted)));
    g_assert_true (values[i] == wanted);
  }
}

static void
test_reading (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  Run run = { 0 };

  for (guint round = 0; round < 200000; round++) {
    TnTally together = { 0 }, apart = { 0 };
    gsize count = 0;

    draw_run (&run, random);
    while (count < RUN && tn_tally_add (&apart, &run.texts[count], 1) == 1)
      count++;
    g_assert_cmpuint (tn_tally_add (&together, run.texts, RUN), ==, count);
    g_assert_cmpuint (together.wholes, ==, apart.wholes);

    const TnType type = tn_tally_type (&together);
    g_assert_true (tn_type_equal (type, tn_tally_type (&apart)));
    if (type.kind == TN_INTEGER || type.kind == TN_DECIMAL)
      check_numbers (run.texts, count, type);
  }
}

static void
test_spelling (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint round = 0; round < 200000; round++) {
    const int scale = g_rand_int_range (random, 0, 10);
    const gint32 size =
      g_rand_int_range (random, 0, (gint32) tn_powers_of_ten[g_rand_int_range (random, 0, 10)] + 1);
    const gint32 unit = (gint32) tn_powers_of_ten[scale];
    const gboolean negative = size > 0 && g_rand_boolean (random);
    g_autofree char *wanted = g_strdup_printf ("%s%d%s%.*d", negative ? "-" : "", size / unit,
                                               scale > 0 ? "." : "", scale, size % unit);
    char spelled[TN_SPELLING + 1];

    spelled[tn_spell_exact (negative ? -size : size, tn_type_decimal ((guint) scale, 18), spelled)] = '\0';
    g_assert_cmpstr (spelled, ==, wanted);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/runs/reading", test_reading);
  g_test_add_func ("/runs/spelling", test_spelling);
  return g_test_run ();
}
