/* Finds text in a grid's view. */
#pragma once

#include "preview/cell-grid.h"

#include <adwaita.h>

#define TN_TYPE_FIND_BAR (tn_find_bar_get_type ())
G_DECLARE_FINAL_TYPE (TnFindBar, tn_find_bar, TN, FIND_BAR, AdwBin)

TnFindBar *tn_find_bar_new (TnCellGrid *grid);
void tn_find_bar_open (TnFindBar *self);
/* Searches again, after the grid has been given another view. */
void tn_find_bar_refresh (TnFindBar *self);
