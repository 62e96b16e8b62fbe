/* Users' text made fit for one line of a window. */
#pragma once

#include "base/text.h"

/* Valid UTF-8 of at most `limit` characters and then an ellipsis. Line ends, tabs and other controls become
 * their symbols, and so do spaces at either end and characters that show nothing or turn the text round,
 * because those are why two values that look alike do not match. */
char *tn_visible_text (TnText text, guint limit);
