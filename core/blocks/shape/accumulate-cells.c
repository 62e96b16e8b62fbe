/* The measures that count cells or choose among them. A chosen cell keeps its spelling. */
#include "blocks/shape/accumulators.h"
#include "blocks/shape/totals.h"

static gboolean
add_count (G_GNUC_UNUSED TnMeasure *measure, TnMeasureBatch batch)
{
  for (guint32 *slot; (slot = tn_next_slot (&batch)) != NULL;)
    ++*slot;
  return TRUE;
}

static gboolean
add_distinct_count (TnMeasure *measure, TnMeasureBatch batch)
{
  static const char zeros[256];
  TnPile *seen = &measure->seen_pairs;

  for (guint32 *slot; (slot = tn_next_slot (&batch)) != NULL;) {
    const guint32 pair = batch.values.pairs[batch.row];
    while (pair / 8 >= seen->length)
      if (!tn_pile_append (seen, (TnText){ zeros, sizeof zeros }, &measure->store))
        return FALSE;

    guint8 *bits = (guint8 *) tn_pile_bytes (seen) + pair / 8;
    *slot += !(*bits >> pair % 8 & 1);
    *bits |= 1U << pair % 8;
  }
  return TRUE;
}

static gboolean
spell_count (const TnMeasure *measure, char *record, TnCellsBuilder *builder)
{
  return tn_add_exact_cell (builder, *tn_measure_slot (measure, record, guint32), measure->result);
}

const TnAccumulator tn_accumulate_count = { TN_READ_TEXT, sizeof (guint32), add_count, spell_count };
const TnAccumulator tn_accumulate_distinct_count = { TN_READ_PAIR, sizeof (guint32), add_distinct_count,
                                                     spell_count };

/* Every slot below begins with the pile that is its result. */
static gboolean
spell_pile (const TnMeasure *measure, char *record, TnCellsBuilder *builder)
{
  tn_cells_builder_add (builder, tn_pile_text (tn_measure_slot (measure, record, TnPile)));
  return TRUE;
}

typedef struct {
  TnPile cell;
  TnPackedExact value;
} ExactExtreme;

static gboolean
add_exact_extreme (TnMeasure *measure, TnMeasureBatch batch)
{
  const gboolean greatest = measure->sign > 0;

  for (ExactExtreme *slot; (slot = tn_next_slot (&batch)) != NULL;) {
    const TnExact value = batch.values.exact[batch.row];
    if (slot->cell.length > 0 && (greatest ? value <= slot->value : value >= slot->value))
      continue;
    slot->value = value;
    if (!tn_pile_replace (&slot->cell, batch.values.texts[batch.row], &measure->store))
      return FALSE;
  }
  return TRUE;
}

typedef struct {
  TnPile cell;
  double value;
} FloatExtreme;

/* Two long fractions can differ and still be the same float. */
static int
compare_floats (double value, TnText text, FloatExtreme *with)
{
  TnNumber a, b;

  if (value != with->value)
    return value > with->value ? 1 : -1;
  const TnText kept = tn_pile_text (&with->cell);
  if (tn_text_equal (text, kept) || !tn_number_parse (text, &a) || !tn_number_parse (kept, &b))
    return 0;
  return tn_number_compare (a, b);
}

static gboolean
add_float_extreme (TnMeasure *measure, TnMeasureBatch batch)
{
  for (FloatExtreme *slot; (slot = tn_next_slot (&batch)) != NULL;) {
    if (slot->cell.length > 0 && measure->sign * compare_floats (batch.values.floats[batch.row],
                                                                 batch.values.texts[batch.row], slot) <=
                                   0)
      continue;
    slot->value = batch.values.floats[batch.row];
    if (!tn_pile_replace (&slot->cell, batch.values.texts[batch.row], &measure->store))
      return FALSE;
  }
  return TRUE;
}

typedef struct {
  TnPile cell, composed;
} TextExtreme;

static gboolean
add_text_extreme (TnMeasure *measure, TnMeasureBatch batch)
{
  for (TextExtreme *slot; (slot = tn_next_slot (&batch)) != NULL;) {
    if (slot->cell.length > 0 &&
        measure->sign * tn_text_compare (batch.values.composed[batch.row], tn_pile_text (&slot->composed)) <=
          0)
      continue;
    if (!tn_pile_replace (&slot->cell, batch.values.texts[batch.row], &measure->store) ||
        !tn_pile_replace (&slot->composed, batch.values.composed[batch.row], &measure->store))
      return FALSE;
  }
  return TRUE;
}

const TnAccumulator tn_accumulate_exact_extreme = { TN_READ_EXACT, sizeof (ExactExtreme), add_exact_extreme,
                                                    spell_pile };
const TnAccumulator tn_accumulate_float_extreme = { TN_READ_FLOAT, sizeof (FloatExtreme), add_float_extreme,
                                                    spell_pile };
const TnAccumulator tn_accumulate_text_extreme = { TN_READ_COMPOSED, sizeof (TextExtreme), add_text_extreme,
                                                   spell_pile };

static gboolean
add_first (TnMeasure *measure, TnMeasureBatch batch)
{
  for (TnPile *slot; (slot = tn_next_slot (&batch)) != NULL;) {
    if (slot->length == 0 && !tn_pile_replace (slot, batch.values.texts[batch.row], &measure->store))
      return FALSE;
  }
  return TRUE;
}

static gboolean
add_last (TnMeasure *measure, TnMeasureBatch batch)
{
  for (TnPile *slot; (slot = tn_next_slot (&batch)) != NULL;) {
    if (!tn_pile_replace (slot, batch.values.texts[batch.row], &measure->store))
      return FALSE;
  }
  return TRUE;
}

static gboolean
add_joined (TnMeasure *measure, TnMeasureBatch batch)
{
  for (TnPile *slot; (slot = tn_next_slot (&batch)) != NULL;) {
    if ((slot->length > 0 && !tn_pile_append (slot, tn_text (", "), &measure->store)) ||
        !tn_pile_append (slot, batch.values.texts[batch.row], &measure->store))
      return FALSE;
  }
  return TRUE;
}

const TnAccumulator tn_accumulate_first = { TN_READ_TEXT, sizeof (TnPile), add_first, spell_pile };
const TnAccumulator tn_accumulate_last = { TN_READ_TEXT, sizeof (TnPile), add_last, spell_pile };
const TnAccumulator tn_accumulate_joined = { TN_READ_TEXT, sizeof (TnPile), add_joined, spell_pile };
