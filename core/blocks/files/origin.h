/* One file as column names and blocks of rows without types, whatever its format. */
#pragma once

#include "base/workers.h"
#include "blocks/files/read-settings.h"
#include "formats/file-type.h"
#include "io/csv-layout.h"
#include "io/heading.h"
#include "io/source.h"
#include "settings/json.h"

typedef struct TnOrigin TnOrigin;

typedef struct {
  /* Starts a pass, and returns the count of its blocks. */
  gsize (*begin) (TnOrigin *origin);
  /* From any thread. Blocks must be started in order, each once. `*rows` lies in the arena, and the caller
   * lets go of its cells, even after a failure. */
  gboolean (*read) (TnOrigin *origin, gsize block, gboolean is_kept, TnArena *arena, TnRows **rows,
                    TnLog *log);
  /* A cheap look at the last rows, which may be mistaken. NULL for a format whose tables have no totals. */
  gboolean (*sample_tail) (TnOrigin *origin, TnSample *sample, TnLog *log);
  gboolean (*drop_last_rows) (TnOrigin *origin, guint64 count, TnLog *log);
  /* Gives up its bytes, after which it can only be freed. NULL for a format that is not CSV. */
  TnSource *(*take_source) (TnOrigin *origin);
  void (*free) (TnOrigin *origin);
} TnOriginClass;

struct TnOrigin {
  const TnOriginClass *class;
  char *shown;
  GStrv names;
  guint n_named; /* columns up to the last that has a name */
  char separator;
  gboolean texts_are_no_numbers;
  gboolean has_no_lines; /* what `line_of` counts are the rows of a sheet or a table */
  gboolean has_escapes;  /* by backslash */
  guint64 size;          /* in bytes */
  TnOddRows empty_rows;  /* that no block reports */
  TnType *types;         /* that the file declares, or NULL: a kind, and for a long decimal its digits */
};

typedef struct {
  const char *path, *typed;
  const char *text; /* in place of a path */
  const TnFileSettings *settings;
  gboolean is_one_of_many;
  gboolean suspects_backslash;
  TnScratch *scratch;
  TnWorkers *workers;
  json_object *details; /* TnJob.details, with its "detected" and "choices", to add to even on a failure */
} TnOpening;

/* Both take the source, and give NULL after an error. */
TnOrigin *tn_origin_open_csv (TnSource *source, const TnOpening *opening, TnLog *log);
TnOrigin *tn_origin_open_grid (TnSource *source, TnFileType type, const TnOpening *opening, TnLog *log);
/* The layout and the bytes of a CSV file; NULL for another format. */
const TnCsvLayout *tn_origin_csv_layout (const TnOrigin *origin, const TnSource **source);

static inline TnHeadingOptions
tn_heading_options (const TnFileSettings *settings)
{
  return (TnHeadingOptions){ settings->header, settings->header_rows, settings->skip_after_header,
                             settings->header && settings->skip_rows < 0 && settings->range == NULL };
}

/* Takes the value. */
static inline void
tn_details_add (json_object *details, const char *part, const char *setting, json_object *value)
{
  json_object_object_add (json_object_object_get (details, part), setting, value);
}
