#include "blocks/validate/validate.h"

#include "calculation/conversion.h"

void
tn_declared_types_init (TnDeclaredTypes *types, const TnPlan *plan)
{
  const TnSchema *input = plan->inputs[0].schema;

  *types = (TnDeclaredTypes){ g_new0 (TnKind, input->n_columns + 1), g_new (guint, input->n_columns + 1),
                              tn_schema_new () };
  for (guint column = 0; column < input->n_columns; column++) {
    tn_schema_add_like (types->schema, input->columns[column].name, &input->columns[column]);
    types->origins[column] = column;
  }
}

void
tn_declared_types_clear (TnDeclaredTypes *types)
{
  g_free (types->kinds);
  g_free (types->origins);
  tn_schema_unref (types->schema);
}

void
tn_declared_types_add (TnDeclaredTypes *types, TnPlan *plan, guint column, TnKind kind)
{
  tn_plan_rely_quietly (plan, 0, column);
  if (kind == TN_TEXT || plan->inputs[0].schema->columns[column].type.kind != TN_TEXT)
    return;
  types->kinds[column] = kind;
  types->origins[column] = TN_NO_COLUMN;
  types->schema->columns[column].type = tn_type_of (TN_ANY);
}

gboolean
tn_declared_types_convert_any (const TnDeclaredTypes *types)
{
  for (guint column = 0; column < types->schema->n_columns; column++)
    if (types->kinds[column] != TN_ANY)
      return TRUE;
  return FALSE;
}

static gboolean
add_converted (TnChunk *converted, const TnChunk *rows, guint column, TnKind kind, TnTally *tally)
{
  const guint32 n_rows = tn_chunk_n_rows (rows);
  g_auto (TnCellsBuilder) builder;
  char room[TN_SPELLING + TN_PADDING] = { 0 };

  tn_cells_builder_init (&builder, 1, n_rows);
  for (guint32 row = 0; row < n_rows; row++) {
    TnText cell = tn_chunk_cell (rows, column, row);
    if (!tn_convert_cell (&cell, kind, room) || tn_tally_add (tally, &cell, 1) == 0)
      cell.length = 0;
    tn_cells_builder_add (&builder, cell);
  }
  return tn_chunk_add_built (converted, &builder);
}

TnChunk *
tn_declared_types_convert (const TnDeclaredTypes *types, const TnChunk *rows, TnTally *tallies)
{
  g_autoptr (TnChunk) converted = tn_chunk_new_for (rows);

  for (guint column = 0; column < types->schema->n_columns; column++)
    if (types->kinds[column] == TN_ANY)
      tn_chunk_add_column (converted, rows, column);
    else if (!add_converted (converted, rows, column, types->kinds[column],
                             tallies != NULL ? &tallies[column] : &(TnTally){ 0 }))
      return NULL;
  return g_steal_pointer (&converted);
}

typedef struct {
  const TnDeclaredTypes *types;
  const TnTable *table;
  TnTally *tallies; /* of each worker, for each column */
} Finding;

static gboolean
tally_chunk (gpointer context, gsize index, TnWorker *worker)
{
  const Finding *finding = context;
  TnTally *tallies = finding->tallies + (gsize) worker->index * finding->types->schema->n_columns;
  g_autoptr (TnChunk) rows = tn_chunk_load (finding->table->chunks[index], tn_alloc);
  g_autoptr (TnChunk) converted =
    rows != NULL ? tn_declared_types_convert (finding->types, rows, tallies) : NULL;

  return converted != NULL;
}

gboolean
tn_declared_types_find (TnDeclaredTypes *types, const TnJob *job)
{
  const gsize n_columns = types->schema->n_columns, n_tallies = tn_workers_count (job->workers) * n_columns;
  const TnTable *table = job->inputs[0].table;
  g_autofree TnTally *tallies = g_new0 (TnTally, n_tallies);

  if (!tn_workers_run (job->workers, table->n_chunks, tally_chunk, &(Finding){ types, table, tallies }))
    return FALSE;
  for (gsize i = n_columns; i < n_tallies; i++)
    tn_tally_merge (&tallies[i % n_columns], &tallies[i]);
  for (guint column = 0; column < n_columns; column++)
    if (types->kinds[column] != TN_ANY)
      types->schema->columns[column].type = tn_tally_type (&tallies[column]);
  return TRUE;
}
