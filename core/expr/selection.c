/* Selecting the rows where a condition is true. The usual tests have shortcuts, which need no vector of
 * results: a column within two constants, two columns in order, and a test of one column of a few texts. */
#include "expr/check.h"

#include "values/digit-kernel.h"

typedef enum { WITHIN, ORDERED, BY_ENTRY } Kind;

struct TnShortcut {
  Kind kind;
  const TnTerm *columns[2];
  TnExact least, greatest; /* of the column's words, or of the first one's less the second one's */
};

static gboolean
is_kind (const TnTerm *term, TnSyntaxKind kind)
{
  return term->syntax->kind == kind && !term->constant;
}

static gboolean
is_exact_column (const TnTerm *term)
{
  return term->evaluate == tn_evaluate_column && term->type.kind != TN_ANY && term->type.kind != TN_FLOAT &&
         term->type.kind != TN_TEXT;
}

static TnSyntaxKind
mirror (TnSyntaxKind kind)
{
  return kind == TN_SYNTAX_LESS               ? TN_SYNTAX_GREATER
         : kind == TN_SYNTAX_GREATER          ? TN_SYNTAX_LESS
         : kind == TN_SYNTAX_LESS_OR_EQUAL    ? TN_SYNTAX_GREATER_OR_EQUAL
         : kind == TN_SYNTAX_GREATER_OR_EQUAL ? TN_SYNTAX_LESS_OR_EQUAL
                                              : kind;
}

/* A comparison, with a column first if it has one. */
typedef struct {
  const TnTerm *subject;
  TnTerm *const *others;
  guint n_others;
  TnSyntaxKind kind;
} Test;

static gboolean
read_test (const TnTerm *term, Test *test)
{
  const TnSyntaxKind kind = term->syntax->kind;
  const gboolean is_binary =
    kind >= TN_SYNTAX_EQUAL && kind <= TN_SYNTAX_GREATER_OR_EQUAL && kind != TN_SYNTAX_NOT_EQUAL;

  if (term->n_args < 2 || !(is_binary || kind == TN_SYNTAX_BETWEEN || kind == TN_SYNTAX_IN))
    return FALSE;
  *test = is_binary && term->args[0]->constant
            ? (Test){ term->args[1], term->args, 1, mirror (kind) }
            : (Test){ term->args[0], term->args + 1, term->n_args - 1, kind };
  return test->subject->evaluate == tn_evaluate_column;
}

static TnSyntaxKind
relation_to (const Test *test, guint other)
{
  if (test->kind == TN_SYNTAX_BETWEEN)
    return other == 0 ? TN_SYNTAX_GREATER_OR_EQUAL : TN_SYNTAX_LESS_OR_EQUAL;
  return test->kind == TN_SYNTAX_IN ? TN_SYNTAX_EQUAL : test->kind;
}

/* Narrows the range to the words that stand in that relation to `bound / unit`. */
static void
limit (TnShortcut *shortcut, TnSyntaxKind relation, TnExact bound, TnExact unit)
{
  const TnExact below = bound / unit - (bound % unit < 0), above = bound / unit + (bound % unit > 0);

  if (relation != TN_SYNTAX_LESS && relation != TN_SYNTAX_LESS_OR_EQUAL)
    shortcut->least = MAX (shortcut->least, relation == TN_SYNTAX_GREATER ? below + 1 : above);
  if (relation != TN_SYNTAX_GREATER && relation != TN_SYNTAX_GREATER_OR_EQUAL)
    shortcut->greatest = MIN (shortcut->greatest, relation == TN_SYNTAX_LESS ? above - 1 : below);
}

static gboolean
find_range (const Test *test, TnShortcut *shortcut)
{
  const TnType type = test->subject->type;
  const gboolean is_clock = type.kind == TN_TIME || type.kind == TN_TIMESTAMP;

  *shortcut = (TnShortcut){ WITHIN, { test->subject }, G_MININT64, G_MAXINT64 };
  for (guint i = 0; i < test->n_others; i++) {
    const TnTerm *other = test->others[i];
    TnExact bound = 0;

    if (test->kind != TN_SYNTAX_BETWEEN && is_exact_column (other) && other->type.kind == type.kind &&
        other->type.scale == type.scale) {
      *shortcut = (TnShortcut){ ORDERED, { test->subject, other }, -1, 1 };
      limit (shortcut, test->kind, 0, 1);
      return TRUE;
    }
    if (!other->constant || !other->present || other->type.kind == TN_FLOAT ||
        !tn_exact_multiply (other->value.exact, tn_compare_factor (other->type, type), &bound))
      return FALSE;
    limit (shortcut, relation_to (test, i), bound,
           is_clock ? tn_powers_of_ten[TN_NANOSECONDS - type.scale] : tn_compare_factor (type, other->type));
  }
  return TRUE;
}

