#include "blocks/shape/records.h"

gboolean
tn_id_records_cover (TnIdRecords *records, const guint32 *ids, guint32 count)
{
  guint32 last = 0;

  for (guint32 i = 0; i < count; i++)
    last = MAX (last, ids[i]);
  while (records->n_pages <= last / TN_RECORDS_PER_PAGE) {
    char *page = tn_alloc_kept (TN_RECORDS_PER_PAGE, records->size);
    if (page == NULL)
      return FALSE;
    memset (page, 0, TN_RECORDS_PER_PAGE * records->size);
    records->pages = g_renew (char *, records->pages, 1U << g_bit_storage (records->n_pages));
    records->pages[records->n_pages++] = page;
  }
  return TRUE;
}

void
tn_id_records_clear (TnIdRecords *records)
{
  while (records->n_pages > 0)
    tn_free (records->pages[--records->n_pages]);
  g_clear_pointer (&records->pages, g_free);
}
