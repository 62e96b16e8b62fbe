/* The measures that compute with numbers. */
#include "aggregation/accumulators.h"
#include "aggregation/totals.h"

typedef struct {
  TnPackedExact sum;
  guint32 count;
} ExactSum;

/* TRUE if it overflows. */
static inline gboolean
add_to_sum (ExactSum *slot, TnExact value, guint32 count)
{
  TnExact sum;
  const gboolean overflowed = __builtin_add_overflow (slot->sum, value, &sum);

  *slot = (ExactSum){ sum, slot->count + count };
  return overflowed;
}

static gboolean
add_exact_sum (TnMeasure *measure, TnMeasureBatch batch)
{
  gboolean overflowed = FALSE;
  TnExact sum = 0;
  guint32 count = 0;

  if (batch.is_one_group) {
#pragma GCC unroll 4
    for (gsize i = 0; i < batch.count; i++) {
      const guint32 row = batch.rows[i];

      if (G_LIKELY (batch.values.present[row])) {
        overflowed |= __builtin_add_overflow (sum, batch.values.exact[row], &sum);
        count++;
      }
    }
    measure->overflowed |= overflowed | add_to_sum ((ExactSum *) (*batch.records + batch.offset), sum, count);
    return TRUE;
  }
  for (ExactSum *slot; (slot = tn_next_slot (&batch)) != NULL;)
    overflowed |= add_to_sum (slot, batch.values.exact[batch.row], 1);
  measure->overflowed |= overflowed;
  return TRUE;
}

static gboolean
merge_exact_sum (TnMeasure *measure, char *record, char *later)
{
  const ExactSum *more = tn_measure_slot (measure, later, ExactSum);

  measure->overflowed |= add_to_sum (tn_measure_slot (measure, record, ExactSum), more->sum, more->count);
  return TRUE;
}

static gboolean
spell_exact_sum (const TnMeasure *measure, char *record, TnCellsBuilder *builder)
{
  const ExactSum *slot = tn_measure_slot (measure, record, ExactSum);
  return slot->count == 0 ? tn_add_blank_cell (builder)
                          : tn_add_exact_cell (builder, slot->sum, measure->result);
}

static gboolean
spell_exact_mean (const TnMeasure *measure, char *record, TnCellsBuilder *builder)
{
  const ExactSum *slot = tn_measure_slot (measure, record, ExactSum);

  if (slot->count == 0)
    return tn_add_blank_cell (builder);
  return tn_add_float_cell (builder, tn_exact_mean (slot->sum, slot->count, measure->type.scale));
}

const TnAccumulator tn_accumulate_exact_sum = { TN_FORM_EXACT, sizeof (ExactSum), add_exact_sum,
                                                spell_exact_sum, merge_exact_sum };
const TnAccumulator tn_accumulate_exact_mean = { TN_FORM_EXACT, sizeof (ExactSum), add_exact_sum,
                                                 spell_exact_mean, merge_exact_sum };

typedef struct {
  TnFloatSum sum;
  guint32 count;
} FloatSum;

static gboolean
add_float_sum (G_GNUC_UNUSED TnMeasure *measure, TnMeasureBatch batch)
{
  for (FloatSum *slot; (slot = tn_next_slot (&batch)) != NULL;) {
    tn_float_sum_add (&slot->sum, batch.values.floats[batch.row]);
    slot->count++;
  }
  return TRUE;
}

static gboolean
spell_float_sum (const TnMeasure *measure, char *record, TnCellsBuilder *builder)
{
  const FloatSum *slot = tn_measure_slot (measure, record, FloatSum);
  return slot->count == 0 ? tn_add_blank_cell (builder)
                          : tn_add_float_cell (builder, tn_float_sum_value (slot->sum));
}

static gboolean
spell_float_mean (const TnMeasure *measure, char *record, TnCellsBuilder *builder)
{
  const FloatSum *slot = tn_measure_slot (measure, record, FloatSum);

  if (slot->count == 0)
    return tn_add_blank_cell (builder);
  return tn_add_float_cell (builder, tn_float_sum_value (slot->sum) / slot->count);
}

const TnAccumulator tn_accumulate_float_sum = { TN_FORM_FLOAT, sizeof (FloatSum), add_float_sum,
                                                spell_float_sum, NULL };
