/* Headless runs: rows stream from the inputs to the outputs and are dropped. Each call blocks, and returns
 * FALSE with an error in the log. */
#pragma once

#include "pipeline/pipeline.h"

/* Whether to plan ahead and push filters down. Results and messages are the same whichever it is. */
typedef enum { TN_PLAN_IF_LARGE, TN_PLAN_ALWAYS, TN_PLAN_NEVER } TnPlanning;

typedef struct {
  guint threads;   /* 0 is one for each core */
  gboolean strict; /* a warning fails the run */
  GCancellable *cancellable;
  /* Called from any of the run's threads, one call at a time. */
  void (*progress) (guint64 bytes_read, guint64 bytes_to_read, gpointer context);
  gpointer context;
  TnPlanning planning;
} TnRunOptions;

/* Runs every node that writes. */
gboolean tn_run (TnPipeline *pipeline, const TnRunOptions *options, TnLog *log);

/* Evaluates one port, writes no file, and feeds its rows to `sink`: a block with one streamed input, no
 * outputs and no settings of its own. Sinks print with tn_outputs_open (job->files, "-", …). */
gboolean tn_run_into (TnPipeline *pipeline, const char *node, const char *port, const TnBlock *sink,
                      const TnRunOptions *options, TnLog *log);

/* Evaluates the inputs of a node that exists, writes no file, and feeds them to `sink`, which has as many and
 * no outputs. */
gboolean tn_run_instead (TnPipeline *pipeline, const char *id, const TnBlock *sink,
                         const TnSettings *settings, const TnRunOptions *options, TnLog *log);

/* Reports every problem that settings and the inputs' columns show, without running a block. */
gboolean tn_check (TnPipeline *pipeline, const TnRunOptions *options, TnLog *log);
