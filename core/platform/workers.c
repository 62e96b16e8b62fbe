#include "platform/workers.h"

#include "platform/memory.h"

#include <sched.h>
#include <stdatomic.h>

#define MOST_WORKERS 256U

typedef struct {
  TnWorker worker;
  TnWorkers *workers;
  pthread_t thread;
  char apart[64]; /* from the next one's cache line */
} Seat;

/* POSIX locks rather than GLib's, which the thread sanitizer cannot see into. */
struct TnWorkers {
  guint count;
  guint n_started; /* seats with a thread; the first is the caller's */
  Seat *seats;
  GCancellable *cancellable;
  gint64 shared_time;

  pthread_mutex_t lock;
  pthread_cond_t changed;
  guint n_invited; /* threads that may still join the round */
  guint n_busy;
  gboolean closing;
  cpu_set_t cores; /* that the caller may use */

  TnTask task;
  gpointer context;
  gboolean may_page;
  gsize n_tasks;
  atomic_size_t next;
  atomic_bool failed;
};

/* Of the task that this thread is in, or NULL. */
static _Thread_local const Seat *taken_seat;

static guint
count_cores (void)
{
  cpu_set_t allowed;
  return sched_getaffinity (0, sizeof allowed, &allowed) == 0 ? (guint) CPU_COUNT (&allowed)
                                                              : g_get_num_processors ();
}

TnWorkers *
tn_workers_new (guint count, GCancellable *cancellable)
{
  TnWorkers *workers = g_new0 (TnWorkers, 1);

  if (count == 0)
    count = MIN (count_cores (), tn_memory_most_threads ());
  workers->count = MIN (count, MOST_WORKERS);
  workers->n_started = 1;
  workers->seats = g_new0 (Seat, workers->count);
  for (guint i = 0; i < workers->count; i++)
    workers->seats[i] = (Seat){ .worker.index = i, .workers = workers };
  g_set_object (&workers->cancellable, cancellable);
  pthread_mutex_init (&workers->lock, NULL);
  pthread_cond_init (&workers->changed, NULL);
  return workers;
}

TnWorkers *
tn_workers_new_alone (const TnWorkers *workers)
{
  return tn_workers_new (1, workers->cancellable);
}

void
tn_workers_free (TnWorkers *workers)
{
  pthread_mutex_lock (&workers->lock);
  workers->closing = TRUE;
  pthread_cond_broadcast (&workers->changed);
  pthread_mutex_unlock (&workers->lock);

  for (guint i = 0; i < workers->n_started; i++) {
    if (i > 0)
      pthread_join (workers->seats[i].thread, NULL);
    tn_arena_clear (&workers->seats[i].worker.arena);
  }
  pthread_mutex_destroy (&workers->lock);
  pthread_cond_destroy (&workers->changed);
  g_clear_object (&workers->cancellable);
  g_free (workers->seats);
  g_free (workers);
}

guint
tn_workers_count (const TnWorkers *workers)
{
  return workers->count;
}

gboolean
tn_workers_cancelled (const TnWorkers *workers)
{
  return g_cancellable_is_cancelled (workers->cancellable);
}

GCancellable *
tn_workers_cancellable (const TnWorkers *workers)
{
  return workers->cancellable;
}

gint64
tn_workers_shared_time (const TnWorkers *workers)
{
  return workers->shared_time;
}

/* A task that has been claimed always runs, so later ones may wait for it. */
static void
take_tasks (TnWorkers *workers, Seat *seat)
{
  const Seat *outer = taken_seat;

  taken_seat = seat;
  while (!workers->failed && !tn_workers_cancelled (workers)) {
    const gsize index = workers->next++;
    if (index >= workers->n_tasks)
      break;
    if (!workers->task (workers->context, index, &seat->worker))
      workers->failed = TRUE;
    tn_arena_reset (&seat->worker.arena);
  }
  taken_seat = outer;
}

