#include "engine/spill/internal.h"

/* In a row's place in the order: it comes from the second input alone, and so after all that come from the
 * first. */
#define FOLLOWING_BIT 31U
#define MOST_STRETCHES 4096U

/* Some of a part's output rows, which belong in one stretch. */
typedef struct {
  guint port;
  guint stretch;
  TnChunk *page;
} Piece;

struct TnSpill {
  TnKeyedWork work; /* first */
  TnStage *stage;
  const TnParting *parting;
  TnTable *tables[TN_MAX_PARTED];
  TnSurvey survey;
  TnBypass bypass;
  TnMessage *error; /* of the earliest row so far */

  /* An output is kept in stretches of input rows, each of which should fit in memory. */
  guint stretch_bits;
  GArray *pieces; /* of the parts that have succeeded */
};

typedef struct {
  TnPartSink sink; /* first */
  GArray *pieces;
} Results;

static void
clear_piece (gpointer piece)
{
  tn_chunk_unref (((Piece *) piece)->page);
}

static GArray *
new_pieces (void)
{
  GArray *pieces = g_array_new (FALSE, FALSE, sizeof (Piece));

  g_array_set_clear_func (pieces, clear_piece);
  return pieces;
}

gboolean
tn_spill_is_needed (const TnStage *stage, TnTable *const *tables)
{
  const TnParting *parting = &stage->plan.bindings->parting;
  gboolean is_on_disk = FALSE;
  guint64 cost = 0;

  if (!tn_parting_is_possible (parting) || stage->executor->options->in_one_piece)
    return FALSE;
  for (guint input = 0; input < stage->feeds->len; input++)
    is_on_disk |= tables[input] != NULL && tn_table_is_on_disk (tables[input]);
  for (guint input = 0; is_on_disk && input < stage->feeds->len; input++)
    cost += tables[input] != NULL ? tn_table_cost (tables[input]) : 0;
  return stage->has_outgrown || tn_memory_forced_part () > 0 ||
         (is_on_disk && cost > tn_memory_available () / 2);
}

TnCells *
tn_find_places (const TnChunk *chunk, guint leading)
{
  TnCells *places = tn_numbers_new (tn_chunk_n_rows (chunk));

  for (guint32 row = 0; places != NULL && row < places->n_rows; row++) {
    const guint32 own = tn_chunk_marked_row (chunk, leading, row);
    const guint32 place =
      own != TN_NO_ROW ? own : tn_chunk_marked_row (chunk, 1 - leading, row) | 1U << FOLLOWING_BIT;

    g_assert (place != TN_NO_ROW);
    places->typed->values[row] = place;
  }
  return places;
}

/* Rows with one place come from one thread, in their order, so the order of the pieces does not matter. */
static gboolean
take (TnPartSink *sink, guint port, const TnChunk *chunk)
{
  const TnSpill *spill = (const TnSpill *) sink->work;
  g_autoptr (TnCells) places = tn_find_places (chunk, spill->parting->leading);
  g_autoptr (TnChunk) placed = tn_bypass_leave_out (&spill->bypass, port, chunk);

  if (places == NULL)
    return FALSE;
  tn_chunk_add_cells (placed, places);
  for (guint32 first = 0, end = 0; first < places->n_rows; first = end) {
    const gint64 stretch = places->typed->values[first] >> spill->stretch_bits;

    while (end < places->n_rows && places->typed->values[end] >> spill->stretch_bits == stretch)
      end++;

    g_autoptr (TnChunk) rows = tn_chunk_slice (placed, first, end - first);
    const Piece piece = { port, (guint) stretch, tn_chunk_store (rows) };
    if (piece.page == NULL)
      return FALSE;
    pthread_mutex_lock (&sink->work->lock);
    g_array_append_val (((Results *) sink)->pieces, piece);
    pthread_mutex_unlock (&sink->work->lock);
  }
  return TRUE;
}

static void
forget (TnPartSink *sink)
{
  g_array_set_size (((Results *) sink)->pieces, 0);
}

