#include "blocks/asof-join/asof-join.h"

#include "aggregation/row-order.h"
#include "block/bindings.h"
#include "matching/suggest/suggest.h"
#include "values/calendar.h"
#include "values/values.h"

typedef struct {
  TnKeyNames key;
  TnList by;
  TnDirection direction;
  TnDistance tolerance;
  gboolean exact_matches;
  TnMatchSettings match;
} AsofJoinSettings;

typedef struct {
  TnMatching matching;
  TnAsofRule rule;
  TnSortKey keys[2]; /* of each side, for slices */
  TnRowOrder order;
  TnAsof *asof;
  TnNumber *widest_gaps; /* for each worker */
} AsofJoinState;

static const TnChoice directions[] = {
  { "backward", N_ ("Backward"), .help = N_ ("The last right row at or before the key.") },
  { "forward", N_ ("Forward"), .help = N_ ("The first right row at or after the key.") },
  { "nearest", N_ ("Nearest"), .help = N_ ("The closer of those two; backward on a tie.") },
  { 0 },
};

static const TnSetting settings_of_asof[] = {
  TN_KEY_COLUMN_SETTINGS (offsetof (AsofJoinSettings, key),
                          N_ ("The time or number that rows are matched on.")),
  TN_BY_COLUMNS_SETTING (offsetof (AsofJoinSettings, by)),
  { "direction", N_ ("Direction"), TN_SETTING_CHOICE, offsetof (AsofJoinSettings, direction),
    .section = N_ ("Match"), .required = TRUE, .initial = "\"backward\"", .choices = directions,
    .help = N_ ("Where to look from the left key.") },
  { "tolerance", N_ ("Tolerance"), TN_SETTING_DISTANCE, offsetof (AsofJoinSettings, tolerance),
    .unset = N_ ("No limit"), .section = N_ ("Match"),
    .help = N_ ("The greatest distance that still matches: a number in the key's own units (days for dates, "
                "seconds for "
                "times), or text with a unit, such as 250ms, 5m, 2h or 7d. Unless set, there is no limit.") },
  { "exactMatches", N_ ("Equal keys match"), TN_SETTING_BOOLEAN, offsetof (AsofJoinSettings, exact_matches),
    .section = N_ ("Match"), .fallback = "true",
    .help = N_ ("When off, right rows with the very same key are passed over.") },
  TN_MATCH_SETTINGS (offsetof (AsofJoinSettings, match)),
  { 0 },
};

static char *
describe_distance (TnNumber amount, TnKind kind)
{
  char number[TN_SPELLING + 1];
  number[tn_spell_number (amount, number)] = '\0';

  if (!tn_kind_is_temporal (kind))
    return g_strdup (number);
  return g_strconcat (number,
                      g_str_equal (number, "1") ? (kind == TN_DATE ? TN_ (" day") : TN_ (" second"))
                                                : (kind == TN_DATE ? TN_ (" days") : TN_ (" seconds")),
                      NULL);
}

static char *
describe (const AsofJoinSettings *settings)
{
  g_autofree char *key = tn_describe_keys (&settings->key, 1);
  g_autofree char *by = tn_describe_keys (tn_list_items (settings->by, TnKeyNames), settings->by.length);
  g_autofree char *tolerance = tn_phrase_to_english (
    describe_distance (settings->tolerance.amount, settings->tolerance.in_seconds ? TN_TIME : TN_ANY));

  return g_strconcat (key, ", ", directions[settings->direction].name, by[0] != '\0' ? ", by " : "", by,
                      settings->tolerance.set ? ", within " : NULL, tolerance, NULL);
}

static gboolean
refuse_key (TnPlan *plan, const TnComparedPair *key, const char *setting, const char *problem)
{
  const TnSide side =
    plan->inputs[TN_LEFT].schema->columns[key->columns[TN_LEFT]].type.kind == TN_ANY ? TN_RIGHT : TN_LEFT;
  g_autofree char *column = tn_describe_input_column (plan, side, key->columns[side]);
  return tn_log_fail (plan->log, setting, "key-type-wrong|%s, but %s.", problem, column);
}

