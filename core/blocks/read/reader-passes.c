/* The blocks of all the files, in order, are the tasks of a pass. */
#include "blocks/read/reader-state.h"

#include "formats/offer.h"

typedef struct {
  TnReader *reader;
  const TnReadWatcher *watcher;

  pthread_mutex_t lock; /* guards the rest */
  GPtrArray *chunks;    /* that a load keeps */
  gboolean has_ended;   /* a stream of unknown length */
  gsize failed_task;    /* the first */
  TnReadFile *failed_file;
  TnLog log;
} Pass;

/* Without a target it only analyzes, and passes over the files that are sure. */
static void
begin_pass (TnReader *reader, const TnReadTarget *target)
{
  reader->n_tasks = 0;
  for (guint i = 0; i < reader->stack.n_files; i++) {
    TnReadFile *file = &reader->stack.files[i];

    tn_read_file_begin (file, target);
    if (target != NULL)
      tn_read_file_skim (file, target);
    file->first_task = reader->n_tasks;
    reader->n_tasks += target == NULL && file->is_sure ? 0 : file->n_blocks;
  }
}

static TnReadFile *
file_of (const TnReader *reader, gsize task)
{
  guint low = 0;

  for (guint high = reader->stack.n_files; high - low > 1;) {
    const guint middle = (low + high) / 2;
    *(reader->stack.files[middle].first_task <= task ? &low : &high) = middle;
  }
  return &reader->stack.files[low];
}

static void
tell_progress (const TnReader *reader, gsize task, const TnReadWatcher *watcher)
{
  if (watcher != NULL)
    watcher->progress (watcher,
                       (guint64) ((double) reader->size * ((double) (task + 1) / (double) reader->n_tasks)),
                       reader->size);
}

static gboolean
fail_task (Pass *pass, gsize task, TnReadFile *file, TnLog *log)
{
  pthread_mutex_lock (&pass->lock);
  if (pass->failed_file == NULL || task < pass->failed_task) {
    pass->failed_task = task;
    pass->failed_file = file;
    tn_log_clear (&pass->log);
    tn_log_move (&pass->log, log);
  }
  pthread_mutex_unlock (&pass->lock);
  return FALSE;
}

/* For a task that has succeeded. The last block of a stream stops those that have not started. */
static gboolean
go_on (Pass *pass, gboolean is_last)
{
  if (is_last)
    g_atomic_int_set (&pass->has_ended, TRUE);
  return !is_last;
}

static gboolean
run_pass (Pass *pass, gsize n_tasks, TnTask task)
{
  pthread_mutex_init (&pass->lock, NULL);
  const gboolean succeeded = tn_workers_run (pass->reader->workers, n_tasks, task, pass);
  pthread_mutex_destroy (&pass->lock);
  return succeeded ||
         (pass->has_ended && pass->failed_file == NULL && !tn_workers_cancelled (pass->reader->workers));
}

/* Empties `errors`. */
static void
tell_errors (TnLog *errors, const TnReadFile *file, TnLog *log)
{
  for (guint i = 0; i < errors->n_messages; i++)
    tn_offers_confine (errors->messages[i], file->confined);
  tn_log_move (log, errors);
}

static gboolean
look_at_file (gpointer context, gsize index, TnWorker *worker)
{
  Pass *pass = context;
  TnReadFile *file = &pass->reader->stack.files[index];
  g_auto (TnLog) log = { 0 };
  gboolean is_last = FALSE;

  if (file->is_looked_at)
    return TRUE;
  tn_read_file_begin (file, NULL);
  if (file->n_blocks > 0 && !tn_read_file_analyze (file, 0, TRUE, &worker->arena, &is_last, &log))
    return fail_task (pass, index, file, &log);
  tn_read_file_adopt (file, file->n_blocks <= 1 || is_last);
  return file->is_looked_at = TRUE;
}

static gboolean
analyze_block (gpointer context, gsize task, TnWorker *worker)
{
  Pass *pass = context;
  TnReadFile *file = file_of (pass->reader, task);
  g_auto (TnLog) log = { 0 };
  gboolean is_last;

  tell_progress (pass->reader, task, pass->watcher);
  return tn_read_file_analyze (file, task - file->first_task, FALSE, &worker->arena, &is_last, &log)
           ? go_on (pass, is_last)
           : fail_task (pass, task, file, &log);
}

static gboolean
analyze_rest (Pass *pass)
{
  const TnFileStack *stack = &pass->reader->stack;

  begin_pass (pass->reader, NULL);
  if (!run_pass (pass, pass->reader->n_tasks, analyze_block))
    return FALSE;
  for (guint i = 0; i < stack->n_files; i++)
    tn_read_file_adopt (&stack->files[i], TRUE);
  return TRUE;
}

