/* Sums and products of exact columns, in 64 bits and without checks, where the sizes of the values show that
 * no step can overflow. */
#include "expr/term.h"

#include <math.h>

/* With room for the rounding of the bounds. */
#define GREATEST_BOUND 0x1p62

/* Each row's value is `factor * words[row] + addend`, and is no farther from zero than `bound`. */
typedef struct {
  const TnWord *words; /* NULL for a constant */
  guint64 factor, addend;
  double bound;
} Line;

static gboolean
is_operation (const TnTerm *term)
{
  return term->evaluate == tn_evaluate_sum || term->evaluate == tn_evaluate_product;
}

static gboolean
is_operand (const TnTerm *term)
{
  if (term->type.kind != TN_INTEGER && term->type.kind != TN_DECIMAL)
    return FALSE;
  return term->constant ? term->present
                        : term->evaluate == tn_evaluate_column || tn_term_may_fit_words (term);
}

gboolean
tn_term_may_fit_words (const TnTerm *term)
{
  return is_operation (term) && !term->constant && is_operand (term->args[0]) && is_operand (term->args[1]);
}

static gboolean
read_column (const TnTerm *term, TnBatch *batch, guint8 *present, Line *line)
{
  const gsize count = batch->count;
  TnWords *words = tn_arena_new (&batch->arena, TnWords, 1);
  guint64 bits = 0;

  if (!tn_chunk_pick_words (batch->chunk, term->column, (TnPicks){ batch->first, .count = batch->count },
                            term->type, words))
    return FALSE;

  const TnWord *values = words->values;
  const guint8 *own = words->present;
  /* A bit that differs from the next lower one shows the size of a value of either sign. */
  for (gsize i = 0; i < count; i++)
    bits |= (guint64) values[i] ^ (guint64) values[i] << 1;
  for (gsize i = 0; own != NULL && i < count; i++)
    present[i] &= own[i];
  *line = (Line){ values, 1, 0, (double) bits };
  return TRUE;
}

static Line
scale (Line line, guint64 factor, double size)
{
  return (Line){ line.words, line.factor * factor, line.addend * factor, line.bound * size };
}

/* Unsigned arithmetic wraps, so only the results have to fit. */
static void
combine (Line a, Line b, gboolean multiplies, gsize count, TnWord *restrict out)
{
  for (gsize i = 0; multiplies && i < count; i++)
    out[i] =
      (gint64) ((a.factor * (guint64) a.words[i] + a.addend) * (b.factor * (guint64) b.words[i] + b.addend));
  for (gsize i = 0; !multiplies && i < count; i++)
    out[i] =
      (gint64) (a.factor * (guint64) a.words[i] + b.factor * (guint64) b.words[i] + a.addend + b.addend);
}

/* Any words of its own go in `room`, unless that is NULL. */
static gboolean
work_out (const TnTerm *term, TnBatch *batch, guint8 *present, TnWord *room, Line *line)
{
  const gboolean multiplies = term->evaluate == tn_evaluate_product;
  Line args[2];

  if (term->constant) {
    *line = (Line){ NULL, 0, (guint64) term->value.exact, fabs ((double) term->value.exact) };
    return TRUE;
  }
  if (!is_operation (term))
    return read_column (term, batch, present, line);
  for (guint i = 0; i < 2; i++) {
    if (!work_out (term->args[i], batch, present, NULL, &args[i]))
      return FALSE;
    if (!multiplies)
      args[i] = scale (args[i], (guint64) term->factors[i], fabs ((double) term->factors[i]));
  }

  const Line varying = args[args[0].words == NULL], other = args[args[0].words != NULL];
  if (other.words != NULL) {
    room = room != NULL ? room : tn_arena_new (&batch->arena, TnWord, batch->count);
    combine (varying, other, multiplies, batch->count, room);
    *line = (Line){ room, 1, 0, 0 };
  } else {
    *line = multiplies ? scale (varying, other.addend, 0)
                       : (Line){ varying.words, varying.factor, varying.addend + other.addend, 0 };
  }
  line->bound = multiplies ? varying.bound * other.bound : varying.bound + other.bound;
  return line->bound < GREATEST_BOUND && line->words != NULL;
}

gboolean
tn_term_evaluate_words (const TnTerm *term, TnBatch *batch, TnWord *words, guint8 *present)
{
  const gsize count = batch->count;
  Line line;

  if (!work_out (term, batch, memset (present, TRUE, count), words, &line))
    return FALSE;
  for (gsize i = 0; line.words != words && i < count; i++)
    words[i] = (gint64) (line.factor * (guint64) line.words[i] + line.addend);
  return TRUE;
}
