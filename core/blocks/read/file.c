#include "blocks/read/file.h"

#include "blocks/read/total-row.h"
#include "calculation/conversion.h"
#include "formats/infer/ambiguity.h"
#include "formats/offer.h"
#include "settings/column-choice.h"

static void
close_file (TnReadFile *file)
{
  g_clear_pointer (&file->source, tn_source_free);
  tn_log_clear (&file->log);
  g_clear_pointer (&file->opening.details, json_object_put);
  g_clear_pointer (&file->names, g_strfreev);
  g_clear_pointer (&file->column_rules, g_free);
  g_clear_pointer (&file->zone, tn_zone_free);
  g_clear_pointer (&file->blanks, g_free);
  g_clear_pointer (&file->known.columns, g_free);
  g_clear_pointer (&file->seen.columns, g_free);
  g_clear_pointer (&file->foreseen, g_free);
  g_clear_pointer (&file->inferred_types, g_free);
  g_clear_pointer (&file->places, g_free);
  g_clear_pointer (&file->wanted, g_free);
  file->is_looked_at = file->is_sure = file->is_skimmed = FALSE;
}

void
tn_read_file_clear (TnReadFile *file)
{
  close_file (file);
  pthread_mutex_destroy (&file->lock);
  for (guint i = 0; i < file->opening.n_folder_columns; i++)
    tn_folder_column_clear (&file->opening.folder_columns[i]);
  g_free (file->opening.folder_columns);
  g_clear_pointer (&file->book, tn_book_unref);
  g_clear_pointer (&file->input, tn_input_file_free);
  g_free (file->sheet_key);
  g_free (file->path);
  g_free (file->typed);
  g_free (file->name);
}

static TnSchema *
list_names (const TnReadFile *file)
{
  TnSchema *schema = tn_schema_new ();

  for (guint column = 0; file->names[column] != NULL; column++)
    tn_schema_add (schema, file->names[column], tn_type_of (TN_ANY));
  return schema;
}

/* A name in the settings for all of a pattern's files need not be in this one: it gives TN_NO_COLUMN. */
static gboolean
bind (TnReadFile *file, const TnSchema *schema, const char *name, gboolean is_own, const char *setting,
      guint *column)
{
  if (is_own || file->confined == NULL)
    return tn_schema_bind (schema, name, file->source->shown, setting, &file->log, column);
  *column = tn_schema_find (schema, name);
  return TRUE;
}

static gboolean
check_distinct (TnReadFile *file)
{
  g_autoptr (GHashTable) taken = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint column = 0; file->names[column] != NULL; column++)
    if (!g_hash_table_add (taken, file->names[column]))
      return tn_log_fail (
        &file->log, "rename",
        "rename-collides|After `rename`, %s has two columns named %s. Give each its own name.",
        file->source->shown, TN_NAME (file->names[column]));
  return TRUE;
}

static gboolean
rename_columns (TnReadFile *file)
{
  const TnList maps[] = { file->common->rename, file->settings.rename };

  file->names = g_strdupv (file->source->names);
  if (maps[0].length + maps[1].length == 0)
    return TRUE;

  g_autoptr (TnSchema) schema = list_names (file);
  for (guint own = 0; own < 2; own++) {
    for (guint i = 0, column; i < maps[own].length; i++) {
      if (!bind (file, schema, maps[own].keys[i], own == 1, "rename", &column))
        return FALSE;
      if (column != TN_NO_COLUMN) {
        g_free (file->names[column]);
        file->names[column] = g_strdup (tn_list_items (maps[own], const char *)[i]);
      }
    }
  }
  return check_distinct (file);
}

/* One that matches nothing is an error, unless other files may have such columns. */
static gboolean
force_by_pattern (TnReadFile *file, const TnSchema *schema, const char *pattern, gboolean is_own, TnKind kind)
{
  const gboolean is_negated = pattern[0] == '!';
  g_autofree guint8 *marks = g_new0 (guint8, schema->n_columns + 1);
  guint column, n_matches = 0;

  if (!tn_column_choice_mark (&(TnColumnChoice){ schema, file->source->shown, "types", .log = &file->log },
                              pattern + is_negated, marks))
    return FALSE;
  for (column = 0; column < schema->n_columns; column++)
    if (marks[column] != is_negated) {
      file->column_rules[column].forced = kind;
      n_matches++;
    }
  return n_matches > 0 || bind (file, schema, pattern, is_own, "types", &column);
}

/* A column's own name counts for more than a pattern. */
static gboolean
force_types (TnReadFile *file)
{
  const TnList maps[] = { file->common->types, file->settings.types };

  if (maps[0].length + maps[1].length == 0)
    return TRUE;

  g_autoptr (TnSchema) schema = list_names (file);
  for (guint own = 0; own < 2; own++) {
    for (guint i = 0; i < maps[own].length; i++)
      if (tn_is_column_pattern (schema, maps[own].keys[i]) &&
          !force_by_pattern (file, schema, maps[own].keys[i], own == 1,
                             tn_kind_of_choice (tn_list_items (maps[own], int)[i])))
        return FALSE;
    for (guint i = 0, column; i < maps[own].length; i++) {
      if (tn_is_column_pattern (schema, maps[own].keys[i]))
        continue;
      if (!bind (file, schema, maps[own].keys[i], own == 1, "types", &column))
        return FALSE;
      if (column != TN_NO_COLUMN)
        file->column_rules[column].forced = tn_kind_of_choice (tn_list_items (maps[own], int)[i]);
    }
  }
  return TRUE;
}

