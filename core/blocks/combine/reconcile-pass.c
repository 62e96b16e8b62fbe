/* One pass: the free rows, or their groups, become entries for match/closest.h, and its pairs become matches.
 */
#include "blocks/combine/reconcile-ledger.h"

#include "compute/groups-whole.h"
#include "match/closest.h"

/* A row, or the first row of a group, stands for its entry. */
typedef struct {
  const guint32 *match_of; /* or NULL where every row counts as free */
  guint32 *keys, *names;
  guint32 *leaders; /* for each row, the one that stands for it, or TN_NO_ROW if it takes no part */
  gint64 *times;    /* of each leader's entry */
} Side;

typedef struct {
  const TnLedger *ledger;
  const TnPass *pass;
  Side sides[2];
  TnEntry *entries;
  guint32 n_entries;
  TnClosest *partners; /* of each left leader */
} Round;

static void
round_clear (Round *round)
{
  for (const Side *side = round->sides; side != round->sides + 2; side++) {
    tn_free (side->keys);
    tn_free (side->names);
    tn_free (side->leaders);
    tn_free (side->times);
  }
  tn_free (round->entries);
  tn_free (round->partners);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Round, round_clear)

static Round
round_of_free_rows (const TnMatches *matches, const TnLedger *ledger, const TnPass *pass)
{
  return (Round){ ledger, pass,
                  .sides = { { .match_of = matches->of_row[TN_LEFT] },
                             { .match_of = matches->of_row[TN_RIGHT] } } };
}

static const TnChunk *
table_of (const Round *round, TnSide side)
{
  return round->ledger->job->inputs[side].whole;
}

static TnKeyPart *
with_ignore (const TnKeyPart *parts, guint count, TnIgnore ignore)
{
  TnKeyPart *copy = g_new (TnKeyPart, count + 1);

  for (guint i = 0; i < count; i++)
    copy[i] = (TnKeyPart){ parts[i].column, parts[i].type, ignore };
  return copy;
}

static TnGroups *
group_rows (const Round *round, TnSide side, const TnKeyPart *parts, guint count)
{
  g_autofree TnKeyPart *own = with_ignore (parts, count, round->ledger->ignore);
  return tn_groups_new (&(TnKeyRule){ own, count, TN_BLANK_MATCHES_NOTHING }, table_of (round, side),
                        round->ledger->job->workers);
}

/* Gives equal values one id in both tables; a left value that the right table lacks gets TN_NO_ID. */
static gboolean
number_values (const Round *round, const TnKeyPart *left, const TnKeyPart *right, guint count,
               guint32 **left_ids, guint32 **right_ids, guint32 *n_ids)
{
  g_autoptr (TnGroups) groups = group_rows (round, TN_RIGHT, right, count);
  g_autofree TnKeyPart *own = with_ignore (left, count, round->ledger->ignore);

  if (groups == NULL || (*left_ids = tn_new (guint32, round->ledger->n_rows[TN_LEFT])) == NULL ||
      !tn_groups_find_whole (groups, &(TnKeyRule){ own, count, TN_BLANK_MATCHES_NOTHING },
                             table_of (round, TN_LEFT), round->ledger->job->workers, *left_ids))
    return FALSE;
  *right_ids = g_steal_pointer (&groups->ids);
  *n_ids = groups->n_groups;
  return TRUE;
}

/* Gives those left values ids of their own too, which leaves only blanks without one. */
static gboolean
number_strangers (const Round *round, const TnKeyPart *left, guint count, guint32 *ids, guint32 n_ids)
{
  g_autoptr (TnGroups) groups = group_rows (round, TN_LEFT, left, count);

  for (guint32 row = 0; groups != NULL && row < groups->n_rows; row++)
    if (ids[row] == TN_NO_ID && groups->ids[row] != TN_NO_ID)
      ids[row] = n_ids + groups->ids[row];
  return groups != NULL;
}

static gboolean
number_keys (Round *round, gboolean with_strangers)
{
  const TnCompared *keys = &round->pass->keys;
  Side *sides = round->sides;
  guint32 n_ids;

  return keys->n_pairs == 0 ||
         (number_values (round, keys->parts[TN_LEFT], keys->parts[TN_RIGHT], keys->n_pairs,
                         &sides[TN_LEFT].keys, &sides[TN_RIGHT].keys, &n_ids) &&
          (!with_strangers ||
           number_strangers (round, keys->parts[TN_LEFT], keys->n_pairs, sides[TN_LEFT].keys, n_ids)));
}

