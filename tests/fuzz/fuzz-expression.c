/* An expression, evaluated over the extremes of every type. */
#include "expr/expression.h"
#include "fuzz/target.h"
#include "pipeline/file.h"

static const char extremes[] =
  "{\"version\": 1, \"nodes\": [{\"id\": \"it\", \"block\": \"table\", \"settings\": {\"csv\": \""
  "n,m,f,s,b,d,w,z,c,none\\n"
  "9223372036854775807,0.01,1e300,Straße 1,true,0001-01-01,9999-12-31 "
  "23:59:59.999999,2026-03-29T01:00Z,23:59,\\n"
  "-3,-99999999999999.99,,(é,false,9999-12-31,,0001-01-02T00:00+14:00,,NA\\n"
  ",,-0.5,12,,,0001-01-01 00:00,,00:00,\\n\"}}]}";

static const TnTable *
table_of_extremes (void)
{
  static TnOutcome *outcome;

  if (outcome == NULL) {
    g_auto (TnLog) log = { 0 };
    g_autoptr (TnPipeline) pipeline = tn_pipeline_parse (extremes, -1, "/", &log);
    outcome = evaluate_checked (pipeline);
  }
  return outcome->tables[0];
}

static void
check_results (const TnExpression *expression, const TnChunk *chunk)
{
  g_auto (TnCellsBuilder) builder = { 0 };
  TnEvaluation evaluation = { 0 };

  tn_cells_builder_init (&builder, 1, tn_chunk_n_rows (chunk));
  if (tn_expression_spell (expression, chunk, &builder, &evaluation)) {
    g_autoptr (TnCells) cells = tn_cells_builder_finish (&builder);
    for (guint32 row = 0; row < tn_chunk_n_rows (chunk); row++)
      check_cell (tn_cells_run (cells, row, 0, 1), tn_expression_type (expression));
  }
  g_free (evaluation.fault);
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  if (!g_utf8_validate_len ((const char *) data, size, NULL))
    return 0;

  const TnTable *table = table_of_extremes ();
  g_autofree char *source = g_strndup ((const char *) data, size);
  g_autofree TnUse *uses = g_new0 (TnUse, table->schema->n_columns);
  g_auto (TnLog) log = { 0 };
  g_autoptr (TnExpression) expression =
    tn_expression_new (source, &(TnScope){ table->schema, NULL, NULL, &log, uses });

  if (expression != NULL)
    check_results (expression, table->chunks[0]);
  else
    g_assert_true (g_utf8_validate (tn_log_find (&log, TN_ERROR)->text, -1, NULL));
  return 0;
}