static void
make_rules (TnReadFile *file)
{
  const TnFileSettings *settings = &file->settings;
  const guint n_columns = g_strv_length (file->names);
  const guint settled =
    (settings->decimal_mark >= 0 ? TN_READING (TN_READ_POINT + settings->decimal_mark) : 0) |
    (settings->date_order >= 0 ? TN_READING (TN_READ_DMY + settings->date_order) : 0);

  file->column_rules = g_new (TnColumnRule, n_columns);
  for (guint column = 0; column < n_columns; column++)
    file->column_rules[column] = (TnColumnRule){ file->names[column],
                                                 TN_ANY,
                                                 !settings->blanks.set,
                                                 (settled & TN_READING (TN_READ_YMD)) != 0,
                                                 (int) MAX (settings->first_year, 0),
                                                 .texts_are_no_numbers = file->source->texts_are_no_numbers };
  for (guint column = 0; file->source->types != NULL && column < n_columns; column++) {
    file->column_rules[column].declared = file->source->types[column];
    file->column_rules[column].forced = file->source->types[column].kind;
  }
  file->zone = settings->time_zone != NULL ? tn_zone_new (settings->time_zone) : NULL;
  file->rules = (TnFileRules){ file->source->separator, settled,           file->zone != NULL, n_columns,
                               file->source->n_named,   file->column_rules };
  file->blanks = g_new (TnText, settings->blanks.length);
  for (guint i = 0; i < settings->blanks.length; i++)
    file->blanks[i] = tn_text (tn_list_items (settings->blanks, const char *)[i]);
  file->known = (TnFileStatistics){ g_new0 (TnColumnStatistics, n_columns + 1),
                                    .odd[TN_ODD_EMPTY] = file->source->empty_rows };
  file->foreseen = g_new0 (TnTally, n_columns);
  file->inferred_types = g_new0 (TnInferredType, n_columns + 1);
  file->places = g_new0 (guint, n_columns);
  file->wanted = g_new (guint8, n_columns);
}

static gboolean
settle_last_rows (TnReadFile *file)
{
  const gint64 count = file->settings.skip_last_rows;
  guint n_dropped;

  if (count > 0 && file->source->class->edges == NULL)
    file->most_rows = file->source->n_rows - MIN ((guint64) count, file->source->n_rows);
  else if (count > 0)
    return file->source->class->edges->drop_last_rows (file->source, (guint64) count, &file->log);
  if (count >= 0)
    return TRUE;
  if (!tn_footer_settle (file->source, file->opening.workers, &n_dropped, &file->log))
    return FALSE;
  tn_details_add (file->opening.details, "detected", "skipLastRows", json_object_new_int ((int) n_dropped));
  return TRUE;
}

static gboolean
settle_first_row (TnReadFile *file)
{
  guint n_dropped;

  if (file->settings.skip_after_header >= 0)
    return TRUE;
  if (!tn_first_row_settle (file->source, file->opening.workers, &n_dropped, &file->log))
    return FALSE;
  tn_details_add (file->opening.details, "detected", "skipAfterHeader",
                  json_object_new_int ((int) n_dropped));
  return TRUE;
}

/* Takes the input. */
static gboolean
open_source (TnReadFile *file, TnInputFile *input)
{
  file->source = input != NULL ? tn_source_open (input, file->format, &file->opening, &file->log) : NULL;
  return file->source != NULL;
}

static void
start_afresh (TnReadFile *file)
{
  close_file (file);
  file->opening.details = tn_details_new ();
}

static gboolean
open_thoroughly (TnReadFile *file)
{
  TnInputFile *input = g_steal_pointer (&file->source->input);

  start_afresh (file);
  file->opening.is_thorough = TRUE;
  return open_source (file, input);
}

/* Whether the settings name a column that may come later in the file. */
static gboolean
names_unseen_column (const TnReadFile *file)
{
  const TnList maps[] = { file->common->rename, file->settings.rename, file->common->types,
                          file->settings.types };

  for (gsize map = 0; map < G_N_ELEMENTS (maps) && file->source->may_lack_columns; map++)
    for (guint i = 0; i < maps[map].length; i++)
      if (!g_strv_contains ((const char *const *) file->source->names, maps[map].keys[i]))
        return TRUE;
  return FALSE;
}

