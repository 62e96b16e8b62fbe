#include "base/phrase.h"

#define MOST_QUOTED_BYTES 80
#define MOST_LISTED_NAMES 40
#define LONGEST_SUGGESTED_NAME 200
#define SIGNS "-!<=>"

TnPhrase
tn_count (guint64 count)
{
  char digits[24];
  const int length = g_snprintf (digits, sizeof digits, "%" G_GUINT64_FORMAT, count);
  TnPhrase phrase;
  char *out = phrase.text;

  for (int i = 0; i <= length; i++) {
    if (i > 0 && i < length && (length - i) % 3 == 0)
      *out++ = ',';
    *out++ = digits[i];
  }
  return phrase;
}

TnPhrase
tn_counted (guint64 count, const char *one, const char *many)
{
  TnPhrase phrase;
  g_snprintf (phrase.text, sizeof phrase.text, "%s %s", tn_count (count).text, count == 1 ? one : many);
  return phrase;
}

static void
append_visible (GString *out, gunichar character)
{
  const char *plain = "\n\r\t";
  const char *found = character > 0 && character < ' ' ? strchr (plain, (int) character) : NULL;

  if (found != NULL)
    g_string_append_printf (out, "\\%c", "nrt"[found - plain]);
  else if (g_unichar_iscntrl (character) || g_unichar_type (character) == G_UNICODE_FORMAT)
    g_string_append_printf (out, "\\u%04X", character);
  else
    g_string_append_unichar (out, character);
}

TnPhrase
tn_quoted (TnText value)
{
  g_autofree char *start = g_utf8_make_valid (value.length > 0 ? value.bytes : "",
                                              (gssize) MIN (value.length, (gsize) 2 * MOST_QUOTED_BYTES));
  g_autoptr (GString) visible = g_string_new (NULL);
  const char *next = start;
  TnPhrase phrase;

  for (; *next != '\0' && visible->len < MOST_QUOTED_BYTES; next = g_utf8_next_char (next))
    append_visible (visible, g_utf8_get_char (next));
  g_snprintf (phrase.text, sizeof phrase.text, "\"%s%s\"", visible->str, *next != '\0' ? "…" : "");
  return phrase;
}

TnPhrase
tn_named (const char *name)
{
  return tn_quoted (tn_text (name));
}

char *
tn_list_names (const char *const *names, gsize n_names)
{
  GString *list = g_string_new (NULL);
  const gsize shown = MIN (n_names, MOST_LISTED_NAMES);

  for (gsize i = 0; i < shown; i++) {
    if (i > 0)
      g_string_append (list, i + 1 == n_names ? " and " : ", ");
    g_string_append (list, tn_named (names[i]).text);
  }
  if (shown < n_names)
    g_string_append_printf (list, " and %s more", tn_count (n_names - shown).text);
  return g_string_free (list, FALSE);
}

/* Typing slips between two names: a swap of neighbours is one, and letter case is none. */
static gsize
count_slips (const char *a, gsize a_length, const char *b, gsize b_length)
{
  gsize rows[3][LONGEST_SUGGESTED_NAME + 1];

  for (gsize i = 0; i <= a_length; i++) {
    gsize *row = rows[i % 3];
    const gsize *above = rows[(i + 2) % 3];
    for (gsize j = 0; j <= b_length; j++) {
      if (i == 0 || j == 0) {
        row[j] = i + j;
        continue;
      }
      const gsize changed = g_ascii_tolower (a[i - 1]) != g_ascii_tolower (b[j - 1]);
      row[j] = MIN (above[j - 1] + changed, MIN (above[j], row[j - 1]) + 1);
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = MIN (row[j], rows[(i + 1) % 3][j - 2] + 1);
    }
  }
  return rows[a_length % 3][b_length];
}

/* For a name whose letters all come, in order, in a longer one: as "qty" in "quantity" or "date" in
 * "due_date", but not as "end" in "current_date". */
static gboolean
is_short_for (const char *name, const char *longer)
{
  return strlen (name) >= 3 &&
         (g_ascii_tolower (name[0]) == g_ascii_tolower (longer[0]) || strcasestr (longer, name) != NULL);
}

const char *
tn_nearest_name (const char *name, const char *const *candidates, gsize n_candidates)
{
  const gsize length = strlen (name);
  const char *nearest = NULL;
  gsize fewest = G_MAXSIZE;

  for (gsize i = 0; i < n_candidates; i++) {
    const gsize other = strlen (candidates[i]);
    if (MAX (length, other) > LONGEST_SUGGESTED_NAME)
      continue;
    const gsize slips = count_slips (name, length, candidates[i], other);
    const gboolean abbreviates =
      slips + MIN (length, other) == MAX (length, other) &&
      (length < other ? is_short_for (name, candidates[i]) : is_short_for (candidates[i], name));
    /* Signs are no likeness: the dashes of two options, or the "=" in "!=". */
    const gsize telling = MAX (length, other) - MIN (strspn (name, SIGNS), strspn (candidates[i], SIGNS));
    if (slips < fewest && (2 * slips <= telling || abbreviates)) {
      fewest = slips;
      nearest = candidates[i];
    }
  }
  return nearest;
}
