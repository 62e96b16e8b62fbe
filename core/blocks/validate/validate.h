/* What the files of Validate share. */
#pragma once

#include "block/sql-job.h"
#include "calculation/calculation.h"
#include "values/tally.h"

/* declared-types.c: one bad value makes a column text. Conditions still read it as the type that Validate
 * demands, with a blank for each value that is none. */

typedef struct {
  TnKind *kinds;    /* for each input column: what it is converted to, or TN_ANY */
  guint *origins;   /* as tn_calculation_plan_on takes them */
  TnSchema *schema; /* until they are found, a converted column has no type */
} TnDeclaredTypes;

void tn_declared_types_init (TnDeclaredTypes *types, const TnPlan *plan);
void tn_declared_types_clear (TnDeclaredTypes *types);
void tn_declared_types_add (TnDeclaredTypes *types, TnPlan *plan, guint column, TnKind kind);
gboolean tn_declared_types_convert_any (const TnDeclaredTypes *types);
/* From all of the input, since only its values tell their scale. */
gboolean tn_declared_types_find (TnDeclaredTypes *types, const TnJob *job);
/* The rows as conditions read them. `tallies` may be NULL, or has one for each column. */
TnChunk *tn_declared_types_convert (const TnDeclaredTypes *types, const TnChunk *rows, TnTally *tallies);

/* rules.c: the rules of a Validate block, each of which marks the rows that break it. */

typedef struct TnRules TnRules;

TnRules *tn_rules_new (const TnPlan *plan);
void tn_rules_free (TnRules *rules);

/* For `plan`. Types come before allowed values and conditions, which read columns as those. */
void tn_rules_add_not_blank (TnRules *rules, TnPlan *plan, guint column);
void tn_rules_add_type (TnRules *rules, TnPlan *plan, guint column, TnKind kind);
gboolean tn_rules_add_allowed (TnRules *rules, TnPlan *plan, guint column, TnList values);
/* `reason` may be NULL. */
gboolean tn_rules_add_condition (TnRules *rules, TnPlan *plan, const char *source, const char *reason);
/* The columns together are one key. It asks for the whole input. */
gboolean tn_rules_add_unique (TnRules *rules, TnPlan *plan, TnList names);

/* `all` is those of the node's own job for a part, and otherwise NULL. */
gboolean tn_rules_prepare (TnRules *rules, const TnRules *all, TnJob *job);

/* Lists the rows of a chunk that break a rule, and adds each one's reasons to a builder of one column. */
gboolean tn_rules_apply (TnRules *rules, TnStep *step, const TnChunk *chunk, guint32 *rows, guint32 *count,
                         TnCellsBuilder *reasons);

void tn_rules_absorb (const TnJob *job, const TnRules *rules, TnRules *all);
/* Each broken rule with its rows, or "". */
char *tn_rules_conclude (const TnRules *rules, TnJob *job);

/* A column of the table, which it settles, with each row's reasons or ''. */
const char *tn_rules_to_sql (const TnRules *rules, TnSql *sql, TnSqlTable *table);
