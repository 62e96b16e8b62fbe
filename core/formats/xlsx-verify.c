#include "formats/xlsx-verify.h"

/* More than comes before a sheet's rows, and more than comes after them. */
#define HEAD_BYTES ((gsize) 2 << 20)
#define TAIL_BYTES ((gsize) 1024)
#define BLOCK_BYTES ((gsize) 1 << 18)

typedef struct {
  GString *head, *tail;
  guint64 size;
} Ends;

static gboolean
read_ends (const TnZip *zip, const char *name, Ends *ends)
{
  g_auto (TnLog) ignored = { 0 };
  g_autoptr (TnZipPart) part = tn_zip_open_part (zip, name, &ignored);
  g_autofree char *bytes = g_malloc (BLOCK_BYTES);
  gssize count = -1;

  while (part != NULL && (count = tn_zip_part_read (part, bytes, BLOCK_BYTES, &ignored)) > 0) {
    if (ends->head->len < HEAD_BYTES)
      g_string_append_len (ends->head, bytes, count);
    g_string_append_len (ends->tail, bytes, count);
    g_string_erase (ends->tail, 0, (gssize) (ends->tail->len - MIN (ends->tail->len, TAIL_BYTES)));
    ends->size += (guint64) count;
  }
  return count == 0;
}

static gboolean
has_all_rows (const Ends *ends, guint64 row_bytes)
{
  static const char opening[] = "<sheetData>";
  const char *start = strstr (ends->head->str, opening), *end = strstr (ends->tail->str, "</sheetData>");

  return start != NULL && end != NULL &&
         (guint64) (start - ends->head->str) + strlen (opening) + row_bytes + strlen (end) == ends->size;
}

static gboolean
part_is_complete (const TnZip *zip, const char *name, const char *ending, guint64 row_bytes)
{
  g_autoptr (GString) head = g_string_new (NULL);
  g_autoptr (GString) tail = g_string_new (NULL);
  Ends ends = { head, tail, 0 };

  return read_ends (zip, name, &ends) && g_str_has_prefix (head->str, "<?xml") &&
         strstr (tail->str, ending) != NULL && (row_bytes == 0 || has_all_rows (&ends, row_bytes));
}

gboolean
tn_xlsx_is_complete (const TnZip *zip, const guint64 *row_bytes, guint n_sheets)
{
  static const struct {
    const char *name, *ending;
  } parts[] = {
    { "[Content_Types].xml", "</Types>" },
    { "_rels/.rels", "</Relationships>" },
    { "docProps/app.xml", "</Properties>" },
    { "docProps/core.xml", "</cp:coreProperties>" },
    { "xl/_rels/workbook.xml.rels", "</Relationships>" },
    { "xl/styles.xml", "</styleSheet>" },
    { "xl/theme/theme1.xml", "</a:theme>" },
    { "xl/workbook.xml", "</workbook>" },
  };
  gboolean complete = TRUE;

  for (gsize i = 0; i < G_N_ELEMENTS (parts) && complete; i++)
    complete = part_is_complete (zip, parts[i].name, parts[i].ending, 0);
  for (guint i = 0; i < n_sheets && complete; i++) {
    g_autofree char *name = g_strdup_printf ("xl/worksheets/sheet%u.xml", i + 1);
    complete = part_is_complete (zip, name, "</worksheet>", row_bytes[i]);
  }
  return complete;
}
