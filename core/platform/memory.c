#include "platform/memory.h"

#include "base/shared.h"
#include "platform/disk.h"
#include "platform/workers.h"

#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define HUGE_PAGE ((gsize) 2 << 20)
#define SLAB_SIZE (2 * HUGE_PAGE)
#define PAGED_SLAB_SIZE (8 * HUGE_PAGE)
#define SLOW_FAULT_MICROSECONDS 700
#define MOST_CREDIT ((gssize) 32 << 20)
/* Left for what cannot fail: GLib's allocations, the scratch of the chunks in hand, and the message. */
#define RESERVE ((guint64) 16 << 20)

/* Of the budget: what kernels need beside the tables that they work on. */
#define WORKING_PERCENT 40U

/* The address sanitizer only guards what malloc gives out. */
#if defined(__SANITIZE_ADDRESS__) || g_macro__has_feature(address_sanitizer)
#define USE_PAGES FALSE
#else
#define USE_PAGES TRUE
#endif

/* A slab is a large block that kept blocks are cut from; it goes when the last of them does. */
typedef struct {
  TnShared holders;
  gsize used;
} Slab;

typedef struct {
  gsize size; /* with this header and the padding */
  Slab *slab;
} Header;

/* The bytes that may be taken before the kernel is asked again how many there are. */
static _Atomic gssize credit = 1 << 20;
static _Atomic gssize most_credit = MOST_CREDIT;
static atomic_bool was_short;
static _Thread_local gboolean may_page;
/* The slab of every block that is a mapped file. */
static Slab own_file;

static gboolean
spend_credit (gsize size)
{
  return size <= MOST_CREDIT && atomic_fetch_sub (&credit, (gssize) size) >= (gssize) size;
}

/* The kernel promises more than it has, and kills the process that takes it up. Half of what is spare is left
 * for the allocations that nobody counts. */
static gboolean
renew_credit (gsize size)
{
  const guint64 available = tn_memory_available ();
  const gboolean fits = available >= size + RESERVE;
  const guint64 budget = available + tn_memory_held ();

  most_credit = (gssize) MIN (budget / 32, MOST_CREDIT);
  credit = fits ? MIN ((gssize) (available - size - RESERVE) / 2, most_credit) : -1;
  was_short = available < size + RESERVE + budget / 100 * WORKING_PERCENT;
  return fits;
}

gboolean
tn_memory_is_short (void)
{
  if (was_short)
    renew_credit (0);
  return was_short;
}

void
tn_memory_give_back (void)
{
  malloc_trim (0);
}

gboolean
tn_memory_allow_paging (gboolean allowed)
{
  const gboolean before = may_page;

  may_page = allowed;
  return before;
}

gboolean
tn_memory_may_page (void)
{
  return may_page;
}

gboolean
tn_memory_claim (gsize size)
{
  return spend_credit (size) || renew_credit (size);
}

static gboolean
has_own_pages (gsize size)
{
  return USE_PAGES && size >= HUGE_PAGE;
}

static gsize
round_up (gsize size, gsize unit)
{
  return (size + unit - 1) & ~(unit - 1);
}

static gboolean
measure (gsize count, gsize size, gsize *total)
{
  if (!g_size_checked_mul (total, count, size) || *total > G_MAXSSIZE)
    return FALSE;
  *total = round_up (sizeof (Header) + *total + TN_PADDING, sizeof (Header));
  return TRUE;
}

/* Page faults are much of the cost of a large table, and a huge page takes one in place of 512. But where the
 * kernel must first compact memory, or get it back from a virtual machine's host, small pages are quicker, so
 * each block's first page is timed. */
static void
prefer_huge_pages (char *pages, gsize length)
{
  static gint64 not_before;
  const gint64 start = g_get_monotonic_time ();

  if (start < __atomic_load_n (&not_before, __ATOMIC_RELAXED))
    return;
  madvise (pages, length, MADV_HUGEPAGE);
  *(volatile char *) pages = 0;
  if (g_get_monotonic_time () - start > SLOW_FAULT_MICROSECONDS) {
    __atomic_store_n (&not_before, start + G_USEC_PER_SEC, __ATOMIC_RELAXED);
    madvise (pages, length, MADV_NOHUGEPAGE);
  }
}

