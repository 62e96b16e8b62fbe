#include "io/column-survey.h"

#include "base/phrase.h"
#include "table/chunk.h"
#include "table/values.h"

/* This many odd values, and more than there are plain ones, make a chunk's column surely text. */
#define SURELY_TEXT 32U

static gboolean
fits (TnKind kind, TnKind forced)
{
  return kind == forced || kind == TN_ANY || (kind == TN_DATE && forced == TN_TIMESTAMP) ||
         (tn_kind_is_number (kind) && tn_kind_is_number (forced) && kind < forced);
}

static gboolean
fail_forced (const TnColumnRule *rule, TnSurveyed *surveyed, guint32 row, TnText value, TnLog *log)
{
  return tn_log_fail (log, "types",
                      "%s, line %" G_GUINT64_FORMAT
                      ": %s does not fit the type %s that `types` gives the column %s. "
                      "Mend the value, list it in `blanks`, or choose another type.",
                      surveyed->shown, surveyed->line_of (surveyed, row), tn_quoted (value).text,
                      tn_kind_name (rule->forced), tn_named (rule->name).text);
}

static gboolean
check_forced (const TnColumnRule *rule, TnSurveyed *surveyed, guint column, TnLog *log)
{
  TnTally tally = { 0 };

  for (guint32 row = 0; row < surveyed->cells->n_rows; row++) {
    const TnText value = tn_cells_run (surveyed->cells, row, column, 1);
    if (rule->usual_markers && tn_text_is_marker (value))
      continue;
    if (tn_tally_add (&tally, &value, 1) == 0 || !fits (tn_tally_type (&tally).kind, rule->forced))
      return fail_forced (rule, surveyed, row, value, log);
  }
  return TRUE;
}

static void
keep_examples (TnColumnSurvey *survey, TnSurveyed *surveyed, guint column, const guint32 *rows)
{
  survey->n_examples = (guint) MIN (survey->n_odd, TN_ODD_EXAMPLES);
  for (guint i = 0; i < survey->n_examples; i++) {
    const TnText value = tn_cells_run (surveyed->cells, rows[i], column, 1);
    survey->odd_lines[i] = surveyed->line_of (surveyed, rows[i]);
    memcpy (survey->odd_values[i], value.bytes, MIN (value.length, sizeof survey->odd_values[i] - 1));
  }
}

static void
keep_sample (TnColumnSurvey *survey, const TnSurveyed *surveyed, guint column, guint32 row)
{
  while (row < surveyed->cells->n_rows && tn_cells_run (surveyed->cells, row, column, 1).length == 0)
    row++;
  if (row == surveyed->cells->n_rows)
    return;

  const TnText value = tn_cells_run (surveyed->cells, row, column, 1);
  survey->sample_rank = (survey->n_odd > 0 ? G_MAXUINT64 : G_MAXINT64) - surveyed->first_line;
  memcpy (survey->sample, value.bytes, MIN (value.length, sizeof survey->sample - 1));
}

static gboolean
is_surely_text (const TnColumnSurvey *survey)
{
  return survey->n_odd >= SURELY_TEXT && survey->n_odd > survey->n_plain;
}

gboolean
tn_column_survey (TnColumnSurvey *survey, const TnColumnRule *rule, TnSurveyed *surveyed, guint column,
                  TnLog *log)
{
  const TnCells cells = *surveyed->cells;
  guint32 odd_rows[TN_ODD_EXAMPLES] = { 0 };
  TnText texts[TN_BATCH];

  for (guint32 first = 0, count; first < cells.n_rows && rule->forced != TN_TEXT && !is_surely_text (survey);
       first += count) {
    count = MIN (first == 0 ? SURELY_TEXT : TN_BATCH, cells.n_rows - first);
    gsize n_values = 0;
    for (guint32 i = 0; i < count; i++) {
      texts[i] = tn_cells_run (&cells, first + i, column, 1);
      n_values += texts[i].length > 0;
    }
    for (gsize i = 0; (i += tn_tally_add (&survey->tally, texts + i, count - i)) < count; i++, n_values--) {
      if (rule->usual_markers && tn_text_is_marker (texts[i]))
        survey->n_markers++;
      else if (survey->n_odd++ < TN_ODD_EXAMPLES)
        odd_rows[survey->n_odd - 1] = first + (guint32) i;
    }
    survey->n_plain += n_values;
  }

  keep_sample (survey, surveyed, column, odd_rows[0]);
  if (rule->forced != TN_ANY)
    return rule->forced == TN_TEXT ||
           (survey->n_odd == 0 && fits (tn_tally_type (&survey->tally).kind, rule->forced)) ||
           check_forced (rule, surveyed, column, log);
  if (is_surely_text (survey))
    survey->n_odd = cells.n_rows - survey->n_plain;
  else
    keep_examples (survey, surveyed, column, odd_rows);
  return TRUE;
}

