/* What a block sees before there are any rows: its inputs' columns, and a place to declare its outputs'. */
#pragma once

#include "block/job.h"

typedef struct TnBindings TnBindings; /* block/bindings.h */

typedef struct {
  const char *node, *label; /* as in TnInput */
  const TnSchema *schema;
} TnPlanInput;

typedef struct {
  const char *node;
  TnLog *log;
  const TnPlanInput *inputs;
  guint n_inputs;
  const TnOutput *outputs; /* whose schemas start without columns */
  const TnInputPart *part; /* as in TnJob */

  /* Set by the block. */
  gboolean traced;      /* the calls below cover every column that it reads; otherwise every type matters */
  gboolean wants_whole; /* treat the streamed inputs as TN_FLOW_BOTH */
  gboolean loads_input; /* or only have them all there, as TnInput.table */
  gboolean columns_follow; /* the outputs' columns depend on the data, and are added by `settle` */
  gboolean settles_early;  /* and `settle` may also be called before any row, as a guess: see block/held.h */
  gboolean multiplies;     /* a row can become several */

  TnBindings *bindings;
} TnPlan;

/* It shares the job's log, inputs and outputs. */
TnPlan tn_plan_new (TnJob *job);
void tn_plan_clear (TnPlan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TnPlan, tn_plan_clear)

/* Finds the column that a setting names, as tn_schema_bind does. */
gboolean tn_plan_bind (TnPlan *plan, guint input, const char *name, const char *setting, guint *column);
/* The same for a column that is compared, sorted or measured: see tn_plan_rely_on. */
gboolean tn_plan_bind_typed (TnPlan *plan, guint input, const char *name, const char *setting, guint *column);
/* Says that the work depends on this column's type, and warns of its ambiguity if that bears on these uses.
 */
const TnColumn *tn_plan_use (TnPlan *plan, guint input, guint column, TnUse uses, const char *setting);

static inline const TnColumn *
tn_plan_rely_on (TnPlan *plan, guint input, guint column, const char *setting)
{
  return tn_plan_use (plan, input, column, TN_USE_TYPE, setting);
}

static inline void
tn_plan_rely_quietly (TnPlan *plan, guint input, guint column)
{
  tn_plan_use (plan, input, column, 0, NULL);
}

/* An output column that holds an input column's cells. */
typedef struct {
  guint port, column;
  guint input, input_column;
} TnLineage;

/* Adds an output column with an input column's cells, under `name` or, if that is NULL, its own. */
TnColumn *tn_plan_carry (TnPlan *plan, guint port, guint input, guint column, const char *name);
void tn_plan_carry_all (TnPlan *plan, guint port, guint input);
/* Says that an output column holds this input column's cells as well. */
void tn_plan_trace (TnPlan *plan, TnLineage lineage);

/* Lets the planner drop rows of this input beforehand. That must take from the result only the rows that
 * carry their cells, and change no other. */
void tn_plan_allow_filters (TnPlan *plan, guint input);

/* Takes JSON that tells the node's form what was found, even if the node fails. Each key is optional:
 * {"detected": {SETTING: the value in force while it is unset}, "choices": {SETTING: [values to offer]},
 *  "lines": [a file's first lines], "headings": [the value that each of a pivot's new columns is for],
 *  "unused": [settings that make no difference to this input]} */
void tn_plan_give_details (TnPlan *plan, GBytes *details);
