#include "expr/check.h"

#include <math.h>

/* Both arguments at the result's scale. */
static inline gboolean
aligned (const TnCall *call, TnExact *a, TnExact *b)
{
  return tn_exact_multiply (tn_arg (call, 0).exact, call->term->factors[0], a) &&
         tn_exact_multiply (tn_arg (call, 1).exact, call->term->factors[1], b);
}

/* A subtraction has a negative factor. */
static inline TnStatus
add_exact (const TnCall *call, TnValue *out)
{
  TnExact a = 0;
  TnExact b = 0;

  if (!aligned (call, &a, &b) || __builtin_add_overflow (a, b, &a))
    return tn_fault_overflow (call);
  return tn_give_number (call, out, a);
}

static inline TnStatus
add_integers (const TnCall *call, TnValue *out)
{
  const gint64 second = (gint64) tn_arg (call, 1).exact;
  const gint64 first = (gint64) tn_arg (call, 0).exact;
  gint64 sum;

  if (call->term->factors[1] < 0 ? __builtin_sub_overflow (first, second, &sum)
                                 : __builtin_add_overflow (first, second, &sum))
    return tn_fault_overflow (call);
  return tn_give_exact (out, sum);
}

static inline TnStatus
multiply_exact (const TnCall *call, TnValue *out)
{
  TnExact product = 0;

  if (!tn_exact_multiply (tn_arg (call, 0).exact, tn_arg (call, 1).exact, &product))
    return tn_fault_overflow (call);
  return tn_give_number (call, out, product);
}

static TnStatus
divide_exact (const TnCall *call, TnValue *out)
{
  TnExact a = 0;
  TnExact b = 0;

  if (!aligned (call, &a, &b))
    return tn_fault_overflow (call);
  if (b == 0)
    return TN_DIVIDES_BY_ZERO;
  const gboolean narrow = tn_fits_64_bits (a) && tn_fits_64_bits (b) && b != -1;
  const TnExact quotient = narrow ? (gint64) a / (gint64) b : a / b;
  return tn_give_number (call, out, call->term->option == TN_SYNTAX_QUOTIENT ? quotient : a - quotient * b);
}

/* Both are whole numbers once aligned, so that 0.35 / 10 is rounded only once. */
static inline TnStatus
divide_decimals (const TnCall *call, TnValue *out)
{
  TnExact a = 0;
  TnExact b = 0;

  if (!aligned (call, &a, &b))
    return tn_fault_overflow (call);
  if (b == 0)
    return TN_DIVIDES_BY_ZERO;
  return tn_give_float (call, out,
                        G_LIKELY (tn_fits_64_bits (a) && tn_fits_64_bits (b))
                          ? (double) (gint64) a / (double) (gint64) b
                          : (double) a / (double) b);
}

/* Division in 32 bits is several times as quick. */
static inline TnStatus
divide_integers (const TnCall *call, TnValue *out)
{
  const guint64 a = (guint64) tn_arg (call, 0).exact;
  const guint64 b = (guint64) tn_arg (call, 1).exact;

  if (G_UNLIKELY ((a | b) > G_MAXUINT32 || b == 0))
    return divide_exact (call, out);
  return tn_give_exact (out, call->term->option == TN_SYNTAX_QUOTIENT ? (guint32) a / (guint32) b
                                                                      : (guint32) a % (guint32) b);
}

static inline TnStatus
calculate_float (const TnCall *call, TnValue *out)
{
  const double a = tn_arg (call, 0).real;
  const double b = tn_arg (call, 1).real;

  switch (call->term->option) {
  case TN_SYNTAX_ADD:
    return tn_give_float (call, out, a + b);
  case TN_SYNTAX_SUBTRACT:
    return tn_give_float (call, out, a - b);
  case TN_SYNTAX_MULTIPLY:
    return tn_give_float (call, out, a * b);
  case TN_SYNTAX_DIVIDE:
    return b == 0 ? TN_DIVIDES_BY_ZERO : tn_give_float (call, out, a / b);
  default:
    return b == 0 ? TN_DIVIDES_BY_ZERO : tn_give_float (call, out, fmod (a, b));
  }
}

static gboolean
evaluate_division (const TnTerm *term, TnBatch *batch, TnSelection rows, TnVector *out)
{
  if (term->args[0]->type.kind == TN_INTEGER && term->args[1]->type.kind == TN_INTEGER)
    return tn_evaluate_with (divide_integers, term, batch, rows, out);
  return tn_evaluate_with (divide_exact, term, batch, rows, out);
}

