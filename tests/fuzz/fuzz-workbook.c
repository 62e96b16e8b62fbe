/* A line of settings for the read block, and then a workbook: either its ZIP archive or, since checksums stop
 * most mutations of that, its parts as NAME NUL XML NUL. */
#include "fuzz/target.h"

#include <archive.h>
#include <archive_entry.h>

static la_ssize_t
append (G_GNUC_UNUSED struct archive *archive, void *packed, const void *bytes, size_t length)
{
  g_string_append_len (packed, bytes, (gssize) length);
  return (la_ssize_t) length;
}

static GString *
pack (TnText parts)
{
  GString *packed = g_string_new (NULL);
  struct archive *archive = archive_write_new ();

  archive_write_set_format_zip (archive);
  archive_write_zip_set_compression_store (archive);
  archive_write_set_bytes_per_block (archive, 0);
  archive_write_open (archive, packed, NULL, append, NULL);
  while (parts.length > 0) {
    const TnText name = take_until (&parts, '\0'), xml = take_until (&parts, '\0');
    g_autofree char *path = g_strndup (name.bytes, name.length);
    struct archive_entry *entry = archive_entry_new ();

    archive_entry_set_pathname (entry, path);
    archive_entry_set_filetype (entry, AE_IFREG);
    archive_entry_set_size (entry, (la_int64_t) xml.length);
    if (name.length > 0 && archive_write_header (archive, entry) == ARCHIVE_OK)
      archive_write_data (archive, xml.bytes, xml.length);
    archive_entry_free (entry);
  }
  archive_write_free (archive);
  return packed;
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  TnText content = { (const char *) data, size };
  const TnText settings = take_until (&content, '\n');
  g_autoptr (GString) packed = content.length > 0 && content.bytes[0] == 'P' ? NULL : pack (content);

  read_checked ("xlsx", settings, packed != NULL ? (TnText){ packed->str, packed->len } : content);
  return 0;
}
