#include "blocks/combine/reconcile-ledger.h"

#include "match/closest-shelves.h"
#include "table/spell.h"
#include "table/values.h"

typedef struct {
  TnLedger *ledger;
  TnSide side;
} Reading;

static void
read_texts (const Reading *reading, const TnComparedPair *pair, guint32 first, guint32 count, TnText *texts)
{
  tn_chunk_read (reading->ledger->job->inputs[reading->side].whole, pair->columns[reading->side], first,
                 count, texts);
}

/* A float counts as the decimal that it is spelled as. */
static int
find_float_scale (const TnLedger *ledger)
{
  int scale = 0;
  TnNumber number;

  for (TnSide side = TN_LEFT; side <= TN_RIGHT; side++)
    for (guint32 row = 0; row < ledger->n_rows[side]; row++)
      if (tn_number_parse (
            tn_chunk_cell (ledger->job->inputs[side].whole, ledger->plan->amount.columns[side], row),
            &number))
        scale = MAX (scale, -number.exponent);
  return scale;
}

static gboolean
read_amounts (gpointer context, guint32 first, guint32 count, TnWorker *worker G_GNUC_UNUSED)
{
  const Reading *reading = context;
  const TnType type = reading->ledger->plan->amount.type;
  TnExact *amounts = reading->ledger->amounts[reading->side] + first;
  TnText texts[TN_BATCH];
  guint8 present[TN_BATCH] = { 0 };
  TnNumber number;

  read_texts (reading, &reading->ledger->plan->amount, first, count, texts);
  if (type.kind == TN_INTEGER || type.kind == TN_DECIMAL)
    tn_values_exact (texts, count, type, amounts, present);
  for (guint32 i = 0; i < count; i++) {
    if (type.kind == TN_FLOAT && tn_number_parse (texts[i], &number)) {
      if (!tn_number_to_exact (number, reading->ledger->scale, &amounts[i]))
        amounts[i] = tn_powers_of_ten[TN_AMOUNT_DIGITS];
    } else if (!present[i]) {
      amounts[i] = TN_NO_AMOUNT;
    }
  }
  return TRUE;
}

static gboolean
check_size (const TnLedger *ledger, TnSide side)
{
  const TnInput *input = &ledger->job->inputs[side];
  const TnExact limit = tn_powers_of_ten[TN_AMOUNT_DIGITS];
  TnExact total = 0;

  for (guint32 row = 0; row < ledger->n_rows[side] && total < limit; row++)
    total += ABS (tn_ledger_amount (ledger, side, row));
  return (total < limit && ledger->scale <= TN_AMOUNT_DIGITS) ||
         tn_log_fail (
           &ledger->job->log, "amountColumn",
           "The amounts in %s of %s cannot be added up exactly: at %d decimal places, their total has "
           "more than %d digits. Round the amounts of both tables first, as with round(amount, 2) in a "
           "Formula.",
           tn_named (input->schema->columns[ledger->plan->amount.columns[side]].name).text, input->label,
           ledger->scale, TN_AMOUNT_DIGITS);
}

static gboolean
read_times (gpointer context, guint32 first, guint32 count, TnWorker *worker G_GNUC_UNUSED)
{
  const Reading *reading = context;
  const TnType type = reading->ledger->plan->date.type;
  gint64 *times = reading->ledger->times[reading->side] + first;
  TnText texts[TN_BATCH];
  TnExact values[TN_BATCH];
  guint8 present[TN_BATCH] = { 0 };

  read_texts (reading, &reading->ledger->plan->date, first, count, texts);
  if (type.kind != TN_ANY)
    tn_values_exact (texts, count, type, values, present);
  for (guint32 i = 0; i < count; i++)
    times[i] = !present[i] ? TN_NO_TIME
               : type.kind == TN_DATE
                 ? (gint64) values[i] * TN_MICROSECONDS_PER_DAY
                 : (gint64) tn_floor_divide (values[i], tn_powers_of_ten[type.scale - TN_MICROSECONDS]);
  return TRUE;
}

