/* The files that one run writes. Each is made beside its target, and all are moved into place only when the
 * whole run has succeeded; until then, and after a failure or a kill, every earlier output stays as it was. */
#pragma once

#include "base/message.h"

typedef struct TnOutputs TnOutputs;
typedef struct TnOutputFile TnOutputFile;

TnOutputs *tn_outputs_new (void);
/* Discards whatever was not committed. */
void tn_outputs_free (TnOutputs *outputs);

/* A new, empty file that will replace `path`, which keeps its permissions and any symlink to it. What goes to
 * "-" (standard output), a pipe or a device is held back until the commit too. `shown` is for messages.
 * The set owns the file. */
TnOutputFile *tn_outputs_open (TnOutputs *outputs, const char *path, const char *shown, TnLog *log);
gboolean tn_output_file_write (TnOutputFile *file, const char *bytes, gsize length, TnLog *log);

gboolean tn_outputs_commit (TnOutputs *outputs, TnLog *log);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TnOutputs, tn_outputs_free)