static gboolean
evaluate_ratio (const TnTerm *term, TnBatch *batch, TnSelection rows, TnVector *out)
{
  return tn_evaluate_with (divide_decimals, term, batch, rows, out);
}

/* 0 if it fits in a word. A decimal has room for any product of two words, which then needs no check. */
static inline gint64
surplus_of (TnExact value)
{
  return (gint64) (value >> 64) ^ (gint64) value >> 63;
}

static gboolean
is_integer_with_constant (const TnTerm *term)
{
  return term->type.kind == TN_INTEGER && term->args[1]->evaluate == tn_evaluate_constant &&
         term->args[1]->present;
}

/* The first argument times `factor`, plus `addend`, with no vector for the constant. The kernel is there to
 * say which row overflows. */
G_ALWAYS_INLINE static inline gboolean
evaluate_linear (TnKernel kernel, const TnTerm *term, TnBatch *batch, TnSelection rows, gint64 factor,
                 gint64 addend, TnVector *out)
{
  const TnVector result = *out = tn_vector_new (batch, rows.count);
  TnVector args[2];
  gboolean overflows = FALSE;

  if (!tn_term_evaluate (term->args[0], batch, rows, &args[0]))
    return FALSE;

  const TnVector given = args[0];
  memcpy (result.present, given.present, rows.count);
  for (guint i = 0; i < rows.count; i++) {
    gint64 word;

    overflows |= __builtin_mul_overflow ((gint64) given.values[i].exact, factor, &word);
    overflows |= __builtin_add_overflow (word, addend, &word);
    result.values[i].exact = word & -(gint64) given.present[i];
  }
  return !overflows || (tn_term_evaluate (term->args[1], batch, rows, &args[1]) &&
                        tn_apply_kernel (kernel, term, batch, rows, args, out));
}

gboolean
tn_evaluate_sum (const TnTerm *term, TnBatch *batch, TnSelection rows, TnVector *out)
{
  if (is_integer_with_constant (term) && term->args[1]->value.exact != G_MININT64)
    return evaluate_linear (add_integers, term, batch, rows, 1,
                            (gint64) (term->args[1]->value.exact * term->factors[1]), out);
  if (term->type.kind == TN_INTEGER)
    return tn_evaluate_with (add_integers, term, batch, rows, out);

  const TnVector *args = tn_evaluate_args (term, batch, rows, out);
  const gint32 first = (gint32) term->factors[0], second = (gint32) term->factors[1];
  if (args == NULL || first != term->factors[0] || second != term->factors[1])
    return tn_apply_kernel (add_exact, term, batch, rows, args, out);

  const TnValue *a = args[0].values, *b = args[1].values;
  TnValue *sums = out->values;
  gint64 surplus = 0;
  for (guint i = 0; i < rows.count; i++) {
    surplus |= surplus_of (a[i].exact) | surplus_of (b[i].exact);
    sums[i].exact = (TnExact) (gint64) a[i].exact * first + (TnExact) (gint64) b[i].exact * second;
  }
  return surplus == 0 || tn_apply_kernel (add_exact, term, batch, rows, args, out);
}

gboolean
tn_evaluate_product (const TnTerm *term, TnBatch *batch, TnSelection rows, TnVector *out)
{
  if (is_integer_with_constant (term))
    return evaluate_linear (multiply_exact, term, batch, rows, (gint64) term->args[1]->value.exact, 0, out);

  const TnVector *args = tn_evaluate_args (term, batch, rows, out);

  if (args == NULL || term->type.kind != TN_DECIMAL)
    return tn_apply_kernel (multiply_exact, term, batch, rows, args, out);

  const TnValue *a = args[0].values, *b = args[1].values;
  const TnVector product = *out;
  gint64 surplus = 0;
  for (guint i = 0; i < rows.count; i++) {
    surplus |= surplus_of (a[i].exact) | surplus_of (b[i].exact);
    product.values[i].exact =
      (TnExact) ((gint64) a[i].exact & -(gint64) product.present[i]) * (gint64) b[i].exact;
  }
  return surplus == 0 || tn_apply_kernel (multiply_exact, term, batch, rows, args, out);
}

static gboolean
evaluate_float (const TnTerm *term, TnBatch *batch, TnSelection rows, TnVector *out)
{
  return tn_evaluate_with (calculate_float, term, batch, rows, out);
}

