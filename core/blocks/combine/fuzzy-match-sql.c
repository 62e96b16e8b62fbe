/* The engine scores every pair of rows in a group, which is what the built-in index only saves. */
#include "blocks/combine/combine-sql.h"
#include "blocks/combine/fuzzy-match-plan.h"

/* A Jaro score is a fraction, and two different ones are further apart than this many places. */
#define JARO_PLACES 13

typedef struct {
  TnSqlMatch match;
  TnSql *sql;
  const TnSettings *settings;
  const char *texts[2];
  /* The candidates have each side's order, as an order of their own, and a score: `same` of `length`. */
  TnSqlTable candidates, orders[2];
  const char *same, *length;
} Scoring;

static void
refuse_settings (TnSql *sql, const TnSettings *settings)
{
  if (settings->method == TN_TFIDF)
    tn_sql_refuse (sql, "method", "`method` \"tfidf\"");
  if (settings->method == TN_JARO_WINKLER && sql->dialect == TN_SPARK)
    tn_sql_refuse (sql, "method", "`method` \"jaroWinkler\"");
  if (settings->also.length > 0)
    tn_sql_refuse (sql, "alsoCompare", "`alsoCompare`");
  if (settings->decisions.length > 0)
    tn_sql_refuse (sql, "decisions", "`decisions`");
  if (settings->status_column != NULL)
    tn_sql_refuse (sql, "statusColumn", "`statusColumn`");
  if (settings->match.expect >= TN_EXPECT_OWN)
    tn_sql_refuse (sql, "expect", "`expect` of reviewed pairs");
}

static const char *
prepare_text (Scoring *scoring, TnSide side)
{
  TnSql *sql = scoring->sql;
  TnSqlTable *table = &scoring->match.sides[side];
  const char *text = scoring->match.keys[side][scoring->match.matching->compared.n_equal];

  if (scoring->settings->method != TN_TOKEN_SORT)
    return text;
  text =
    tn_sql_fill (sql,
                 tn_sql_either (sql, "nullif(array_to_string(list_sort(string_split({0}, ' ')), ' '), '')",
                                "nullif(array_join(array_sort(split({0}, ' ')), ' '), '')"),
                 TN_SQL_ARGS (tn_sql_key (sql, tn_sql_value (text, tn_type_of (TN_TEXT)),
                                          tn_type_of (TN_TEXT), TN_IGNORE_SPACES)));
  text = tn_sql_hold (sql, table, "words", text);
  tn_sql_settle (sql, table, side == TN_LEFT ? "leftWords" : "rightWords");
  return text;
}

static const char *
measure (const Scoring *scoring, const char *function, const char *a, const char *b)
{
  TnSql *sql = scoring->sql;

  if (sql->dialect == TN_SPARK)
    return tn_sqlf (sql, "%s(%s, %s)", function, a, b);
  return tn_sqlf (sql, "%s(%s, %s)", function,
                  tn_sql_call (sql, TN_SQL_NARROW, tn_sqlf (sql, "%s, %s", a, b)),
                  tn_sql_call (sql, TN_SQL_NARROW, tn_sqlf (sql, "%s, %s", b, a)));
}

static const char *
jaro_winkler (const Scoring *scoring, const char *a, const char *b)
{
  GString *prefix = tn_sql_list (scoring->sql);

  for (int length = 4; length > 0; length--)
    g_string_append_printf (prefix, "WHEN left(%1$s, %3$d) = left(%2$s, %3$d) THEN 0.%3$d ", a, b, length);
  return tn_sqlf (
    scoring->sql,
    "CAST(1e%3$d * (%1$s + CASE WHEN round(%1$s, %3$d) <= 0.7 THEN 0 %2$sELSE 0 END * (1 - %1$s)) AS BIGINT)",
    measure (scoring, "jaro_similarity", a, b), prefix->str, JARO_PLACES);
}

