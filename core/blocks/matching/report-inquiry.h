/* What the reports of the matching blocks share. A block finds each left row's partner as it would in a run,
 * and then has the unmatched rows sorted into causes, one kind after another. Whatever a fix gains is found
 * by matching again, on the few rows that it can affect. Calls give FALSE or NULL when memory runs out or the
 * work is cancelled. */
#pragma once

#include "blocks/matching/matching.h"

/* Rows of a table, in rising order. */
typedef struct {
  guint32 *rows;
  guint32 count;
} TnRowList;

gboolean tn_row_list_init (TnRowList *list, guint32 room);
void tn_row_list_clear (TnRowList *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TnRowList, tn_row_list_clear)

typedef struct TnInquiry TnInquiry;

/* Gives each of some left rows a partner, or TN_NO_ROW, as the block would with another `ignore`. Only the
 * right rows in `right` (NULL for all) have keys that could then be equal to theirs. */
typedef gboolean (*TnRematch) (const TnInquiry *inquiry, TnIgnore ignore, const TnRowList *left,
                               const TnRowList *right, guint32 *partners);

struct TnInquiry {
  TnJob *job;
  TnReport *report;
  const TnMatching *matching;
  TnRematch rematch;

  TnGroups *groups;     /* the right rows by their equality keys */
  guint32 *left_groups; /* of each left row */
  guint32 *partners;    /* the block fills in any one for each left row, or TN_NO_ROW */
  guint8 *hit;          /* and for each right row, whether it is in a pair */
  guint holding;        /* TnExpectation: those that are known to hold */

  TnRowList leaders; /* if the block lists a right row for each group, `rematch` is given only those */
  TnRowList unmatched;
  TnRowList open; /* those of them that have no cause yet */
};

gboolean tn_inquiry_init (TnInquiry *inquiry, TnJob *job, TnReport *report, const TnMatching *matching,
                          TnRematch rematch);
void tn_inquiry_clear (TnInquiry *inquiry);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TnInquiry, tn_inquiry_clear)

static inline const TnChunk *
tn_inquiry_table (const TnInquiry *inquiry, TnSide side)
{
  return inquiry->report->sides[side].rows;
}

/* Those rows of a side, or with NULL all of them. */
TnChunk *tn_inquiry_take (const TnInquiry *inquiry, TnSide side, const TnRowList *rows);

/* Two tables with their equality keys worked out, for a TnRematch. */
typedef struct {
  TnChunk *tables[2];
  TnCompared compared;
  TnGroups *groups;
} TnTrial;

/* `left_groups`, if not NULL, gets the group of each left row. */
gboolean tn_trial_init (TnTrial *trial, const TnInquiry *inquiry, TnIgnore ignore, const TnRowList *left,
                        const TnRowList *right, guint32 *left_groups);
void tn_trial_clear (TnTrial *trial);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TnTrial, tn_trial_clear)

/* In report-counts.c */

/* Once `partners` and `hit` are filled. `n_pairs` is 0 where no left row has more than one partner. */
gboolean tn_inquiry_count (TnInquiry *inquiry, guint64 n_pairs);
/* Offers each group that has several right rows and some `visits` from left rows, and sets `sizes`, which is
 * zeroed, to the right rows of each. */
void tn_inquiry_repeat_groups (const TnInquiry *inquiry, const TnGroups *groups, guint n_columns,
                               const guint32 *visits, guint32 *sizes);
/* The same by left key, from the number of partners of each left row. */
gboolean tn_inquiry_repeat_rows (const TnInquiry *inquiry, const guint32 *counts);
/* Adds to `holding` if the keys of those rows (NULL for all) are unique. */
gboolean tn_inquiry_check_unique (TnInquiry *inquiry, TnSide side, const TnRowList *rows);
/* `choices` are those of the block's `expect`. */
void tn_inquiry_list_checks (const TnInquiry *inquiry, const TnChoice *choices);
/* A merge patch that gives a setting of flags that value. */
char *tn_flags_patch (const char *setting, const TnChoice *choices, guint flags);

/* What one flag of `ignore` settles. */
typedef struct {
  TnCause cause;
  TnIgnore ignore;
  const char *label;
  const char *noun;
} TnDifference;

#define TN_N_DIFFERENCES 6
extern const TnDifference tn_differences[TN_N_DIFFERENCES];

/* The causes, in their order. Each blames some open rows and takes them off that list. */

/* Also counts both sides' blank keys; a right row that an index has put in no group has one. */
gboolean tn_blame_blanks (TnInquiry *inquiry);
gboolean tn_blame_spellings (TnInquiry *inquiry);
gboolean tn_blame_groups (TnInquiry *inquiry);
gboolean tn_blame_partial_keys (TnInquiry *inquiry);
gboolean tn_blame_typos (TnInquiry *inquiry);
void tn_blame_rest (TnInquiry *inquiry, TnCause cause);

/* Blames each of `rows` that is open and has a partner in `near`. */
void tn_inquiry_blame (TnInquiry *inquiry, TnCause cause, const TnRowList *rows, const guint32 *near);

static inline gboolean
tn_inquiry_is_open (const TnInquiry *inquiry, guint32 row)
{
  return inquiry->partners[row] == TN_NO_ROW && inquiry->report->row_causes[row] == TN_N_CAUSES;
}

/* After calls of tn_report_blame. */
void tn_inquiry_drop_blamed (TnInquiry *inquiry);