/* With room, the first row's error would have been the one. So the other parts still run, if it names a row.
 */
static TnPartOutcome
visit_part (TnKeyedWork *work, const TnInputPart *part, TnWorkers *workers)
{
  TnSpill *spill = (TnSpill *) work;
  g_autoptr (GArray) pieces = new_pieces ();
  Results results = { { take, forget, work }, pieces };
  g_auto (TnLog) log = { 0 };
  const gboolean is_done = tn_run_part (spill->stage, part, workers, &results.sink, &log);
  const TnMessage *error = is_done ? NULL : tn_log_find (&log, TN_ERROR);

  if (!is_done && (error == NULL || tn_message_is_about_memory (error)))
    return tn_workers_cancelled (workers) ? TN_PART_FAILED : TN_PART_TOO_LARGE;
  pthread_mutex_lock (&work->lock);
  g_array_append_vals (spill->pieces, pieces->data, pieces->len);
  g_array_set_clear_func (pieces, NULL);
  if (error != NULL && (spill->error == NULL || error->place < spill->error->place)) {
    g_clear_pointer (&spill->error, tn_message_free);
    spill->error = tn_message_copy (error);
  }
  pthread_mutex_unlock (&work->lock);
  return error == NULL || error->place > 0 ? TN_PART_DONE : TN_PART_FAILED;
}

static TnPartOutcome
visit_counting (TnKeyedWork *work, const TnInputPart *part, TnWorkers *workers)
{
  const TnParting *parting = ((TnSpill *) work)->parting;
  g_autoptr (GPtrArray) firsts = tn_find_firsts (part->tables[0], parting->counted, parting->listed, workers);

  if (firsts == NULL)
    return TN_PART_FAILED;
  return visit_part (
    work, &(TnInputPart){ { part->tables[0] }, TRUE, .firsts = (guint8 *const *) firsts->pdata }, workers);
}

static TnPartOutcome
visit (TnKeyedWork *work, const TnInputPart *part, TnWorkers *workers)
{
  TnStage *stage = ((TnSpill *) work)->stage;

  if (part->has_one_key && ((TnSpill *) work)->parting->counted != NULL &&
      tn_table_cost (part->tables[0]) > tn_spill_allowance (workers))
    return visit_counting (work, part, workers);
  if (work->n_inputs == 1 || !tn_slices_are_needed (stage, part))
    return visit_part (work, part, workers);

  g_autoptr (TnSlicer) slicer = tn_slicer_new (stage, part, &((TnSpill *) work)->parting->slicing, 0);
  return slicer != NULL ? tn_slicer_visit (slicer, work, visit_part, workers) : TN_PART_FAILED;
}

static void
free_spill (TnSpill *spill)
{
  for (guint input = 0; input < spill->work.n_inputs; input++) {
    tn_table_unref (spill->tables[input]);
    g_free ((guint8 *) spill->work.needed[input]);
  }
  tn_survey_clear (&spill->survey);
  g_clear_pointer (&spill->error, tn_message_free);
  g_array_unref (spill->pieces);
  tn_bypass_clear (&spill->bypass);
  g_free (spill);
}

static guint
choose_stretch_bits (const TnSpill *spill)
{
  guint64 cost = 1, n_rows = 1;

  for (guint input = 0; input < spill->work.n_inputs; input++)
    n_rows = MAX (n_rows, spill->tables[input]->n_rows);
  for (guint input = 0; input < spill->work.n_inputs; input++)
    cost += spill->tables[input]->n_rows > 0
              ? tn_table_cost (spill->tables[input]) / spill->tables[input]->n_rows
              : 0;

  const guint64 fitting = tn_spill_allowance (spill->work.workers) * 3 / 4 / cost;
  return g_bit_storage (MAX (fitting, n_rows / MOST_STRETCHES)) - 1;
}

