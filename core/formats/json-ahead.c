/* Where rows begin is guessed: at text that opens like the first row. Each stretch between two guesses is
 * read on its own, and counts only if the one before it ended just where it began. */
#include "formats/json-rows.h"

#define STRETCH_SIZE (1U << 20)
#define LONGEST_OPENING 64

typedef struct {
  const char *start, *stop;
  TnJsonRows reader;
  TnLog log;
  gboolean complete;
} Stretch;

typedef struct {
  Stretch *stretches;
  gboolean in_list;
} Reading;

/* Up to the first key's colon. */
static TnText
find_opening (const TnJsonCursor *cursor)
{
  const char *colon = memchr (cursor->at, ':', MIN ((gsize) (cursor->end - cursor->at), LONGEST_OPENING));
  return (TnText){ cursor->at, colon != NULL ? (gsize) (colon - cursor->at) + 1 : 1 };
}

/* Of the objects that open alike, those that are a key's value or begin a list cannot be later rows. */
static const char *
guess_row (const char *from, const char *end, TnText opening, gboolean in_list)
{
  for (; (from = memmem (from, (gsize) (end - from), opening.bytes, opening.length)) != NULL; from++) {
    const char *before = from - 1;

    while (g_ascii_isspace (*before))
      before--;
    if (*before == (in_list ? ',' : '}'))
      break;
  }
  return from;
}

static gboolean
read_stretch (gpointer context, gsize index, G_GNUC_UNUSED TnWorker *worker)
{
  const Reading *reading = context;
  Stretch *stretch = &reading->stretches[index];
  TnJsonCursor *cursor = &stretch->reader.cursor;
  gboolean first = FALSE, more = TRUE;

  while (more && cursor->at < stretch->stop)
    more =
      tn_json_rows_read (&stretch->reader) &&
      (reading->in_list ? tn_json_cursor_next (cursor, ']', &first) : tn_json_cursor_peek (cursor) == '{');
  stretch->complete = more;
  return more && cursor->at == stretch->stop;
}

gboolean
tn_json_rows_read_ahead (TnJsonRows *reader, gboolean in_list)
{
  const TnJsonCursor *cursor = &reader->cursor;

  if (reader->n_rows > 0 || tn_json_cursor_peek (&reader->cursor) != '{')
    return TRUE;

  const TnText opening = find_opening (cursor);
  g_autofree Stretch *stretches = g_new0 (Stretch, (gsize) (cursor->end - cursor->at) / STRETCH_SIZE);
  gsize n_stretches = 0;
  gboolean adopted = TRUE;

  for (const char *start = cursor->at, *stop = NULL;
       cursor->end - start > STRETCH_SIZE &&
       (stop = guess_row (start + STRETCH_SIZE, cursor->end, opening, in_list)) != NULL;
       start = stop) {
    Stretch *stretch = &stretches[n_stretches++];

    *stretch = (Stretch){ start, .stop = stop };
    tn_json_rows_init (&stretch->reader, (TnJsonCursor){ start, cursor->end, .depth = cursor->depth },
                       reader->shown, reader->workers, &stretch->log);
  }
  tn_workers_run (reader->workers, n_stretches, read_stretch, &(Reading){ stretches, in_list });

  for (Stretch *stretch = stretches; stretch != NULL && stretch < stretches + n_stretches; stretch++) {
    if (adopted && stretch->complete && stretch->start == cursor->at)
      adopted = tn_json_rows_adopt (reader, &stretch->reader);
    tn_json_rows_clear (&stretch->reader);
    tn_log_clear (&stretch->log);
  }
  return adopted;
}
