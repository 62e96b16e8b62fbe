/* A checked expression is a tree of terms. Each is evaluated for some rows of a batch at once, into a vector
 * with one entry for each of those rows, so a branch never sees the rows that do not take it. */
#pragma once

#include "expr/pattern.h"
#include "expr/syntax.h"
#include "table/chunk.h"
#include "values/date-format.h"
#include "values/exact.h"

/* A kind that terms have and columns do not. */
#define TN_INTERVAL ((TnKind) (TN_TEXT + 1))

/* `exact` is as in values/number.h, but times and timestamps are always in nanoseconds, and an interval is
 * packed. `text` is padded, and may be empty without being blank. */
typedef union {
  TnExact exact;
  double real;
  TnText text;
} TnValue;

/* What a blank holds, so that a whole vector of texts can be read. */
extern const TnValue tn_blank_value;

/* In the batch's arena. Whoever asked for it may change it. */
typedef struct {
  TnValue *values;
  guint8 *present; /* 0 or 1 */
} TnVector;

/* Rows of a batch, rising. */
typedef struct {
  const guint16 *rows;
  guint count;
} TnSelection;

typedef struct TnTerm TnTerm;
typedef struct TnShortcut TnShortcut;
typedef struct TnWaves TnWaves;

typedef struct {
  const TnChunk *chunk;
  guint32 first;
  guint count;
  TnWaves *waves; /* where rows depend on those before them: see neighbours.c */
  TnArena arena;
  gsize text_bytes;   /* made for this batch */
  GSList *long_texts; /* from tn_alloc, once the arena has had its share */
  guint8 divided_by_zero[TN_BATCH];
  gboolean any_divided_by_zero;

  /* Made when first needed. */
  GString *scratch;
  TnMatcher *matcher;
  TnPattern *pattern;   /* the last one that came from a row */
  GHashTable *verdicts; /* by term: whether it holds for each entry of the chunk's dictionary */

  /* After a failure. */
  const TnTerm *faulty;
  guint faulty_row;
  const char *fault; /* the rest of a sentence that begins with the term */
} TnBatch;

/* One row's turn at a term. */
typedef struct {
  const TnTerm *term;
  TnBatch *batch;
  const TnVector *args;
  guint index;
} TnCall;

typedef enum { TN_GIVES_VALUE, TN_GIVES_BLANK, TN_DIVIDES_BY_ZERO, TN_FAULTS } TnStatus;

typedef TnStatus (*TnKernel) (const TnCall *call, TnValue *out);
typedef gboolean (*TnEvaluate) (const TnTerm *term, TnBatch *batch, TnSelection rows, TnVector *out);

typedef struct TnZone TnZone;
typedef struct TnValueSet TnValueSet;
typedef struct TnJsonStep TnJsonStep;

struct TnTerm {
  TnType type;
  const TnSyntax *syntax;
  TnEvaluate evaluate;
  TnTerm **args;
  guint n_args;

  TnKernel kernel;       /* for tn_evaluate_rows */
  gboolean takes_blanks; /* otherwise a blank argument gives a blank, without a call to the kernel */
  gboolean forgiving;    /* a fault gives a blank */

  gboolean constant; /* with these two */
  gboolean present;
  TnValue value;

  /* What checking has worked out for the evaluation. */
  int option;
  union {
    guint column;
    TnExact factors[2];
    TnInterval width;
    const TnPattern *pattern;
    const TnDateFormat *format;
    TnZone *zone;
    const TnValueSet *set;
    const TnText *parts;
    const TnJsonStep *path;
  };
  TnShortcut *shortcut; /* for tn_term_select, or NULL */
};

/* A batch of that many rows, at most TN_BATCH. It ends the one before. */
TnSelection tn_batch_start (TnBatch *batch, const TnChunk *chunk, guint32 first, guint count);
void tn_batch_clear (TnBatch *batch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TnBatch, tn_batch_clear)

static inline TnPicks
tn_batch_picks (const TnBatch *batch, TnSelection rows)
{
  return (TnPicks){ batch->first, rows.count, rows.count < batch->count ? rows.rows : NULL };
}

TnVector tn_vector_new (TnBatch *batch, guint count);
TnVector tn_vector_of (TnBatch *batch, guint count, TnValue value, gboolean present);

/* These give FALSE after a fault. */
static inline gboolean
tn_term_evaluate (const TnTerm *term, TnBatch *batch, TnSelection rows, TnVector *out)
{
  return term->evaluate (term, batch, rows, out);
}
/* selection.c: narrows `rows` to those where a condition is true. */
gboolean tn_term_select (const TnTerm *term, TnBatch *batch, TnSelection *rows);
/* As tn_condition_may_hold, for a batch of its two rows. */
gboolean tn_term_may_hold (const TnTerm *term, TnBatch *batch, TnSelection extremes);