gboolean
tn_spill_begin (TnStage *stage, TnTable *const *tables)
{
  TnSpill *spill = stage->spill = g_new (TnSpill, 1);
  gboolean any_is_whole = FALSE;

  *spill = (TnSpill){ { visit, stage->feeds->len, .workers = stage->job.workers },
                      stage,
                      &stage->plan.bindings->parting,
                      .pieces = new_pieces () };
  stage->free_spill = free_spill;
  stage->job.survey = &spill->survey;
  tn_bypass_choose (&spill->bypass, stage, tables[spill->parting->leading]);
  for (guint input = 0; input < stage->feeds->len; input++) {
    spill->tables[input] = tn_table_ref (tables[input]);
    spill->work.rules[input] = spill->parting->rules[input];
    spill->work.needed[input] = tn_bypass_list_needed (&spill->bypass, stage, input);
    any_is_whole |= spill->work.is_held[input] =
      tn_flow_is_whole (tn_stage_feed (stage, input)->flow, &stage->plan);
  }
  spill->work.is_held[0] |= !any_is_whole;
  spill->work.needs_partner = stage->feeds->len > 1 && stage->plan.bindings->inputs[1].needs_partner;
  spill->survey.whole = stage->state;
  return tn_survey_make (&spill->survey, spill->parting, tables, stage->job.workers);
}

gboolean
tn_spill_run (TnSpill *spill)
{
  if (spill->parting->order != NULL)
    return TRUE;
  spill->stretch_bits = choose_stretch_bits (spill);

  const gboolean is_done = tn_for_each_part (&spill->work, spill->tables) && spill->error == NULL;
  if (spill->error != NULL)
    tn_log_add (&spill->stage->job.log, g_steal_pointer (&spill->error));
  return is_done;
}

static int
compare_pieces (gconstpointer a, gconstpointer b)
{
  const Piece *first = a, *second = b;
  return (first->stretch > second->stretch) - (first->stretch < second->stretch);
}

static gboolean
send_stretches (TnSpill *spill, guint port, TnSpillSender send)
{
  TnSchema *schema = spill->stage->job.outputs[port].schema;
  const TnTable *cuts = spill->bypass.origins[port] != NULL ? spill->bypass.table : NULL;
  const TnSortKey place = { schema->n_columns, tn_type_of (TN_INTEGER), FALSE };
  g_autoptr (GPtrArray) stretches = g_ptr_array_new ();

  for (guint i = 0, latest = 0; i < spill->pieces->len; i++) {
    Piece *piece = &g_array_index (spill->pieces, Piece, i);

    if (piece->port != port)
      continue;
    if (stretches->len == 0 || piece->stretch != latest)
      g_ptr_array_add (stretches, tn_table_new (schema));
    latest = piece->stretch;
    tn_table_append (stretches->pdata[stretches->len - 1], piece->page);
    g_clear_pointer (&piece->page, tn_chunk_unref);
  }
  return tn_send_sorted (
    &(TnSorting){ &place, 1, schema->n_columns + (cuts != NULL), send, spill->stage, port, .cuts = cuts },
    (TnTable **) stretches->pdata, stretches->len);
}

gboolean
tn_spill_send (TnSpill *spill, TnSpillSender send)
{
  TnStage *stage = spill->stage;
  const TnRowOrder *order = spill->parting->order;

  if (order != NULL)
    return tn_send_sorted (&(TnSorting){ order->keys, order->n_keys, stage->job.outputs[0].schema->n_columns,
                                         send, .stage = stage },
                           spill->tables, 1);

  /* GLib's sort is stable. */
  g_array_sort (spill->pieces, compare_pieces);
  for (guint port = 0; port < stage->n_outlets; port++)
    if (!send_stretches (spill, port, send))
      return FALSE;
  return TRUE;
}

TnChunk *
tn_spill_complete (const TnSpill *spill, guint port, TnChunk *rows)
{
  return spill->bypass.origins[port] != NULL ? tn_bypass_put_back (&spill->bypass, port, rows)
                                             : tn_chunk_ref (rows);
}
