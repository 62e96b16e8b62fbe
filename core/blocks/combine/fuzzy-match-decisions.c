#include "blocks/combine/fuzzy-match-decisions.h"

#include "base/phrase.h"
#include "compute/groups-whole.h"

#define SETTING "decisions"

const TnChoice tn_verdict_choices[] = {
  { "accepted", N_ ("Accepted"), .help = N_ ("The two rows are a pair, whatever their score.") },
  { "rejected", N_ ("Rejected"),
    .help = N_ ("The two rows are not a pair, so the next candidate is taken.") },
  { "manual", N_ ("Made by hand"), .help = N_ ("The two rows are a pair that Tenon did not propose.") },
  { 0 },
};

static const TnSetting value_item = { "value", N_ ("Value"), .kind = TN_SETTING_TEXT };

static const TnSetting decision_fields[] = {
  { "verdict", N_ ("Verdict"), TN_SETTING_CHOICE, offsetof (TnDecision, verdict), .required = TRUE,
    .choices = tn_verdict_choices, .help = N_ ("What was decided.") },
  { "left", N_ ("Left row"), TN_SETTING_MAP, offsetof (TnDecision, rows[0]), .required = TRUE, .port = "left",
    .item = &value_item, .help = N_ ("The left row's values, by column.") },
  { "right", N_ ("Right row"), TN_SETTING_MAP, offsetof (TnDecision, rows[1]), .port = "right",
    .item = &value_item,
    .help = N_ (
      "The right row's values, by column. A rejection without them says that the left row has no partner.") },
  { 0 },
};

const TnSetting tn_decision_item = {
  "decision", N_ ("Decision"), TN_SETTING_RECORD, .fields = decision_fields, .size = sizeof (TnDecision),
};

gboolean
tn_decisions_validate (TnList decisions, TnLog *log)
{
  for (guint i = 0; i < decisions.length; i++) {
    const TnDecision *decision = &tn_list_items (decisions, TnDecision)[i];
    const gboolean needs_right = decision->verdict != TN_VERDICT_REJECTED || decision->rows[1].set;
    if (decision->rows[0].length == 0 || (needs_right && decision->rows[1].length == 0))
      return tn_log_refuse (
        log, SETTING,
        "Decision %u does not say which row \"%s\" is. Give the row's values by column, as "
        "in { \"name\": \"Acme Ltd\" }.",
        i + 1, decision->rows[0].length == 0 ? "left" : "right");
  }
  return TRUE;
}

gboolean
tn_decisions_bind (TnList decisions, TnJob *job)
{
  for (guint side = 0; side < 2; side++) {
    g_autoptr (GHashTable) bound = g_hash_table_new (g_str_hash, g_str_equal);
    for (guint i = 0; i < decisions.length; i++) {
      const TnList row = tn_list_items (decisions, TnDecision)[i].rows[side];
      guint column;
      for (guint k = 0; k < row.length; k++)
        if (g_hash_table_add (bound, (gpointer) row.keys[k]) &&
            !tn_job_bind (job, side, row.keys[k], SETTING, &column))
          return FALSE;
    }
  }
  return TRUE;
}

/* One table's rows, tagged. Several decisions may describe a row, by different columns, so a tag stands for
 * a set of descriptions: those of its parent, and one more. A description is numbered by the first decision
 * that has it. */
typedef struct {
  guint32 parent, description;
} Tag;

typedef struct {
  TnList decisions;
  guint side;
  const TnInput *input;
  guint32 *row_tags;
  GArray *tags;
  guint32 *descriptions; /* of each decision, or TN_NO_ID */
  guint32 *n_rows;       /* that fit each description */
  GArray **holders;      /* the tags that hold each description, or NULL */
} Tagging;

static TnList
row_of (const Tagging *tagging, guint decision)
{
  return tn_list_items (tagging->decisions, TnDecision)[decision].rows[tagging->side];
}

static gboolean
same_columns (TnList a, TnList b)
{
  for (guint i = 0; a.length == b.length && i < a.length; i++)
    if (!g_str_equal (a.keys[i], b.keys[i]))
      return FALSE;
  return a.length == b.length;
}

/* The decisions from `first` on that name the same columns as it, as a table; `members` gets their numbers.
 */