/* Whether it only compares one column with constants. */
static gboolean
tests_one_column (const TnTerm *term, const TnTerm **column)
{
  const TnSyntaxKind kind = term->syntax->kind;
  gboolean does =
    term->constant || kind == TN_SYNTAX_COLUMN || (kind >= TN_SYNTAX_EQUAL && kind <= TN_SYNTAX_OR);

  if (term->evaluate == tn_evaluate_column) {
    does = *column == NULL || (*column)->column == term->column;
    *column = term;
  }
  for (guint arg = 0; does && arg < term->n_args; arg++)
    does = tests_one_column (term->args[arg], column);
  return does;
}

/* The two ends of a range are then one pass over most rows. */
static void
narrow_by_next (TnShortcut *shortcut, const TnShortcut *next)
{
  if (shortcut == NULL || next == NULL || shortcut->kind != WITHIN || next->kind != WITHIN ||
      shortcut->columns[0]->column != next->columns[0]->column)
    return;
  shortcut->least = MAX (shortcut->least, next->least);
  shortcut->greatest = MIN (shortcut->greatest, next->greatest);
}

void
tn_term_find_shortcuts (TnChecker *checker, TnTerm *condition)
{
  TnShortcut shortcut = { .kind = BY_ENTRY };
  Test test;

  if (is_kind (condition, TN_SYNTAX_AND)) {
    for (guint arg = 0; arg < condition->n_args; arg++)
      tn_term_find_shortcuts (checker, condition->args[arg]);
    for (guint arg = 1; arg < condition->n_args; arg++)
      narrow_by_next (condition->args[arg - 1]->shortcut, condition->args[arg]->shortcut);
    return;
  }
  if (read_test (condition, &test) && test.kind != TN_SYNTAX_IN && is_exact_column (test.subject)
        ? find_range (&test, &shortcut)
        : tests_one_column (condition, shortcut.columns) && shortcut.columns[0] != NULL)
    condition->shortcut = memcpy (tn_arena_new (checker->arena, TnShortcut, 1), &shortcut, sizeof shortcut);
}

/* FALSE where the values are too large for it. */
static gboolean
select_by_words (const TnShortcut *shortcut, TnBatch *batch, TnSelection rows, guint16 *kept, guint *n_kept)
{
  const TnPicks picks = tn_batch_picks (batch, rows);
  TnWords words, others;
  guint32 indexes[TN_BATCH + 16];
  guint count = 0;

  others.present = NULL;
  if (!tn_chunk_pick_words (batch->chunk, shortcut->columns[0]->column, picks, shortcut->columns[0]->type,
                            &words) ||
      (shortcut->kind == ORDERED && !tn_chunk_pick_words (batch->chunk, shortcut->columns[1]->column, picks,
                                                          shortcut->columns[1]->type, &others)))
    return FALSE;

  const TnDigitKernel *kernel = tn_best_kernel (tn_digit_kernel);
  if (shortcut->kind == ORDERED)
    kernel->compare (words.values, others.values, rows.count, words.own_values);
  if (shortcut->least <= shortcut->greatest)
    count = kernel->list_within (shortcut->kind == ORDERED ? words.own_values : words.values, rows.count,
                                 (gint64) shortcut->least, (guint64) (shortcut->greatest - shortcut->least),
                                 indexes);
  *n_kept = 0;
  if (words.present == NULL && others.present == NULL) {
    for (guint i = 0; i < count; i++)
      kept[i] = rows.rows[indexes[i]];
    *n_kept = count;
    return TRUE;
  }
  for (guint i = 0; i < count; i++) {
    kept[*n_kept] = rows.rows[indexes[i]];
    *n_kept += (words.present == NULL || words.present[indexes[i]]) &&
               (others.present == NULL || others.present[indexes[i]]);
  }
  return TRUE;
}

