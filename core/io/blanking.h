/* Empties the cells that stand for no value. */
#pragma once

#include "table/cells.h"

/* Both work in place, on cells that nobody else holds yet. */

/* NA and the like, and cells of only spaces, in the columns that are marked. */
void tn_blank_markers (TnCells *cells, const guint8 *columns);
/* These texts, in every column. */
void tn_blank_texts (TnCells *cells, const TnText *texts, guint n_texts);
