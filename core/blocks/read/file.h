/* One of a reader's files: what the settings say of it, what its cells have been, and what follows. */
#pragma once

#include "blocks/read/settings.h"
#include "formats/infer/conversion.h"
#include "formats/workbook/read.h"
#include "table/table.h"

typedef struct {
  TnColumnStatistics *columns;
  TnOddRows odd[TN_N_ODDITIES];
  guint64 n_rows;
  guint64 n_bytes; /* that its cells take in memory */
} TnFileStatistics;

/* The table's test, for a file that may have its columns in other places. */
typedef struct {
  TnRowTest own; /* first */
  const TnRowTest *of_table;
  const guint *places;
  guint n_places; /* the table's columns */
} TnFileTest;

typedef struct {
  char *path, *typed;
  char *name;           /* as `sourceColumn` and `files` have it */
  const char *confined; /* the name, where fixes have to say which file they are for */
  TnFileSettings settings;
  const TnFileSettings *common;
  TnOpening opening;

  /* Where `sheet` is a pattern, which has the file opened early. */
  TnBook *book;
  TnBookSheet *sheet; /* it is one sheet of that, and confined to it */
  char *sheet_key;
  TnInputFile *input; /* or it is no workbook */

  /* From tn_read_file_open on. */
  const TnFileFormat *format; /* NULL for a file that Tenon does not read */
  TnSource *source;
  guint64 most_rows; /* of the source's, that are the table's */
  TnLog log;         /* of its layout */
  GStrv names;
  TnColumnRule *column_rules;
  TnFileRules rules;
  TnZone *zone;
  TnText *blanks;

  TnFileStatistics known; /* of the first block, or of all */
  gboolean is_looked_at, is_sure;
  gboolean is_skimmed;            /* `known` is only of what the last pass needed */
  gboolean start_may_change;      /* the first block could be read otherwise after a fault in a later one */
  gboolean is_direct;             /* its source is typed, and no setting changes a value */
  TnTally *foreseen;              /* for each column, numbers that later blocks are expected to have */
  TnInferredType *inferred_types; /* by `known`, and until it is sure by `foreseen` */
  guint *places;                  /* each column's in the table, or TN_NO_COLUMN */

  /* The pass that is under way. */
  gsize first_task, n_blocks;
  TnFileTest test;
  guint8 *wanted;       /* TnWanted.columns */
  pthread_mutex_t lock; /* guards `seen` */
  TnFileStatistics seen;
} TnReadFile;

/* Finds the header, the names and the last row. Its log has any error. */
gboolean tn_read_file_open (TnReadFile *file);
/* After its rows have failed, opens it again if its start may have misled. FALSE if not, or after an error.
 */
gboolean tn_read_file_retry (TnReadFile *file);
void tn_read_file_clear (TnReadFile *file);

/* The table that the files' rows are for. */
typedef struct {
  const TnSchema *schema;
  const guint8 *matters; /* for each column, whether anything depends on its type */
  const guint8 *unused;  /* and whether nothing will look at its cells */
  gboolean keeps_rows;
  const TnRowTest *test; /* or NULL */
  guint64 first_rows;    /* that are all it needs, or 0 */
} TnReadTarget;

static inline gboolean
tn_read_file_is_used (const TnReadFile *file, guint column, const TnReadTarget *target)
{
  return file->places[column] != TN_NO_COLUMN && !target->unused[file->places[column]];
}

/* Whether the pass leaves the column unanalyzed. It may, as long as no column that is used leans on it. */
static inline gboolean
tn_read_file_skips (const TnReadFile *file, guint column, const TnReadTarget *target)
{
  return file->is_skimmed && !tn_read_file_is_used (file, column, target) && column < file->rules.n_named &&
         file->column_rules[column].forced == TN_ANY;
}

/* skimming.c: a pass that analyzes only the columns, or only the rows, that its target needs. */

/* After tn_read_file_begin. */
void tn_read_file_skim (TnReadFile *file, const TnReadTarget *target);
gboolean tn_read_file_leans (const TnReadFile *file, const TnReadTarget *target);
/* Makes a skimmed file one that has not been looked at. */
void tn_read_file_forget (TnReadFile *file);

/* foresight.c: both add to `foreseen`, and return whether the guess should be made again. */

/* From what a pass has seen before it failed. */
gboolean tn_read_file_learn (TnReadFile *file, const TnReadTarget *target);
/* Before a pass, for the columns that look like floats without having had an exponent. */
gboolean tn_read_file_seek_floats (TnReadFile *file, const TnReadTarget *target);

/* For a file that is not sure: the types by what is known and foreseen, and by `more` unless that is NULL. */
void tn_read_file_guess_types (const TnReadFile *file, const TnColumnStatistics *more, TnArena *arena,
                               TnInferredType *inferred_types);

/* Starts a pass that adds to what is known, and gives rows to the target unless that is NULL. */
void tn_read_file_begin (TnReadFile *file, const TnReadTarget *target);
/* What the pass has seen becomes what is known. */
void tn_read_file_adopt (TnReadFile *file, gboolean is_sure);

/* Analyzes a block, unless it is the first and that is known. This and the next set `*is_last` as TnRows has
 * it. */
gboolean tn_read_file_analyze (TnReadFile *file, gsize index, gboolean is_first_look, TnArena *arena,
                               gboolean *is_last, TnLog *log);

/* A block's rows as the inferred types have them. NULL after an error, or where they show that an inferred
 * type was wrong. */
TnChunk *tn_read_file_convert (TnReadFile *file, gsize index, const TnReadTarget *target, TnArena *arena,
                               gboolean *is_last, TnLog *log);

/* The decimal mark or date order that a column is respelled by; TN_READ_AS_IS where any would do. */
TnReading tn_read_file_telling_reading (const TnReadFile *file, guint column);
/* TnColumn.ambiguity, or NULL. */
TnMessage *tn_read_file_ambiguity (const TnReadFile *file, guint column);
/* Its notes and warnings; only those of its layout until it is sure. */
void tn_read_file_report (const TnReadFile *file, const TnSchema *schema, TnLog *log);
