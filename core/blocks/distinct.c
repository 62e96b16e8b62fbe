#include "aggregation/grouping.h"
#include "aggregation/records.h"
#include "aggregation/sql.h"
#include "block/action.h"
#include "block/naming.h"
#include "matching/settings.h"
#include "platform/turn.h"

typedef enum { KEEP_FIRST, KEEP_LAST } Keep;
enum { RESULT, DUPLICATES };

typedef struct {
  TnList by;
  Keep keep;
  guint ignore; /* TnIgnore */
} DistinctSettings;

/* To keep the first, rows stream through and only their keys stay. To keep the last takes the whole table. */
typedef struct {
  const DistinctSettings *settings;
  TnGrouping grouping;
  TnGroups *groups; /* of the whole table, to keep the last */
  TnIdRecords seen; /* a byte for each group, to keep the first */
  TnTurn turn;      /* of rows, at `seen` */
  guint32 n_alike;  /* all its rows, where they have one key and the last is kept */
  gboolean prepared;
  guint64 n_rows, n_duplicates;
} DistinctState;

static const TnChoice keeps[] = {
  { "first", N_ ("First"), .help = N_ ("The first row of each set of duplicates.") },
  { "last", N_ ("Last"), .help = N_ ("The last row of each set of duplicates.") },
  { 0 },
};

static const TnSetting declared[] = {
  { "by", N_ ("Compare"), TN_SETTING_LIST, offsetof (DistinctSettings, by), .item = &tn_column_item,
    .help = N_ ("Rows that agree in these columns are duplicates. With none, every column counts.") },
  { "keep", N_ ("Keep"), TN_SETTING_CHOICE, offsetof (DistinctSettings, keep), .choices = keeps,
    .fallback = "\"first\"", .help = N_ ("Which of the duplicates stays.") },
  { "ignore", N_ ("Ignore"), TN_SETTING_FLAGS, offsetof (DistinctSettings, ignore),
    .choices = tn_ignore_choices, .fallback = "[]",
    .help = N_ ("Differences in text that do not count. The rows stay as they are.") },
  { 0 },
};

static const TnPort outputs[] = {
  [RESULT] = { "result", .label = N_ ("result") },
  [DUPLICATES] = { "duplicates", N_ ("duplicates"), .leftover = TRUE },
  { 0 },
};

static char *
describe (const DistinctSettings *settings)
{
  g_autofree char *by = tn_join_columns (settings->by);
  return *by == '\0' ? g_strdup ("whole rows") : g_strdup_printf ("%s by %s", keeps[settings->keep].name, by);
}

static gboolean
plan (TnPlan *plan, DistinctState *state, const DistinctSettings *settings)
{
  if (!tn_grouping_bind (&state->grouping, plan, settings->by, "by"))
    return FALSE;
  for (guint port = RESULT; port <= DUPLICATES; port++) {
    tn_plan_carry_all (plan, port, 0);
    for (guint i = 0; i < state->grouping.n_parts; i++)
      plan->outputs[port].schema->columns[state->grouping.parts[i].column].role = TN_ROLE_KEY;
  }
  for (guint column = 0; settings->by.length == 0 && column < plan->inputs[0].schema->n_columns; column++)
    tn_grouping_add (&state->grouping, plan, column, "by");
  for (guint i = 0; i < state->grouping.n_parts; i++)
    state->grouping.parts[i].ignore = settings->ignore;
  if (settings->keep == KEEP_LAST && plan->part != NULL && plan->part->has_one_key)
    state->n_alike = plan->part->tables[0]->n_rows;
  plan->wants_whole = settings->keep == KEEP_LAST && state->n_alike == 0;
  tn_plan_allow_parts (plan, (TnParting){ .rules = { tn_grouping_rule (&state->grouping) } });
  state->settings = settings;
  plan->traced = TRUE;
  return TRUE;
}

static gboolean
prepare (TnJob *job, DistinctState *state)
{
  tn_turn_init (&state->turn);
  state->prepared = TRUE;
  tn_id_records_reserve (&state->seen, 1);
  if (job->inputs[0].whole != NULL)
    return (state->groups = tn_grouping_list (&state->grouping, job)) != NULL;
  tn_grouping_watch (&state->grouping, job);
  return tn_grouping_start (&state->grouping, job);
}

static gboolean
mark_firsts (const TnStep *step, DistinctState *state, const TnChunk *chunk, guint8 *repeated)
{
  const guint32 n_rows = tn_chunk_n_rows (chunk);
  guint32 *ids = tn_arena_new (&step->worker->arena, guint32, n_rows);
  gboolean marked = tn_grouping_identify (&state->grouping, step, chunk, ids);

  tn_turn_enter (&state->turn, step->first_row);
  marked = marked && tn_id_records_cover (&state->seen, ids, n_rows);
  const TnIdRecords records = state->seen;
  for (guint32 row = 0; marked && row < n_rows; row++)
    __builtin_prefetch (tn_id_records_at (&records, ids[row]), 1);
  for (guint32 row = 0; marked && row < n_rows; row++) {
    guint8 *seen = tn_id_records_at (&records, ids[row]);
    repeated[row] = *seen;
    *seen = TRUE;
  }
  tn_turn_pass_many (&state->turn, step->first_row, n_rows);
  return marked;
}

