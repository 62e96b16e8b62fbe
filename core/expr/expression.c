#include "expr/expression.h"

#include "expr/check.h"
#include "expr/sql-terms.h"
#include "values/zone.h"

#define MOST_CELLS_SHOWN 4

struct TnExpression {
  TnSyntaxTree *tree;
  TnArena arena;
  GPtrArray *patterns;
  GPtrArray *zones;
  const TnTerm *root;
};

static TnSyntaxTree *
parse (const char *source, const char *owner, const char *setting, TnLog *log)
{
  g_autoptr (TnSyntaxTree) tree = tn_syntax_parse (source, owner, setting, log);

  for (guint i = 0; tree != NULL && i < tree->nodes->len; i++) {
    TnSyntax *node = g_ptr_array_index (tree->nodes, i);
    g_autofree char *problem = node->kind == TN_SYNTAX_CALL ? tn_call_resolve (node) : NULL;
    if (problem != NULL) {
      g_autofree char *text = tn_syntax_point_at (source, node->span.start, owner, problem);
      tn_log_refuse (log, setting, "%s", text);
      return NULL;
    }
  }
  return g_steal_pointer (&tree);
}

gboolean
tn_expression_validate (const char *source, const char *owner, const char *setting, TnLog *log)
{
  g_autoptr (TnSyntaxTree) tree = parse (source, owner, setting, log);
  return tree != NULL;
}

static TnTerm *
check_result (TnChecker *checker, const TnSyntax *syntax, gboolean condition)
{
  TnTerm *term = tn_check_root (checker, syntax);

  if (condition) {
    if ((term = tn_term_as_condition (checker, term, TN_ ("A condition"))) != NULL)
      tn_term_find_shortcuts (checker, term);
    return term;
  }
  if (term != NULL && term->type.kind == TN_INTERVAL)
    return tn_checker_fail (
      checker, syntax,
      "result-is-interval|The result is an interval, which no column can hold. Count a unit, as in "
      "date_diff('minute', start, finish), or get its seconds with epoch(…).");
  return term;
}

static TnExpression *
expression_new (const char *source, const TnScope *scope, TnContext context, gboolean condition)
{
  TnSyntaxTree *tree = parse (source, scope->owner, scope->setting, scope->log);
  if (tree == NULL)
    return NULL;

  g_autoptr (TnExpression) expression = g_new0 (TnExpression, 1);
  expression->tree = tree;
  expression->patterns = g_ptr_array_new_with_free_func ((GDestroyNotify) tn_pattern_free);
  expression->zones = g_ptr_array_new_with_free_func ((GDestroyNotify) tn_zone_free);

  TnChecker checker = { *scope,
                        tree->source,
                        &expression->arena,
                        expression->patterns,
                        .zones = expression->zones,
                        .context = context };
  expression->root = check_result (&checker, tree->root, condition);
  tn_batch_clear (&checker.batch);
  return expression->root != NULL ? g_steal_pointer (&expression) : NULL;
}

TnExpression *
tn_expression_new (const char *source, const TnScope *scope)
{
  return expression_new (source, scope, (TnContext){ 0 }, FALSE);
}

TnExpression *
tn_expression_new_in (const char *source, const TnScope *scope, TnContext context)
{
  return expression_new (source, scope, context, FALSE);
}

TnExpression *
tn_condition_new (const char *source, const TnScope *scope)
{
  return expression_new (source, scope, (TnContext){ 0 }, TRUE);
}

void
tn_expression_free (TnExpression *expression)
{
  if (expression == NULL)
    return;
  g_ptr_array_unref (expression->zones);
  g_ptr_array_unref (expression->patterns);
  tn_arena_clear (&expression->arena);
  tn_syntax_tree_free (expression->tree);
  g_free (expression);
}

const TnTerm *
tn_expression_root (const TnExpression *expression)
{
  return expression->root;
}

TnType
tn_expression_type (const TnExpression *expression)
{
  return expression->root->type;
}

guint
tn_expression_column (const TnExpression *expression)
{
  return expression->root->evaluate == tn_evaluate_column ? expression->root->column : TN_NO_COLUMN;
}

typedef struct {
  const TnTerm *terms[MOST_CELLS_SHOWN];
  guint count;
} Columns;

