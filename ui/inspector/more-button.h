/* Long lists and maps make their rows a page at a time, because thousands of widgets would stall the window.
 */
#pragma once

#include "inspector/field.h"

/* A click raises `limit`, which lasts as long as the field, and shows the field again. */
GtkWidget *tn_more_button_new (TnField *field, guint *limit);
/* Hidden where no row is. */
void tn_more_button_set_hidden (GtkWidget *button, guint n_hidden);
