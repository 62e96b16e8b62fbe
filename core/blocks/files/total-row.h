/* A last row that is the total of those above it. */
#pragma once

#include "blocks/files/origin.h"

/* Drops such a row, with a note, where it says what it is, and otherwise warns of it. The rows are added up
 * only if the last few give cause. Sets `*n_dropped`. */
gboolean tn_total_row_settle (TnOrigin *origin, TnWorkers *workers, guint *n_dropped, TnLog *log);
