/* Part of a pipeline as text, for copying between windows. */
#pragma once

#include "pipeline/edit.h"

/* A pipeline file that holds those nodes (NULL-terminated), the wires and groups among them, the parameters
 * that they use, and the notes at those indexes. Its paths are absolute. */
char *tn_pipeline_copy (const TnPipeline *pipeline, const char *const *ids, const guint *notes,
                        guint n_notes);

/* Adds what such a text holds, with fresh ids where they are taken, and with its top left corner at `corner`
 * (NULL: a little off where it was). Its notes and groups go last, and paths inside the pipeline's folder
 * become relative. `ids`, unless NULL, gets the new nodes' ids; free it with g_strfreev.
 * NULL, with an error in the log, if the text is not a pipeline. */
TnPipeline *tn_pipeline_paste (const TnPipeline *pipeline, const char *text, const TnPosition *corner,
                               char ***ids, TnLog *log);
