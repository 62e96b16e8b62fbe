/* Running and moving windows. A frame is a front, whose every tail is added up, and a back, which is added up
 * as a whole. Nothing is ever subtracted, so a huge float leaves no trace once it has passed, and the least
 * value needs no search. */
#include "blocks/window/window.h"

#include "compute/order.h"
#include "values/moment.h"

/* A group's rows lie all over the table, so memory is asked for this many places early. */
#define AHEAD 32U

/* The least and the greatest are both the least of a word for the value, above the number of its row: in a
 * slice, that in the whole table and then its own. */
typedef enum { EXACT_SUM, FLOAT_SUM, LEAST } Operation;

typedef struct {
  TnWindowColumn *window;
  const TnWindowRows *rows;
  const TnChunk *table;
  Operation operation;
  const guint64 *words; /* of each row's value, for LEAST */
  const guint64 *keys;  /* of each row's place in the order, for a span */
  guint32 *days;        /* of each row's span, for months */
} Work;

static inline TnWindowValue
float_value (double floating)
{
  TnWindowValue value = { 0 };

  value.floating = floating;
  return value;
}

static void
read_batch (const Work *work, TnPicks picks, TnWindowValue *values)
{
  const TnMeasureSpec *measure = &work->window->measure;
  double floats[TN_BATCH];
  guint8 present[TN_BATCH];

  if (work->operation == LEAST) {
    for (guint32 i = 0, row = picks.first; i < picks.count; i++, row++) {
      const guint64 word = measure->function == TN_MEASURE_MIN ? work->words[row] : ~work->words[row];
      const guint64 number =
        work->rows->slice != NULL ? tn_chunk_marked_row (work->rows->job->inputs[0].whole, 0, row) : 0;

      present[i] = work->words[row] != TN_WORD_BLANK;
      values[i].exact = (TnExact) word << 63 | number << 32 | row;
    }
  } else if (measure->function == TN_MEASURE_COUNT) {
    memset (values, 0, picks.count * sizeof *values);
    memset (present, TRUE, picks.count);
    if (measure->column != TN_NO_COLUMN)
      tn_chunk_pick_filled (work->table, measure->column, picks, present);
  } else if (work->operation == FLOAT_SUM) {
    tn_chunk_pick_floats (work->table, measure->column, picks, floats, present);
    for (guint32 i = 0; i < picks.count; i++)
      values[i] = float_value (floats[i]);
  } else {
    tn_chunk_pick_exact (work->table, measure->column, picks, work->window->type, &values->exact, present);
  }
  for (guint32 i = 0; i < picks.count; i++)
    if (!present[i])
      values[i].exact = TN_WINDOW_BLANK;
}

static void
measure_months (const Work *work, TnPicks picks)
{
  const TnSortKey *key = work->rows->order->keys;
  const TnInterval away = { .months = (TnExact) work->window->months * (key->descending ? 1 : -1) };
  TnWords dates;

  tn_chunk_pick_words (work->rows->job->inputs[0].whole, key->column, picks, key->type, &dates);
  for (guint32 i = 0; i < picks.count; i++) {
    const TnExact end = tn_moment_add ((TnExact) dates.values[i] * TN_DAY, away);
    work->days[picks.first + i] =
      tn_moment_exists (end) ? (guint32) ABS (tn_moment_day (end) - dates.values[i]) : G_MAXUINT32;
  }
}

static gboolean
read_span (gpointer context, guint32 first, guint32 count, G_GNUC_UNUSED TnWorker *worker)
{
  const Work *work = context;

  for (guint32 at = first; at < first + count; at += TN_BATCH) {
    const TnPicks picks = { at, .count = MIN (TN_BATCH, first + count - at) };

    read_batch (work, picks, work->window->values + at);
    if (work->days != NULL)
      measure_months (work, picks);
  }
  return TRUE;
}

static inline TnWindowTotal
total_of (TnWindowValue value)
{
  /* Read as a TnFloatSum, a float value is that sum with nothing lost. */
  return value.exact == TN_WINDOW_BLANK ? (TnWindowTotal){ .count = 0 }
                                        : (TnWindowTotal){ .exact = value.exact, .count = 1 };
}

