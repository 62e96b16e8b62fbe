/* Notes, warnings and errors as widgets, with a button for each fix. */
#pragma once

#include "model/document.h"

#include <gtk/gtk.h>

/* Hidden while it has no messages. */
GtkWidget *tn_message_list_new (void);
/* `messages` holds const TnMessage. They leave the list as it is if they are the ones that it has.
 * `calm` shows errors as things still to do. */
void tn_message_list_show (GtkWidget *list, TnDocument *document, const GPtrArray *messages, gboolean calm);

void tn_append_fix_buttons (GtkBox *box, TnDocument *document, const TnMessage *message);