static TnChunk *
tabulate (const Tagging *tagging, guint first, GArray *members)
{
  const TnList model = row_of (tagging, first);
  g_auto (TnCellsBuilder) builder;

  tn_cells_builder_init (&builder, model.length, tagging->decisions.length - first);
  for (guint i = first; i < tagging->decisions.length; i++) {
    const TnList row = row_of (tagging, i);
    if (!same_columns (row, model))
      continue;
    g_array_append_val (members, i);
    for (guint k = 0; k < row.length; k++) {
      const char *value = tn_list_items (row, const char *)[k];
      tn_cells_builder_add (&builder, tn_text (value != NULL ? value : ""));
    }
  }
  g_autoptr (TnCells) cells = tn_cells_builder_finish (&builder);
  return cells != NULL ? tn_chunk_new_from_cells (cells) : NULL;
}

static void
add_description (Tagging *tagging, guint32 row, guint32 description, GHashTable *made)
{
  const Tag tag = { tagging->row_tags[row], description };
  const guint64 word = (guint64) tag.parent << 32 | description;
  gpointer number;

  if (!g_hash_table_lookup_extended (made, &word, NULL, &number)) {
    number = GUINT_TO_POINTER (tagging->tags->len);
    g_array_append_val (tagging->tags, tag);
    g_hash_table_insert (made, g_memdup2 (&word, sizeof word), number);
  }
  tagging->row_tags[row] = GPOINTER_TO_UINT (number);
  tagging->n_rows[description]++;
}

static gboolean
tag_by_columns_of (Tagging *tagging, guint first, TnWorkers *workers)
{
  const TnList model = row_of (tagging, first);
  const guint32 n_rows = tn_chunk_n_rows (tagging->input->whole);
  g_autoptr (GArray) members = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (TnChunk) described = tabulate (tagging, first, members);
  g_autofree TnKeyPart *parts = g_new (TnKeyPart, model.length);
  const TnKeyRule rule = { parts, model.length, TN_BLANK_IS_A_VALUE };

  for (guint i = 0; i < model.length; i++)
    parts[i] = (TnKeyPart){ i, tn_type_of (TN_TEXT), 0 };
  g_autoptr (TnGroups) groups = described != NULL ? tn_groups_new (&rule, described, workers) : NULL;
  tn_autofree guint32 *ids = tn_new (guint32, n_rows);
  if (groups == NULL || ids == NULL)
    return FALSE;
  for (guint i = 0; i < members->len; i++)
    tagging->descriptions[g_array_index (members, guint, i)] =
      g_array_index (members, guint, tn_dictionary_first_row (groups->dictionary, groups->ids[i]));

  for (guint i = 0; i < model.length; i++)
    parts[i].column = tn_schema_find (tagging->input->schema, model.keys[i]);
  if (!tn_groups_find_whole (groups, &rule, tagging->input->whole, workers, ids))
    return FALSE;

  g_autoptr (GHashTable) made = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  for (guint32 row = 0; row < n_rows; row++)
    if (ids[row] != TN_NO_ID)
      add_description (tagging, row,
                       g_array_index (members, guint, tn_dictionary_first_row (groups->dictionary, ids[row])),
                       made);
  return TRUE;
}

static void
list_holders (Tagging *tagging)
{
  for (guint32 holder = 0; holder < tagging->tags->len; holder++)
    for (guint32 tag = holder; tag != TN_NO_ID; tag = g_array_index (tagging->tags, Tag, tag).parent) {
      GArray **holders = &tagging->holders[g_array_index (tagging->tags, Tag, tag).description];
      if (*holders == NULL)
        *holders = g_array_new (FALSE, FALSE, sizeof (guint32));
      g_array_append_val (*holders, holder);
    }
}

static gboolean
tagging_init (Tagging *tagging, TnList decisions, guint side, const TnJob *job, guint32 **row_tags)
{
  const guint32 n_rows = tn_chunk_n_rows (job->inputs[side].whole);

  *tagging = (Tagging){
    decisions,
    side,
    &job->inputs[side],
    *row_tags = tn_new (guint32, n_rows),
    g_array_new (FALSE, FALSE, sizeof (Tag)),
    g_new (guint32, decisions.length),
    g_new0 (guint32, decisions.length),
    g_new0 (GArray *, decisions.length),
  };
  if (*row_tags == NULL)
    return FALSE;
  memset (*row_tags, 0xFF, n_rows * sizeof (guint32));
  memset (tagging->descriptions, 0xFF, decisions.length * sizeof (guint32));
  for (guint i = 0; i < decisions.length; i++)
    if (tagging->descriptions[i] == TN_NO_ID && row_of (tagging, i).length > 0 &&
        !tag_by_columns_of (tagging, i, job->workers))
      return FALSE;
  list_holders (tagging);
  return TRUE;
}

