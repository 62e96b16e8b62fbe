#include "platform/disk.h"

#include "platform/spool.h"
#include "platform/workers.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

/* Mapped pages are not the last thing that a desktop's disk is filled with. */
#define SPARE_BYTES ((guint64) 256 << 20)

/* No room is left over that is too small to use. */
#define UNIT ((gsize) 512)
/* The kernel lets only one thread write to a file at a time. */
#define N_FILES 8U

typedef struct {
  guint64 offset;
  guint32 length, file;
} Extent;

struct TnDiskSpan {
  gsize length;
  guint n_extents;
  Extent extents[];
};

/* Writing over pages that the kernel has cached is several times quicker than adding new ones. The files go
 * with their last span. */
static struct {
  pthread_mutex_t lock;
  struct {
    int fd;
    guint64 length;
    GArray *spare; /* of Extent, with the latest last; NULL until the file is open */
    gboolean is_busy;
  } files[N_FILES];
  gsize n_spans;
} store = { .lock = PTHREAD_MUTEX_INITIALIZER };

static _Atomic guint64 bytes_in_files;

static struct {
  _Atomic int number;
  _Atomic guint64 needed, room;
} failure;

static gboolean
is_in_memory (const char *path)
{
  struct statfs system;
  return statfs (path, &system) == 0 && system.f_type == TMPFS_MAGIC;
}

