/* The measures that count cells or choose among them. A chosen cell keeps its spelling. */
#include "aggregation/accumulators.h"
#include "aggregation/totals.h"

static gboolean
add_count (G_GNUC_UNUSED TnMeasure *measure, TnMeasureBatch batch)
{
  for (guint32 *slot; (slot = tn_next_slot (&batch)) != NULL;)
    ++*slot;
  return TRUE;
}

static gboolean
merge_count (TnMeasure *measure, char *record, char *later)
{
  *tn_measure_slot (measure, record, guint32) += *tn_measure_slot (measure, later, guint32);
  return TRUE;
}

/* The byte at that offset of what the measure knows of pairs, which starts zeroed. NULL when memory runs out.
 */
static inline char *
known_at (TnMeasure *measure, gsize offset)
{
  static const char zeros[256];

  while (offset >= measure->pairs.length)
    if (!tn_pile_append (&measure->pairs, (TnText){ zeros, sizeof zeros }, &measure->store))
      return NULL;
  return tn_pile_bytes (&measure->pairs) + offset;
}

/* FALSE when memory runs out. */
static inline gboolean
see_pair (TnMeasure *measure, guint32 pair, gboolean *is_new)
{
  guint8 *bits = (guint8 *) known_at (measure, pair / 8);

  if (bits == NULL)
    return FALSE;
  *is_new = !(*bits >> pair % 8 & 1);
  *bits |= 1U << pair % 8;
  return TRUE;
}

static gboolean
add_distinct_count (TnMeasure *measure, TnMeasureBatch batch)
{
  gboolean is_new = TRUE;

  for (guint32 *slot; (slot = tn_next_slot (&batch)) != NULL; *slot += (guint32) is_new)
    if (batch.values.pairs != NULL && !see_pair (measure, batch.values.pairs[batch.row], &is_new))
      return FALSE;
  return TRUE;
}

static gboolean
spell_count (const TnMeasure *measure, char *record, TnCellsBuilder *builder)
{
  return tn_add_exact_cell (builder, *tn_measure_slot (measure, record, guint32), measure->result);
}

const TnAccumulator tn_accumulate_count = { TN_FORM_TEXT, sizeof (guint32), add_count, spell_count,
                                            merge_count };
const TnAccumulator tn_accumulate_distinct_count = { TN_FORM_PAIR, sizeof (guint32), add_distinct_count,
                                                     spell_count, NULL };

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

static inline gboolean
offer_exact (TnMeasure *measure, ExactExtreme *slot, TnExact value, const TnText *text)
{
  if (slot->cell.length > 0 && (measure->end == TN_END_HIGH ? value <= slot->value : value >= slot->value))
    return TRUE;
  slot->value = value;
  return tn_pile_replace (&slot->cell, *text, &measure->store);
}

static gboolean
add_exact_extreme (TnMeasure *measure, TnMeasureBatch batch)
{
  for (ExactExtreme *slot; (slot = tn_next_slot (&batch)) != NULL;)
    if (!offer_exact (measure, slot, batch.values.exact[batch.row], &batch.values.texts[batch.row]))
      return FALSE;
  return TRUE;
}

