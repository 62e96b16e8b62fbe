#include "blocks/files/reading.h"

#include "base/phrase.h"

/* A file up to this size is read whole before anything is planned on it. */
#define SMALL_FILE_BYTES ((guint64) 1 << 20)

struct TnSettings {
  TnPath path;
  const char *separator;
  const char *quote;
  gboolean header;
  gint64 skip_rows;
  const char *encoding;
  gboolean keep_empty_rows;
  TnList types;
  TnList blanks;
};

struct TnState {
  gboolean needs_a_run; /* the input can be read only once */
};

struct TnMemo {
  TnCsvReader *reader;
};

/* In the order of TnKind, from TN_INTEGER. */
static const TnChoice kinds[] = {
  { "integer", .label = N_("Integer") },
    { "decimal", .label = N_("Decimal") },
      { "float", .label = N_("Float") },
        { "boolean", .label = N_("Boolean") },
          { "date", .label = N_("Date") },
            { "time", .label = N_("Time") },
              { "timestamp", .label = N_("Timestamp") },
                { "text", .label = N_("Text") }, { 0 },
              };

static const TnSetting settings_of_read[] = {
  { "path", N_("File"), TN_SETTING_INPUT_PATH, offsetof (TnSettings, path), .required = TRUE,
                .help = N_("The file to read, or - for standard input.") },
    { "separator",
      N_("Separator"), TN_SETTING_TEXT, offsetof (TnSettings, separator),
        .section = N_("Layout"), .pattern = TN_SEPARATOR_PATTERN,
                       .help = N_("One character between cells, or tab. Unless set, it is found among comma, semicolon, tab and bar.") },
        { "quote",
          N_("Quote"), TN_SETTING_TEXT, offsetof (TnSettings, quote),
            .section = N_("Layout"), .advanced = TRUE, .fallback = "\"\\\"\"", .pattern = "^[!-~]?$",
              .help = N_("One character around cells that hold a separator; empty for a file that quotes nothing.") },
            { "header",
              N_("First row is the header"), TN_SETTING_BOOLEAN, offsetof (TnSettings, header),
                .section = N_("Layout"), .fallback = "true",
                               .help = N_("Without one, the columns are column_1, column_2 and so on.") },
                { "skipRows",
                  N_("Lines to skip"), TN_SETTING_INTEGER, offsetof (TnSettings, skip_rows),
                    .section = N_("Layout"), .minimum = "0",
                                   .help = N_("How many lines above the header to leave out.") },
                    { "keepEmptyRows",
                      N_("Keep empty rows"), TN_SETTING_BOOLEAN, offsetof (TnSettings, keep_empty_rows),
                        .section = N_("Layout"), .advanced = TRUE, .fallback = "false",
                          .help =
                            N_("Reads a row without any value as blanks, instead of skipping it.") },
                        { "encoding",
                          N_("Encoding"), TN_SETTING_TEXT, offsetof (TnSettings, encoding),
                              .section = N_("Values"), .fallback = "\"utf-8\"",
                                .help =
                                  N_("How the file's text is stored, such as windows-1252 or utf-16.") },
                              { "blanks",
                                N_("Texts that mean blank"), TN_SETTING_LIST, offsetof (TnSettings, blanks),
                                    .section = N_("Values"), .advanced = TRUE,
                                                   .item =
                                                     &(const TnSetting){ .kind = TN_SETTING_TEXT },
                                                   .help =
                                                     N_("Blank in every column. Unless set, NA, N/A, #N/A, NaN and NULL are blank among numbers and dates.") },
                                    { "types",
                                      N_("Column types"), TN_SETTING_MAP, offsetof (TnSettings, types),
                                        .section = N_("Values"), .port = TN_OWN_COLUMNS,
                                          .item =
                                            &(const TnSetting){ .kind = TN_SETTING_CHOICE, .choices = kinds },
                                          .help =
                                            N_("Types to force. A value that does not fit is an error.") },
                                        { 0 },
                                      };

static char *
describe (const TnSettings *settings)
{
  return g_path_get_basename (settings->path.typed);
}

static gboolean
validate (const TnSettings *settings, TnLog *log)
{
  if (settings->separator != NULL && tn_csv_separator (settings->separator) == settings->quote[0])
    return tn_log_refuse (log, "quote", "`quote` and `separator` cannot be the same character.");
  return tn_encoding_is_known (settings->encoding) ||
         tn_log_refuse (
           log, "encoding",
           "`encoding` is %s, which is not known. Try \"utf-8\", \"windows-1252\" or \"utf-16\".",
           tn_named (settings->encoding).text);
}

