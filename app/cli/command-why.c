#include "command.h"
#include "console.h"
#include "interrupt.h"
#include "overrides.h"

#include "engine/why.h"
#include "match/report-print.h"

static void
run (const TnArguments *arguments, TnLog *log)
{
  if (arguments->format == TN_FORMAT_CSV) {
    tn_log_refuse (log, NULL, "A match report is not a table. Use --format text or --format json.");
    return;
  }

  const TnRunOptions options = { arguments->threads, .cancellable = tn_interrupt_watch () };
  const char *id = g_ptr_array_index (arguments->operands, 1);
  g_autoptr (TnPipeline) pipeline = tn_overrides_open (arguments, log);
  g_autoptr (TnReport) report = pipeline != NULL ? tn_why (pipeline, id, &options, log) : NULL;
  if (report == NULL)
    return;

  g_autofree char *text =
    arguments->format == TN_FORMAT_JSON ? tn_report_to_json (report) : tn_report_to_text (report);
  tn_console_print (text, log);
}

const TnCommand tn_command_why = {
  .name = "why",
  .operands = "PIPELINE ID",
  .summary = "Say why rows of a matching block found no partner, and what would fix that",
  .min_operands = 2,
  .max_operands = 2,
  .options = TN_OPTION_SET | TN_OPTION_FORMAT | TN_OPTION_QUIET | TN_OPTION_THREADS,
  .run = run,
};
