/* The cells of a view that contain some text, whatever its letter case. Immutable. */
#pragma once

#include "view/view.h"

typedef struct {
  guint32 place;
  guint column;
} TnCellSpot;

typedef struct {
  TnView *view;
  GString *needle; /* normalized */
  guint32 *places; /* those with a matching cell, rising */
  guint32 n_places;
} TnFinds;

/* `text` is not empty. NULL when memory runs out or the work is cancelled. */
TnFinds *tn_finds_new (TnView *view, const char *text, TnWorkers *workers);
void tn_finds_free (TnFinds *finds);

gboolean tn_finds_contain (const TnFinds *finds, TnCellSpot spot);
/* How many of `places` come before this one. */
guint32 tn_finds_rank (const TnFinds *finds, guint32 place);
/* Moves to the next or previous matching cell in reading order, round the ends. FALSE if there is none. */
gboolean tn_finds_step (const TnFinds *finds, gboolean backward, TnCellSpot *spot);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TnFinds, tn_finds_free)
