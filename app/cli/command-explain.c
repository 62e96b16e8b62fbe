#include "command.h"
#include "console.h"
#include "interrupt.h"
#include "overrides.h"

#include "base/phrase.h"
#include "base/printable.h"
#include "engine/explain.h"
#include "pipeline/resolve.h"

static void
append_heading (GString *text, const TnPipeline *pipeline, const TnExplainedStep *step)
{
  g_autofree char *summary = tn_node_describe (pipeline, tn_pipeline_node (pipeline, step->id));

  g_string_append_printf (text, "%s%s: %s", text->len > 0 ? "\n" : "", step->id, step->block->title);
  if (summary != NULL)
    g_string_append_printf (text, " (%s)", summary);
  g_string_append_c (text, '\n');
}

static void
append_columns (GString *text, const TnSchema *schema)
{
  static const char marks[] = { [TN_ROLE_CARRIED] = ' ', [TN_ROLE_KEY] = '=', [TN_ROLE_ADDED] = '+' };
  glong widest = 0;

  for (guint i = 0; i < schema->n_columns; i++)
    widest = MAX (widest, g_utf8_strlen (schema->columns[i].name, -1));
  for (const TnColumn *column = schema->columns; column < schema->columns + schema->n_columns; column++)
    g_string_append_printf (text, "  %c %s%*s  %s\n", marks[column->role], column->name,
                            (int) (widest - g_utf8_strlen (column->name, -1)), "",
                            tn_kind_name (column->type.kind));
}

static void
append_figures (GString *text, const TnExplainedStep *step)
{
  char seconds[G_ASCII_DTOSTR_BUF_SIZE];
  char serial[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_printf (text, "  Took %s s (serial work: %s s)",
                          g_ascii_formatd (seconds, sizeof seconds, "%.3f", step->seconds),
                          g_ascii_formatd (serial, sizeof serial, "%.3f", step->serial_seconds));
  for (guint port = 0; port < TN_MAX_OUTPUTS; port++)
    if (step->counted[port])
      g_string_append_printf (text, "; %s: %s",
                              step->block->outputs != NULL ? step->block->outputs[port].name : "written",
                              tn_counted (step->n_rows[port], "row", "rows").text);
  g_string_append (text, ".\n");
}

static void
append_step (GString *text, const TnPipeline *pipeline, const TnExplainedStep *step, gboolean has_run)
{
  append_heading (text, pipeline, step);
  if (step->schema == NULL)
    g_string_append (text, "  Its columns depend on the data.\n");
  else if (step->block->outputs != NULL)
    append_columns (text, step->schema);
  if (step->block->inputs != NULL && step->block->outputs != NULL &&
      (step->schema != NULL || step->multiplies))
    g_string_append (text, step->multiplies ? "  Rows can multiply.\n" : "  No row is repeated.\n");
  for (char **fact = step->facts; *fact != NULL; fact++)
    g_string_append_printf (text, "  %s\n", *fact);
  if (has_run)
    append_figures (text, step);
}

static void
run (const TnArguments *arguments, TnLog *log)
{
  const TnRunOptions options = { arguments->threads, arguments->strict, tn_interrupt_watch (),
                                 .planning = TN_PLAN_IF_LARGE };
  g_autoptr (TnPipeline) pipeline = tn_overrides_open (arguments, log);
  g_autoptr (GArray) steps = pipeline != NULL ? tn_explain (pipeline, arguments->runs, &options, log) : NULL;
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GString) printable = g_string_new (NULL);

  if (steps == NULL)
    return;
  for (guint i = 0; i < steps->len; i++)
    append_step (text, pipeline, &g_array_index (steps, TnExplainedStep, i), arguments->runs);
  tn_append_printable (printable, tn_text (text->str));
  tn_console_print (printable->str, log);
}

const TnCommand tn_command_explain = {
  .name = "explain",
  .operands = "PIPELINE",
  .summary = "Show each step's columns (= matched on, + added), and how it will run",
  .min_operands = 1,
  .max_operands = 1,
  .options = TN_OPTION_SET | TN_OPTION_RUN | TN_OPTION_STRICT | TN_OPTION_QUIET | TN_OPTION_THREADS,
  .run = run,
};
