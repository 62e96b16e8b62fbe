/* Measures by group over the rows of a numbered input, for Summarize and Pivot. Steps add the rows up (see
 * partitions.h), and `gather` lists the new groups in order of first appearance. No input chunk is kept. */
#pragma once

#include "aggregation/grouping.h"
#include "aggregation/measure.h"

typedef struct TnSummary TnSummary;

/* Takes over the grouping. `setting` is the one that names the measures. */
TnSummary *tn_summary_new (TnGrouping *grouping, const char *setting);
void tn_summary_free (TnSummary *summary);
const TnGrouping *tn_summary_grouping (const TnSummary *summary);
void tn_summary_add_measure (TnSummary *summary, TnPlan *plan, const char *name, const TnMeasureSpec *spec);
/* After the measures: TnParting.counted, for an input of so many columns. */
const guint8 *tn_summary_list_counted (TnSummary *summary, guint n_columns);
/* A counted column's TnInputPart.firsts, which tn_summary_prepare takes from the job. */
void tn_summary_use_firsts (TnSummary *summary, guint column, const guint8 *firsts);

/* For the block's functions of the same names. */
gboolean tn_summary_prepare (TnSummary *summary, const TnJob *job);
gboolean tn_summary_step (TnSummary *summary, TnStep *step, TnChunk *chunk);
gboolean tn_summary_gather (TnDeferred *deferred);
void tn_summary_free_deferred (TnDeferred *deferred);
gboolean tn_summary_finish (TnSummary *summary, TnJob *job);
/* As tn_summary_prepare, where another summary warns of the groups' spellings. */
gboolean tn_summary_start (TnSummary *summary, const TnJob *job);
/* In place of a step that has failed, so that the later ones need not wait for it. */
void tn_summary_skip (TnSummary *summary, const TnStep *step, const TnChunk *chunk);
void tn_summary_absorb (const TnSummary *summary, TnSummary *all);
/* Says how many blanks the measures passed over. */
void tn_summary_note_blanks (const TnSummary *summary, TnJob *job);

/* After finishing, the result comes in pieces, which any worker may ask for, once each: the grouping columns,
 * then the measures. */
gsize tn_summary_n_pieces (const TnSummary *summary);
TnChunk *tn_summary_piece (const TnSummary *summary, gsize index, TnLog *log);
/* Or all of them, of which there is at least one, as one chunk. */
TnChunk *tn_summary_whole (const TnSummary *summary, TnJob *job);

/* In place of all that, for a summary without grouping columns and rows that have their groups' numbers
 * already, or with NULL are one group. The rows from `first_row` on are added, and the end gives the
 * measures, with a row for each number. */
gboolean tn_summary_add_to_groups (TnSummary *summary, TnJob *job, const TnChunk *table, const guint32 *ids,
                                   guint32 n_groups, guint32 first_row);
TnChunk *tn_summary_end_groups (TnSummary *summary, TnJob *job);