static gboolean
refuse_bare_tolerance (TnPlan *plan, TnNumber amount)
{
  g_autofree char *number = describe_distance (amount, TN_ANY);
  g_autofree char *days = g_strdup_printf ("{\"tolerance\": \"%sd\"}", number);
  g_autofree char *seconds = g_strdup_printf ("{\"tolerance\": \"%ss\"}", number);
  TnMessage *error = tn_log_error (plan->log, "tolerance",
                                   "tolerance-needs-unit|The keys mix dates and timestamps, so a `tolerance` "
                                   "of %s could be days or seconds. Give it a unit: \"%sd\" or \"%ss\".",
                                   number, number, number);

  tn_message_add_fix (error, N_ ("Days"), days);
  tn_message_add_fix (error, N_ ("Seconds"), seconds);
  return FALSE;
}

static gboolean
make_rule (TnPlan *plan, const AsofJoinSettings *settings, const TnComparedPair *key, TnAsofRule *rule)
{
  const TnDistance tolerance = settings->tolerance;
  TnType type = key->type;

  if (type.kind == TN_TEXT || type.kind == TN_BOOLEAN)
    return refuse_key (plan, key, "keyColumn",
                       TN_ ("The key of an as-of join must be a number, date, time or timestamp"));
  if (tolerance.in_seconds && tn_kind_is_number (type.kind))
    return refuse_key (plan, key, "tolerance", TN_ ("`tolerance` has a unit of time"));
  if (tolerance.set && !tolerance.in_seconds && tolerance.amount.mantissa != 0 && type.has_dates)
    return refuse_bare_tolerance (plan, tolerance.amount);

  /* A date is so many days, and a tolerance of 47 hours reaches as far as one of 1. */
  TnNumber amount = tolerance.amount;
  TnExact seconds;
  if (type.kind == TN_DATE && tolerance.in_seconds && tn_number_to_exact (amount, 0, &seconds))
    amount = (TnNumber){ seconds / TN_SECONDS_PER_DAY, 0 };
  *rule = (TnAsofRule){ type.kind == TN_ANY ? tn_type_of (TN_INTEGER) : type,
                        key->columns[TN_LEFT],
                        key->columns[TN_RIGHT],
                        settings->direction,
                        settings->exact_matches,
                        tolerance.set,
                        amount };
  return TRUE;
}

/* No slice could tell which of its rows another has matched or repeated. */
static void
allow_slices (TnPlan *plan, AsofJoinState *state, const AsofJoinSettings *settings)
{
  state->keys[TN_LEFT] = (TnSortKey){ state->rule.left_column, state->rule.type, FALSE };
  state->keys[TN_RIGHT] = (TnSortKey){ state->rule.right_column, state->rule.type, FALSE };
  state->order = (TnRowOrder){ &state->keys[TN_RIGHT], .n_keys = 1 };
  if (plan->bindings->inputs[TN_RIGHT].needs_partner && (settings->match.expect & TN_EXPECT_UNIQUE_LEFT) == 0)
    plan->bindings->parting.slicing = (TnSlicing){ &state->order, .other_key = &state->keys[TN_LEFT] };
}

static gboolean
plan (TnPlan *plan, AsofJoinState *state, const AsofJoinSettings *settings)
{
  TnCompared *compared = &state->matching.compared;
  const TnComparedPair *key =
    tn_compared_add (compared, plan, &settings->match, TN_COMPARE_NEAREST, settings->key, "keyColumn");

  if (key == NULL || !make_rule (plan, settings, key, &state->rule) ||
      !tn_compared_add_keys (compared, plan, &settings->match, settings->by, "byColumns") ||
      !tn_matching_plan (&state->matching, plan, &settings->match, TN_JOIN_LEFT))
    return FALSE;
  tn_matching_invite_planner (&state->matching, plan, FALSE, FALSE);
  allow_slices (plan, state, settings);
  return TRUE;
}