static gboolean
merge_exact_extreme (TnMeasure *measure, char *record, char *later)
{
  ExactExtreme *rival = tn_measure_slot (measure, later, ExactExtreme);
  const TnText text = tn_pile_text (&rival->cell);

  return text.length == 0 ||
         offer_exact (measure, tn_measure_slot (measure, record, ExactExtreme), rival->value, &text);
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

static inline gboolean
offer_float (TnMeasure *measure, FloatExtreme *slot, double value, TnText text)
{
  if (slot->cell.length > 0 && measure->end * compare_floats (value, text, slot) <= 0)
    return TRUE;
  slot->value = value;
  return tn_pile_replace (&slot->cell, text, &measure->store);
}

static gboolean
add_float_extreme (TnMeasure *measure, TnMeasureBatch batch)
{
  for (FloatExtreme *slot; (slot = tn_next_slot (&batch)) != NULL;)
    if (!offer_float (measure, slot, batch.values.floats[batch.row], batch.values.texts[batch.row]))
      return FALSE;
  return TRUE;
}

static gboolean
merge_float_extreme (TnMeasure *measure, char *record, char *later)
{
  FloatExtreme *rival = tn_measure_slot (measure, later, FloatExtreme);

  return rival->cell.length == 0 || offer_float (measure, tn_measure_slot (measure, record, FloatExtreme),
                                                 rival->value, tn_pile_text (&rival->cell));
}

typedef struct {
  TnPile cell, composed;
} TextExtreme;

static inline gboolean
offer_text (TnMeasure *measure, TextExtreme *slot, TnText composed, TnText text)
{
  if (slot->cell.length > 0 && measure->end * tn_text_compare (composed, tn_pile_text (&slot->composed)) <= 0)
    return TRUE;
  return tn_pile_replace (&slot->cell, text, &measure->store) &&
         tn_pile_replace (&slot->composed, composed, &measure->store);
}

static gboolean
add_text_extreme (TnMeasure *measure, TnMeasureBatch batch)
{
  for (TextExtreme *slot; (slot = tn_next_slot (&batch)) != NULL;)
    if (!offer_text (measure, slot, batch.values.composed[batch.row], batch.values.texts[batch.row]))
      return FALSE;
  return TRUE;
}

static gboolean
merge_text_extreme (TnMeasure *measure, char *record, char *later)
{
  TextExtreme *rival = tn_measure_slot (measure, later, TextExtreme);

  return rival->cell.length == 0 || offer_text (measure, tn_measure_slot (measure, record, TextExtreme),
                                                tn_pile_text (&rival->composed), tn_pile_text (&rival->cell));
}

const TnAccumulator tn_accumulate_exact_extreme = { TN_FORM_EXACT, sizeof (ExactExtreme), add_exact_extreme,
                                                    spell_pile, merge_exact_extreme };
const TnAccumulator tn_accumulate_float_extreme = { TN_FORM_FLOAT, sizeof (FloatExtreme), add_float_extreme,
                                                    spell_pile, merge_float_extreme };
const TnAccumulator tn_accumulate_text_extreme = { TN_FORM_COMPOSED, sizeof (TextExtreme), add_text_extreme,
                                                   spell_pile, merge_text_extreme };

/* The first, the last and the list differ only in how a pile takes a text that is not blank. */
static inline gboolean
offer_in_order (TnMeasure *measure, TnPile *slot, TnText text)
{
  if (slot->length == 0 || measure->end == TN_END_HIGH)
    return tn_pile_replace (slot, text, &measure->store);
  return measure->end == TN_END_LOW || (tn_pile_append (slot, measure->separator, &measure->store) &&
                                        tn_pile_append (slot, text, &measure->store));
}

static gboolean
add_in_order (TnMeasure *measure, TnMeasureBatch batch)
{
  for (TnPile *slot; (slot = tn_next_slot (&batch)) != NULL;)
    if (!offer_in_order (measure, slot, batch.values.texts[batch.row]))
      return FALSE;
  return TRUE;
}

static gboolean
merge_in_order (TnMeasure *measure, char *record, char *later)
{
  const TnText text = tn_pile_text (tn_measure_slot (measure, later, TnPile));

  return text.length == 0 || offer_in_order (measure, tn_measure_slot (measure, record, TnPile), text);
}

const TnAccumulator tn_accumulate_in_order = { TN_FORM_TEXT, sizeof (TnPile), add_in_order, spell_pile,
                                               merge_in_order };

static gboolean
add_distinct_list (TnMeasure *measure, TnMeasureBatch batch)
{
  gboolean is_new;

  for (TnPile *slot; (slot = tn_next_slot (&batch)) != NULL;)
    if (!see_pair (measure, batch.values.pairs[batch.row], &is_new) ||
        (is_new && !offer_in_order (measure, slot, batch.values.texts[batch.row])))
      return FALSE;
  return TRUE;
}

const TnAccumulator tn_accumulate_distinct_list = { TN_FORM_PAIR, sizeof (TnPile), add_distinct_list,
                                                    spell_pile, NULL };

/* A value's standing is its count, and below that how early it first came. */
typedef struct {
  TnPile cell;
  guint64 standing;
} Mode;

static gboolean
add_mode (TnMeasure *measure, TnMeasureBatch batch)
{
  for (Mode *slot; (slot = tn_next_slot (&batch)) != NULL;) {
    guint64 *standing = (guint64 *) known_at (measure, batch.values.pairs[batch.row] * sizeof (guint64));

    if (standing == NULL)
      return FALSE;
    *standing = (*standing != 0 ? *standing : G_MAXUINT32 - measure->n_pairs++) + ((guint64) 1 << 32);
    if (*standing < slot->standing)
      continue;
    slot->standing = *standing;
    if (!tn_pile_replace (&slot->cell, batch.values.texts[batch.row], &measure->store))
      return FALSE;
  }
  return TRUE;
}

const TnAccumulator tn_accumulate_mode = { TN_FORM_PAIR, sizeof (Mode), add_mode, spell_pile, NULL };