/* A column whose type is forced cannot stay text. */
static const TnReadFile *
find_unreadable (const TnReader *reader, guint *column)
{
  for (const TnReadFile *file = reader->stack.files; file < reader->stack.files + reader->stack.n_files;
       file++)
    for (*column = 0; *column < file->rules.n_columns; (*column)++)
      if (file->inferred_types[*column].ambiguity != TN_AMBIGUITY_NONE &&
          file->column_rules[*column].forced != TN_ANY)
        return file;
  return NULL;
}

static gboolean
line_up (TnReader *reader, TnLog *log)
{
  guint column;
  const TnReadFile *unreadable = find_unreadable (reader, &column);

  g_clear_pointer (&reader->schema, tn_schema_unref);
  reader->size = 0;
  for (guint i = 0; i < reader->stack.n_files; i++)
    reader->size += reader->stack.files[i].source->size;
  if (unreadable == NULL)
    return (reader->schema = tn_file_stack_line_up (&reader->stack, log)) != NULL;
  tn_reader_blame (reader, unreadable, log);
  tn_log_add (log, tn_read_file_ambiguity (unreadable, column));
  return FALSE;
}

static gboolean
analyze (TnReader *reader, gboolean is_thorough, const TnReadWatcher *watcher, TnLog *log)
{
  for (guint i = 0; i < reader->stack.n_files; i++)
    if (reader->stack.files[i].is_skimmed)
      tn_read_file_forget (&reader->stack.files[i]);
  for (;;) {
    Pass pass = { reader, .watcher = watcher };
    guint column;

    if (run_pass (&pass, reader->stack.n_files, look_at_file) &&
        ((!is_thorough && find_unreadable (reader, &column) == NULL) || analyze_rest (&pass)))
      return line_up (reader, log);
    if (pass.failed_file == NULL)
      return FALSE;
    if (!tn_read_file_retry (pass.failed_file)) {
      tn_reader_blame (reader, pass.failed_file, log);
      if (tn_log_find (&pass.failed_file->log, TN_ERROR) != NULL)
        tn_log_clear (&pass.log);
      tell_errors (&pass.log, pass.failed_file, log);
      return FALSE;
    }
    tn_log_clear (&pass.log);
  }
}

gboolean
tn_reader_guess (TnReader *reader, TnLog *log)
{
  reader->is_open = reader->is_open || tn_reader_open (reader, log);
  return reader->is_open && analyze (reader, reader->has_misguessed, NULL, log);
}

gboolean
tn_reader_analyze (TnReader *reader, const TnReadWatcher *watcher, TnLog *log)
{
  return analyze (reader, TRUE, watcher, log);
}

gsize
tn_reader_start (TnReader *reader, const guint8 *matters, gboolean keeps_rows)
{
  const guint n_columns = reader->schema->n_columns;

  g_free (reader->matters);
  reader->matters = matters != NULL ? g_memdup2 (matters, n_columns) : g_new0 (guint8, n_columns);
  g_free (reader->unused);
  reader->unused = g_new0 (guint8, n_columns);
  for (guint place = 0; place < n_columns && reader->unused_names != NULL; place++)
    reader->unused[place] =
      (guint8) g_hash_table_contains (reader->unused_names, reader->schema->columns[place].name);
  /* Where many columns are unused, it is a copy of the others that is kept. */
  keeps_rows &= tn_reader_is_direct (reader) || reader->unused_names == NULL ||
                4 * g_hash_table_size (reader->unused_names) <= n_columns;
  reader->target = (TnReadTarget){ reader->schema, reader->matters, reader->unused,
                                   keeps_rows,     reader->test,    reader->first_rows };
  reader->is_guessing = !tn_reader_is_sure (reader);
  begin_pass (reader, &reader->target);
  return reader->n_tasks;
}

static gboolean
foresee (TnReader *reader, gboolean (*look) (TnReadFile *file, const TnReadTarget *target))
{
  gboolean has_news = FALSE;

  for (guint i = 0; reader->is_guessing && i < reader->stack.n_files; i++) {
    if (look (&reader->stack.files[i], &reader->target)) {
      tn_read_file_forget (&reader->stack.files[i]);
      has_news = TRUE;
    }
  }
  return has_news;
}

gboolean
tn_reader_seek_floats (TnReader *reader)
{
  const gboolean is_first = !reader->has_sought_floats;

  reader->has_sought_floats = TRUE;
  return is_first && foresee (reader, tn_read_file_seek_floats);
}

gboolean
tn_reader_learn (TnReader *reader)
{
  return !reader->has_learned && (reader->has_learned = foresee (reader, tn_read_file_learn));
}

