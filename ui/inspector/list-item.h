/* One item of a list: its field, a handle to move it by, and a button to remove it. */
#pragma once

#include "inspector/field.h"

/* `to` is TN_REMOVE_ITEM or the place that the item is to have, which may be past the end. */
#define TN_REMOVE_ITEM G_MAXUINT
typedef void (*TnItemMove) (TnField *list, guint from, guint to);

GtkWidget *tn_list_item_new (TnField *field, guint index, TnItemMove move);
void tn_list_item_set_count (GtkWidget *item, guint n_items);
void tn_list_item_focus_handle (GtkWidget *item);