static void
tagging_clear (Tagging *tagging)
{
  for (guint i = 0; i < tagging->decisions.length; i++)
    g_clear_pointer (&tagging->holders[i], g_array_unref);
  g_clear_pointer (&tagging->tags, g_array_unref);
  g_free (tagging->descriptions);
  g_free (tagging->n_rows);
  g_free (tagging->holders);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Tagging, tagging_clear)

static guint32
n_fitting (const Tagging *tagging, guint decision)
{
  return tagging->descriptions[decision] != TN_NO_ID ? tagging->n_rows[tagging->descriptions[decision]] : 0;
}

static void
add_rulings (GArray *rulings, const Tagging *left, const Tagging *right, guint decision)
{
  const gboolean accepted =
    tn_list_items (left->decisions, TnDecision)[decision].verdict != TN_VERDICT_REJECTED;
  const GArray *lefts = left->holders[left->descriptions[decision]];
  const GArray *rights = row_of (right, decision).set ? right->holders[right->descriptions[decision]] : NULL;
  const guint n_rights = rights != NULL ? rights->len : !row_of (right, decision).set;

  for (guint i = 0; lefts != NULL && i < lefts->len; i++)
    for (guint k = 0; k < n_rights; k++) {
      const TnFuzzyRuling ruling = { g_array_index (lefts, guint32, i),
                                     rights != NULL ? g_array_index (rights, guint32, k) : TN_NO_ID,
                                     accepted };
      g_array_append_val (rulings, ruling);
    }
}

typedef struct {
  guint count, first;
} Tally;

static void
count_in (Tally *tally, guint decision, gboolean counts)
{
  if (counts && tally->count++ == 0)
    tally->first = decision;
}

static TnPhrase
first_value (const Tagging *tagging, guint decision)
{
  const char *value = tn_list_items (row_of (tagging, decision), const char *)[0];
  return tn_named (value != NULL ? value : "");
}

static void
report (const Tagging *left, const Tagging *right, TnFuzzyKeep keep, TnLog *log)
{
  Tally idle = { 0 };
  Tally bereft = { 0 };
  Tally vague = { 0 };

  for (guint i = 0; i < left->decisions.length; i++) {
    const gboolean pairs = tn_list_items (left->decisions, TnDecision)[i].verdict != TN_VERDICT_REJECTED &&
                           n_fitting (left, i) > 0;
    count_in (&idle, i, n_fitting (left, i) == 0);
    count_in (&bereft, i, pairs && n_fitting (right, i) == 0);
    count_in (&vague, i,
              pairs && keep != TN_KEEP_ALL &&
                n_fitting (right, i) > (keep == TN_KEEP_BEST ? 1 : n_fitting (left, i)));
  }
  if (idle.count > 0)
    tn_log_note (log, SETTING, "%s about no row of this left table, such as the one about %s.",
                 tn_counted (idle.count, "decision is", "decisions are").text,
                 first_value (left, idle.first).text);
  if (bereft.count > 0)
    tn_log_warn (
      log, SETTING,
      "%s a right row that is gone, such as %s for %s. The left row is matched by its score instead: "
      "review it again.",
      tn_counted (bereft.count, "accepted pair names", "accepted pairs name").text,
      first_value (right, bereft.first).text, first_value (left, bereft.first).text);
  if (vague.count > 0)
    tn_log_warn (
      log, SETTING,
      "%s several right rows, such as %s, and the first is taken. Add a column that tells them apart to "
      "the decision's \"right\", or decide again.",
      tn_counted (vague.count, "accepted pair fits", "accepted pairs fit").text,
      first_value (right, vague.first).text);
}

gboolean
tn_rulings_init (TnRulings *rulings, TnList decisions, TnFuzzyKeep keep, TnJob *job)
{
  g_auto (Tagging) left = { 0 };
  g_auto (Tagging) right = { 0 };

  *rulings = (TnRulings){ .rulings = g_array_new (FALSE, FALSE, sizeof (TnFuzzyRuling)) };
  if (decisions.length == 0)
    return TRUE;
  if (!tagging_init (&left, decisions, 0, job, &rulings->tags[0]) ||
      !tagging_init (&right, decisions, 1, job, &rulings->tags[1]))
    return FALSE;
  rulings->n_right_tags = right.tags->len;
  for (guint i = 0; i < decisions.length; i++)
    add_rulings (rulings->rulings, &left, &right, i);
  report (&left, &right, keep, &job->log);
  return TRUE;
}

void
tn_rulings_clear (TnRulings *rulings)
{
  tn_free (rulings->tags[0]);
  tn_free (rulings->tags[1]);
  g_clear_pointer (&rulings->rulings, g_array_unref);
}
