/* A zeroed record of one size for each id, made when the id is first met. Records never move. */
#pragma once

#include "base/memory.h"

#define TN_RECORDS_PER_PAGE 4096U

/* Zeroed but for `size`, it is empty. */
typedef struct {
  gsize size;
  char **pages;
  guint n_pages;
} TnRecords;

/* Makes sure that these ids have records. FALSE when memory runs out. */
gboolean tn_records_cover (TnRecords *records, const guint32 *ids, guint32 count);
void tn_records_clear (TnRecords *records);

static inline void *
tn_records_at (const TnRecords *records, guint32 id)
{
  return records->pages[id / TN_RECORDS_PER_PAGE] + id % TN_RECORDS_PER_PAGE * records->size;
}
