/* A GtkSourceView that follows the app's style, and leaves the Tab key to move the focus. */
#pragma once

#include <gtksourceview/gtksource.h>

/* `language` is one of GtkSourceView's, or NULL. */
GtkTextView *tn_code_view_new (const char *language, const char *name);
char *tn_code_view_get_text (GtkTextView *view);