/* For a blank, and then for each entry. NULL when memory runs out. */
static guint8 *
judge_entries (const TnTerm *term, TnCells *entries)
{
  const guint32 n_rows = entries->n_rows + 1;
  g_autofree guint8 *verdicts = g_new (guint8, n_rows);
  g_autoptr (TnChunk) chunk = tn_chunk_new (n_rows);
  g_auto (TnBatch) batch = { 0 };
  TnVector truth;

  for (guint column = 0; column < term->shortcut->columns[0]->column; column++)
    tn_chunk_add_blank (chunk);
  guint32 *indexes = tn_chunk_add_indexed (chunk, entries);
  for (guint32 row = 0; indexes != NULL && row < n_rows; row++)
    indexes[row] = row - 1;
  for (guint32 first = 0; first < n_rows; first += TN_BATCH) {
    const TnSelection rows = tn_batch_start (&batch, chunk, first, MIN (TN_BATCH, n_rows - first));
    if (indexes == NULL || !tn_term_evaluate (term, &batch, rows, &truth))
      return NULL;
    for (guint i = 0; i < rows.count; i++)
      verdicts[first + i] = truth.present[i] & (guint8) truth.values[i].exact;
  }
  return g_steal_pointer (&verdicts);
}

/* FALSE where the column has no dictionary. */
static gboolean
select_by_entry (const TnTerm *term, TnBatch *batch, TnSelection rows, guint16 *kept, guint *n_kept)
{
  const guint32 *indexes;
  TnCells *entries = tn_chunk_dictionary (batch->chunk, term->shortcut->columns[0]->column, &indexes);
  guint count = 0;

  if (entries == NULL)
    return FALSE;
  if (batch->verdicts == NULL)
    batch->verdicts = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  if (!g_hash_table_contains (batch->verdicts, term))
    g_hash_table_insert (batch->verdicts, (gpointer) term, judge_entries (term, entries));

  const guint8 *verdicts = g_hash_table_lookup (batch->verdicts, term);
  indexes += batch->first;
  if (verdicts == NULL)
    return FALSE;
#pragma GCC unroll 8
  for (guint i = 0; i < rows.count; i++) {
    kept[count] = rows.rows[i];
    count += verdicts[(guint32) (indexes[rows.rows[i]] + 1)];
  }
  *n_kept = count;
  return TRUE;
}

gboolean
tn_term_select (const TnTerm *term, TnBatch *batch, TnSelection *rows)
{
  if (is_kind (term, TN_SYNTAX_AND)) {
    for (guint arg = 0; arg < term->n_args && rows->count > 0; arg++)
      if (!tn_term_select (term->args[arg], batch, rows))
        return FALSE;
    return TRUE;
  }

  const TnSelection all = *rows;
  guint16 *kept = tn_arena_new (&batch->arena, guint16, all.count + 1);
  guint count = 0;
  TnVector truth;

  rows->rows = kept;
  if (term->shortcut != NULL &&
      (term->shortcut->kind == BY_ENTRY ? select_by_entry (term, batch, all, kept, &rows->count)
                                        : select_by_words (term->shortcut, batch, all, kept, &rows->count)))
    return TRUE;
  if (!tn_term_evaluate (term, batch, all, &truth))
    return FALSE;
  for (guint i = 0; i < all.count; i++) {
    kept[count] = all.rows[i];
    count += truth.present[i] & (guint) truth.values[i].exact;
  }
  rows->count = count;
  return TRUE;
}

static gboolean
may_relate (const Test *test, guint index, TnBatch *batch, TnSelection extremes)
{
  const TnTerm *other = test->others[index];
  const TnSyntaxKind relation = relation_to (test, index);
  TnVector ends, constant;

  if (!other->constant || !other->present || !tn_term_evaluate (test->subject, batch, extremes, &ends) ||
      !tn_term_evaluate (other, batch, extremes, &constant) || !ends.present[0] || !ends.present[1])
    return TRUE;

  const gint8 *order = tn_compare (batch, extremes, test->subject, ends, other, constant);
  TnShortcut orders = { .least = order[0], .greatest = order[1] };
  limit (&orders, relation, 0, 1);
  return orders.least <= orders.greatest;
}

gboolean
tn_term_may_hold (const TnTerm *term, TnBatch *batch, TnSelection extremes)
{
  const gboolean is_connective = is_kind (term, TN_SYNTAX_AND) || is_kind (term, TN_SYNTAX_OR);
  const gboolean one_will_do = is_kind (term, TN_SYNTAX_OR) || is_kind (term, TN_SYNTAX_IN);
  Test test;

  if (!is_connective && !read_test (term, &test))
    return TRUE;
  for (guint i = 0; i < (is_connective ? term->n_args : test.n_others); i++)
    if ((is_connective ? tn_term_may_hold (term->args[i], batch, extremes)
                       : may_relate (&test, i, batch, extremes)) == one_will_do)
      return one_will_do;
  return !one_will_do;
}