static void
merge_example (TnColumnSurvey *survey, guint64 line, const char *value)
{
  guint at = survey->n_examples;

  survey->n_examples = MIN (at + 1, TN_ODD_EXAMPLES);
  for (; at > 0 && survey->odd_lines[at - 1] > line; at--) {
    if (at < TN_ODD_EXAMPLES) {
      survey->odd_lines[at] = survey->odd_lines[at - 1];
      memcpy (survey->odd_values[at], survey->odd_values[at - 1], sizeof survey->odd_values[at]);
    }
  }
  if (at < TN_ODD_EXAMPLES) {
    survey->odd_lines[at] = line;
    memcpy (survey->odd_values[at], value, sizeof survey->odd_values[at]);
  }
}

void
tn_column_survey_merge (TnColumnSurvey *survey, const TnColumnSurvey *other)
{
  tn_tally_merge (&survey->tally, &other->tally);
  survey->n_plain += other->n_plain;
  survey->n_markers += other->n_markers;
  survey->n_odd += other->n_odd;
  if (other->sample_rank > survey->sample_rank) {
    survey->sample_rank = other->sample_rank;
    memcpy (survey->sample, other->sample, sizeof survey->sample);
  }
  for (guint i = 0; i < other->n_examples; i++)
    merge_example (survey, other->odd_lines[i], other->odd_values[i]);
}

TnType
tn_column_survey_type (const TnColumnSurvey *survey, const TnColumnRule *rule)
{
  TnType type = survey->n_odd > 0 ? tn_type_of (TN_TEXT) : tn_tally_type (&survey->tally);

  if (rule->forced == TN_ANY || rule->forced == type.kind || !fits (type.kind, rule->forced))
    return rule->forced == TN_TEXT ? tn_type_of (TN_TEXT) : type;
  if (type.kind == TN_ANY || rule->forced == TN_FLOAT)
    return rule->forced == TN_DECIMAL
             ? tn_type_decimal (0, TN_READ_DIGITS)
             : tn_type_widen (tn_type_of (rule->forced), (TnType){ .kind = type.kind });
  type.kind = rule->forced;
  type.scale = type.kind == TN_TIMESTAMP ? TN_MICROSECONDS : 0;
  return type;
}

gboolean
tn_type_blanks_markers (TnType type)
{
  return type.kind != TN_ANY && type.kind != TN_TEXT;
}

TnMessage *
tn_column_survey_doubt (const TnColumnSurvey *survey, const TnColumnRule *rule, const char *shown)
{
  const TnKind most = tn_tally_type (&survey->tally).kind;

  if (survey->n_examples == 0 || survey->n_plain < 9 * survey->n_odd ||
      !(tn_kind_is_number (most) || tn_kind_is_temporal (most)))
    return NULL;

  g_autoptr (GString) examples = g_string_new (NULL);
  for (guint i = 0; i < survey->n_examples; i++)
    g_string_append_printf (examples, "%s%s on line %" G_GUINT64_FORMAT, i > 0 ? ", " : "",
                            tn_named (survey->odd_values[i]).text, survey->odd_lines[i]);
  return tn_message_new (
    TN_WARNING, NULL,
    "The column %s of %s is text, although nearly all of its values are %s. The first odd ones "
    "are %s. Mend them or list them in `blanks`; if it is meant to be text, say so in `types`.",
    tn_named (rule->name).text, shown, tn_kind_is_number (most) ? "numbers" : "dates or times",
    examples->str);
}