static gpointer
serve (gpointer data)
{
  Seat *seat = data;
  TnWorkers *workers = seat->workers;

  pthread_mutex_lock (&workers->lock);
  while (!workers->closing) {
    if (workers->n_invited == 0) {
      pthread_cond_wait (&workers->changed, &workers->lock);
      continue;
    }
    workers->n_invited--;
    workers->n_busy++;
    pthread_mutex_unlock (&workers->lock);
    sched_setaffinity (0, sizeof workers->cores, &workers->cores);
    tn_memory_allow_paging (workers->may_page);
    take_tasks (workers, seat);
    pthread_mutex_lock (&workers->lock);
    workers->n_invited = 0;
    if (--workers->n_busy == 0)
      pthread_cond_broadcast (&workers->changed);
  }
  pthread_mutex_unlock (&workers->lock);
  return NULL;
}

static gsize
stack_size (void)
{
  pthread_attr_t defaults;
  gsize size = 0;

  pthread_attr_init (&defaults);
  pthread_attr_getstacksize (&defaults, &size);
  pthread_attr_destroy (&defaults);
  return size;
}

/* A virtual machine's kernel tends to wake a thread on the waker's core, and to leave it there for
 * milliseconds while another sleeps. Each may use all the cores again once it is at work. */
static void
keep_off_own_core (TnWorkers *workers)
{
  sched_getaffinity (0, sizeof workers->cores, &workers->cores);

  cpu_set_t others = workers->cores;
  CPU_CLR ((guint) sched_getcpu (), &others);
  for (guint i = 1; i < workers->n_started; i++)
    pthread_setaffinity_np (workers->seats[i].thread, sizeof others, &others);
}

/* Where a thread cannot be had, the others do its share. */
static void
invite (TnWorkers *workers, guint n_seats)
{
  while (workers->n_started < n_seats) {
    Seat *seat = &workers->seats[workers->n_started];
    if (!tn_memory_claim (stack_size ()) || pthread_create (&seat->thread, NULL, serve, seat) != 0)
      break;
    workers->n_started++;
  }
  keep_off_own_core (workers);
  pthread_mutex_lock (&workers->lock);
  workers->n_invited = n_seats - 1;
  pthread_cond_broadcast (&workers->changed);
  pthread_mutex_unlock (&workers->lock);
}

gboolean
tn_workers_run (TnWorkers *workers, gsize n_tasks, TnTask task, gpointer context)
{
  if (taken_seat != NULL && taken_seat->workers == workers) {
    g_autoptr (TnWorkers) alone = tn_workers_new_alone (workers);
    return tn_workers_run (alone, n_tasks, task, context);
  }

  const gint64 start = g_get_monotonic_time ();
  workers->task = task;
  workers->context = context;
  workers->n_tasks = n_tasks;
  workers->may_page = tn_memory_may_page ();
  workers->next = 0;
  workers->failed = FALSE;

  if (n_tasks > 1 && workers->count > 1)
    invite (workers, (guint) MIN (n_tasks, workers->count));
  take_tasks (workers, workers->seats);

  pthread_mutex_lock (&workers->lock);
  workers->n_invited = 0;
  while (workers->n_busy > 0)
    pthread_cond_wait (&workers->changed, &workers->lock);
  pthread_mutex_unlock (&workers->lock);
  workers->shared_time += n_tasks > 1 ? g_get_monotonic_time () - start : 0;
  return !workers->failed && !tn_workers_cancelled (workers);
}

typedef struct {
  guint32 n_rows, span;
  TnSpanTask task;
  gpointer context;
} Spans;

static gboolean
run_span (gpointer context, gsize index, TnWorker *worker)
{
  const Spans *spans = context;
  const guint32 first = (guint32) index * spans->span;
  return spans->task (spans->context, first, MIN (spans->span, spans->n_rows - first), worker);
}

gboolean
tn_workers_span (TnWorkers *workers, guint32 n_rows, guint32 span, TnSpanTask task, gpointer context)
{
  Spans spans = { n_rows, span, task, context };
  return tn_workers_run (workers, ((gsize) n_rows + span - 1) / span, run_span, &spans);
}
