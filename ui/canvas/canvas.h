/* The pipeline as nodes and wires, to be edited with the pointer or the keyboard.
 *
 * Its actions begin with "canvas."; commands.c lists them. Property: "zoom". */
#pragma once

#include "canvas/card.h"

#include <adwaita.h>

#define TN_TYPE_CANVAS (tn_canvas_get_type ())
G_DECLARE_FINAL_TYPE (TnCanvas, tn_canvas, TN, CANVAS, GtkWidget)

TnCanvas *tn_canvas_new (TnDocument *document);
/* Lets files, text and blocks be dropped anywhere on `area`, which contains the canvas. A dropped pipeline
 * activates "win.open-path". */
void tn_canvas_accept_drops (TnCanvas *self, GtkWidget *area);
GActionGroup *tn_canvas_get_actions (TnCanvas *self);

/* Adds a node, wired to the selection where it can be. */
void tn_canvas_add_block (TnCanvas *self, const TnBlock *block);
/* Adds the data files among these paths (NULL-terminated), and has the window open the pipelines. */
void tn_canvas_add_files (TnCanvas *self, const char *const *paths);

/* Shows everything, once the canvas has its size. */
void tn_canvas_fit (TnCanvas *self);
/* Moves the view no more than it must to show the selection. */
void tn_canvas_reveal (TnCanvas *self);
/* By that many pixels, at once. */
void tn_canvas_pan (TnCanvas *self, double dx, double dy);
double tn_canvas_get_zoom (TnCanvas *self);
gboolean tn_canvas_is_moving (TnCanvas *self);

/* NULL while the node is far out of view. */
TnCard *tn_canvas_get_card (TnCanvas *self, const char *id);