static void
mark_lasts (const TnGroups *groups, guint32 first, guint32 n_rows, guint8 *repeated)
{
  for (guint32 row = first; row < first + n_rows; row++)
    repeated[row - first] = groups->rows[groups->starts[groups->ids[row] + 1] - 1] != row;
}

static gboolean
take_chunk (TnStep *step, DistinctState *state, TnChunk *chunk)
{
  const guint32 n_rows = tn_chunk_n_rows (chunk);
  guint8 *repeated = tn_arena_new (&step->worker->arena, guint8, n_rows);
  guint32 *rows[] = { tn_arena_new (&step->worker->arena, guint32, n_rows),
                      tn_arena_new (&step->worker->arena, guint32, n_rows) };
  guint32 n_kept = 0;

  if (state->groups != NULL)
    mark_lasts (state->groups, (guint32) step->first_row, n_rows, repeated);
  else if (state->n_alike > 0)
    ((guint8 *) memset (repeated, TRUE, n_rows))[n_rows - 1] = step->first_row + n_rows < state->n_alike;
  else if (!mark_firsts (step, state, chunk, repeated))
    return FALSE;

  for (guint32 row = 0; row < n_rows; row++) {
    rows[RESULT][n_kept] = rows[DUPLICATES][row - n_kept] = row;
    n_kept += !repeated[row];
  }
  __atomic_fetch_add (&state->n_rows, n_rows, __ATOMIC_RELAXED);
  __atomic_fetch_add (&state->n_duplicates, n_rows - n_kept, __ATOMIC_RELAXED);
  return tn_step_emit (step, RESULT, tn_chunk_take (chunk, rows[RESULT], n_kept)) &&
         (!step->job->outputs[DUPLICATES].wanted ||
          tn_step_emit (step, DUPLICATES, tn_chunk_take (chunk, rows[DUPLICATES], n_rows - n_kept)));
}

static gboolean
conclude (TnJob *job, DistinctState *state)
{
  job->serial_microseconds = state->turn.microseconds;
  if (state->n_duplicates > 0)
    tn_log_note (&job->log, NULL, "duplicates-set-aside|Set aside %s among %s; see the `duplicates` output.",
                 TN_COUNTED (state->n_duplicates, "%s duplicate", "%s duplicates"),
                 TN_COUNTED (state->n_rows, "%s row", "%s rows"));
  return state->groups != NULL || tn_grouping_report (&state->grouping, job);
}

static gboolean
absorb (G_GNUC_UNUSED TnJob *job, DistinctState *state, DistinctState *all)
{
  all->n_rows += state->n_rows;
  all->n_duplicates += state->n_duplicates;
  return TRUE;
}

static void
clear (DistinctState *state)
{
  tn_grouping_clear (&state->grouping);
  tn_groups_free (state->groups);
  tn_id_records_clear (&state->seen);
  if (state->prepared)
    tn_turn_clear (&state->turn);
}

static void
to_sql (TnSqlJob *step, const DistinctState *state)
{
  const DistinctSettings *settings = state->settings;
  TnSql *sql = step->sql;
  TnSqlTable *table = step->inputs;
  const char *keys = tn_grouping_to_sql (sql, table, state->grouping.parts, state->grouping.n_parts);

  tn_sql_settle (sql, table, "keys");
  const char *over = tn_sql_over (sql, keys, tn_sql_order_by (sql, table, settings->keep == KEEP_LAST), NULL);
  const char *place = tn_sql_hold (sql, table, "place", tn_sqlf (sql, "rank() %s", over));
  tn_sql_settle (sql, table, "numbered");
  for (guint port = 0; port < 2; port++)
    tn_sql_job_give_rows (step, port, table,
                          tn_sqlf (sql, "%s\nWHERE %s %c 1", table->name, place, "=>"[port]));
}

static gboolean
keep_distinct (const TnAct *act, json_object *settings)
{
  const gboolean is_new = tn_settings_are_new (settings);

  if (tn_act_leaves_columns (act))
    json_object_object_add (settings, "by", tn_act_names (act));
  return is_new;
}

static const TnAction actions[] = {
  { "distinct", N_ ("Remove Duplicates"), TN_MENU_ROWS, .apply = keep_distinct },
  { 0 },
};

const TnBlock tn_block_distinct = {
  .name = "distinct",
  .title = N_("Distinct"),
  .summary = N_("Keeps one of each set of duplicate rows."),
  .help = N_("Every row goes to one of the two outputs, unchanged and in its order. Values are compared as in a "
             "join, so 1 equals 1.0 and letter case counts, but here a blank equals a blank.\n\n"
             "To keep the latest row for each customer, sort by date first and keep the last."),
  .aliases = TN_NAMES ("unique", "remove duplicates", "drop_duplicates"),
  .category = TN_CATEGORY_SHAPE,
  .inputs = tn_numbered_table,
  .outputs = outputs,
  .settings = declared,
  .actions = actions,
  .example = {
    .settings = "{\"by\": [\"customer\"], \"keep\": \"last\"}",
    .inputs = { "customer,city\nAda,Leeds\nBo,York\nAda,Bath\n" },
    .result = "customer,city\nBo,York\nAda,Bath\n",
  },
  TN_TRANSFORM (DistinctSettings, DistinctState, .describe = describe, .plan = plan, .to_sql = to_sql,
                .prepare = prepare, .step = take_chunk, .conclude = conclude, .absorb = absorb, .clear = clear),
};