static gboolean
prepare (TnJob *job, AsofJoinState *state)
{
  state->widest_gaps = g_new0 (TnNumber, tn_workers_count (job->workers));
  return tn_matching_prepare (&state->matching, job) &&
         (state->asof = tn_asof_new (&state->rule, job->inputs[TN_RIGHT].whole, state->matching.groups,
                                     job->workers)) != NULL;
}

static void
widen (TnNumber *widest, TnNumber gap)
{
  if (tn_number_compare (gap, *widest) > 0)
    *widest = gap;
}

static gboolean
step (TnStep *step, AsofJoinState *state, TnChunk *left)
{
  guint32 *partners = tn_matching_find_groups (&state->matching, step, left);

  widen (&state->widest_gaps[step->worker->index],
         tn_asof_match (state->asof, left, partners, NULL, &step->worker->arena));
  return tn_matching_step (&state->matching, step, left, partners, NULL);
}

static gboolean
finish (TnJob *job, AsofJoinState *state)
{
  return tn_matching_finish (&state->matching, job);
}

static gboolean
generate (TnStep *step, AsofJoinState *state, gsize task)
{
  return tn_matching_generate (&state->matching, step, task);
}

static gboolean
conclude (TnJob *job, AsofJoinState *state)
{
  if (!tn_matching_conclude (&state->matching, job))
    return FALSE;
  for (guint worker = 1; worker < tn_workers_count (job->workers); worker++)
    widen (&state->widest_gaps[0], state->widest_gaps[worker]);

  g_autofree char *gap = describe_distance (state->widest_gaps[0], state->rule.type.kind);
  if (state->matching.n_unmatched_left < state->matching.n_left)
    tn_log_note (&job->log, "tolerance", "widest-gap|The widest gap that was matched is %s.", gap);
  return TRUE;
}

static gboolean
absorb (TnJob *job, AsofJoinState *state, AsofJoinState *all)
{
  if (!tn_matching_absorb (&state->matching, job, &all->matching))
    return FALSE;
  for (guint worker = 0; worker < tn_workers_count (job->workers); worker++)
    widen (&all->widest_gaps[0], state->widest_gaps[worker]);
  return TRUE;
}

static gboolean
report (TnJob *job, AsofJoinState *state, TnReport *filled)
{
  return tn_asof_report (job, &state->matching, &state->rule, filled);
}

static void
clear (AsofJoinState *state)
{
  tn_asof_free (state->asof);
  tn_matching_clear (&state->matching);
  g_free (state->widest_gaps);
}

static void
to_sql (TnSqlJob *step, const AsofJoinState *state)
{
  tn_asof_to_sql (step, &state->matching, &state->rule);
}

const TnBlock tn_block_asof_join = {
  .name = "asofJoin",
  .title = N_ ("As-of Join"),
  .summary = N_ ("Give each row the closest row of another table."),
  .help = N_ (
    "Use it for the price at the time of each trade, or the rate in force on each day. Each left row gets at "
    "most one right row, and stays, with blanks, when there is none. Neither table needs to be sorted.\n\n"
    "The key appears once, with the left value. To see the key that was matched, name it in the columns to "
    "add."),
  .aliases = TN_NAMES ("nearest match", "merge_asof"),
  .category = TN_CATEGORY_COMBINE,
  .inputs = tn_side_ports,
  .outputs = tn_match_ports,
  .settings = settings_of_asof,
  .example = { "{\"keyColumn\": \"time\", \"direction\": \"backward\", \"tolerance\": \"5m\"}",
               { "time,qty\n09:31,10\n09:36,20\n09:50,30\n", "time,price\n09:30,100.00\n09:35,101.50\n" },
               "time,qty,price\n09:31,10,100.00\n09:36,20,101.50\n09:50,30,\n" },
  .suggest = tn_suggest_ordered_key_column,
  TN_COLLECTOR (AsofJoinSettings, AsofJoinState, .describe = describe, .plan = plan, .to_sql = to_sql,
                .prepare = prepare, .step = step, .finish = finish, .generate = generate,
                .conclude = conclude, .absorb = absorb, .report = report, .clear = clear),
};