G_ALWAYS_INLINE static inline TnWindowTotal
total_plus (const Work *work, Operation operation, TnWindowTotal total, TnWindowTotal more)
{
  if (operation == LEAST) {
    total.exact = total.count == 0 || (more.count > 0 && more.exact < total.exact) ? more.exact : total.exact;
  } else if (operation == FLOAT_SUM) {
    tn_float_sum_add (&total.floating, more.floating.sum);
    total.floating.lost += more.floating.lost;
  } else if (__builtin_add_overflow (total.exact, more.exact, &total.exact) ||
             total.exact == TN_WINDOW_BLANK) {
    g_atomic_int_set (&work->window->overflowed, TRUE);
  }
  total.count += more.count;
  return total;
}

G_ALWAYS_INLINE static inline TnWindowValue
total_result (const TnWindowColumn *window, Operation operation, TnWindowTotal total)
{
  const gboolean is_mean = window->measure.function == TN_MEASURE_MEAN;

  if (window->measure.function == TN_MEASURE_COUNT)
    return (TnWindowValue){ total.count };
  if (total.count == 0)
    return (TnWindowValue){ TN_WINDOW_BLANK };
  if (operation == FLOAT_SUM)
    return float_value (tn_float_sum_value (total.floating) / (is_mean ? total.count : 1));
  return is_mean ? float_value (tn_exact_mean (total.exact, total.count, window->type.scale))
                 : (TnWindowValue){ total.exact };
}

static inline TnWindowTotal
enter (const Work *work, const guint32 *rows, guint32 place)
{
  const guint32 later = rows[MIN (place + AHEAD, work->rows->n_rows - 1)];

  __builtin_prefetch (&work->window->values[later], 1);
  if (work->keys != NULL)
    __builtin_prefetch (&work->keys[later]);
  return total_of (work->window->values[rows[place]]);
}

static inline gboolean
is_out_of_reach (const Work *work, const guint32 *rows, guint32 earlier, guint32 place)
{
  if (work->keys == NULL)
    return place - earlier >= work->window->reach;

  const guint64 a = work->keys[rows[earlier]], b = work->keys[rows[place]];
  return MAX (a, b) - MIN (a, b) >= (work->days != NULL ? work->days[rows[place]] : work->window->span);
}

G_ALWAYS_INLINE static inline void
make_front (const Work *work, Operation operation, TnWindowTotal *totals, guint32 count)
{
  for (guint32 i = count; i > 1; i--)
    totals[i - 2] = total_plus (work, operation, totals[i - 2], totals[i - 1]);
}

/* The frame is from `low` up to `high`, and its back begins at `middle`. `totals` begins at place `base`. A
 * later slice goes on with the same front and back, so that floats add up as they would in one piece. */
G_ALWAYS_INLINE static inline void
slide_over_group (const Work *work, Operation operation, guint32 group, TnWindowTotal *totals)
{
  TnWindowColumn *window = work->window;
  const TnSlice own = tn_window_own_places (work->rows, group);
  const guint32 *rows = work->rows->order->rows;
  const guint32 start = own.n_earlier > 0 && totals == NULL && operation == LEAST ? 0 : own.start,
                end = own.end;
  TnWindowValue *values = window->values;
  guint32 low = start - window->n_in_frame, base = low, middle = start - window->n_in_back, high = low;
  TnWindowTotal back = totals == NULL ? window->latest : (TnWindowTotal){ .count = 0 };

  for (; totals != NULL && high < start; high++) {
    totals[high - base] = enter (work, rows, high);
    back = high < middle ? back : total_plus (work, operation, back, totals[high - base]);
  }
  if (totals != NULL)
    make_front (work, operation, totals, middle - low);
  for (guint32 place = start; place < end; place++) {
    if (work->keys != NULL && work->keys[rows[place]] == TN_WORD_BLANK) {
      values[rows[place]].exact = TN_WINDOW_BLANK;
      continue;
    }
    for (; high <= place ||
           (work->keys != NULL && high < end && work->keys[rows[high]] == work->keys[rows[place]]);
         high++) {
      const TnWindowTotal entering = enter (work, rows, high);

      back = total_plus (work, operation, back, entering);
      if (totals != NULL)
        totals[high - base] = entering;
    }
    while (totals != NULL && is_out_of_reach (work, rows, low, place))
      low++;
    if (low > middle) {
      memmove (totals, totals + (low - base), (high - low) * sizeof *totals);
      make_front (work, operation, totals, high - low);
      base = low;
      middle = high;
      back = (TnWindowTotal){ .count = 0 };
    }
    values[rows[place]] = total_result (
      work->window, operation, low < middle ? total_plus (work, operation, totals[low - base], back) : back);
  }
  if (work->rows->slice != NULL && totals != NULL) {
    window->n_in_frame = high - low;
    window->n_in_back = high - middle;
  } else if (work->rows->slice != NULL && operation != LEAST) {
    window->latest = back;
  }
}

