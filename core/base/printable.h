/* Text that cannot steer a terminal. */
#pragma once

#include "base/text.h"

/* Appends the text with its control characters, but for tabs and line feeds, spelled out as \u001B. Bytes
 * that are not UTF-8 become \xFF. */
void tn_append_printable (GString *out, TnText text);