const TnAccumulator tn_accumulate_float_mean = { TN_FORM_FLOAT, sizeof (FloatSum), add_float_sum,
                                                 spell_float_mean, NULL };

/* Welford's method, on each value's distance from the group's first, so that large values with a small
 * spread lose no digits. */
typedef struct {
  union {
    TnPackedExact exact;
    double floating;
  } origin;
  double mean, squares;
  guint32 count;
} Spread;

static inline void
spread_by (Spread *spread, double distance)
{
  const double from_mean = distance - spread->mean;

  spread->mean += from_mean / ++spread->count;
  spread->squares += from_mean * (distance - spread->mean);
}

static gboolean
add_exact_spread (TnMeasure *measure, TnMeasureBatch batch)
{
  for (Spread *slot; (slot = tn_next_slot (&batch)) != NULL;) {
    TnExact distance;
    if (slot->count == 0)
      slot->origin.exact = batch.values.exact[batch.row];
    if (__builtin_sub_overflow (batch.values.exact[batch.row], slot->origin.exact, &distance))
      measure->overflowed = TRUE;
    spread_by (slot, distance == (gint64) distance ? (double) (gint64) distance : (double) distance);
  }
  return TRUE;
}

static gboolean
add_float_spread (G_GNUC_UNUSED TnMeasure *measure, TnMeasureBatch batch)
{
  for (Spread *slot; (slot = tn_next_slot (&batch)) != NULL;) {
    if (slot->count == 0)
      slot->origin.floating = batch.values.floats[batch.row];
    spread_by (slot, batch.values.floats[batch.row] - slot->origin.floating);
  }
  return TRUE;
}

static gboolean
spell_spread (const TnMeasure *measure, char *record, gboolean is_squared, TnCellsBuilder *builder)
{
  const Spread *slot = tn_measure_slot (measure, record, Spread);
  const double unit = measure->type.kind == TN_DECIMAL ? (double) tn_powers_of_ten[measure->type.scale] : 1;

  if (slot->count < 2)
    return tn_add_blank_cell (builder);

  const double variance = slot->squares / (slot->count - 1);
  return tn_add_float_cell (builder, is_squared ? variance / (unit * unit) : sqrt (variance) / unit);
}

static gboolean
spell_deviation (const TnMeasure *measure, char *record, TnCellsBuilder *builder)
{
  return spell_spread (measure, record, FALSE, builder);
}

static gboolean
spell_variance (const TnMeasure *measure, char *record, TnCellsBuilder *builder)
{
  return spell_spread (measure, record, TRUE, builder);
}

const TnAccumulator tn_accumulate_exact_deviation = { TN_FORM_EXACT, sizeof (Spread), add_exact_spread,
                                                      spell_deviation, NULL };
const TnAccumulator tn_accumulate_float_deviation = { TN_FORM_FLOAT, sizeof (Spread), add_float_spread,
                                                      spell_deviation, NULL };

const TnAccumulator tn_accumulate_exact_variance = { TN_FORM_EXACT, sizeof (Spread), add_exact_spread,
                                                     spell_variance, NULL };
const TnAccumulator tn_accumulate_float_variance = { TN_FORM_FLOAT, sizeof (Spread), add_float_spread,
                                                     spell_variance, NULL };

typedef struct {
  Spread x, y;
  double products;
} Correlation;

static gboolean
add_correlation (G_GNUC_UNUSED TnMeasure *measure, TnMeasureBatch batch)
{
  for (Correlation *slot; (slot = tn_next_slot (&batch)) != NULL;) {
    if (slot->x.count == 0) {
      slot->x.origin.floating = batch.values.floats[batch.row];
      slot->y.origin.floating = batch.values.others[batch.row];
    }

    const double x = batch.values.floats[batch.row] - slot->x.origin.floating, from_mean = x - slot->x.mean;
    const double y = batch.values.others[batch.row] - slot->y.origin.floating;
    spread_by (&slot->x, x);
    spread_by (&slot->y, y);
    slot->products += from_mean * (y - slot->y.mean);
  }
  return TRUE;
}

