#include "property/model.h"

#define HUGE_STEP (G_MAXINT64 / WIDEST_RANGE)
#define FAR_STEP_DAYS 18

static char *
spell_moment (gint64 seconds, int offset_hours, const char *format)
{
  const gint64 start = 1772409600; /* a midnight in 2026 */
  g_autoptr (GDateTime) moment =
    g_date_time_new_from_unix_utc (start + seconds + (gint64) 3600 * offset_hours);
  return g_date_time_format (moment, format);
}

static char *
spell_quarters (GRand *random, int key)
{
  if (key % 4 == 0 && g_rand_boolean (random))
    return g_strdup_printf ("%d", key / 4);
  return g_strdup_printf ("%s%d.%02d%s", key < 0 ? "-" : "", ABS (key) / 4, ABS (key) % 4 * 25,
                          g_rand_boolean (random) ? "0" : "");
}

static char *
spell_messy (GRand *random, int key)
{
  static const char *const names[] = { "José Straße", "JOSE\xCC\x81  STRASSE", " 00jose, strasse",
                                       "josé\xC2\xA0stra-sse" };
  g_autofree char *name =
    g_strdup_printf ("%s %d%s", names[g_rand_int_range (random, 0, G_N_ELEMENTS (names))], key + WIDEST_RANGE,
                     g_rand_boolean (random) ? "! " : "");
  return strchr (name, ',') != NULL ? g_strdup_printf ("\"%s\"", name) : g_steal_pointer (&name);
}

static char *
spell (GRand *random, Disguise disguise, int key)
{
  const gboolean either = g_rand_boolean (random);
  const int of_day = key + WIDEST_RANGE;

  switch (disguise) {
  case INTEGERS:
    return g_strdup_printf ("%d", key);
  case HUGE_INTEGERS:
    return g_strdup_printf ("%" G_GINT64_FORMAT, key * HUGE_STEP);
  case MIXED_NUMBERS:
    return spell_quarters (random, key);
  case FLOATS:
    return either ? g_strdup_printf ("%de-2", key * 25) : spell_quarters (random, key);
  case DATES:
    return spell_moment ((gint64) key * 86400, 0, "%F");
  case TIMES:
    return g_strdup_printf (of_day % 60 == 0 && either ? "%02d:%02d" : "%02d:%02d:%02d", of_day / 3600,
                            of_day / 60 % 60, of_day % 60);
  case DATES_AND_TIMESTAMPS:
    return spell_moment ((gint64) key * 43200, 0,
                         key % 2 == 0 && either ? "%F"
                         : either               ? "%F %R"
                                                : "%FT%T.000");
  case INSTANTS:
    return spell_moment ((gint64) key * 1800, either ? -5 : 0, either ? "%F %T-05:00" : "%FT%TZ");
  case FAR_NANOSECONDS:
    return spell_moment ((gint64) key * FAR_STEP_DAYS * 86400, 0, "%0C%y-%m-%d %T.000000007");
  case TEXT:
    return g_strdup_printf ("k%05d", of_day);
  case LONG_TEXT:
    return g_strdup_printf ("%s of the accounts of a branch/%05d", either ? "café" : "cafe\xCC\x81", of_day);
  default:
    return spell_messy (random, key);
  }
}

char *
spell_tolerance (Disguise disguise, int steps)
{
  switch (disguise) {
  case HUGE_INTEGERS:
    return g_strdup_printf ("%" G_GINT64_FORMAT, steps * HUGE_STEP);
  case MIXED_NUMBERS:
  case FLOATS:
    return g_strdup_printf ("%d.%02d", steps / 4, steps % 4 * 25);
  case DATES:
    return steps % 2 == 0 ? g_strdup_printf ("%d", steps) : g_strdup_printf ("'%dh'", 24 * steps + 23);
  case DATES_AND_TIMESTAMPS:
    return g_strdup_printf ("'%dh'", 12 * steps);
  case INSTANTS:
    return g_strdup_printf ("%d", 1800 * steps);
  case FAR_NANOSECONDS:
    return g_strdup_printf ("'%dd'", FAR_STEP_DAYS * steps);
  default:
    return g_strdup_printf ("%d", steps);
  }
}

static char *
make_payload (GRand *random, char side, guint row, guint length)
{
  static const char *const formats[] = { "%c%u%.*s", "%c%u%.*s", "\"%c%u, %.*s\"", "\"%c%u\"\"\n%.*s\"" };
  g_autofree char *filler = g_strnfill (length, 'x');
  return g_strdup_printf (formats[g_rand_int_range (random, 0, G_N_ELEMENTS (formats))], side, row,
                          (int) length, filler);
}

Model *
model_new (GRand *random, char side, guint n_rows, const Keys *keys, guint payload_length)
{
  Model *model = g_new (Model, 1);

  *model = (Model){ side, g_new (Row, n_rows), n_rows };
  for (guint i = 0; i < n_rows; i++) {
    Row *row = &model->rows[i];
    for (guint k = 0; k < N_KEYS; k++) {
      const gboolean is_blank = g_rand_int_range (random, 0, 12) == 0;
      row->keys[k] = is_blank ? BLANK : g_rand_int_range (random, -keys->ranges[k], keys->ranges[k] + 1);
      row->cells[k] = is_blank ? g_strdup ("") : spell (random, keys->disguises[k], row->keys[k]);
    }
    row->payload = make_payload (random, side, i, payload_length);
  }
  return model;
}

void
model_free (Model *model)
{
  for (guint i = 0; i < model->n_rows; i++) {
    for (guint k = 0; k < N_KEYS; k++)
      g_free (model->rows[i].cells[k]);
    g_free (model->rows[i].payload);
  }
  g_free (model->rows);
  g_free (model);
}

char *
model_to_csv (const Model *model, const gboolean *chosen)
{
  GString *csv = g_string_new (NULL);

  for (guint k = 0; k < N_KEYS; k++)
    g_string_append_printf (csv, "%c%u,", model->side, k);
  g_string_append_printf (csv, "%c\n", model->side);
  for (guint i = 0; i < model->n_rows; i++) {
    if (chosen != NULL && !chosen[i])
      continue;
    for (guint k = 0; k < N_KEYS; k++)
      g_string_append_c (g_string_append (csv, model->rows[i].cells[k]), ',');
    g_string_append_c (g_string_append (csv, model->rows[i].payload), '\n');
  }
  return g_string_free (csv, FALSE);
}