static gboolean
number_names (Round *round)
{
  const TnComparedPair *name = &round->ledger->plan->name;
  const TnKeyPart left = { name->columns[TN_LEFT], name->type, 0 };
  const TnKeyPart right = { name->columns[TN_RIGHT], name->type, 0 };
  Side *sides = round->sides;
  guint32 n_ids;

  return round->pass->settings->similarity == NULL ||
         (number_values (round, &left, &right, 1, &sides[TN_LEFT].names, &sides[TN_RIGHT].names, &n_ids) &&
          number_strangers (round, &left, 1, sides[TN_LEFT].names, n_ids));
}

static gboolean
is_open (const Round *round, TnSide which, guint32 row)
{
  const Side *side = &round->sides[which];
  return (side->match_of == NULL || side->match_of[row] == TN_NO_ID) &&
         round->ledger->amounts[which][row] != TN_NO_AMOUNT &&
         (side->keys == NULL || side->keys[row] != TN_NO_ID);
}

static TnEntry
entry_of (const Round *round, TnSide which, guint32 row)
{
  const Side *side = &round->sides[which];
  return (TnEntry){
    tn_ledger_amount (round->ledger, which, row),
    round->pass->settings->within.set ? round->ledger->times[which][row] : 0,
    side->keys != NULL ? side->keys[row] : 0,
    side->names != NULL ? side->names[row] : 0,
    row,
    which,
  };
}

/* A group has the sum of its rows' amounts, their latest date and the first one's name. */
static gboolean
add_entries (Round *round, TnSide which)
{
  const guint n_summed = round->pass->settings->sum_by[which].length;
  g_autoptr (TnGroups) groups =
    n_summed > 0 ? group_rows (round, which, round->pass->groups[which], round->pass->keys.n_pairs + n_summed)
                 : NULL;
  tn_autofree guint32 *places = groups != NULL ? tn_new0 (guint32, groups->n_groups) : NULL; /* from 1 */
  guint32 *leaders = round->sides[which].leaders;

  if (n_summed > 0 && places == NULL)
    return FALSE;
  for (guint32 row = 0; row < round->ledger->n_rows[which]; row++) {
    leaders[row] = TN_NO_ROW;
    if (!is_open (round, which, row) || (places != NULL && groups->ids[row] == TN_NO_ID))
      continue;
    const TnEntry entry = entry_of (round, which, row);
    guint32 alone = 0;
    guint32 *place = places != NULL ? &places[groups->ids[row]] : &alone;
    if (*place == 0) {
      round->entries[round->n_entries++] = entry;
      *place = round->n_entries;
    } else {
      round->entries[*place - 1].amount += entry.amount;
      round->entries[*place - 1].time = MAX (round->entries[*place - 1].time, entry.time);
    }
    leaders[row] = round->entries[*place - 1].row;
  }
  return TRUE;
}

static void
drop_blank_entries (Round *round)
{
  guint32 count = 0;

  for (const TnEntry *entry = round->entries; entry != round->entries + round->n_entries; entry++) {
    Side *side = &round->sides[entry->side];
    side->times[entry->row] = entry->name != TN_NO_ID ? entry->time : TN_NO_TIME;
    if (side->times[entry->row] != TN_NO_TIME)
      round->entries[count++] = *entry;
  }
  round->n_entries = count;
}

static gboolean
gather (Round *round, gboolean with_strangers)
{
  const guint32 *n_rows = round->ledger->n_rows;
  gsize n_open = 0;

  if (!number_keys (round, with_strangers) || !number_names (round))
    return FALSE;
  for (TnSide side = TN_LEFT; side <= TN_RIGHT; side++) {
    if ((round->sides[side].leaders = tn_new (guint32, n_rows[side])) == NULL ||
        (round->sides[side].times = tn_new (gint64, n_rows[side])) == NULL)
      return FALSE;
    for (guint32 row = 0; row < n_rows[side]; row++)
      n_open += (gsize) is_open (round, side, row);
  }
  if ((round->entries = tn_new (TnEntry, n_open)) == NULL || !add_entries (round, TN_LEFT) ||
      !add_entries (round, TN_RIGHT))
    return FALSE;
  drop_blank_entries (round);
  return TRUE;
}

