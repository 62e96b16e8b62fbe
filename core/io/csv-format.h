/* Rows as CSV: UTF-8, line feeds, and quotes only where needed. Both give NULL when memory runs out. */
#pragma once

#include "table/chunk.h"
#include "table/schema.h"

GBytes *tn_csv_format_header (const TnSchema *schema, char separator);
GBytes *tn_csv_format_rows (const TnChunk *chunk, char separator);
