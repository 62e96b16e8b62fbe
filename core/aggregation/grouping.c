#include "aggregation/grouping.h"

#include "base/array.h"
#include "block/bindings.h"

/* Combinations of dictionary entries are looked up once each if there are this many rows for each. */
#define ROWS_PER_COMBINATION 4U

const TnSetting tn_column_item = { "column", N_ ("Column"), TN_SETTING_COLUMN, 0, .port = "table" };

gboolean
tn_grouping_has (const TnGrouping *grouping, guint column)
{
  for (guint i = 0; i < grouping->n_parts; i++)
    if (grouping->parts[i].column == column)
      return TRUE;
  return FALSE;
}

/* Where there are only markers, NA and NULL are still two groups. */
TnKeyPart
tn_grouping_part (guint column, TnType type)
{
  return (TnKeyPart){ column, type.kind == TN_ANY ? tn_type_of (TN_TEXT) : type, 0 };
}

void
tn_grouping_add (TnGrouping *grouping, TnPlan *plan, guint column, const char *setting)
{
  if (tn_grouping_has (grouping, column))
    return;

  const TnType type = tn_plan_rely_on (plan, 0, column, setting)->type;
  grouping->parts = g_renew (TnKeyPart, grouping->parts, grouping->n_parts + 1);
  grouping->parts[grouping->n_parts++] = tn_grouping_part (column, type);
}

gboolean
tn_grouping_bind (TnGrouping *grouping, TnPlan *plan, TnList names, const char *setting)
{
  for (guint i = 0; i < names.length; i++) {
    guint column;
    if (!tn_plan_bind (plan, 0, tn_list_items (names, const char *)[i], setting, &column))
      return FALSE;
    tn_grouping_add (grouping, plan, column, setting);
  }
  return TRUE;
}

/* A test could tell two spellings of one number apart. */
void
tn_grouping_allow_filters (const TnGrouping *grouping, TnPlan *plan)
{
  TnInputBindings *input = plan->bindings->inputs;

  input->grouped = g_new0 (guint8, plan->inputs[0].schema->n_columns + 1);
  for (const TnKeyPart *part = grouping->parts; part != TN_END (grouping->parts, grouping->n_parts); part++) {
    input->filterable[part->column] = !part->type.ragged && !part->type.has_dates;
    input->grouped[part->column] = TRUE;
  }
}

void
tn_grouping_clear (TnGrouping *grouping)
{
  for (guint i = 0; grouping->spellings != NULL && i < grouping->n_parts; i++)
    tn_spellings_free (grouping->spellings[i]);
  g_clear_pointer (&grouping->spellings, g_free);
  g_clear_pointer (&grouping->parts, g_free);
  g_clear_pointer (&grouping->telling, g_free);
  g_clear_pointer (&grouping->dictionary, tn_dictionary_free);
}

gboolean
tn_grouping_start (TnGrouping *grouping, const TnJob *job)
{
  const guint8 *determined = job->inputs[0].determined;

  grouping->telling = g_new (TnKeyPart, grouping->n_parts);
  for (guint i = 0; i < grouping->n_parts; i++)
    if (determined == NULL || !determined[grouping->parts[i].column])
      grouping->telling[grouping->n_telling++] = grouping->parts[i];
  grouping->dictionary = tn_dictionary_new (0, job->workers);
  return grouping->dictionary != NULL;
}

gboolean
tn_identify_rows (TnDictionary *dictionary, const TnKeyRule *rule, const TnChunk *chunk, TnWorker *worker,
                  guint32 *ids)
{
  const TnArena mark = worker->arena;
  const guint32 n_rows = tn_chunk_n_rows (chunk);
  gboolean added = TRUE;
  TnKey keys[TN_BATCH];

  for (guint32 first = 0; added && first < n_rows; first += TN_BATCH) {
    const guint32 count = MIN (TN_BATCH, n_rows - first);

    tn_keys_make (rule, chunk, first, count, &worker->arena, keys);
    added = tn_dictionary_identify (dictionary, keys, count, worker, ids + first);
    tn_arena_rewind (&worker->arena, mark);
  }
  return added;
}

static gboolean
look_up (const TnGrouping *grouping, const TnStep *step, const TnChunk *chunk, guint32 *ids)
{
  const TnKeyRule rule = { grouping->telling, grouping->n_telling, TN_BLANK_IS_A_VALUE };
  return tn_identify_rows (grouping->dictionary, &rule, chunk, step->worker, ids);
}