static void
find_columns (const TnTerm *term, Columns *columns)
{
  for (guint arg = 0; arg < term->n_args; arg++)
    find_columns (term->args[arg], columns);
  if (term->evaluate != tn_evaluate_column || columns->count == MOST_CELLS_SHOWN)
    return;
  for (guint i = 0; i < columns->count; i++)
    if (columns->terms[i]->column == term->column)
      return;
  columns->terms[columns->count++] = term;
}

static gboolean
report_fault (const TnExpression *expression, const TnBatch *batch, TnEvaluation *evaluation)
{
  const char *source = expression->tree->source;
  GString *text = g_string_new (NULL);
  Columns columns = { 0 };

  evaluation->faulty_row = batch->first + batch->faulty_row;
  find_columns (batch->faulty, &columns);
  for (guint i = 0; i < columns.count; i++) {
    const TnText cell = tn_chunk_cell (batch->chunk, columns.terms[i]->column, evaluation->faulty_row);
    tn_append_phrase (text, "%s %s is %s", i == 0 ? TN_ (", where") : TN_ (" and"),
                      tn_term_source (source, columns.terms[i]).text,
                      cell.length == 0 ? TN_ ("blank") : TN_VALUE (cell));
  }
  g_string_append_printf (text, ": %s %s", tn_term_source (source, batch->faulty).text, batch->fault);
  evaluation->fault = g_string_free (text, FALSE);
  return FALSE;
}

static void
count_divisions_by_zero (const TnBatch *batch, TnEvaluation *evaluation)
{
  for (guint row = 0; batch->any_divided_by_zero && row < batch->count; row++) {
    if (!batch->divided_by_zero[row])
      continue;

    const guint32 number =
      evaluation->rows != NULL ? evaluation->rows[batch->first + row] : batch->first + row;
    if (evaluation->n_divided_by_zero++ == 0 || number < evaluation->first_divided_by_zero)
      evaluation->first_divided_by_zero = number;
  }
}

static guint32
add_texts (TnVector vector, guint count, TnCellsBuilder *builder)
{
  guint32 n_values = 0;

  for (guint i = 0; i < count; i++) {
    const TnText text = vector.present[i] ? vector.values[i].text : tn_blank_value.text;
    tn_cells_builder_add (builder, text);
    n_values += text.length != 0;
  }
  return n_values;
}

static guint32
add_spellings (TnVector vector, guint count, TnType type, TnCellsBuilder *builder)
{
  guint32 n_values = 0;

  for (guint i = 0; i < count; i++) {
    char *room = tn_cells_builder_reserve (builder, TN_SPELLING);
    if (room == NULL)
      break;
    tn_cells_builder_commit (builder, vector.present[i] ? tn_value_spell (vector.values[i], type, room) : 0);
    n_values += vector.present[i];
  }
  return n_values;
}

gboolean
tn_expression_spell (const TnExpression *expression, const TnChunk *chunk, TnCellsBuilder *builder,
                     TnEvaluation *evaluation)
{
  return tn_expression_spell_in_order (expression, NULL, chunk, NULL, builder, evaluation);
}

gboolean
tn_expression_spell_in_order (const TnExpression *expression, TnWaves *waves, const TnChunk *chunk,
                              const guint32 *depths, TnCellsBuilder *builder, TnEvaluation *evaluation)
{
  const guint32 n_rows = tn_chunk_n_rows (chunk);
  const TnType type = expression->root->type;
  g_auto (TnBatch) batch = { 0 };

  for (guint32 first = 0; first < n_rows && !builder->failed; first += TN_BATCH) {
    const TnSelection rows = tn_batch_start (&batch, chunk, first, MIN (TN_BATCH, n_rows - first));
    TnVector vector;
    if (!(waves != NULL ? tn_waves_evaluate (waves, &batch, rows, depths + first, &vector)
                        : tn_term_evaluate (expression->root, &batch, rows, &vector)))
      return report_fault (expression, &batch, evaluation);
    count_divisions_by_zero (&batch, evaluation);
    evaluation->n_values += type.kind == TN_TEXT ? add_texts (vector, rows.count, builder)
                                                 : add_spellings (vector, rows.count, type, builder);
    if (waves != NULL && !tn_waves_carry_over (waves, rows.count))
      return FALSE;
  }
  return !builder->failed;
}