static gboolean
slide_span (gpointer context, guint32 first, guint32 count, G_GNUC_UNUSED TnWorker *worker)
{
  const Work *work = context;
  const guint32 *starts = work->rows->starts;
  guint32 end_group, largest = 1;
  const guint32 first_group = tn_window_groups_in (work->rows, first, count, &end_group);
  tn_autofree TnWindowTotal *totals = NULL;

  for (guint32 group = first_group; group < end_group; group++)
    largest = MAX (largest, starts[group + 1] - starts[group]);
  if (work->window->function == TN_WINDOW_MOVING &&
      (totals = tn_new (TnWindowTotal, MIN (largest, 2 * (gsize) work->window->reach + 1))) == NULL)
    return FALSE;
  for (guint32 group = first_group; group < end_group; group++) {
    if (work->operation == EXACT_SUM)
      slide_over_group (work, EXACT_SUM, group, totals);
    else
      slide_over_group (work, work->operation, group, totals);
  }
  return TRUE;
}

static gboolean
name_rows (gpointer context, guint32 first, guint32 count, G_GNUC_UNUSED TnWorker *worker)
{
  const TnWindowColumn *window = context;

  for (guint32 row = first; row < first + count; row++)
    window->numbers[row] =
      window->values[row].exact != TN_WINDOW_BLANK ? (guint32) window->values[row].exact : TN_NO_ROW;
  return TRUE;
}

static gboolean
read_keys (const TnWindowRows *rows, guint64 *keys)
{
  const TnSortKey *key = rows->order->keys;
  g_autoptr (TnOrder) order =
    tn_order_new (rows->job->inputs[0].whole, key->column, key->type, rows->job->workers, keys);

  return order != NULL &&
         (key->type.kind == TN_TEXT || tn_order_is_linear (order) ||
          tn_log_fail (&rows->job->log, "orderBy",
                       "span-keys-too-far-apart|The values of `orderBy` lie too far apart, for the digits "
                       "that they have, to measure a `span` among them. Round them first."));
}

gboolean
tn_window_slide (TnWindowColumn *window, const TnWindowRows *rows, const TnChunk *table)
{
  TnWorkers *workers = rows->job->workers;
  const gboolean picks = tn_measure_picks_a_cell (window->measure.function);
  const gboolean adds_floats = window->type.kind == TN_FLOAT && window->measure.function != TN_MEASURE_COUNT;
  tn_autofree guint64 *words = picks ? tn_new (guint64, rows->n_rows) : NULL;
  tn_autofree guint64 *keys = window->span > 0 ? tn_new (guint64, rows->n_rows) : NULL;
  tn_autofree guint32 *days = window->months > 0 ? tn_new (guint32, rows->n_rows) : NULL;
  g_autoptr (TnOrder) order =
    words != NULL
      ? tn_order_new (table, window->measure.column,
                      window->type.kind != TN_ANY ? window->type : tn_type_of (TN_TEXT), workers, words)
      : NULL;
  Work work = { window, rows, table, picks ? LEAST : adds_floats ? FLOAT_SUM : EXACT_SUM, words, keys, days };

  if ((picks && order == NULL) || (window->months > 0 && days == NULL) ||
      (window->span > 0 && (keys == NULL || !read_keys (rows, keys))) ||
      (window->values = tn_new (TnWindowValue, rows->n_rows)) == NULL ||
      !tn_workers_span (workers, rows->n_rows, TN_WINDOW_SPAN, read_span, &work) ||
      !tn_workers_span (workers, rows->n_rows, TN_WINDOW_SPAN, slide_span, &work))
    return FALSE;
  if (window->overflowed)
    return tn_fail_too_large (&rows->job->log, "columns", window->name, window->measure.result);
  for (guint32 row = 0; rows->slice != NULL && row < rows->n_rows; row++)
    if (row < rows->slice->start || row >= rows->slice->end)
      window->values[row].exact = TN_WINDOW_BLANK;
  if (!picks)
    return TRUE;

  const gboolean done = (window->numbers = tn_new (guint32, rows->n_rows)) != NULL &&
                        tn_workers_span (workers, rows->n_rows, TN_WINDOW_SPAN, name_rows, window);
  g_clear_pointer (&window->values, tn_free);
  return done;
}
