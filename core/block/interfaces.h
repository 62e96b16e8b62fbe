/* The four things that a block can be. A descriptor ends with one of the macros at the foot of this file,
 * which takes the types of the block's settings and its state, and then its functions by name. The state
 * starts zeroed. A function may be left out; one that fails returns FALSE with an error in its log, or with
 * none if memory ran out.
 *
 * A function's first parameter is all that it can touch: a TnPlan has columns but no rows, a TnJob has whole
 * inputs and is used by one thread at a time, and a TnStep has one chunk and can only read its job. */
#pragma once

#include "block/plan.h"
#include "settings/setting.h"

typedef struct TnState TnState;     /* any block's */
typedef struct TnReport TnReport;   /* matching/report/report.h */
typedef struct TnSqlJob TnSqlJob;   /* block/sql-job.h */
typedef struct TnRowTest TnRowTest; /* formats/source.h */
typedef struct TnOutputs TnOutputs; /* platform/outputs.h */

/* For a block without settings, or without state. */
typedef struct {
  char unused;
} TnNothing;

/* describe  gives one line for the node on the canvas
 * validate  refuses settings that are wrong whatever the data, in ways that their declarations cannot say
 * to_sql    follows the plan in place of a run, with the node as another engine's SQL
 * clear     frees what the state holds, after success or failure */
#define TN_BLOCK_METHODS(Settings, State)                                                                    \
  char *(*describe) (const Settings *settings);                                                              \
  gboolean (*validate) (const Settings *settings, TnLog *log);                                               \
  void (*to_sql) (TnSqlJob * step, const State *state);                                                      \
  void (*clear) (State * state);

/* A transform turns each chunk into rows by itself.
 *
 * plan      binds columns, checks types and declares the outputs' columns
 * prepare   takes the inputs that are whole
 * step      takes one chunk, on any thread and in any order
 * conclude  says what can only be said at the end
 * absorb    adds what a part has counted and found to the state of all the parts: see block/parts.h */
#define TN_TRANSFORM_METHODS(Settings, State)                                                                \
  TN_BLOCK_METHODS (Settings, State)                                                                         \
  gboolean (*plan) (TnPlan * plan, State * state, const Settings *settings);                                 \
  gboolean (*prepare) (TnJob * job, State * state);                                                          \
  gboolean (*step) (TnStep * step, State * state, TnChunk * chunk);                                          \
  gboolean (*conclude) (TnJob * job, State * state);                                                         \
  gboolean (*absorb) (TnJob * job, State * state, State * all);

/* A collector has rows that it can only give once it has seen all of its input. It is a transform with these:
 *
 * begin     comes before the first step, once the nodes after it have planned
 * gather    takes what steps deferred, one at a time and in the rows' order
 * finish    comes after the last step, and may ask for tasks or hand over a result
 * settle    is `finish` for a block whose columns may follow the data, and declares them
 * generate  does one task, on any thread; its rows follow the steps' rows, in task order
 * report    follows the plan in place of a run, with both inputs whole, and fills in a match report */
#define TN_COLLECTOR_METHODS(Settings, State)                                                                \
  TN_TRANSFORM_METHODS (Settings, State)                                                                     \
  gboolean (*begin) (TnJob * job, State * state);                                                            \
  gboolean (*gather) (TnJob * job, State * state, TnDeferred * deferred);                                    \
  void (*free_deferred) (TnDeferred * deferred);                                                             \
  gboolean (*finish) (TnJob * job, State * state);                                                           \
  gboolean (*settle) (TnPlan * plan, TnJob * job, State * state);                                            \
  gboolean (*generate) (TnStep * step, State * state, gsize task);                                           \
  gboolean (*report) (TnJob * job, State * state, TnReport * report);

typedef struct {
  TnOutputs *files; /* which the run commits together */
  const char *node;
  guint position; /* of the node in the pipeline file */
} TnDestination;

/* A sink has no outputs. `open` comes before the first step, but only in a run that writes: not in a preview
 * or a check. The rest are a collector's. */
#define TN_SINK_METHODS(Settings, State)                                                                     \
  TN_BLOCK_METHODS (Settings, State)                                                                         \
  gboolean (*plan) (TnPlan * plan, State * state, const Settings *settings);                                 \
  gboolean (*open) (TnJob * job, State * state, const TnDestination *destination);                           \
  gboolean (*step) (TnStep * step, State * state, TnChunk * chunk);                                          \
  gboolean (*gather) (TnJob * job, State * state, TnDeferred * deferred);                                    \
  void (*free_deferred) (TnDeferred * deferred);                                                             \
  gboolean (*finish) (TnJob * job, State * state);