static void
adopt_declared_types (TnReadFile *file)
{
  const TnType *types = file->source->types;

  file->is_direct = file->source->is_typed && file->settings.blanks.length == 0 && file->zone == NULL;
  for (guint column = 0; file->is_direct && column < file->rules.n_columns; column++)
    file->is_direct = file->column_rules[column].forced == types[column].kind;
  for (guint column = 0; file->is_direct && column < file->rules.n_columns; column++)
    file->inferred_types[column] = (TnInferredType){ types[column], .how = { .reading = TN_READ_AS_IS } };
  file->is_looked_at = file->is_sure = file->is_direct;
}

static gboolean
apply_settings (TnReadFile *file)
{
  if (!rename_columns (file))
    return FALSE;
  make_rules (file);
  if (!force_types (file))
    return FALSE;
  adopt_declared_types (file);
  return settle_last_rows (file) && settle_first_row (file);
}

gboolean
tn_read_file_open (TnReadFile *file)
{
  /* One that was given is no file, and is open already. */
  if (file->path == NULL && file->opening.text == NULL)
    return apply_settings (file);
  start_afresh (file);
  if (file->book != NULL)
    return (file->source = tn_book_open_source (file->book, file->sheet, &file->opening, &file->log)) !=
             NULL &&
           apply_settings (file);
  return open_source (file, file->input != NULL
                              ? g_steal_pointer (&file->input)
                              : tn_source_open_input (&file->opening, &file->format, &file->log)) &&
         (!names_unseen_column (file) || open_thoroughly (file)) && apply_settings (file);
}

gboolean
tn_read_file_retry (TnReadFile *file)
{
  return file->source->may_be_misread && open_thoroughly (file) && apply_settings (file);
}

/* The cells of a column that is not used may still prove the decimal mark, deserve a note, fail its type or
 * clash with another file's. Not so where a lone source declares a type that every one of them has. */
static gboolean
is_wanted (const TnReadFile *file, guint column, const TnReadTarget *target)
{
  const TnColumnRule *rule = &file->column_rules[column];

  if (file->is_direct)
    return target != NULL && tn_read_file_is_used (file, column, target);
  return target == NULL || tn_read_file_is_used (file, column, target) || file->confined != NULL ||
         rule->forced != rule->declared.kind || (rule->forced != TN_TEXT && rule->forced != TN_BOOLEAN);
}

static gboolean
may_pass (const TnRowTest *own, const TnChunk *extremes)
{
  const TnFileTest *test = (const TnFileTest *) own;
  g_autoptr (TnChunk) placed = tn_chunk_place (extremes, test->places, test->n_places);

  return test->of_table->may_pass (test->of_table, placed);
}

void
tn_read_file_begin (TnReadFile *file, const TnReadTarget *target)
{
  const gboolean is_tested = file->is_direct && target != NULL && target->test != NULL;
  const guint64 n_rows = file->is_direct && target != NULL && target->first_rows > 0
                           ? MIN (target->first_rows, file->most_rows)
                           : file->most_rows;

  if (is_tested)
    file->test =
      (TnFileTest){ { .may_pass = may_pass }, target->test, file->places, target->schema->n_columns };
  for (guint column = 0; column < file->rules.n_columns; column++)
    file->wanted[column] = (guint8) is_wanted (file, column, target);
  g_free (file->seen.columns);
  file->seen = file->known;
  file->seen.columns =
    g_memdup2 (file->known.columns, (file->rules.n_columns + 1) * sizeof (TnColumnStatistics));
  file->n_blocks =
    tn_source_begin (file->source, (TnWanted){ file->wanted, n_rows, is_tested ? &file->test.own : NULL,
                                               .takes_misfits = !file->is_direct });
}

void
tn_read_file_guess_types (const TnReadFile *file, const TnColumnStatistics *more, TnArena *arena,
                          TnInferredType *inferred_types)
{
  TnColumnStatistics *all = tn_arena_new (arena, TnColumnStatistics, file->rules.n_columns);

  for (guint column = 0; column < file->rules.n_columns; column++) {
    all[column] = file->known.columns[column];
    tn_tally_merge (&all[column].plain, &file->foreseen[column]);
    if (more != NULL)
      tn_statistics_merge (&all[column], &more[column]);
  }
  tn_infer_types (inferred_types, all, &file->rules, TRUE);
}

void
tn_read_file_adopt (TnReadFile *file, gboolean is_sure)
{
  g_auto (TnArena) arena = { 0 };

  g_free (file->known.columns);
  file->known = file->seen;
  file->seen.columns = NULL;
  file->is_sure = is_sure;
  if (file->source->class->rest != NULL)
    file->source->class->rest (file->source);
  if (!file->is_direct && is_sure)
    tn_infer_types (file->inferred_types, file->known.columns, &file->rules, FALSE);
  else if (!file->is_direct)
    tn_read_file_guess_types (file, NULL, &arena, file->inferred_types);
}

TnMessage *
tn_read_file_ambiguity (const TnReadFile *file, guint column)
{
  TnMessage *ambiguity = tn_ambiguity_explain (&file->inferred_types[column], &file->known.columns[column],
                                               &file->column_rules[column], file->source->shown);
  if (ambiguity != NULL)
    tn_offers_confine (ambiguity, file->confined);
  return ambiguity;
}