static gboolean
read_side (TnLedger *ledger, TnSide side)
{
  const guint32 n_rows = ledger->n_rows[side];
  TnWorkers *workers = ledger->job->workers;
  Reading reading = { ledger, side };

  if ((ledger->amounts[side] = tn_new (TnExact, n_rows)) == NULL ||
      !tn_workers_span (workers, n_rows, TN_BATCH, read_amounts, &reading) || !check_size (ledger, side))
    return FALSE;
  return ledger->plan->settings->date[TN_LEFT] == NULL ||
         ((ledger->times[side] = tn_new (gint64, n_rows)) != NULL &&
          tn_workers_span (workers, n_rows, TN_BATCH, read_times, &reading));
}

gboolean
tn_ledger_init (TnLedger *ledger, const TnReconcilePlan *plan, TnJob *job)
{
  *ledger = (TnLedger){
    plan,
    job,
    { tn_chunk_n_rows (job->inputs[TN_LEFT].whole), tn_chunk_n_rows (job->inputs[TN_RIGHT].whole) },
    .ignore = plan->settings->match.ignore,
    .opposite_signs = plan->settings->opposite_signs,
  };
  ledger->scale = plan->amount.type.kind == TN_FLOAT ? find_float_scale (ledger) : plan->amount.type.scale;
  return read_side (ledger, TN_LEFT) && read_side (ledger, TN_RIGHT);
}

void
tn_ledger_clear (TnLedger *ledger)
{
  for (TnSide side = TN_LEFT; side <= TN_RIGHT; side++) {
    tn_free (ledger->amounts[side]);
    tn_free (ledger->times[side]);
  }
}

TnPhrase
tn_ledger_spell (const TnLedger *ledger, TnExact amount)
{
  TnPhrase phrase;
  phrase.text[tn_spell_exact (amount, tn_type_decimal ((guint) ledger->scale, TN_MAX_DIGITS), phrase.text)] =
    '\0';
  return phrase;
}

gboolean
tn_matches_init (TnMatches *matches, const TnLedger *ledger)
{
  *matches =
    (TnMatches){ .items = tn_new (TnMatch, MIN (ledger->n_rows[TN_LEFT], ledger->n_rows[TN_RIGHT])) };
  for (TnSide side = TN_LEFT; side <= TN_RIGHT; side++) {
    if ((matches->of_row[side] = tn_new (guint32, ledger->n_rows[side])) == NULL)
      return FALSE;
    memset (matches->of_row[side], 0xFF, ledger->n_rows[side] * sizeof (guint32));
  }
  return matches->items != NULL;
}

gboolean
tn_matches_copy (TnMatches *matches, const TnMatches *from, const TnLedger *ledger)
{
  if (!tn_matches_init (matches, ledger))
    return FALSE;
  for (TnSide side = TN_LEFT; side <= TN_RIGHT; side++)
    memcpy (matches->of_row[side], from->of_row[side], ledger->n_rows[side] * sizeof (guint32));
  memcpy (matches->items, from->items, from->count * sizeof (TnMatch));
  matches->count = from->count;
  return TRUE;
}

void
tn_matches_clear (TnMatches *matches)
{
  tn_free (matches->of_row[TN_LEFT]);
  tn_free (matches->of_row[TN_RIGHT]);
  tn_free (matches->items);
}

gboolean
tn_matches_add_passes (TnMatches *matches, const TnLedger *ledger)
{
  for (guint i = 0; i < ledger->plan->n_passes; i++)
    if (!tn_matches_add_pass (matches, ledger, &ledger->plan->passes[i], i, NULL))
      return FALSE;
  return TRUE;
}

gboolean
tn_matches_find (TnMatches *matches, const TnLedger *ledger, gboolean reports)
{
  return tn_matches_init (matches, ledger) && tn_matches_add_manual (matches, ledger, reports) &&
         tn_matches_add_passes (matches, ledger);
}