static gboolean
spell_correlation (const TnMeasure *measure, char *record, TnCellsBuilder *builder)
{
  const Correlation *slot = tn_measure_slot (measure, record, Correlation);
  const double squares = slot->x.squares * slot->y.squares;

  if (slot->x.squares == 0 || slot->y.squares == 0)
    return tn_add_blank_cell (builder);

  const double scale = isnormal (squares) ? sqrt (squares) : sqrt (slot->x.squares) * sqrt (slot->y.squares);
  return isfinite (scale) && tn_add_float_cell (builder, CLAMP (slot->products / scale, -1, 1));
}

const TnAccumulator tn_accumulate_correlation = { TN_FORM_FLOAT, sizeof (Correlation), add_correlation,
                                                  spell_correlation, NULL };

/* A percentile piles up its group's values, floats as integers that have their order. */

#define FEW_VALUES 12U

typedef gint64 PackedWord __attribute__ ((aligned (4)));

/* Otherwise each value takes only a word. */
static inline gboolean
piles_wide_values (const TnMeasure *measure)
{
  return measure->accumulator->form == TN_FORM_EXACT && measure->type.kind != TN_INTEGER &&
         measure->type.digits > TN_READ_DIGITS;
}

static inline gboolean
pile_word (TnPile *pile, gint64 word, TnPileStore *store)
{
  return tn_pile_append (pile, (TnText){ (const char *) &word, sizeof word }, store);
}

typedef struct {
  char *bytes;
  gboolean is_wide;
} Piled;

G_ALWAYS_INLINE static inline TnExact
piled_at (Piled values, gsize i)
{
  return values.is_wide ? ((const TnPackedExact *) values.bytes)[i] : ((const PackedWord *) values.bytes)[i];
}

G_ALWAYS_INLINE static inline void
piled_set (Piled values, gsize i, TnExact value)
{
  if (values.is_wide)
    ((TnPackedExact *) values.bytes)[i] = value;
  else
    ((PackedWord *) values.bytes)[i] = (gint64) value;
}

/* Its own inverse. */
static inline gint64
flip_negative (gint64 bits)
{
  return bits < 0 ? bits ^ G_MAXINT64 : bits;
}

typedef union {
  double value;
  gint64 bits;
} FloatBits;

static gboolean
add_exact_values (TnMeasure *measure, TnMeasureBatch batch)
{
  const gboolean is_wide = piles_wide_values (measure);

  for (TnPile *slot; (slot = tn_next_slot (&batch)) != NULL;) {
    const TnExact value = batch.values.exact[batch.row];

    if (!(is_wide ? tn_pile_append (slot, (TnText){ (const char *) &value, sizeof value }, &measure->store)
                  : pile_word (slot, (gint64) value, &measure->store)))
      return FALSE;
  }
  return TRUE;
}

static gboolean
add_float_values (TnMeasure *measure, TnMeasureBatch batch)
{
  for (TnPile *slot; (slot = tn_next_slot (&batch)) != NULL;) {
    if (!pile_word (slot, flip_negative ((FloatBits){ .value = batch.values.floats[batch.row] }.bits),
                    &measure->store))
      return FALSE;
  }
  return TRUE;
}

static gboolean
merge_values (TnMeasure *measure, char *record, char *later)
{
  return tn_pile_append (tn_measure_slot (measure, record, TnPile),
                         tn_pile_text (tn_measure_slot (measure, later, TnPile)), &measure->store);
}

/* Moves the values below `bound` to the front of a stretch, without a branch to mispredict, and gives their
 * end. */
G_ALWAYS_INLINE static inline gsize
partition (Piled values, gsize first, gsize end, TnExact bound, gboolean or_equal)
{
  gsize below = first;

  for (gsize i = first; i < end; i++) {
    const TnExact value = piled_at (values, i);
    piled_set (values, i, piled_at (values, below));
    piled_set (values, below, value);
    below += or_equal ? value <= bound : value < bound;
  }
  return below;
}

/* More steps than quickselect takes, but none of them mispredicted. */
G_ALWAYS_INLINE static inline void
sort_few (Piled values, gsize first, gsize end)
{
  for (gsize last = first + 1; last < end; last++) {
    TnExact carried = piled_at (values, last);

    for (gsize i = first; i < last; i++) {
      const TnExact value = piled_at (values, i);

      piled_set (values, i, MIN (value, carried));
      carried = MAX (value, carried);
    }
    piled_set (values, last, carried);
  }
}