static gboolean
pair (Round *round, gboolean shares)
{
  const TnLedger *ledger = round->ledger;
  const TnComparedPair *name = &ledger->plan->name;
  const TnExact any_amount = 2 * tn_powers_of_ten[TN_AMOUNT_DIGITS];
  const TnNameRule names = {
    { table_of (round, TN_LEFT), table_of (round, TN_RIGHT) },
    { name->columns[TN_LEFT], name->columns[TN_RIGHT], ledger->plan->settings->method, 1 },
    ledger->ignore,
    round->pass->similarity,
  };
  TnClosestRule rule = { 0, round->pass->within, round->pass->settings->similarity != NULL ? &names : NULL,
                         shares };

  if (!tn_number_to_exact (round->pass->tolerance, ledger->scale, &rule.tolerance) ||
      rule.tolerance > any_amount)
    rule.tolerance = any_amount;
  if ((round->partners = tn_new (TnClosest, ledger->n_rows[TN_LEFT])) == NULL)
    return FALSE;
  for (guint32 row = 0; row < ledger->n_rows[TN_LEFT]; row++)
    round->partners[row] = (TnClosest){ TN_NO_ROW, FALSE };

  const TnClosestOutcome outcome =
    tn_closest_pair (&rule, round->entries, round->n_entries, ledger->job->workers, round->partners);
  if (outcome == TN_CLOSEST_TOO_MANY_NAMES)
    return tn_log_fail (&ledger->job->log, "passes",
                        "A pass finds more pairs of similar names than the memory has room for. Raise its "
                        "`similarity`, or narrow it with `within` or `on`.");
  return outcome == TN_CLOSEST_DONE;
}

static void
enrol (const Round *round, TnSide side, TnMatches *matches)
{
  const guint32 *leaders = round->sides[side].leaders;
  guint32 *match_of = matches->of_row[side];

  for (guint32 row = 0; row < round->ledger->n_rows[side]; row++)
    if (leaders[row] != TN_NO_ROW && (match_of[row] = match_of[leaders[row]]) != TN_NO_ID)
      matches->items[match_of[row]].difference +=
        (side == TN_LEFT ? 1 : -1) * tn_ledger_amount (round->ledger, side, row);
}

gboolean
tn_matches_add_pass (TnMatches *matches, const TnLedger *ledger, const TnPass *pass, guint32 number,
                     gint64 *gap)
{
  g_auto (Round) round = round_of_free_rows (matches, ledger, pass);

  if (!gather (&round, FALSE) || !pair (&round, FALSE))
    return FALSE;
  for (guint32 row = 0; row < ledger->n_rows[TN_LEFT]; row++) {
    const TnClosest partner = round.partners[row];
    if (partner.row == TN_NO_ROW)
      continue;
    matches->of_row[TN_LEFT][row] = matches->of_row[TN_RIGHT][partner.row] = matches->count;
    matches->items[matches->count++] = (TnMatch){ 0, { row, partner.row }, number, partner.tied };
    if (gap != NULL)
      *gap = MAX (*gap, ABS (round.sides[TN_LEFT].times[row] - round.sides[TN_RIGHT].times[partner.row]));
  }
  enrol (&round, TN_LEFT, matches);
  enrol (&round, TN_RIGHT, matches);
  return TRUE;
}

gboolean
tn_matches_mark_comparable (const TnMatches *matches, const TnLedger *ledger, const TnPass *pass, TnSide side,
                            guint8 *marks)
{
  g_auto (Round) round = round_of_free_rows (matches, ledger, pass);
  const Side *rows = &round.sides[side];

  if (!gather (&round, TRUE))
    return FALSE;
  for (guint32 row = 0; row < ledger->n_rows[side]; row++)
    marks[row] |= rows->leaders[row] != TN_NO_ROW && rows->times[rows->leaders[row]] != TN_NO_TIME;
  return TRUE;
}

gboolean
tn_matches_find_fitting (const TnMatches *matches, const TnLedger *ledger, const TnPass *pass,
                         guint32 *fitting)
{
  g_auto (Round) round = { ledger, pass, .sides[TN_LEFT].match_of = matches->of_row[TN_LEFT] };
  const Side *left = &round.sides[TN_LEFT];

  if (!gather (&round, FALSE) || !pair (&round, TRUE))
    return FALSE;
  for (guint32 row = 0; row < ledger->n_rows[TN_LEFT]; row++)
    if (fitting[row] == TN_NO_ROW && left->leaders[row] != TN_NO_ROW)
      fitting[row] = round.partners[left->leaders[row]].row;
  return TRUE;
}