/* Numbers each row's combination of dictionary entries. Returns how many there can be, or 0 for too many. */
static guint32
combine_entries (const TnGrouping *grouping, const TnChunk *chunk, guint32 *restrict codes)
{
  const guint32 n_rows = tn_chunk_n_rows (chunk);
  guint64 n_codes = 1;

  for (guint i = 0; i < grouping->n_telling; i++) {
    const guint32 *indexes;
    const TnCells *entries = tn_chunk_dictionary (chunk, grouping->telling[i].column, &indexes);
    const guint32 unit = (guint32) n_codes, earlier = i > 0 ? G_MAXUINT32 : 0;

    if (entries == NULL || (n_codes *= entries->n_rows + 1) > n_rows / ROWS_PER_COMBINATION)
      return 0;
    for (guint32 row = 0; row < n_rows; row++)
      codes[row] = (codes[row] & earlier) + (indexes[row] + 1) * unit;
  }
  return (guint32) n_codes;
}

/* `ids` has each row's code. */
static gboolean
look_up_codes (const TnGrouping *grouping, const TnStep *step, const TnChunk *chunk, guint32 n_codes,
               guint32 *ids)
{
  const guint32 n_rows = tn_chunk_n_rows (chunk);
  TnArena *arena = &step->worker->arena;
  guint32 *by_code = memset (tn_arena_new (arena, guint32, n_codes), 0, n_codes * sizeof (guint32));
  guint32 *rows = tn_arena_new (arena, guint32, n_codes), *found = tn_arena_new (arena, guint32, n_codes);
  guint32 n_found = 0;

  for (guint32 row = 0; row < n_rows; row++)
    if (G_UNLIKELY (by_code[ids[row]] == 0))
      by_code[ids[rows[n_found++] = row]] = TRUE;

  g_autoptr (TnChunk) firsts = tn_chunk_take (chunk, rows, n_found);
  if (firsts == NULL || !look_up (grouping, step, firsts, found))
    return FALSE;
  for (guint32 i = 0; i < n_found; i++)
    by_code[ids[rows[i]]] = found[i];
  for (guint32 row = 0; row < n_rows; row++)
    ids[row] = by_code[ids[row]];
  return TRUE;
}

gboolean
tn_grouping_identify (const TnGrouping *grouping, const TnStep *step, const TnChunk *chunk, guint32 *ids)
{
  if (grouping->n_parts == 0) {
    memset (ids, 0, tn_chunk_n_rows (chunk) * sizeof *ids);
    return TRUE;
  }

  const guint32 n_codes = combine_entries (grouping, chunk, ids);
  if (!(n_codes > 0 ? look_up_codes (grouping, step, chunk, n_codes, ids)
                    : look_up (grouping, step, chunk, ids)))
    return FALSE;
  for (guint i = 0; grouping->spellings != NULL && i < grouping->n_parts; i++)
    if (!tn_spellings_add (grouping->spellings[i], chunk, step->place, step->worker))
      return FALSE;
  return TRUE;
}

void
tn_grouping_watch (TnGrouping *grouping, const TnJob *job)
{
  grouping->spellings = g_new (TnSpellings *, grouping->n_parts);
  for (guint i = 0; i < grouping->n_parts; i++)
    grouping->spellings[i] = tn_job_watch_spellings (job, 0, grouping->parts[i].column);
}

gboolean
tn_grouping_report (const TnGrouping *grouping, TnJob *job)
{
  for (guint i = 0; grouping->spellings != NULL && i < grouping->n_parts; i++)
    if (!tn_spellings_report (grouping->spellings[i], job->inputs[0].label, "by", job->workers, &job->log))
      return FALSE;
  return TRUE;
}

TnGroups *
tn_grouping_find (TnGrouping *grouping, TnJob *job)
{
  const TnKeyRule rule = tn_grouping_rule (grouping);
  const TnChunk *table = job->inputs[0].whole;

  tn_grouping_watch (grouping, job);
  for (guint i = 0; i < grouping->n_parts; i++)
    if (!tn_spellings_add_whole (grouping->spellings[i], table, job->workers))
      return NULL;

  g_autoptr (TnGroups) groups = tn_groups_new (&rule, table, job->workers);
  return groups != NULL && tn_grouping_report (grouping, job) ? g_steal_pointer (&groups) : NULL;
}

TnGroups *
tn_grouping_list (TnGrouping *grouping, TnJob *job)
{
  g_autoptr (TnGroups) groups = tn_grouping_find (grouping, job);

  return groups != NULL && tn_groups_list (groups, job->workers) ? g_steal_pointer (&groups) : NULL;
}