static TnCsvReader *
open_reader (const TnSettings *settings, TnLog *log)
{
  const gboolean is_utf8 = g_ascii_strcasecmp (settings->encoding, "utf-8") == 0;
  TnSource *source =
    tn_source_open (settings->path.resolved, settings->path.typed, is_utf8 ? NULL : settings->encoding, log);
  g_autofree TnKind *typed_kinds = g_new (TnKind, settings->types.length);
  const TnReadOptions options = {
    { settings->separator, settings->quote, settings->header, settings->skip_rows,
      settings->keep_empty_rows },
    settings->types.keys,
    typed_kinds,
    settings->types.length,
    tn_list_items (settings->blanks, const char *),
    settings->blanks.length,
    settings->blanks.set,
  };

  for (guint i = 0; i < settings->types.length; i++)
    typed_kinds[i] = TN_INTEGER + (TnKind) tn_list_items (settings->types, int)[i];
  return source != NULL ? tn_csv_reader_new (source, &options, log) : NULL;
}

static void
free_memo (TnMemo *memo)
{
  tn_csv_reader_free (memo->reader);
  g_free (memo);
}

static gboolean
plan (TnJob *job, TnState *state, const TnSettings *settings)
{
  const gboolean is_fleeting = tn_source_is_fleeting (settings->path.resolved);

  if (is_fleeting && job->files == NULL) {
    job->columns_follow = state->needs_a_run = TRUE;
    return TRUE;
  }
  if (job->memo == NULL) {
    TnCsvReader *opened = open_reader (settings, &job->log);
    if (opened == NULL)
      return FALSE;
    job->memo = g_memdup2 (&(TnMemo){ opened }, sizeof (TnMemo));
  }

  TnCsvReader *reader = job->memo->reader;
  if (!job->may_guess || tn_csv_reader_size (reader) <= SMALL_FILE_BYTES) {
    const gboolean loaded = tn_reading_load (job, reader);
    /* A pipeline may read more files than can be open at once. */
    if (!is_fleeting)
      g_clear_pointer (&job->memo, free_memo);
    return loaded;
  }
  if (!tn_csv_reader_is_sure (reader) && !tn_csv_reader_guess (reader, job->workers, &job->log))
    return FALSE;
  job->guessed = !tn_csv_reader_is_sure (reader);
  tn_csv_reader_describe (reader, job->outputs[0].schema);
  return TRUE;
}

static gboolean
finish (TnJob *job, TnState *state)
{
  if (state->needs_a_run)
    return tn_log_fail (&job->log, "path",
                        "Standard input and pipes can be read only once, so they have no preview.");
  if (job->outputs[0].table != NULL)
    return TRUE;

  const guint n_columns = job->outputs[0].schema->n_columns;
  g_autofree guint8 *matters = g_new (guint8, n_columns);
  for (guint column = 0; column < n_columns; column++)
    matters[column] = (guint8) job->hooks->type_matters (job, column);
  job->n_tasks = tn_csv_reader_start (job->memo->reader, matters, job->keeps_rows);
  return TRUE;
}

static gboolean
generate (TnStep *step, G_GNUC_UNUSED TnState *state, gsize task)
{
  const TnJobWatcher watcher = tn_job_watcher (step->job);
  return tn_step_emit (step, 0,
                       tn_csv_reader_next (step->job->memo->reader, task, step->worker, &watcher.watcher,
                                           &step->stale, step->log));
}

static gboolean
conclude (TnJob *job, G_GNUC_UNUSED TnState *state)
{
  if (job->outputs[0].table != NULL)
    return TRUE;
  job->again = !tn_csv_reader_end (job->memo->reader);
  tn_csv_reader_report (job->memo->reader, &job->log);
  return !job->again;
}

/* The next attempt is sure of its types, so it either succeeds or fails for good. */
static gboolean
verify (TnJob *job, G_GNUC_UNUSED TnState *state)
{
  const TnJobWatcher watcher = tn_job_watcher (job);
  return job->again =
           tn_csv_reader_survey (job->memo->reader, NULL, job->workers, &watcher.watcher, &job->log);
}

const TnBlock tn_block_read = {
  .name = "read",
  .title = N_("Read"),
    .summary = N_("Read a table from a file."),
      .help = N_("Each column's type comes from all of its values, and values leave as they came: 007 keeps its zeros "
             "and 1.50 its cents. Whatever had to be chosen or skipped is told in a note."),
        .aliases = TN_NAMES ("input", "open", "import", "csv"), .category = TN_CATEGORY_FILES,
        .outputs = tn_result_port, .settings = settings_of_read, .settings_size = sizeof (TnSettings),
        .state_size = sizeof (TnState),
        .example = { "{\"path\": \"orders.csv\"}",
                     { "zip;amount\n02134;1.50\n10001;NA\n" },
                     "zip,amount\n02134,1.50\n10001,\n" },
        .describe = describe, .validate = validate, .plan = plan, .finish = finish, .generate = generate,
        .conclude = conclude, .verify = verify, .free_memo = free_memo,
      };