/* Quickselect: leaves the value of that rank in its place, with none greater before it. */
G_ALWAYS_INLINE static inline void
select_rank (Piled values, gsize end, gsize rank)
{
  guint64 chance = (guintptr) values.bytes;
  gsize first = 0;

  while (end - first > FEW_VALUES) {
    chance = chance * 6364136223846793005U + 1442695040888963407U;
    const TnExact pivot = piled_at (values, first + (((chance >> 32) * (end - first)) >> 32));
    gsize below = partition (values, first, end, pivot, FALSE);

    if (below == first) {
      below = partition (values, first, end, pivot, TRUE);
      if (rank < below)
        return;
    }
    if (rank < below)
      end = below;
    else
      first = below;
  }
  sort_few (values, first, end);
}

/* A percentile lies `part` of the way from `low` to `high`, in the units of its fraction. */
typedef struct {
  TnExact low, high, part;
} Between;

G_ALWAYS_INLINE static inline Between
find_between (Piled values, gsize count, gsize rank, guint64 part)
{
  select_rank (values, count, rank);

  Between between = { piled_at (values, part == 0 ? rank : 0), piled_at (values, rank), part };
  for (gsize i = 1; part != 0 && i < rank; i++)
    between.low = MAX (between.low, piled_at (values, i));
  return between;
}

/* FALSE if there are no values. */
static gboolean
find_percentile (const TnMeasure *measure, char *record, Between *between)
{
  TnPile *pile = tn_measure_slot (measure, record, TnPile);
  const Piled values = { tn_pile_bytes (pile), piles_wide_values (measure) };
  const gsize count = pile->length / (values.is_wide ? sizeof (TnExact) : sizeof (gint64));
  const guint64 unit = (guint64) tn_powers_of_ten[-measure->fraction.exponent];

  if (count == 0)
    return FALSE;

  const guint64 place = (count - 1) * (guint64) measure->fraction.mantissa;
  const gsize rank = (place + unit - 1) / unit;
  *between = values.is_wide ? find_between ((Piled){ values.bytes, TRUE }, count, rank, place % unit)
                            : find_between ((Piled){ values.bytes, FALSE }, count, rank, place % unit);
  return TRUE;
}

static gboolean
spell_exact_percentile (const TnMeasure *measure, char *record, TnCellsBuilder *builder)
{
  /* Money keeps its two places unless the result falls between two cents. */
  const guint fewest_places = measure->type.kind == TN_DECIMAL ? measure->type.scale : 1;
  const TnExact unit = tn_powers_of_ten[-measure->fraction.exponent];
  TnType type = measure->result;
  TnExact low, high, value;
  Between between;

  if (!find_percentile (measure, record, &between))
    return tn_add_blank_cell (builder);
  if (measure->type.kind == TN_DECIMAL && (between.part == 0 || between.low == between.high))
    return tn_add_exact_cell (builder, between.low, measure->type);
  if (measure->type.scale - measure->fraction.exponent > TN_MAX_DIGITS ||
      __builtin_mul_overflow (between.low, unit - between.part, &low) ||
      __builtin_mul_overflow (between.high, between.part, &high) ||
      __builtin_add_overflow (low, high, &value))
    return FALSE;
  for (; type.scale > fewest_places && value % 10 == 0; type.scale--)
    value /= 10;
  return tn_add_exact_cell (builder, value, type);
}

static gboolean
spell_float_percentile (const TnMeasure *measure, char *record, TnCellsBuilder *builder)
{
  Between between;

  if (!find_percentile (measure, record, &between))
    return tn_add_blank_cell (builder);

  const double a = (FloatBits){ .bits = flip_negative ((gint64) between.low) }.value;
  const double b = (FloatBits){ .bits = flip_negative ((gint64) between.high) }.value;
  const double part = (double) between.part / (double) tn_powers_of_ten[-measure->fraction.exponent];
  return tn_add_float_cell (builder, a == b ? a : a * (1 - part) + b * part);
}

const TnAccumulator tn_accumulate_exact_percentile = { TN_FORM_EXACT, sizeof (TnPile), add_exact_values,
                                                       spell_exact_percentile, merge_values };
const TnAccumulator tn_accumulate_float_percentile = { TN_FORM_FLOAT, sizeof (TnPile), add_float_values,
                                                       spell_float_percentile, merge_values };
