/* What reader.c, which finds the files, shares with reader-passes.c, which goes over their rows. */
#pragma once

#include "blocks/read/reader.h"
#include "blocks/read/stacking.h"

struct TnReader {
  const TnReadSettings *settings;
  TnWorkers *workers;
  TnScratch scratch;
  TnLog pattern_log; /* of finding the files and their sheets */
  TnFileStack stack;
  guint n_matches; /* files, of which the stack may have several sheets */
  GHashTable *unused_names;
  const TnRowTest *test;
  guint64 first_rows;
  gboolean is_open;
  gboolean has_misguessed, has_learned, has_sought_floats;
  guint64 size;
  const TnReadFile *shown_file; /* in the details */
  TnSchema *schema;             /* NULL until the first blocks have been analyzed */

  /* The pass that is under way. */
  TnReadTarget target;
  guint8 *matters, *unused;
  gsize n_tasks;
  gboolean is_guessing;
};

/* Takes `typed`. There must be room for it. */
TnReadFile *tn_reader_add_file (TnReader *reader, const char *path, char *typed, const char *name);
gboolean tn_reader_open_file (TnReader *reader, TnReadFile *file, TnLog *log);
/* Opens every file. */
gboolean tn_reader_open (TnReader *reader, TnLog *log);
/* Makes it the file in the details, and tells what was said of its layout. */
void tn_reader_blame (TnReader *reader, const TnReadFile *file, TnLog *log);
