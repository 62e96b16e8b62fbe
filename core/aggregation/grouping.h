/* The columns that put rows into groups, where blank is a value like any other. */
#pragma once

#include "block/block.h"
#include "block/parts.h"
#include "compute/groups.h"
#include "compute/spellings.h"

/* An item of a list of the table's columns. */
extern const TnSetting tn_column_item;

/* Zeroed, it has no columns, and all rows are one group. */
typedef struct TnGrouping {
  TnKeyPart *parts;
  guint n_parts;
  TnKeyPart *telling; /* from tn_grouping_start on: the parts that the others follow from */
  guint n_telling;
  TnDictionary *dictionary;
  TnSpellings **spellings; /* of each part, once watched */
} TnGrouping;

/* Adds a column of the job's input, unless it is there already. */
void tn_grouping_add (TnGrouping *grouping, TnPlan *plan, guint column, const char *setting);
gboolean tn_grouping_bind (TnGrouping *grouping, TnPlan *plan, TnList names, const char *setting);
gboolean tn_grouping_has (const TnGrouping *grouping, guint column);
void tn_grouping_clear (TnGrouping *grouping);

static inline TnKeyRule
tn_grouping_rule (const TnGrouping *grouping)
{
  return (TnKeyRule){ grouping->parts, grouping->n_parts, TN_BLANK_IS_A_VALUE };
}

/* For streamed rows: after starting, any worker may give each row of a chunk its group's id. Ids depend on
 * timing. */
gboolean tn_grouping_start (TnGrouping *grouping, const TnJob *job);
gboolean tn_grouping_identify (const TnGrouping *grouping, const TnStep *step, const TnChunk *chunk,
                               guint32 *ids);

/* From then on, identifying also looks out for a number that is spelled in two ways; reporting warns of it.
 */
void tn_grouping_watch (TnGrouping *grouping, const TnJob *job);
gboolean tn_grouping_report (const TnGrouping *grouping, TnJob *job);

/* For a whole input: its groups, after the same warning; and those with their rows listed. */
TnGroups *tn_grouping_find (TnGrouping *grouping, TnJob *job);
TnGroups *tn_grouping_list (TnGrouping *grouping, TnJob *job);

/* Lets the planner drop whole groups beforehand, and find the parts that follow from the others. */
void tn_grouping_allow_filters (const TnGrouping *grouping, TnPlan *plan);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TnGrouping, tn_grouping_clear)

/* How a column of that type tells groups apart. */
TnKeyPart tn_grouping_part (guint column, TnType type);
/* tn_dictionary_identify for a whole chunk. */
gboolean tn_identify_rows (TnDictionary *dictionary, const TnKeyRule *rule, const TnChunk *chunk,
                           TnWorker *worker, guint32 *ids);
