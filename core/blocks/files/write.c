#include "blocks/files/csv-sink.h"

#include "io/csv-dialect.h"

struct TnSettings {
  TnPath path;
  const char *separator;
  gboolean header;
};

static const TnSetting settings_of_write[] = {
  { "path", N_("File"), TN_SETTING_OUTPUT_PATH, offsetof (TnSettings, path), .required = TRUE,
                .help = N_("The file to write, or - for standard output.") },
    { "separator", N_("Separator"), TN_SETTING_TEXT, offsetof (TnSettings, separator),
                       .pattern = TN_SEPARATOR_PATTERN,
                       .help = N_("One character between cells, or tab. Unless set, a tab in a .tsv file and a comma in any other.") },
      { "header", N_("Write the header"), TN_SETTING_BOOLEAN, offsetof (TnSettings, header),
                      .fallback = "true", .help = N_("Whether the first row holds the columns' names.") },
        { 0 },
      };

static char *
describe (const TnSettings *settings)
{
  return g_path_get_basename (settings->path.typed);
}

static gboolean
plan (TnJob *job, TnState *state, const TnSettings *settings)
{
  const char *usual = g_str_has_suffix (settings->path.typed, ".tsv") ? "\t" : ",";

  *state = (TnState){ settings->path.resolved, settings->path.typed,
                      tn_csv_separator (settings->separator != NULL ? settings->separator : usual),
                      .header = settings->header };
  job->traced = TRUE;
  return TRUE;
}

const TnBlock tn_block_write = {
  .name = "write",
  .title = N_("Write"),
    .summary = N_("Save a table as a file."),
      .help = N_("The file is put in place only when the whole run has succeeded, so a run that fails leaves the earlier "
             "one as it was. CSV is UTF-8 with line feeds, and has quotes only where they are needed."),
                  .aliases = TN_NAMES ("output", "save", "export"), .category = TN_CATEGORY_FILES,
                  .inputs = tn_streamed_table, .settings = settings_of_write,
                  .settings_size = sizeof (TnSettings),
                  .example = { "{\"path\": \"out.csv\", \"separator\": \";\"}",
                               { "name,amount\n\"Oak, Ada\",1.50\n" },
                               "name;amount\nOak, Ada;1.50\n" },
                  .describe = describe, .plan = plan, TN_CSV_SINK_FUNCTIONS,
      };
