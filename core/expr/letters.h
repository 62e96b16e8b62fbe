/* Text by characters, that is by code points, the same in every locale. */
#pragma once

#include "base/text.h"

gsize tn_text_count (TnText text);
/* The bytes that the first `count` characters take, or all of them. */
gsize tn_text_offset (TnText text, gsize count);

static inline TnText
tn_text_between (TnText text, gsize from, gsize to)
{
  return (TnText){ text.bytes + from, to - from };
}

/* The first place of `part` in the text, or NULL. */
const char *tn_text_find (TnText text, TnText part);

/* Moves what comes before the first separator to `part`, and leaves what follows it. FALSE if there is none.
 */
gboolean tn_text_cut (TnText *rest, TnText separator, TnText *part);

typedef enum { TN_TRIM_START = 1, TN_TRIM_END = 2, TN_TRIM_BOTH = 3 } TnTrim;

/* Less the characters at its ends for which `trims` holds. */
TnText tn_text_trim (TnText text, TnTrim ends, gboolean (*trims) (gunichar character));
/* Less those that are in `characters`. */
TnText tn_text_trim_any (TnText text, TnTrim ends, TnText characters);

typedef enum { TN_CASE_UPPER, TN_CASE_LOWER, TN_CASE_TITLE } TnCase;

/* Room that is enough for a text of that length in another case. */
#define TN_CASE_ROOM(length) ((length) + (length) / 2)

/* One character for another. Returns the length. */
gsize tn_text_change_case (TnText text, TnCase letter_case, char *out);
