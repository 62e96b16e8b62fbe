#include "base/phrase.h"
#include "blocks/shape/grouping.h"
#include "blocks/shape/naming.h"
#include "blocks/shape/records.h"

typedef enum { KEEP_FIRST, KEEP_LAST } Keep;
enum { RESULT, DUPLICATES };

struct TnSettings {
  TnList by;
  Keep keep;
};

/* Some rows, with the id of each one's group. */
struct TnParcel {
  TnChunk *chunk;
  guint32 *ids;
};

/* Rows that wait for the end of the table. Without ids, all of them are in the result. */
typedef struct {
  TnParcel rows;
  guint32 first_row;
} Held;

struct TnState {
  Keep keep;
  TnGrouping grouping;
  TnIdRecords chosen; /* for each group, the number of its row, from 1 */
  GArray *held;
  guint32 n_rows, n_groups;
};

static const TnChoice keeps[] = {
  { "first", N_("First"), .help = N_("The first row of each set of duplicates.") },
    { "last", N_("Last"), .help = N_("The last row of each set of duplicates.") }, { 0 },
    };

static const TnSetting declared[] = {
  { "by",
    N_("Compare"), TN_SETTING_LIST, offsetof (TnSettings, by), .item = &tn_column_item,
        .help = N_("Rows that agree in these columns are duplicates. With none, every column counts.") },
    { "keep", N_("Keep"), TN_SETTING_CHOICE, offsetof (TnSettings, keep), .choices = keeps,
                  .fallback = "\"first\"", .help = N_("Which of the duplicates stays.") },
      { 0 },
    };

static const TnPort outputs[] = {
  [RESULT] = { "result", .label = N_("result") },
               [DUPLICATES] = { "duplicates", N_("duplicates"), .leftover = TRUE }, { 0 },
               };

static char *
describe (const TnSettings *settings)
{
  g_autofree char *by = tn_join_columns (settings->by);
  return *by == '\0' ? g_strdup ("whole rows") : g_strdup_printf ("%s by %s", keeps[settings->keep].name, by);
}

static gboolean
plan (TnJob *job, TnState *state, const TnSettings *settings)
{
  if (!tn_grouping_bind (&state->grouping, job, settings->by, "by"))
    return FALSE;
  for (guint port = RESULT; port <= DUPLICATES; port++) {
    tn_job_carry_all (job, port, 0);
    for (guint i = 0; i < state->grouping.n_parts; i++)
      job->outputs[port].schema->columns[state->grouping.parts[i].column].role = TN_ROLE_KEY;
  }
  for (guint column = 0; settings->by.length == 0 && column < job->inputs[0].schema->n_columns; column++)
    tn_grouping_add (&state->grouping, job, column, "by");
  state->keep = settings->keep;
  job->traced = TRUE;
  return TRUE;
}

static void
clear_parcel (gpointer data)
{
  TnParcel *parcel = data;

  g_clear_pointer (&parcel->chunk, tn_chunk_unref);
  tn_free (parcel->ids);
}

static void
free_parcel (TnParcel *parcel)
{
  clear_parcel (parcel);
  g_free (parcel);
}

static gboolean
prepare (TnJob *job, TnState *state)
{
  state->chosen.size = sizeof (guint32);
  state->held = g_array_new (FALSE, FALSE, sizeof (Held));
  g_array_set_clear_func (state->held, clear_parcel);
  tn_grouping_watch (&state->grouping, job);
  return tn_grouping_start (&state->grouping, job);
}

static gboolean
take_chunk (TnStep *step, TnState *state, TnChunk *chunk)
{
  const guint32 n_rows = tn_chunk_n_rows (chunk);
  TnParcel *parcel = g_new (TnParcel, 1);

  *parcel = (TnParcel){ tn_chunk_ref (chunk), tn_new (guint32, n_rows) };
  if (parcel->ids != NULL && tn_grouping_identify (&state->grouping, step, chunk, parcel->ids))
    return tn_step_defer (step, parcel, (gsize) n_rows * tn_chunk_n_columns (chunk) * sizeof (TnText));
  free_parcel (parcel);
  return FALSE;
}

/* Lists the rows that begin a group. */
static guint32
choose_rows (TnState *state, const TnParcel *parcel, guint32 *fresh)
{
  const guint32 n_rows = tn_chunk_n_rows (parcel->chunk), before = state->n_rows;
  const gboolean replaces = state->keep == KEEP_LAST;
  const TnIdRecords records = state->chosen;
  guint32 n_fresh = 0;

  for (guint32 row = 0; row < n_rows; row++) {
    guint32 *chosen = tn_id_records_at (&records, parcel->ids[row]);
    const guint32 earlier = *chosen;
    *chosen = earlier == 0 || replaces ? before + row + 1 : earlier;
    fresh[n_fresh] = row;
    n_fresh += earlier == 0;
  }
  return n_fresh;
}