/* Many systems keep /tmp in memory, where it would save none. */
static const char *
folder (void)
{
  const char *chosen = g_getenv ("TMPDIR");

  if (chosen != NULL && *chosen != '\0')
    return chosen;
  return is_in_memory ("/tmp") && access ("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
}

static guint64
free_bytes (void)
{
  struct statfs system;
  return statfs (folder (), &system) == 0 && system.f_blocks > 0 ? system.f_bavail * (guint64) system.f_bsize
                                                                 : G_MAXINT64;
}

static gboolean
fail (int number, guint64 more)
{
  failure.needed = bytes_in_files + more;
  failure.room = bytes_in_files + (number == ENOSPC ? free_bytes () : 0);
  failure.number = number;
  return FALSE;
}

/* With the lock held: one that no thread is writing to, and with spare room if there is such a one. */
static guint
choose_file (void)
{
  guint idle = N_FILES;

  for (guint file = 0; file < N_FILES; file++) {
    if (store.files[file].is_busy)
      continue;
    if (store.files[file].spare != NULL && store.files[file].spare->len > 0)
      return file;
    idle = MIN (idle, file);
  }
  return idle < N_FILES ? idle : store.n_spans % N_FILES;
}

/* With the lock held. At most that many bytes. */
static Extent
take_room (guint file, gsize wanted)
{
  GArray *spare = store.files[file].spare;
  const guint32 most = (guint32) MIN ((wanted + UNIT - 1) / UNIT * UNIT, 1U << 30);

  if (spare->len == 0) {
    bytes_in_files += most;
    return (Extent){ (store.files[file].length += most) - most, most, file };
  }

  Extent *last = &g_array_index (spare, Extent, spare->len - 1);
  const Extent taken = { last->offset, MIN (last->length, most), file };
  last->offset += taken.length;
  if ((last->length -= taken.length) == 0)
    g_array_set_size (spare, spare->len - 1);
  return taken;
}

/* With the lock held. NULL if the file cannot be made. */
static TnDiskSpan *
new_span (guint file, gsize length)
{
  if (store.files[file].spare == NULL) {
    if ((store.files[file].fd = tn_spool_open (folder (), NULL)) < 0)
      return NULL;
    store.files[file].spare = g_array_new (FALSE, FALSE, sizeof (Extent));
  }

  TnDiskSpan *span = g_new0 (TnDiskSpan, 1);
  for (gsize room = 0; room < length; room += span->extents[span->n_extents++].length) {
    span = g_realloc (span, sizeof *span + (span->n_extents + 1) * sizeof (Extent));
    span->extents[span->n_extents] = take_room (file, length - room);
  }
  span->length = length;
  store.n_spans++;
  return span;
}

/* Writes the bytes, or else reads into them. */
static gboolean
transfer (const TnDiskSpan *span, char *bytes, gboolean writes)
{
  gsize done = 0;

  for (const Extent *extent = span->extents; done < span->length; extent++) {
    const int fd = store.files[extent->file].fd;
    const gsize start = done, end = MIN (span->length, start + extent->length);

    while (done < end) {
      const off_t offset = (off_t) (extent->offset + done - start);
      const gssize count = TEMP_FAILURE_RETRY (writes ? pwrite (fd, bytes + done, end - done, offset)
                                                      : pread (fd, bytes + done, end - done, offset));
      if (count <= 0)
        return fail (count < 0 ? errno : EIO, writes ? span->length : 0);
      done += (gsize) count;
    }
  }
  return TRUE;
}

TnDiskSpan *
tn_disk_write (const char *bytes, gsize length)
{
  pthread_mutex_lock (&store.lock);
  const guint file = choose_file ();
  TnDiskSpan *span = new_span (file, length);
  const int number = errno;
  store.files[file].is_busy = span != NULL;
  pthread_mutex_unlock (&store.lock);

  if (span == NULL) {
    fail (number, length);
    return NULL;
  }

  const gboolean is_written = transfer (span, (char *) bytes, TRUE);
  pthread_mutex_lock (&store.lock);
  store.files[file].is_busy = FALSE;
  pthread_mutex_unlock (&store.lock);
  if (!is_written)
    g_clear_pointer (&span, tn_disk_span_free);
  return span;
}

gboolean
tn_disk_read (const TnDiskSpan *span, char *bytes)
{
  return transfer (span, bytes, FALSE);
}

gsize
tn_disk_span_length (const TnDiskSpan *span)
{
  return span->length;
}

static gboolean
close_file (G_GNUC_UNUSED gpointer context, gsize file, G_GNUC_UNUSED TnWorker *worker)
{
  if (store.files[file].spare != NULL)
    close (store.files[file].fd);
  g_clear_pointer (&store.files[file].spare, g_array_unref);
  bytes_in_files -= store.files[file].length;
  store.files[file].length = 0;
  return TRUE;
}

/* With the lock held. The kernel takes about a tenth of a second to drop each cached gigabyte. */
static void
close_files (void)
{
  g_autoptr (TnWorkers) workers = tn_workers_new (bytes_in_files > SPARE_BYTES ? 0 : 1, NULL);

  tn_workers_run (workers, N_FILES, close_file, NULL);
}

void
tn_disk_span_free (TnDiskSpan *span)
{
  pthread_mutex_lock (&store.lock);
  for (guint i = 0; i < span->n_extents; i++)
    g_array_append_val (store.files[span->extents[i].file].spare, span->extents[i]);
  if (--store.n_spans == 0)
    close_files ();
  pthread_mutex_unlock (&store.lock);
  g_free (span);
}

/* The room is taken first, since a page that found none later would be a crash. */
void *
tn_disk_map (gsize length)
{
  if (!tn_disk_expect (length + SPARE_BYTES))
    return NULL;

  const int fd = tn_spool_open (folder (), NULL);
  const int number = fd < 0 ? errno : posix_fallocate (fd, 0, (off_t) length);
  void *pages = number == 0 ? mmap (NULL, length, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0) : MAP_FAILED;

  if (fd >= 0)
    close (fd);
  if (number != 0)
    fail (number, length);
  return pages != MAP_FAILED ? pages : NULL;
}

gboolean
tn_disk_expect (guint64 bytes)
{
  return bytes <= free_bytes () || fail (ENOSPC, bytes);
}

gboolean
tn_disk_has_failed (void)
{
  return failure.number != 0;
}

void
tn_disk_forget_failure (void)
{
  failure.number = 0;
}

void
tn_disk_explain (guint64 needed, TnLog *log)
{
  const int number = failure.number;
  g_autofree char *shown = g_filename_display_name (folder ());
  g_autofree char *wanted = g_format_size (MAX (needed, failure.needed));
  g_autofree char *room = g_format_size (failure.room);

  if (number == ENOSPC || number == EDQUOT || number == EFBIG)
    tn_log_error (
      log, NULL,
      "temporary-folder-full|The rows do not fit in memory, and the temporary folder %s has room for "
      "only %s where this needs about %s. %s",
      TN_NAME (shown), room, wanted, TN_TMPDIR_ADVICE);
  else
    tn_log_error (
      log, NULL,
      "temporary-folder-unusable|The rows do not fit in memory, and the temporary folder %s cannot "
      "take them: %s. Set TMPDIR to a folder with room for about %s.",
      TN_NAME (shown), g_strerror (number), wanted);
}
