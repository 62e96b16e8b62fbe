/* What the cells of one column have been, and the type that follows from them. Surveys of chunks merge in any
 * order into the same survey of the whole column. */
#pragma once

#include "table/cells.h"
#include "table/schema.h"
#include "table/tally.h"

#define TN_ODD_EXAMPLES 3

/* Zeroed, it has seen nothing. */
typedef struct {
  TnTally tally;
  guint64 n_plain;   /* numbers, booleans, dates and times */
  guint64 n_markers; /* NA and the like */
  guint64 n_odd;     /* any other text; counted loosely once it is most of a chunk */
  guint n_examples;
  guint64 odd_lines[TN_ODD_EXAMPLES];
  char odd_values[TN_ODD_EXAMPLES][32];
  /* The first value that is odd, or else the first of all. */
  guint64 sample_rank; /* higher is better; 0 without a sample */
  char sample[32];
} TnColumnSurvey;

/* What the user has said about a column. */
typedef struct {
  const char *name;
  TnKind forced;          /* TN_ANY if no type is */
  gboolean usual_markers; /* `blanks` has not replaced them */
} TnColumnRule;

/* The cells being surveyed, and where their rows came from. */
typedef struct TnSurveyed TnSurveyed;
struct TnSurveyed {
  const TnCells *cells;
  const char *shown;
  guint64 first_line;
  guint64 (*line_of) (TnSurveyed *surveyed, guint32 row);
};

/* Fills a zeroed survey. Fails on a value that does not fit a forced type. */
gboolean tn_column_survey (TnColumnSurvey *survey, const TnColumnRule *rule, TnSurveyed *surveyed,
                           guint column, TnLog *log);
void tn_column_survey_merge (TnColumnSurvey *survey, const TnColumnSurvey *other);

TnType tn_column_survey_type (const TnColumnSurvey *survey, const TnColumnRule *rule);
/* Whether markers in such a column are blank. */
gboolean tn_type_blanks_markers (TnType type);
/* TnColumn.doubt, or NULL. */
TnMessage *tn_column_survey_doubt (const TnColumnSurvey *survey, const TnColumnRule *rule, const char *shown);