/* Those rows; as a copy where they are few, so that the rest of the chunk can go. */
static TnChunk *
keep_rows (const TnJob *job, const TnChunk *chunk, const guint32 *rows, guint32 count)
{
  g_autoptr (TnChunk) taken = tn_chunk_take (chunk, rows, count);

  if (taken == NULL || job->keeps_rows || count > tn_chunk_n_rows (chunk) / 2)
    return g_steal_pointer (&taken);
  g_autoptr (TnCells) cells = tn_chunk_copy_cells (taken);
  return cells != NULL ? tn_chunk_new_from_cells (cells) : NULL;
}

static gboolean
gather (TnJob *job, TnState *state, TnParcel *parcel)
{
  const guint32 n_rows = tn_chunk_n_rows (parcel->chunk);
  tn_autofree guint32 *fresh = tn_new (guint32, n_rows);
  Held held = { .first_row = state->n_rows };

  if (fresh == NULL || !tn_id_records_cover (&state->chosen, parcel->ids, n_rows))
    return FALSE;
  const guint32 n_fresh = choose_rows (state, parcel, fresh);
  state->n_rows += n_rows;
  state->n_groups += n_fresh;

  if (state->keep == KEEP_LAST || job->outputs[DUPLICATES].wanted)
    held.rows = (TnParcel){ g_steal_pointer (&parcel->chunk), g_steal_pointer (&parcel->ids) };
  else if (n_fresh == 0)
    return TRUE;
  else
    held.rows.chunk = keep_rows (job, parcel->chunk, fresh, n_fresh);
  g_array_append_val (state->held, held);
  return held.rows.chunk != NULL;
}

static gboolean
finish (TnJob *job, TnState *state)
{
  if (state->n_groups < state->n_rows)
    tn_log_note (&job->log, NULL, "Set aside %s of %s; the \"duplicates\" output has them.",
                 tn_counted (state->n_rows - state->n_groups, "duplicate", "duplicates").text,
                 tn_counted (state->n_rows, "row", "rows").text);
  job->n_tasks = state->held->len;
  return tn_grouping_report (&state->grouping, job);
}

static gboolean
emit_port (TnStep *step, const TnState *state, const Held *held, guint port)
{
  const guint32 n_rows = tn_chunk_n_rows (held->rows.chunk);
  guint32 count = 0;

  if (!step->job->outputs[port].wanted)
    return TRUE;
  guint32 *rows = tn_arena_new (&step->worker->arena, guint32, n_rows);
  for (guint32 row = 0; row < n_rows; row++) {
    const guint32 *chosen = tn_id_records_at (&state->chosen, held->rows.ids[row]);
    rows[count] = row;
    count += (*chosen == held->first_row + row + 1) == (port == RESULT);
  }
  return count == 0 || tn_step_emit (step, port, tn_chunk_take (held->rows.chunk, rows, count));
}

static gboolean
generate (TnStep *step, TnState *state, gsize task)
{
  Held *held = &g_array_index (state->held, Held, task);

  if (held->rows.ids == NULL)
    return tn_step_emit (step, RESULT, g_steal_pointer (&held->rows.chunk));
  return emit_port (step, state, held, RESULT) && emit_port (step, state, held, DUPLICATES);
}

static void
clear (TnState *state)
{
  tn_grouping_clear (&state->grouping);
  tn_id_records_clear (&state->chosen);
  g_clear_pointer (&state->held, g_array_unref);
}

const TnBlock tn_block_distinct = {
  .name = "distinct",
  .title = N_("Distinct"),
  .summary = N_("Keeps one of each set of duplicate rows."),
  .help = N_("Every row goes to one of the two outputs, unchanged and in its order. Values are compared as in a "
             "join, so 1 equals 1.0 and letter case counts, but here a blank equals a blank.\n\n"
             "To keep the latest row for each customer, sort by date first and keep the last."),
  .aliases = TN_NAMES ("unique", "remove duplicates", "deduplicate", "drop_duplicates"),
  .category = TN_CATEGORY_SHAPE,
  .inputs = tn_streamed_table,
  .outputs = outputs,
  .settings = declared,
  .settings_size = sizeof (TnSettings),
  .state_size = sizeof (TnState),
  .example = {
    .settings = "{\"by\": [\"customer\"], \"keep\": \"last\"}",
    .inputs = { "customer,city\nAda,Leeds\nBo,York\nAda,Bath\n" },
    .result = "customer,city\nBo,York\nAda,Bath\n",
  },
  .describe = describe,
  .plan = plan,
  .prepare = prepare,
  .step = take_chunk,
  .gather = gather,
  .finish = finish,
  .generate = generate,
  .clear = clear,
  .free_parcel = free_parcel,
};
