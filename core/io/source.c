#include "io/source.h"

#include "base/phrase.h"
#include "io/csv-faults.h"
#include "io/paths.h"
#include "io/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <gio/gunixinputstream.h>
#include <sys/stat.h>

#define CONVERSION_BYTES ((gsize) 1 << 16)

struct TnSource {
  char *shown;
  char *text; /* in place of a file */
  int fd;
  struct stat status;
};

static TnSource *
source_new (const char *shown)
{
  TnSource *source = g_new0 (TnSource, 1);
  source->shown = g_strdup (shown);
  source->fd = -1;
  return source;
}

TnSource *
tn_source_new_from_text (const char *text, const char *shown)
{
  TnSource *source = source_new (shown);
  source->text = g_strdup (text);
  source->status.st_size = (off_t) strlen (text);
  return source;
}

void
tn_source_free (TnSource *source)
{
  if (source->fd >= 0)
    close (source->fd);
  g_free (source->text);
  g_free (source->shown);
  g_free (source);
}

gboolean
tn_source_is_fleeting (const char *path)
{
  struct stat status;
  return tn_path_is_standard (path) ||
         (stat (path, &status) == 0 && !S_ISREG (status.st_mode) && !S_ISDIR (status.st_mode));
}

gboolean
tn_encoding_is_known (const char *encoding)
{
  /* A suffix such as //IGNORE would drop bytes silently. */
  g_autoptr (GCharsetConverter) converter = encoding[0] != '\0' && strchr (encoding, '/') == NULL
                                              ? g_charset_converter_new ("UTF-8", encoding, NULL)
                                              : NULL;
  return converter != NULL;
}

static gboolean
fail_to_read (const TnSource *source, TnLog *log)
{
  return tn_log_fail (log, "path", "Cannot read %s: %s.", source->shown, g_strerror (errno));
}

static gboolean
fail_to_spool (const TnSource *source, TnLog *log)
{
  return tn_log_fail (log, "path", "Cannot copy %s to the temporary folder %s: %s.", source->shown,
                      g_get_tmp_dir (), g_strerror (errno));
}

static gboolean
convert (const TnSource *source, int from, const char *encoding, TnLog *log)
{
  g_autoptr (GCharsetConverter) converter = g_charset_converter_new ("UTF-8", encoding, NULL);
  g_autoptr (GInputStream) bytes = g_unix_input_stream_new (from, FALSE);
  g_autoptr (GInputStream) text = g_converter_input_stream_new (bytes, G_CONVERTER (converter));
  g_autofree char *buffer = g_malloc (CONVERSION_BYTES);
  g_autoptr (GError) error = NULL;
  gboolean after_return = FALSE;
  guint64 line = 1;
  gssize length;

  while ((length = g_input_stream_read (text, buffer, CONVERSION_BYTES, NULL, &error)) > 0) {
    line += tn_csv_count_lines (buffer + (after_return && buffer[0] == '\n'), buffer + length);
    after_return = buffer[length - 1] == '\r';
    if (!tn_spool_write (source->fd, buffer, (gsize) length))
      return fail_to_spool (source, log);
  }
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA) ||
      g_error_matches (error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT))
    return tn_fail_encoding (source->shown, line, encoding, log);
  return length == 0 || tn_log_fail (log, "path", "Cannot read %s: %s.", source->shown, error->message);
}

static gboolean
spool (TnSource *source, const char *encoding, TnLog *log)
{
  const int from = source->fd;
  gboolean spooled;

  if ((source->fd = tn_spool_open (g_get_tmp_dir (), NULL)) < 0)
    spooled = fail_to_spool (source, log);
  else if (encoding != NULL)
    spooled = convert (source, from, encoding, log);
  else
    spooled = tn_spool_copy (from, source->fd) || fail_to_spool (source, log);
  close (from);
  return spooled && (fstat (source->fd, &source->status) == 0 || fail_to_spool (source, log));
}

TnSource *
tn_source_open (const char *path, const char *shown, const char *encoding, TnLog *log)
{
  const gboolean standard = tn_path_is_standard (path);
  g_autoptr (TnSource) source = source_new (standard ? "standard input" : tn_named (shown).text);

  source->fd = standard ? dup (STDIN_FILENO) : open (path, O_RDONLY | O_CLOEXEC);
  gboolean opened = source->fd >= 0 && fstat (source->fd, &source->status) == 0;
  if (opened && S_ISDIR (source->status.st_mode)) {
    errno = EISDIR;
    opened = FALSE;
  }
  if (!opened) {
    fail_to_read (source, log);
    return NULL;
  }

  const gboolean in_place = S_ISREG (source->status.st_mode) && lseek (source->fd, 0, SEEK_CUR) == 0;
  if ((!in_place || encoding != NULL) && !spool (source, encoding, log))
    return NULL;
  return g_steal_pointer (&source);
}

const char *
tn_source_shown (const TnSource *source)
{
  return source->shown;
}

guint64
tn_source_size (const TnSource *source)
{
  return (guint64) source->status.st_size;
}

static gboolean
fail_as_changed (const TnSource *source, TnLog *log)
{
  return tn_log_fail (log, "path", "%s changed while it was being read. Run again once it is complete.",
                      source->shown);
}

gboolean
tn_source_read (const TnSource *source, guint64 offset, gsize length, char *out, TnLog *log)
{
  if (source->text != NULL) {
    memcpy (out, source->text + offset, length);
    return TRUE;
  }
  for (gsize done = 0; done < length;) {
    const gssize count =
      TEMP_FAILURE_RETRY (pread (source->fd, out + done, length - done, (off_t) (offset + done)));
    if (count <= 0)
      return count < 0 ? fail_to_read (source, log) : fail_as_changed (source, log);
    done += (gsize) count;
  }
  return TRUE;
}

gboolean
tn_source_check_unchanged (const TnSource *source, TnLog *log)
{
  const struct stat *before = &source->status;
  struct stat now;

  if (source->text != NULL)
    return TRUE;
  if (fstat (source->fd, &now) != 0)
    return fail_to_read (source, log);
  return (now.st_size == before->st_size && now.st_mtim.tv_sec == before->st_mtim.tv_sec &&
          now.st_mtim.tv_nsec == before->st_mtim.tv_nsec) ||
         fail_as_changed (source, log);
}