static TnTerm *
check_product (TnChecker *checker, TnTerm *term, TnType a, TnType b)
{
  if (a.scale + b.scale > TN_MAX_DIGITS)
    return tn_checker_fail (checker, term->syntax,
                            "product-too-many-places|This product would have %d places, and a decimal holds "
                            "38. Round a part of it, or use cast(… as float).",
                            a.scale + b.scale);
  term->type = tn_exact_type (MAX (a.kind, b.kind), a.scale + b.scale, a.digits + b.digits);
  term->evaluate = tn_evaluate_product;
  return term;
}

static TnTerm *
check_exact (TnChecker *checker, TnTerm *term, TnSyntaxKind operation)
{
  const TnType a = term->args[0]->type;
  const TnType b = term->args[1]->type;
  const guint scale = MAX (a.scale, b.scale);
  const gboolean adds = operation == TN_SYNTAX_ADD || operation == TN_SYNTAX_SUBTRACT;
  const guint whole = (guint) (MAX (a.digits - a.scale, b.digits - b.scale) + adds);

  if (operation == TN_SYNTAX_MULTIPLY)
    return check_product (checker, term, a, b);
  term->type = tn_exact_type (MAX (a.kind, b.kind), scale, whole + scale);
  term->factors[0] = tn_powers_of_ten[scale - a.scale];
  term->factors[1] = tn_powers_of_ten[scale - b.scale] * (operation == TN_SYNTAX_SUBTRACT ? -1 : 1);
  if (adds)
    term->evaluate = tn_evaluate_sum;
  else
    term->evaluate = evaluate_division;
  return term;
}

/* FALSE unless one has places, and both fit at the scale of the finer. */
static gboolean
check_ratio (TnTerm *term)
{
  const TnType a = term->args[0]->type, b = term->args[1]->type;
  const int scale = MAX (a.scale, b.scale);

  if (a.kind == TN_FLOAT || b.kind == TN_FLOAT || scale == 0 ||
      MAX (a.digits - a.scale, b.digits - b.scale) + scale > TN_MAX_DIGITS)
    return FALSE;
  term->factors[0] = tn_powers_of_ten[scale - a.scale];
  term->factors[1] = tn_powers_of_ten[scale - b.scale];
  term->evaluate = evaluate_ratio;
  return TRUE;
}

static gboolean
is_about_time (const TnTerm *term)
{
  return tn_kind_is_temporal (term->type.kind) || term->type.kind == TN_INTERVAL;
}

TnTerm *
tn_check_arithmetic (TnChecker *checker, TnTerm *term, TnSyntaxKind operation)
{
  TnTerm **args = term->args;

  /* What a column without values stands for is unknown, and so is the type of the result. */
  if (args[0]->type.kind == TN_ANY || args[1]->type.kind == TN_ANY)
    return tn_term_blank (checker, term->syntax, tn_type_of (TN_ANY));
  if (is_about_time (args[0]) || is_about_time (args[1]))
    return tn_check_date_arithmetic (checker, term, operation);
  if (operation == TN_SYNTAX_ADD && args[0]->type.kind == TN_TEXT && args[1]->type.kind == TN_TEXT)
    return tn_checker_fail (
      checker, term->syntax,
      "texts-added|+ adds numbers, but both sides are text. Join texts with ||, or convert them with cast.");
  for (guint i = 0; i < 2; i++) {
    args[i] = operation == TN_SYNTAX_QUOTIENT ? tn_term_as_whole (checker, args[i], "//")
                                              : tn_term_as_number (checker, args[i], TN_ ("Arithmetic"));
    if (args[i] == NULL)
      return NULL;
  }

  term->option = (int) operation;
  if (operation != TN_SYNTAX_DIVIDE && args[0]->type.kind != TN_FLOAT && args[1]->type.kind != TN_FLOAT)
    return check_exact (checker, term, operation);
  term->type = tn_type_of (TN_FLOAT);
  if (operation == TN_SYNTAX_DIVIDE && check_ratio (term))
    return term;
  term->evaluate = evaluate_float;
  for (guint i = 0; i < 2; i++)
    args[i] = tn_term_convert (checker, args[i], term->type);
  return term;
}

/* As a product with -1, which suits numbers and intervals alike. */
TnTerm *
tn_check_negate (TnChecker *checker, TnTerm *term)
{
  TnTerm *product = tn_term_new (checker, term->syntax, 2);
  TnTerm *value = term->args[0];

  product->args[0] =
    value->type.kind == TN_INTERVAL ? value : tn_term_as_number (checker, value, TN_ ("A minus sign"));
  product->args[1] = tn_number_literal (checker, term->syntax, tn_text ("-1"));
  return product->args[0] != NULL ? tn_check_arithmetic (checker, product, TN_SYNTAX_MULTIPLY) : NULL;
}