/* A large file is streamed on types guessed from its start. If a later value changes one that mattered, the
 * run starts again. Only a source sees this. */
typedef struct TnSourceJob TnSourceJob;
struct TnSourceJob {
  TnJob *job;
  gboolean may_guess;
  gboolean settles_types; /* no job has planned on its columns, so `conclude` replaces a guess at them */
  gboolean may_consume;   /* this is a run, so it may read what can be read only once */
  gboolean wants_details; /* a form or an export will look at them */
  GHashTable *unused;     /* names of columns whose cells nothing will look at, or NULL */
  const TnRowTest *test;  /* that the wanted rows pass, or NULL; the others may be left out */
  guint64 first_rows;     /* after which it may stop, or 0 */

  /* Set by `open`. */
  guint64 n_rows;           /* a guess will do; 0 for none */
  gboolean is_columnar;     /* it reads only the used columns, so a second pass is cheap */
  gboolean is_remote;       /* but for a server, which would run its query again */
  gboolean guessed;         /* the types are a guess, and `verify` is called if the run fails */
  gboolean guessed_columns; /* so are the columns, which any later error may rest on */

  /* From `start` on: whether a later job depends on the type of a column. */
  gboolean (*type_matters) (const TnSourceJob *source, guint column);
  void (*progress) (const TnSourceJob *source, guint64 bytes_read, guint64 bytes_to_read);
};

typedef struct {
  char *name;            /* as the settings would spell it; NULL for text that the pipeline holds */
  char *sheet;           /* or the database's table, or NULL */
  gboolean has_no_lines; /* `lines` are the rows of a sheet or a table */
  GArray *lines;         /* of guint64, from 1: where each row begins */
} TnFileLines;

typedef struct {
  const GArray *rows; /* of guint32, rising */
  guint32 n_rows;     /* that the source gave in all; if it has others now, it has changed */
  TnWorkers *workers;
  TnLog *log;
  GArray *files; /* gets a TnFileLines for each file that has one of the rows */
} TnLocating;

/* A source has no inputs. Its state lasts when the run starts again, with what it has learned.
 *
 * open      declares the columns, and may hand over all the rows at once
 * start     asks for tasks, which `generate` does as a collector's
 * verify    betters a guess, or checks it against all the data, when a run has failed before its end
 * locate    says where some of the rows stand in their files */
#define TN_SOURCE_METHODS(Settings, State)                                                                   \
  TN_BLOCK_METHODS (Settings, State)                                                                         \
  gboolean (*open) (TnSourceJob * source, TnPlan * plan, State * state, const Settings *settings);           \
  gboolean (*start) (TnJob * job, State * state);                                                            \
  gboolean (*generate) (TnStep * step, State * state, gsize task);                                           \
  gboolean (*conclude) (TnJob * job, State * state);                                                         \
  gboolean (*verify) (TnJob * job, State * state);                                                           \
  gboolean (*locate) (const Settings *settings, TnLocating *locating);

typedef enum {
  TN_INTERFACE_SOURCE,
  TN_INTERFACE_TRANSFORM,
  TN_INTERFACE_COLLECTOR,
  TN_INTERFACE_SINK
} TnInterface;

/* The compiler checks a block's functions against its own types. The executor sees them with these. */
/* clang-format off */
typedef struct { TN_BLOCK_METHODS (TnSettings, TnState) } TnBlockMethods;
typedef struct { TN_SOURCE_METHODS (TnSettings, TnState) } TnSourceMethods;
typedef struct { TN_TRANSFORM_METHODS (TnSettings, TnState) } TnTransformMethods;
typedef struct { TN_COLLECTOR_METHODS (TnSettings, TnState) } TnCollectorMethods;
typedef struct { TN_SINK_METHODS (TnSettings, TnState) } TnSinkMethods;

#define TN_IMPLEMENTS(NAME, Settings, State, ...)                                                            \
  .interface = TN_INTERFACE_##NAME, .settings_size = sizeof (Settings), .state_size = sizeof (State),        \
  .methods = (const TnBlockMethods *) &(const struct { TN_##NAME##_METHODS (Settings, State) }){ __VA_ARGS__ }
/* clang-format on */

#define TN_SOURCE(...) TN_IMPLEMENTS (SOURCE, __VA_ARGS__)
#define TN_TRANSFORM(...) TN_IMPLEMENTS (TRANSFORM, __VA_ARGS__)
#define TN_COLLECTOR(...) TN_IMPLEMENTS (COLLECTOR, __VA_ARGS__)
#define TN_SINK(...) TN_IMPLEMENTS (SINK, __VA_ARGS__)