static void
find_candidates (Scoring *scoring)
{
  TnSql *sql = scoring->sql;
  const TnSqlTable sides[] = { tn_sql_qualify (sql, &scoring->match.sides[TN_LEFT], "l"),
                               tn_sql_qualify (sql, &scoring->match.sides[TN_RIGHT], "r") };
  const char *a = tn_sqlf (sql, "l.%s", scoring->texts[TN_LEFT]),
             *b = tn_sqlf (sql, "r.%s", scoring->texts[TN_RIGHT]);
  const gboolean is_jaro = scoring->settings->method == TN_JARO_WINKLER;
  const char *length = is_jaro ? tn_sqlf (sql, "1%0*d", JARO_PLACES, 0)
                               : tn_sqlf (sql, "greatest(length(%s), length(%s))", a, b);
  const char *threshold = tn_sqlf (sql, "CAST('%s' AS DECIMAL(19, 18))", scoring->settings->threshold);
  const char *may_match = tn_sqlf (sql, "%s IS NOT NULL AND %s IS NOT NULL", a, b);
  TnSqlSelect select = tn_select_new (NULL);

  if (!is_jaro)
    may_match =
      tn_sqlf (sql, "%s\n  AND least(length(%s), length(%s)) >= %s * %s", may_match, a, b, threshold, length);
  tn_select_add (sql, &select,
                 (TnSqlValue){ .sql = is_jaro ? jaro_winkler (scoring, a, b)
                                              : tn_sqlf (sql, "%s - %s", length,
                                                         measure (scoring, "levenshtein", a, b)) });
  tn_select_add (sql, &select, (TnSqlValue){ .sql = tn_sql_cast (sql, length, tn_type_of (TN_INTEGER)) });
  tn_select_order_as (sql, &select, &sides[TN_LEFT]);
  tn_select_order_as (sql, &select, &sides[TN_RIGHT]);

  TnSqlTable *candidates = &scoring->candidates;
  *candidates = tn_select_from (sql, &select, "scored",
                                tn_sqlf (sql, "%s\nJOIN %s ON %s", sides[TN_LEFT].name, sides[TN_RIGHT].name,
                                         tn_sql_match_equal_keys (&scoring->match, may_match)));
  scoring->same = candidates->columns[0].sql;
  scoring->length = candidates->columns[1].sql;
  scoring->orders[TN_LEFT] = (TnSqlTable){ .order = candidates->order, .n_order = sides[TN_LEFT].n_order };
  scoring->orders[TN_RIGHT] =
    (TnSqlTable){ .order = candidates->order + sides[TN_LEFT].n_order, .n_order = sides[TN_RIGHT].n_order };
  candidates->name =
    tn_sqlf (sql, "%s\nWHERE %s >= %s * %s", candidates->name, scoring->same, threshold, scoring->length);
}

/* Equal fractions give equal floats. */
static const char *
best_first (const Scoring *scoring, const TnSqlTable *ties)
{
  return tn_sqlf (scoring->sql, "CAST(%s AS DOUBLE) / %s DESC, %s", scoring->same, scoring->length,
                  tn_sql_order_by (scoring->sql, ties, FALSE));
}

static void
keep_best (Scoring *scoring)
{
  TnSql *sql = scoring->sql;
  const char *over = tn_sql_over (sql, tn_sql_counters (sql, &scoring->orders[TN_LEFT]),
                                  best_first (scoring, &scoring->orders[TN_RIGHT]), NULL);
  const char *place = tn_sql_hold (sql, &scoring->candidates, "place", tn_sqlf (sql, "rank() %s", over));

  scoring->candidates.name =
    tn_sqlf (sql, "%s\nWHERE %s = 1", tn_sql_settle (sql, &scoring->candidates, "ranked"), place);
}

/* Each pair depends on all the better ones, so one fold goes through them. It keeps a list of the left and
 * right row of each pair that it takes, with the right ones negative. */
