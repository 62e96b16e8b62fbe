#include "blocks/matching/matching-sql.h"
#include "blocks/matching/pairing.h"

/* The inequalities are the pairs that follow the equality keys, in the same order. */
static const char *
compare (const TnSqlMatch *match, const TnPairing *pairing, guint index)
{
  TnSql *sql = match->step->sql;
  const TnInequality *inequality = &pairing->inequalities[index];
  const guint key = pairing->matching.compared.n_equal + index;

  return tn_sqlf (sql, "l.%s %c%s r.%s", match->keys[TN_LEFT][key], inequality->right_is_lower ? '>' : '<',
                  inequality->or_equal ? "=" : "", match->keys[TN_RIGHT][key]);
}

/* A value of DuckDB's that lies beyond all of that type's, or NULL. */
static const char *
beyond (TnSql *sql, TnType type, const char *sign)
{
  if (type.kind == TN_TEXT || type.kind == TN_BOOLEAN || type.kind == TN_ANY || sql->dialect != TN_DUCKDB)
    return NULL;
  if (type.kind == TN_FLOAT || (tn_kind_is_temporal (type.kind) && !tn_sql_is_seconds (type)))
    return tn_sql_cast (sql, tn_sqlf (sql, "'%sinfinity'", sign), type);

  g_autofree char *nines = g_strnfill (TN_MAX_DIGITS, '9');
  return tn_sqlf (sql, "CAST('%s%.*s.%.*s' AS DECIMAL(38, %d))", sign, TN_MAX_DIGITS - type.scale, nines,
                  type.scale, nines, type.scale);
}

/* DuckDB compares all pairs unless each condition is a plain comparison, so an open end gets a value. */
static gboolean
close_ends (TnSqlMatch *match, guint first_key, TnType types[2])
{
  TnSql *sql = match->step->sql;
  const char **keys = &match->keys[TN_RIGHT][first_key];
  const char *const ends[] = { keys[0], keys[1] };
  const char *const far[] = { beyond (sql, types[0], "-"), beyond (sql, types[1], "") };

  if (far[0] == NULL || far[1] == NULL)
    return FALSE;
  for (guint i = 0; i < 2; i++)
    keys[i] = tn_sql_hold (
      sql, &match->sides[TN_RIGHT], "end",
      tn_sqlf (sql, "coalesce(%s, CASE WHEN %s IS NOT NULL THEN %s END)", ends[i], ends[1 - i], far[i]));
  return TRUE;
}

static const char *
write_inequalities (TnSqlMatch *match, const TnPairing *pairing)
{
  TnSql *sql = match->step->sql;
  const TnInequality *all = pairing->inequalities;
  GString *list = tn_sql_list (sql);

  for (guint i = 0; i < pairing->n_inequalities; i++) {
    const gboolean stays_open =
      all[i].opens_range &&
      !close_ends (match, pairing->matching.compared.n_equal + i, (TnType[]){ all[i].type, all[i + 1].type });
    const char *test = compare (match, pairing, i);

    /* One end of a range may be blank, and then the other decides. */
    if (stays_open)
      test = tn_sqlf (sql, "coalesce(%1$s AND %2$s, %1$s, %2$s)", test, compare (match, pairing, ++i));
    tn_sql_append (list, " AND ", test);
  }
  /* DuckDB 1.5's own join for two inequalities can crash as an outer join, so this keeps it from being
   * chosen. */
  if (sql->dialect == TN_DUCKDB && pairing->n_inequalities > 1 && pairing->matching.compared.n_equal == 0)
    tn_sql_add_statement (sql, "SET merge_join_threshold = 1000000000000000000");
  tn_sql_settle (sql, &match->sides[TN_RIGHT], "ranges");
  return list->len > 0 ? list->str : NULL;
}

/* The right rows that are not chosen lose their first key, so that the join stays a plain one. */
static void
choose_among_equals (TnSqlMatch *match, gboolean last)
{
  TnSql *sql = match->step->sql;
  TnSqlTable *right = &match->sides[TN_RIGHT];
  const char *over =
    tn_sql_over (sql, tn_sql_match_groups (match, TN_RIGHT), tn_sql_order_by (sql, right, last), NULL);

  match->keys[TN_RIGHT][0] =
    tn_sql_hold (sql, right, "key",
                 tn_sqlf (sql, "CASE WHEN row_number() %s = 1 THEN %s END", over, match->keys[TN_RIGHT][0]));
  tn_sql_settle (sql, right, "chosen");
  match->condition = tn_sql_match_equal_keys (match, NULL);
}

static void
choose_among_pairs (TnSqlMatch *match, gboolean last)
{
  TnSql *sql = match->step->sql;
  const TnSqlTable left = tn_sql_qualify (sql, &match->sides[TN_LEFT], "l");
  const TnSqlTable right = tn_sql_qualify (sql, &match->sides[TN_RIGHT], "r");
  const char **counters = tn_arena_new (&sql->arena, const char *, right.n_order);
  const char *place = tn_sql_hidden_name (sql, "place");
  GString *items = tn_sql_list (sql);

  for (guint i = 0, n = 0; i < right.n_order; i++) {
    if (!right.order[i].is_counter)
      continue;
    counters[n] = tn_sql_hidden_name (sql, "partner");
    g_string_append_printf (items, "%s AS %s, ", right.order[i].sql, counters[n++]);
  }
  match->sides[TN_LEFT].name = tn_sql_add_view (
    sql, "chosen",
    tn_sqlf (sql,
             "SELECT * FROM (\n  SELECT l.*, %srank() %s AS %s\n  FROM %s\n  LEFT JOIN %s ON %s\n) AS "
             "pairs\nWHERE %s = 1",
             items->str,
             tn_sql_over (sql, tn_sql_counters (sql, &left), tn_sql_order_by (sql, &right, last), NULL),
             place, left.name, right.name, match->condition, place));
  tn_sql_match_partners (match, counters);
}

void
tn_pairing_to_sql (TnSqlJob *step, const TnPairing *pairing, G_GNUC_UNUSED const TnSettings *settings)
{
  TnSqlMatch match = tn_sql_match_begin (step, &pairing->matching);
  const gboolean last = pairing->multiple == TN_MULTIPLE_LAST;

  match.condition = tn_sql_match_equal_keys (&match, write_inequalities (&match, pairing));
  match.multiplies = pairing->multiple == TN_MULTIPLE_ALL;
  if (!match.multiplies && pairing->n_inequalities == 0 && pairing->matching.compared.n_equal > 0)
    choose_among_equals (&match, last);
  else if (!match.multiplies)
    choose_among_pairs (&match, last);
  tn_sql_match_end (&match);
}