static Header *
map_pages (gsize length)
{
  char *mapped = mmap (NULL, length + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED)
    return NULL;

  const gsize lead = round_up ((gsize) mapped, HUGE_PAGE) - (gsize) mapped;
  if (lead > 0)
    munmap (mapped, lead);
  munmap (mapped + lead + length, HUGE_PAGE - lead);
  prefer_huge_pages (mapped + lead, length);
  tn_memory_count_promised ((gssize) length);
  return (Header *) (mapped + lead);
}

/* A streamed chunk's buffers, and a frame's pixels, are freed and taken again at once; left alone, malloc
 * would return them to the kernel in between. */
void
tn_memory_tune_malloc (void)
{
  struct rlimit limit;

  /* Each thread's own heap would take 64 MiB of a limited address space. */
  if (getrlimit (RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
    mallopt (M_ARENA_MAX, 1);
  mallopt (M_MMAP_THRESHOLD, (int) (8 * HUGE_PAGE));
  mallopt (M_TRIM_THRESHOLD, (int) (16 * HUGE_PAGE));
}

static Header *
obtain (gsize size)
{
  return has_own_pages (size) ? map_pages (size) : g_try_malloc (size);
}

static Header *
map_file (gsize size)
{
  Header *header = tn_memory_can_page () ? tn_disk_map (size) : NULL;

  if (header != NULL)
    *header = (Header){ size, &own_file };
  return header;
}

/* One thread at a time, or several would count on the same spare bytes. */
static Header *
ask_and_obtain (gsize size)
{
  static pthread_mutex_t asking = PTHREAD_MUTEX_INITIALIZER;

  pthread_mutex_lock (&asking);
  const gboolean fits = tn_memory_claim (size);
  Header *header =
    fits && !(may_page && was_short && size >= HUGE_PAGE && tn_memory_can_page ()) ? obtain (size) : NULL;
  pthread_mutex_unlock (&asking);
  return header;
}

void *
tn_alloc (gsize count, gsize size)
{
  gsize total;
  if (!measure (count, size, &total))
    return NULL;

  const gsize taken = has_own_pages (total) ? round_up (total, HUGE_PAGE) : total;
  Header *header = !has_own_pages (taken) && spend_credit (taken) ? obtain (taken) : ask_and_obtain (taken);
  if (header == NULL)
    return may_page ? tn_alloc_paged (count, size) : NULL;
  *header = (Header){ total, NULL };
  return header + 1;
}

void *
tn_alloc_anyway (gsize size)
{
  void *block = tn_alloc (size, 1);
  gsize total = 0;

  if (block != NULL)
    return block;
  Header *header =
    measure (size, 1, &total) ? obtain (has_own_pages (total) ? round_up (total, HUGE_PAGE) : total) : NULL;
  if (header == NULL)
    g_error ("The reserve of memory is used up.");
  *header = (Header){ total, NULL };
  return header + 1;
}

void *
tn_alloc0 (gsize count, gsize size)
{
  Header *block = tn_alloc (count, size);
  if (block != NULL && block[-1].slab == NULL && !has_own_pages (block[-1].size))
    memset (block, 0, count * size);
  return block;
}

static gboolean
populate_page (gpointer context, gsize index, G_GNUC_UNUSED TnWorker *worker)
{
  madvise ((char *) context + index * HUGE_PAGE, HUGE_PAGE, MADV_POPULATE_WRITE);
  return TRUE;
}

void
tn_populate (void *block, TnWorkers *workers)
{
  Header *header = (Header *) block - 1;

  if (header->slab == NULL && has_own_pages (header->size))
    tn_workers_run (workers, header->size / HUGE_PAGE, populate_page, header);
}

static void
release_slab (gpointer data)
{
  Slab *slab = data;
  if (tn_shared_release (&slab->holders))
    tn_free (slab);
}

/* `total` is as `measure` gives it. Pages that are full leave this process's count at once. */
static void *
cut_from_slab (GPrivate *current, gsize slab_size, TnAllocator allocate, gsize total)
{
  const gsize room = slab_size - sizeof (Header) - TN_PADDING;
  Slab *slab = g_private_get (current);

  if (slab == NULL || slab->used + total > room) {
    if (slab != NULL && tn_block_is_paged (slab))
      madvise ((Header *) slab - 1, slab_size, MADV_DONTNEED);
    if ((slab = allocate (room, 1)) == NULL)
      return NULL;
    madvise ((Header *) slab - 1, slab_size, MADV_POPULATE_WRITE);
    *slab = (Slab){ .used = sizeof (Slab) };
    g_private_replace (current, slab);
  }

  Header *header = (Header *) ((char *) slab + slab->used);
  *header = (Header){ total, slab };
  slab->used += total;
  tn_shared_hold (&slab->holders);
  return header + 1;
}

void *
tn_alloc_kept (gsize count, gsize size)
{
  static GPrivate current = G_PRIVATE_INIT (release_slab);
  static _Thread_local gsize n_kept;
  gsize total;

  /* A thread that keeps less than a slab would not repay clearing one. */
  if (!USE_PAGES || !measure (count, size, &total) || total >= HUGE_PAGE / 2 || (n_kept += total) < SLAB_SIZE)
    return tn_alloc (count, size);
  return cut_from_slab (&current, SLAB_SIZE, tn_alloc, total);
}

void *
tn_alloc_paged (gsize count, gsize size)
{
  static GPrivate current = G_PRIVATE_INIT (release_slab);
  gsize total;

  if (!measure (count, size, &total))
    return NULL;
  if (total < HUGE_PAGE)
    return cut_from_slab (&current, PAGED_SLAB_SIZE, tn_alloc_paged, total);

  Header *header = map_file (total);
  return header != NULL ? header + 1 : NULL;
}

gboolean
tn_block_is_paged (const void *block)
{
  const Slab *slab = block != NULL ? ((const Header *) block)[-1].slab : NULL;
  return slab == &own_file || (slab != NULL && tn_block_is_paged (slab));
}

gsize
tn_block_size (const void *block)
{
  return block == NULL ? 0 : ((const Header *) block)[-1].size - sizeof (Header) - TN_PADDING;
}

/* Hands a large block's pages to a larger one, which copies nothing and takes no fresh memory. */
static gboolean
move_pages (Header *from, Header *to)
{
  const gsize size = to->size, old_size = from->size;

  if (from->slab != NULL || to->slab != NULL || !has_own_pages (from->size) || size < from->size ||
      mremap (from, round_up (from->size, HUGE_PAGE), round_up (size, HUGE_PAGE),
              MREMAP_MAYMOVE | MREMAP_FIXED, to) == MAP_FAILED)
    return FALSE;
  tn_memory_count_promised (-(gssize) round_up (old_size, HUGE_PAGE));
  to->size = size;
  return TRUE;
}

void *
tn_realloc (void *block, gsize count, gsize size)
{
  Header *moved = tn_alloc (count, size);

  if (moved != NULL && block != NULL && !move_pages ((Header *) block - 1, moved - 1)) {
    memcpy (moved, block, MIN (count * size, tn_block_size (block)));
    tn_free (block);
  }
  return moved;
}

void
tn_free (void *block)
{
  if (block == NULL)
    return;

  Header *header = (Header *) block - 1;
  if (header->slab == &own_file) {
    munmap (header, header->size);
  } else if (header->slab != NULL) {
    release_slab (header->slab);
  } else if (has_own_pages (header->size)) {
    tn_memory_count_promised (-(gssize) round_up (header->size, HUGE_PAGE));
    munmap (header, round_up (header->size, HUGE_PAGE));
  } else {
    /* Streamed chunks take the same bytes over and over, which needs no asking. */
    if (credit < most_credit)
      credit += (gssize) MIN (header->size, HUGE_PAGE);
    g_free (header);
  }
}