static void
keep_one_to_one (Scoring *scoring)
{
  TnSql *sql = scoring->sql;
  TnSqlTable *candidates = &scoring->candidates;
  const char *args[4];

  for (TnSide side = TN_LEFT; side <= TN_RIGHT; side++)
    args[side] = tn_sql_hold (sql, candidates, "number",
                              tn_sqlf (sql, "%sdense_rank() OVER (ORDER BY %s)", side == TN_RIGHT ? "-" : "",
                                       tn_sql_counters (sql, &scoring->orders[side])));
  args[2] = tn_sql_hold (sql, candidates, "place",
                         tn_sqlf (sql, "row_number() OVER (ORDER BY %s)", best_first (scoring, candidates)));
  args[3] = tn_sql_settle (sql, candidates, "ranked");

  const char *taken = tn_sql_fill (
    sql,
    tn_sql_either (
      sql,
      "SELECT unnest(taken[1:len(taken):2]) AS one, unnest(taken[2:len(taken):2]) AS other\n"
      "FROM (SELECT list_reduce(list([{0}, {1}] ORDER BY {2}),\n"
      "  lambda taken, pair: CASE WHEN list_contains(taken, pair[1]) OR list_contains(taken, pair[2])\n"
      "    THEN taken ELSE taken || pair END) AS taken\n  FROM {3})",
      "SELECT inline(transform(sequence(1, size(taken) - 1, 2),\n"
      "  i -> named_struct('one', taken[i - 1], 'other', taken[i])))\n"
      "FROM (SELECT aggregate(array_sort(collect_list(array({2}, {0}, {1}))), array(0, 0),\n"
      "  (taken, pair) -> CASE WHEN arrays_overlap(taken, slice(pair, 2, 2))\n"
      "    THEN taken ELSE taken || slice(pair, 2, 2) END) AS taken\n  FROM {3})"),
    args);
  candidates->name = tn_sqlf (sql, "%s\nSEMI JOIN %s ON %s = one AND %s = other", args[3],
                              tn_sql_add_view (sql, "taken", taken), args[0], args[1]);
}

static const char **
list_counters (TnSql *sql, const TnSqlTable *table)
{
  const char **counters = tn_arena_new (&sql->arena, const char *, table->n_order);

  for (guint i = 0, n = 0; i < table->n_order; i++)
    if (table->order[i].is_counter)
      counters[n++] = table->order[i].sql;
  return counters;
}

void
tn_fuzzy_to_sql (TnSqlJob *step, const TnMatching *matching, const TnSettings *settings)
{
  TnSql *sql = step->sql;
  Scoring scoring = { tn_sql_match_begin (step, matching), sql, .settings = settings };
  TnSqlMatch *match = &scoring.match;
  const TnSchema *result = step->job->outputs[TN_PORT_RESULT].schema;

  refuse_settings (sql, settings);
  for (TnSide side = TN_LEFT; side <= TN_RIGHT; side++)
    scoring.texts[side] = prepare_text (&scoring, side);
  find_candidates (&scoring);
  if (settings->keep == TN_KEEP_BEST)
    keep_best (&scoring);
  else if (settings->keep == TN_KEEP_ONE_TO_ONE)
    keep_one_to_one (&scoring);

  /* Halves round up. */
  const char *units = tn_sql_quotient (sql, tn_sqlf (sql, "(20000 * %s + %s)", scoring.same, scoring.length),
                                       tn_sqlf (sql, "(2 * %s)", scoring.length));
  match->score = tn_sql_hold (
    sql, &scoring.candidates, "score",
    tn_sql_cast (sql, tn_sqlf (sql, "%s * 0.0001", units), result->columns[result->n_columns - 1].type));
  tn_sql_settle (sql, &scoring.candidates, "pairs");
  match->sides[TN_LEFT].name =
    tn_sql_add_view (sql, "chosen",
                     tn_sqlf (sql, "SELECT l.*, %s, %s\nFROM %s AS l\nLEFT JOIN %s ON %s",
                              tn_sql_counters (sql, &scoring.orders[TN_RIGHT]), match->score,
                              match->sides[TN_LEFT].name, scoring.candidates.name,
                              tn_sql_same_row (sql, list_counters (sql, &scoring.orders[TN_LEFT]),
                                               &match->sides[TN_LEFT], "l")));
  match->multiplies = settings->keep == TN_KEEP_ALL;
  tn_sql_match_partners (match, list_counters (sql, &scoring.orders[TN_RIGHT]));
  tn_sql_match_end (match);
}
