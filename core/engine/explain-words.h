/* What `tenon explain` and the window's plan both say of a step. */
#pragma once

#include "engine/explain.h"

/* "Join (on id)". */
char *tn_step_heading (const TnExplainedStep *step, const TnPipeline *pipeline);
/* The columns to list, or NULL. */
const TnSchema *tn_step_columns (const TnExplainedStep *step);
/* '=' for a column that was matched on, '+' for one that was added, or else a space. */
char tn_role_mark (TnRole role);
/* Sentences: whether rows can multiply, and then the step's facts. */
GStrv tn_step_remarks (const TnExplainedStep *step);
/* After a run: a sentence with its time and its rows. */
char *tn_step_figures (const TnExplainedStep *step);