/* FALSE if one does not fit in a word of the type's unit. */
static gboolean
store_words (TnVector vector, guint count, TnType type, TnWord *words)
{
  const gboolean is_clock = type.kind == TN_TIME || type.kind == TN_TIMESTAMP;
  const TnExact unit = tn_powers_of_ten[is_clock ? TN_NANOSECONDS - type.scale : 0];
  gboolean is_whole = TRUE;

  if (type.kind == TN_FLOAT) {
    for (guint i = 0; i < count; i++)
      words[i] = tn_word_of_float (vector.values[i].real);
    return TRUE;
  }
  for (guint i = 0; unit > 1 && i < count; i++) {
    const TnExact value = vector.present[i] ? vector.values[i].exact : 0;
    vector.values[i].exact = tn_fits_64_bits (value) ? (gint64) value / (gint64) unit : value / unit;
    is_whole &= vector.values[i].exact * unit == value;
  }
  /* What a blank holds means nothing. */
  for (guint8 *blank = vector.present;
       (blank = memchr (blank, FALSE, count - (gsize) (blank - vector.present))) != NULL; blank++)
    vector.values[blank - vector.present].exact = 0;
  return is_whole && tn_values_narrow (&vector.values->exact, count, words);
}

/* NULL where only text can hold the results, and after a fault. */
static TnCells *
make_typed (const TnExpression *expression, const TnChunk *chunk, TnEvaluation *evaluation)
{
  const guint32 n_rows = tn_chunk_n_rows (chunk);
  const TnType type = expression->root->type;
  g_autoptr (TnCells) cells =
    type.kind != TN_TEXT && type.kind != TN_ANY ? tn_cells_new_typed (type, n_rows, FALSE) : NULL;
  gboolean fits_words = tn_term_may_fit_words (expression->root);
  g_auto (TnBatch) batch = { 0 };
  guint8 present[TN_BATCH];

  for (guint32 first = 0; cells != NULL && first < n_rows; first += TN_BATCH) {
    const TnSelection rows = tn_batch_start (&batch, chunk, first, MIN (TN_BATCH, n_rows - first));
    TnWord *words = cells->typed->values + first;
    TnVector vector = { .present = present };
    guint32 n_values = 0;

    fits_words = fits_words && tn_term_evaluate_words (expression->root, &batch, words, present);
    if (!(fits_words || (tn_term_evaluate (expression->root, &batch, rows, &vector) &&
                         store_words (vector, rows.count, type, words))) ||
        !tn_cells_set_blanks (cells, first, rows.count, vector.present))
      return NULL;
    count_divisions_by_zero (&batch, evaluation);
    for (guint i = 0; i < rows.count; i++)
      n_values += vector.present[i];
    evaluation->n_values += n_values;
  }
  return g_steal_pointer (&cells);
}

TnCells *
tn_expression_evaluate (const TnExpression *expression, const TnChunk *chunk, TnEvaluation *evaluation)
{
  TnCells *typed = make_typed (expression, chunk, evaluation);
  g_auto (TnCellsBuilder) builder = { 0 };

  if (typed != NULL)
    return typed;
  *evaluation = (TnEvaluation){ 0 };
  tn_cells_builder_init (&builder, 1, tn_chunk_n_rows (chunk));
  return tn_expression_spell (expression, chunk, &builder, evaluation) ? tn_cells_builder_finish (&builder)
                                                                       : NULL;
}

gboolean
tn_condition_select (const TnExpression *condition, const TnChunk *chunk, guint32 *rows, guint32 *n_rows,
                     TnEvaluation *evaluation)
{
  const guint32 total = tn_chunk_n_rows (chunk);
  g_auto (TnBatch) batch = { 0 };

  *n_rows = 0;
  for (guint32 first = 0; first < total; first += TN_BATCH) {
    TnSelection kept = tn_batch_start (&batch, chunk, first, MIN (TN_BATCH, total - first));
    if (!tn_term_select (condition->root, &batch, &kept))
      return report_fault (condition, &batch, evaluation);
    count_divisions_by_zero (&batch, evaluation);
    guint32 *end = rows + *n_rows;
    for (guint i = 0; i < kept.count; i++)
      end[i] = first + kept.rows[i];
    *n_rows += kept.count;
  }
  return TRUE;
}

gboolean
tn_condition_may_hold (const TnExpression *condition, const TnChunk *extremes)
{
  g_auto (TnBatch) batch = { 0 };
  return tn_term_may_hold (condition->root, &batch, tn_batch_start (&batch, extremes, 0, 2));
}