gboolean tn_evaluate_constant (const TnTerm *term, TnBatch *batch, TnSelection rows, TnVector *out);
gboolean tn_evaluate_column (const TnTerm *term, TnBatch *batch, TnSelection rows, TnVector *out);
/* arithmetic.c, for exact numbers. */
gboolean tn_evaluate_sum (const TnTerm *term, TnBatch *batch, TnSelection rows, TnVector *out);
gboolean tn_evaluate_product (const TnTerm *term, TnBatch *batch, TnSelection rows, TnVector *out);
/* words.c: a shortcut for all the rows of a batch. FALSE where the values are too large for it. */
gboolean tn_term_may_fit_words (const TnTerm *term);
gboolean tn_term_evaluate_words (const TnTerm *term, TnBatch *batch, TnWord *words, guint8 *present);
/* neighbours.c. The result of `option` rows before; and a column, from what the waves have read. */
gboolean tn_evaluate_earlier (const TnTerm *term, TnBatch *batch, TnSelection rows, TnVector *out);
gboolean tn_evaluate_loaded (const TnTerm *term, TnBatch *batch, TnSelection rows, TnVector *out);
/* Evaluates the arguments, and calls the term's kernel for each row. */
gboolean tn_evaluate_rows (const TnTerm *term, TnBatch *batch, TnSelection rows, TnVector *out);

/* The arguments' vectors, or NULL. `out` is made ready, with the rows that need the kernel present. */
const TnVector *tn_evaluate_args (const TnTerm *term, TnBatch *batch, TnSelection rows, TnVector *out);
/* Deals with any status but a value, for a row of the batch. FALSE for a fault. */
gboolean tn_batch_settle (TnBatch *batch, const TnTerm *term, guint row, TnStatus status);

/* Makes a call's result blank unless it gave a value. FALSE for a fault. */
static inline gboolean
tn_vector_settle (const TnCall *call, TnSelection rows, TnVector result, TnStatus status)
{
  if (G_LIKELY (status == TN_GIVES_VALUE))
    return TRUE;
  result.values[call->index] = tn_blank_value;
  result.present[call->index] = 0;
  return status == TN_GIVES_BLANK ||
         tn_batch_settle (call->batch, call->term, rows.rows[call->index], status);
}

/* Calls the kernel for each row, after tn_evaluate_args. */
static inline __attribute__ ((always_inline)) gboolean
tn_apply_kernel (TnKernel kernel, const TnTerm *term, TnBatch *batch, TnSelection rows, const TnVector *args,
                 const TnVector *out)
{
  if (args == NULL)
    return FALSE;

  const TnVector result = *out;
  for (guint i = 0; i < rows.count; i++) {
    const TnCall call = { term, batch, args, i };
    const TnStatus status = result.present[i] ? kernel (&call, &result.values[i]) : TN_GIVES_BLANK;
    if (!tn_vector_settle (&call, rows, result, status))
      return FALSE;
  }
  return TRUE;
}

/* tn_evaluate_rows for a kernel that is known here, and so is compiled into the loop. */
static inline __attribute__ ((always_inline)) gboolean
tn_evaluate_with (TnKernel kernel, const TnTerm *term, TnBatch *batch, TnSelection rows, TnVector *out)
{
  return tn_apply_kernel (kernel, term, batch, rows, tn_evaluate_args (term, batch, rows, out), out);
}

/* For kernels. */

static inline TnValue
tn_arg (const TnCall *call, guint arg)
{
  return call->args[arg].values[call->index];
}

static inline gboolean
tn_arg_is_present (const TnCall *call, guint arg)
{
  return call->args[arg].present[call->index];
}

static inline TnType
tn_arg_type (const TnCall *call, guint arg)
{
  return call->term->args[arg]->type;
}

/* A date, time or timestamp as a moment. */
static inline TnExact
tn_arg_moment (const TnCall *call, guint arg)
{
  return tn_arg (call, arg).exact * (tn_arg_type (call, arg).kind == TN_DATE ? TN_DAY : 1);
}

static inline TnStatus
tn_fault (const TnCall *call, const char *fault)
{
  call->batch->fault = fault;
  return TN_FAULTS;
}

static inline TnStatus
tn_give_exact (TnValue *out, TnExact value)
{
  out->exact = value;
  return TN_GIVES_VALUE;
}

static inline TnStatus
tn_give_text (TnValue *out, TnText text)
{
  out->text = text;
  return TN_GIVES_VALUE;
}

TnStatus tn_fault_overflow (const TnCall *call);
TnStatus tn_fault_too_long (const TnCall *call);

/* These fault where the value is beyond the term's type. */
static inline TnStatus
tn_give_number (const TnCall *call, TnValue *out, TnExact value)
{
  return G_LIKELY (tn_exact_fits (value, call->term->type)) ? tn_give_exact (out, value)
                                                            : tn_fault_overflow (call);
}

static inline TnStatus
tn_give_float (const TnCall *call, TnValue *out, double value)
{
  out->real = value;
  return G_LIKELY (__builtin_isfinite (value))
           ? TN_GIVES_VALUE
           : tn_fault (call, TN_ ("float-not-finite|is infinite or undefined."));
}

TnStatus tn_give_moment (const TnCall *call, TnValue *out, TnExact moment);
TnStatus tn_give_interval (const TnCall *call, TnValue *out, TnInterval interval);
TnStatus tn_give_copy (const TnCall *call, TnValue *out, TnText text);

/* Room for a text, or NULL where it, or all of the batch's, would be too long. */
char *tn_call_reserve (const TnCall *call, gsize length);
GString *tn_call_scratch (const TnCall *call);

/* The plain spelling of a value of any kind but text and interval, in at most TN_SPELLING bytes. */
gsize tn_value_spell (TnValue value, TnType type, char *out);
