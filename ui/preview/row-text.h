/* A table's row on one line. */
#pragma once

#include "table/table.h"

/* Its first few cells that are not blank, with dots between them: those of the `leading` columns and then the
 * others. `first_length` gets the bytes of the first leading cell, and may be NULL. */
char *tn_row_text (const TnTable *table, guint32 row, const guint *leading, guint n_leading,
                   gsize *first_length);
