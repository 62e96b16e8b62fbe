/* A zeroed record of one size for each id, made when the id is first met. Records never move. */
#pragma once

#include "base/memory.h"

#define TN_RECORDS_PER_PAGE 4096U

/* Zeroed but for `size`, it is empty. */
typedef struct {
  gsize size;
  char **pages;
  guint n_pages;
} TnIdRecords;

/* Makes sure that these ids have records. FALSE when memory runs out. */
gboolean tn_id_records_cover (TnIdRecords *records, const guint32 *ids, guint32 count);
void tn_id_records_clear (TnIdRecords *records);

static inline void *
tn_id_records_at (const TnIdRecords *records, guint32 id)
{
  return records->pages[id / TN_RECORDS_PER_PAGE] + id % TN_RECORDS_PER_PAGE * records->size;
}