static TnChunk *
read_task (TnReader *reader, gsize task, TnWorker *worker, const TnReadWatcher *watcher, gboolean *is_last,
           TnLog *log)
{
  TnReadFile *file = file_of (reader, task);
  g_autoptr (TnChunk) rows =
    tn_read_file_convert (file, task - file->first_task, &reader->target, &worker->arena, is_last, log);

  tell_progress (reader, task, watcher);
  return rows != NULL ? tn_file_stack_place (&reader->stack, file, reader->schema->n_columns, rows) : NULL;
}

TnChunk *
tn_reader_next (TnReader *reader, gsize task, TnWorker *worker, const TnReadWatcher *watcher,
                gboolean *is_last, gboolean *stale, TnLog *log)
{
  g_auto (TnLog) errors = { 0 };
  TnChunk *chunk = read_task (reader, task, worker, watcher, is_last, &errors);

  *stale = chunk == NULL && reader->is_guessing;
  if (chunk == NULL && !*stale)
    tell_errors (&errors, file_of (reader, task), log);
  return chunk;
}

/* Returns whether the file's cells left as they should have. */
static gboolean
end_file (TnReadFile *file, const TnReadTarget *target)
{
  g_autofree TnInferredType *guessed =
    g_memdup2 (file->inferred_types, file->rules.n_columns * sizeof (TnInferredType));
  gboolean held = TRUE;

  tn_read_file_adopt (file, TRUE);
  for (guint column = 0; column < file->rules.n_columns; column++)
    held &= tn_read_file_skips (file, column, target) ||
            tn_inferred_types_act_alike (&guessed[column], &file->inferred_types[column]);
  return held && !(file->is_skimmed && tn_read_file_leans (file, target));
}

/* What a later step may have repeated. */
static const char *
repeated_ambiguity (const TnColumn *column)
{
  return column->ambiguity != NULL && column->ambiguous_uses != 0 ? column->ambiguity->phrase : NULL;
}

static gboolean
is_same_column (const TnColumn *a, const TnColumn *b)
{
  return tn_type_equal (a->type, b->type) && g_strcmp0 (repeated_ambiguity (a), repeated_ambiguity (b)) == 0;
}

static gboolean
has_same_blanks (const TnReadFile *file, const TnSchema *guessed, const TnSchema *found)
{
  for (guint column = 0; column < file->rules.n_columns; column++) {
    const guint place = file->places[column];
    if (file->known.columns[column].n_markers > 0 && tn_type_blanks_markers (guessed->columns[place].type) !=
                                                       tn_type_blanks_markers (found->columns[place].type))
      return FALSE;
  }
  return TRUE;
}

gboolean
tn_reader_end (TnReader *reader)
{
  g_autoptr (TnSchema) guessed = tn_schema_ref (reader->schema);
  g_auto (TnLog) ignored = { 0 }; /* the next guess meets the same errors */
  gboolean held = TRUE;

  if (!reader->is_guessing)
    return TRUE;
  for (guint i = 0; i < reader->stack.n_files; i++)
    held &= end_file (&reader->stack.files[i], &reader->target);
  held = line_up (reader, &ignored) && held;
  for (guint place = 0; held && place < guessed->n_columns; place++)
    held =
      !reader->matters[place] || is_same_column (&guessed->columns[place], &reader->schema->columns[place]);
  for (guint i = 0; held && i < reader->stack.n_files; i++)
    held = has_same_blanks (&reader->stack.files[i], guessed, reader->schema);
  reader->has_misguessed |= !held;
  return held;
}

static gboolean
keep_block (gpointer context, gsize task, TnWorker *worker)
{
  Pass *pass = context;
  g_auto (TnLog) log = { 0 };
  gboolean is_last;
  TnChunk *chunk = read_task (pass->reader, task, worker, pass->watcher, &is_last, &log);

  if (chunk == NULL)
    return fail_task (pass, task, file_of (pass->reader, task), &log);
  pthread_mutex_lock (&pass->lock);
  g_ptr_array_set_size (pass->chunks, (int) MAX (pass->chunks->len, task + 1));
  pass->chunks->pdata[task] = chunk;
  pthread_mutex_unlock (&pass->lock);
  return go_on (pass, is_last);
}

GPtrArray *
tn_reader_load (TnReader *reader, const TnReadWatcher *watcher, TnLog *log)
{
  for (;;) {
    g_autoptr (GPtrArray) chunks = g_ptr_array_new_with_free_func ((GDestroyNotify) tn_chunk_unref);
    Pass pass = { reader, watcher, .chunks = chunks };

    if (run_pass (&pass, tn_reader_start (reader, NULL, TRUE), keep_block) && tn_reader_end (reader))
      return g_steal_pointer (&chunks);
    if (!reader->is_guessing) {
      tn_reader_report (reader, log);
      tell_errors (&pass.log, pass.failed_file, log);
      return NULL;
    }
    tn_log_clear (&pass.log);
    g_ptr_array_set_size (chunks, 0);
    if (!tn_reader_analyze (reader, watcher, log))
      return NULL;
  }
}
