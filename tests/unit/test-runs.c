/* The loops that take runs of alike values agree with taking each value on its own. */
#include "platform/arena.h"
#include "values/digit-kernel.h"
#include "values/tally.h"
#include "values/values.h"

#include <math.h>

#define RUN 14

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
  "0.9779527751065783",
  "-104.12345678901234567",
  "-0.000000000000000",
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

    const gint32 spared = g_rand_int_range (random, 0, 6 * length);
    for (gint32 at = 0; at < length; at++)
      if (at != spared)
        run->bytes[i][at] = model[at];
    if (g_rand_int_range (random, 0, 8) == 0)
      length = g_rand_int_range (random, 0, length + 3);
    run->texts[i] = (TnText){ run->bytes[i], (gsize) length };
  }
}

/* A number or a date, often with a fault; followed by bytes that must not count. */
static TnText
make_nearly_plain (GRand *random, gboolean is_date, gboolean is_spoilt, guint scale, TnArena *arena)
{
  g_autoptr (GString) text = g_string_new (!is_date && g_rand_boolean (random) ? "-" : "");
  const gint32 places = g_rand_int_range (random, 0, (gint32) scale + 1);

  if (is_date)
    g_string_printf (text, "%04d-%02d-%02d", g_rand_int_range (random, 1 - is_spoilt, is_spoilt ? 5 : 10000),
                     g_rand_int_range (random, 1 - is_spoilt, 13 + is_spoilt),
                     g_rand_int_range (random, 1 - is_spoilt, 29 + 4 * is_spoilt));
  else
    g_string_append_printf (text, "%" G_GUINT64_FORMAT,
                            (guint64) g_rand_int (random) * g_rand_int (random) >>
                              g_rand_int_range (random, 1, 64));
  for (gint32 place = 0; !is_date && place < places; place++)
    g_string_append_printf (text, "%s%d", place == 0 ? "." : "", g_rand_int_range (random, 0, 2) * 7);
  if (is_spoilt && g_rand_boolean (random))
    text->str[g_rand_int_range (random, 0, (gint32) text->len)] =
      "-.0/:e\xB9"[g_rand_int_range (random, 0, 7)];

  const gsize length = g_rand_int_range (random, 0, 9) > 0 ? text->len : 0;
  g_string_append (text, g_rand_boolean (random) ? "1234567890123456" : ".-.-.-.-.-.-.-.-");
  return (TnText){ tn_arena_copy (arena, tn_text (text->str)).bytes, length };
}

static void
check_strip_tally (const TnText *texts, guint count)
{
  TnTally together = { 0 }, apart = { 0 };

  for (guint first = 0, odd = 0; first < count; first = ++odd) {
    while (odd < count && tn_tally_add (&apart, &texts[odd], 1) == 1)
      odd++;
    g_assert_cmpuint (first + tn_tally_add (&together, texts + first, count - first), ==, odd);
  }
  g_assert_true (together.kinds == apart.kinds && together.wholes == apart.wholes &&
                 together.scales == apart.scales && together.negative_zero == apart.negative_zero &&
                 together.long_whole == apart.long_whole &&
                 tn_type_equal (tn_tally_type (&together), tn_tally_type (&apart)));
}

static void
check_strip_values (const TnText *texts, guint count, TnType type)
{
  TnExact values[2 * TN_STRIP];
  guint8 present[2 * TN_STRIP];

  tn_values_exact (texts, count, type, values, present);
  for (guint i = 0; i < count; i++) {
    TnNumber number = { 0 };
    TnExact wanted = 0;

    if (type.kind == TN_DATE && present[i]) {
      char spelled[TN_SPELLING];
      g_assert_true (
        tn_text_equal (texts[i], (TnText){ spelled, tn_spell_exact (values[i], type, spelled) }));
      continue;
    }
    g_assert_true (present[i] == tn_number_parse (texts[i], &number) &&
                   tn_number_to_exact (number, type.scale, &wanted));
    g_assert_true (values[i] == wanted && present[i] == (texts[i].length > 0));
  }
}

static void
check_strip_floats (const TnText *texts, guint count)
{
  double values[2 * TN_STRIP];
  guint8 present[2 * TN_STRIP];

  tn_values_float (texts, count, values, present);
  for (guint i = 0; i < count; i++) {
    g_autofree char *text = g_strndup (texts[i].bytes, texts[i].length);
    const double wanted = g_ascii_strtod (text, NULL);

    g_assert_true (values[i] == wanted && !signbit (values[i]) == !signbit (wanted));
    g_assert_true (present[i] == (texts[i].length > 0));
  }
}

static void
test_strips (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (5);
  g_auto (TnArena) arena = { 0 };

  for (guint trial = 0; trial < 6000; trial++) {
    const gboolean is_date = trial % 5 == 0;
    const guint scale = (guint) g_rand_int_range (random, 0, 10);
    const guint count = (guint) g_rand_int_range (random, 1, trial % 7 == 0 ? 2 * TN_STRIP : 20);
    TnText texts[2 * TN_STRIP];

    tn_vector_level_limit (trial % (TN_VECTORS_AVX512 + 1));
    tn_arena_reset (&arena);
    for (guint i = 0; i < count; i++)
      texts[i] = make_nearly_plain (random, is_date, FALSE, scale, &arena);
    check_strip_values (texts, count,
                        is_date ? tn_type_of (TN_DATE) : tn_type_decimal (scale, TN_MAX_DIGITS));
    if (!is_date) {
      texts[count / 2] = tn_arena_copy (&arena, tn_text (trial % 2 == 0 ? "6e-6" : "-2.5E+3"));
      check_strip_floats (texts, count);
    }
    for (guint i = TN_SHORT_STRIP; i < count; i += (guint) g_rand_int_range (random, 1, 9))
      texts[i] = make_nearly_plain (random, is_date, TRUE, scale, &arena);
    check_strip_tally (texts, count);
  }
}

static void
test_models (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  Run run = { 0 };

  for (guint round = 0; round < 60000; round++) {
    tn_vector_level_limit (round % (TN_VECTORS_AVX512 + 1));
    draw_run (&run, random);
    check_strip_tally (run.texts, RUN);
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
  g_test_add_func ("/runs/models", test_models);
  g_test_add_func ("/runs/strips", test_strips);
  g_test_add_func ("/runs/spelling", test_spelling);
  return g_test_run ();
}
