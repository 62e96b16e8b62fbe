/* Better guesses at the types of numbers. They only spare the run a pass: every block still checks them. */
#include "blocks/read/file.h"

#include "formats/csv/csv.h"

/* Programs that drop a float's last zeros give it an exponent once it is below 0.0001 or so. */
#define PLACES_BEFORE_EXPONENTS 5

static TnTally
expected_tally (const TnReadFile *file, guint column)
{
  TnTally tally = file->known.columns[column].plain;

  tn_tally_merge (&tally, &file->foreseen[column]);
  return tally;
}

static gboolean
is_guessed_number (const TnReadFile *file, guint column, const TnReadTarget *target)
{
  return !file->is_sure && file->places[column] != TN_NO_COLUMN && target->matters[file->places[column]] &&
         tn_kind_is_number (file->inferred_types[column].type.kind);
}

gboolean
tn_read_file_learn (TnReadFile *file, const TnReadTarget *target)
{
  gboolean has_learned = FALSE;

  for (guint column = 0; file->seen.columns != NULL && column < file->rules.n_columns; column++) {
    TnTally tally = expected_tally (file, column);
    const TnType before = tn_tally_type (&tally);

    tn_tally_merge (&tally, &file->seen.columns[column].plain);
    if (is_guessed_number (file, column, target) && tn_kind_is_number (tn_tally_type (&tally).kind) &&
        !tn_type_equal (before, tn_tally_type (&tally))) {
      file->foreseen[column] = tally;
      has_learned = TRUE;
    }
  }
  return has_learned;
}

gboolean
tn_read_file_seek_floats (TnReadFile *file, const TnReadTarget *target)
{
  const TnCsvLayout *layout = tn_source_csv_layout (file->source);
  g_autofree TnExponents *exponents = g_new0 (TnExponents, file->rules.n_columns + 1);
  gboolean has_found = FALSE;

  if (layout == NULL || target->first_rows > 0)
    return FALSE;
  for (guint column = 0; column < file->rules.n_columns; column++) {
    const TnType type = file->inferred_types[column].type;

    if (is_guessed_number (file, column, target) && type.kind == TN_DECIMAL && type.ragged &&
        type.scale >= PLACES_BEFORE_EXPONENTS && (expected_tally (file, column).wholes & 1) != 0 &&
        file->column_rules[column].forced == TN_ANY)
      exponents[column] = TN_EXPONENTS_SOUGHT;
  }
  tn_csv_seek_exponents (file->source->input, layout, file->opening.workers, exponents);
  for (guint column = 0; column < file->rules.n_columns; column++) {
    if (exponents[column] == TN_EXPONENTS_FOUND) {
      file->foreseen[column].kinds |= 1U << TN_FLOAT;
      has_found = TRUE;
    }
  }
  return has_found;
}
