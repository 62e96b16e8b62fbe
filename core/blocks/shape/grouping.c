#include "blocks/shape/grouping.h"

#define N_SHORTCUTS (1U << 22)
#define NO_SHORTCUT 0U

const TnSetting tn_column_item = { "column", N_ ("Column"), TN_SETTING_COLUMN, 0, .port = "table" };

gboolean
tn_grouping_has (const TnGrouping *grouping, guint column)
{
  for (guint i = 0; i < grouping->n_parts; i++)
    if (grouping->parts[i].column == column)
      return TRUE;
  return FALSE;
}

void
tn_grouping_add (TnGrouping *grouping, TnJob *job, guint column, const char *setting)
{
  if (tn_grouping_has (grouping, column))
    return;

  const TnType type = tn_job_rely_on (job, 0, column, setting)->type;
  grouping->parts = g_renew (TnKeyPart, grouping->parts, grouping->n_parts + 1);
  /* Where there are only markers, NA and NULL are still two groups. */
  grouping->parts[grouping->n_parts++] =
    (TnKeyPart){ column, type.kind == TN_ANY ? tn_type_of (TN_TEXT) : type, 0 };
}

gboolean
tn_grouping_bind (TnGrouping *grouping, TnJob *job, TnList names, const char *setting)
{
  for (guint i = 0; i < names.length; i++) {
    guint column;
    if (!tn_job_bind (job, 0, tn_list_items (names, const char *)[i], setting, &column))
      return FALSE;
    tn_grouping_add (grouping, job, column, setting);
  }
  return TRUE;
}

void
tn_grouping_clear (TnGrouping *grouping)
{
  for (guint i = 0; grouping->spellings != NULL && i < grouping->n_parts; i++)
    tn_spellings_free (grouping->spellings[i]);
  g_clear_pointer (&grouping->spellings, g_free);
  g_clear_pointer (&grouping->parts, g_free);
  g_clear_pointer (&grouping->shortcuts, tn_free);
  g_clear_pointer (&grouping->dictionary, tn_dictionary_free);
}

gboolean
tn_grouping_start (TnGrouping *grouping, const TnJob *job)
{
  const TnKind kind = grouping->n_parts == 1 ? grouping->parts[0].type.kind : TN_TEXT;

  if ((kind == TN_INTEGER || kind == TN_DATE) &&
      (grouping->shortcuts = tn_new0 (guint32, N_SHORTCUTS)) == NULL)
    return FALSE;
  grouping->dictionary = tn_dictionary_new (0, job->workers);
  return grouping->dictionary != NULL;
}

static gboolean
look_up (const TnGrouping *grouping, const TnStep *step, const TnChunk *chunk, guint32 first, guint32 count,
         guint32 *ids)
{
  const TnKeyRule rule = tn_grouping_rule (grouping);
  const TnArena mark = step->worker->arena;
  TnKey keys[TN_BATCH];

  tn_keys_make (&rule, chunk, first, count, &step->worker->arena, keys);
  const gboolean added =
    tn_dictionary_add (grouping->dictionary, keys, count, step->place + first, step->worker, ids);
  tn_arena_rewind (&step->worker->arena, mark);
  return added;
}

/* Customer numbers and days mostly lie close together, so an array finds their ids with far fewer cache
 * misses than the dictionary, which only gets the rest. */
static gboolean
look_up_small (const TnGrouping *grouping, const TnStep *step, const TnChunk *chunk, guint32 first,
               guint32 count, guint32 *ids)
{
  guint32 *shortcuts = grouping->shortcuts;
  TnExact values[TN_BATCH];
  guint8 present[TN_BATCH];
  guint32 places[TN_BATCH], missed[TN_BATCH], found[TN_BATCH];
  guint32 n_missed = 0;

  tn_chunk_read_exact (chunk, grouping->parts[0].column, first, count, grouping->parts[0].type, values,
                       present);
  for (guint32 i = 0; i < count; i++) {
    places[i] = present[i] && (guint64) values[i] < N_SHORTCUTS - 1 ? (guint32) values[i] + 1 : NO_SHORTCUT;
    __builtin_prefetch (&shortcuts[places[i]]);
  }
  for (guint32 i = 0; i < count; i++) {
    ids[i] = __atomic_load_n (&shortcuts[places[i]], __ATOMIC_RELAXED) - 1;
    missed[n_missed] = first + i;
    n_missed += ids[i] == TN_NO_ID;
  }
  if (n_missed == 0)
    return TRUE;

  g_autoptr (TnChunk) rest = tn_chunk_take (chunk, missed, n_missed);
  if (rest == NULL || !look_up (grouping, step, rest, 0, n_missed, found))
    return FALSE;
  for (guint32 i = 0; i < n_missed; i++) {
    const guint32 at = missed[i] - first;
    ids[at] = found[i];
    if (places[at] != NO_SHORTCUT)
      __atomic_store_n (&shortcuts[places[at]], found[i] + 1, __ATOMIC_RELAXED);
  }
  return TRUE;
}

/* Where numbers are long, the array would only add work. */
static gboolean
starts_small (const TnGrouping *grouping, const TnChunk *chunk)
{
  TnExact value;
  guint8 present;

  tn_chunk_read_exact (chunk, grouping->parts[0].column, 0, 1, grouping->parts[0].type, &value, &present);
  return (guint64) value < N_SHORTCUTS;
}

gboolean
tn_grouping_identify (const TnGrouping *grouping, const TnStep *step, const TnChunk *chunk, guint32 *ids)
{
  const guint32 n_rows = tn_chunk_n_rows (chunk);
  const gboolean small = grouping->shortcuts != NULL && starts_small (grouping, chunk);

  if (grouping->n_parts == 0) {
    memset (ids, 0, n_rows * sizeof *ids);
    return TRUE;
  }
  for (guint32 first = 0; first < n_rows; first += TN_BATCH)
    if (!(small ? look_up_small : look_up) (grouping, step, chunk, first, MIN (TN_BATCH, n_rows - first),
                                            ids + first))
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
    grouping->spellings[i] =
      tn_spellings_new (job->inputs[0].schema, grouping->parts[i].column, job->workers);
}

gboolean
tn_grouping_report (const TnGrouping *grouping, TnJob *job)
{
  for (guint i = 0; i < grouping->n_parts; i++)
    if (!tn_spellings_report (grouping->spellings[i], job->inputs[0].label, "by", job->workers, &job->log))
      return FALSE;
  return TRUE;
}

TnGroups *
tn_grouping_list (TnGrouping *grouping, TnJob *job)
{
  const TnKeyRule rule = tn_grouping_rule (grouping);
  const TnChunk *table = job->inputs[0].whole;

  tn_grouping_watch (grouping, job);
  for (guint i = 0; i < grouping->n_parts; i++)
    if (!tn_spellings_add_whole (grouping->spellings[i], table, job->workers))
      return NULL;

  g_autoptr (TnGroups) groups = tn_groups_new (&rule, table, job->workers);
  if (groups == NULL || !tn_groups_list (groups, job->workers) || !tn_grouping_report (grouping, job))
    return NULL;
  return g_steal_pointer (&groups);
}
