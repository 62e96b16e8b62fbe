#include "formats/buffer.h"

gboolean
tn_buffer_grow (TnBuffer *buffer, gsize more)
{
  const gsize room = MAX (MAX (buffer->length + more + 1, 2 * buffer->room), 256);
  char *larger = buffer->failed ? NULL : tn_realloc (buffer->bytes, room, 1);

  buffer->failed = larger == NULL;
  if (buffer->failed)
    return FALSE;
  buffer->bytes = larger;
  buffer->room = room;
  return TRUE;
}

void
tn_buffer_clear (TnBuffer *buffer)
{
  tn_free (buffer->bytes);
  *buffer = (TnBuffer){ 0 };
}

GBytes *
tn_buffer_steal (TnBuffer *buffer)
{
  GBytes *bytes = NULL;

  if (!buffer->failed) {
    bytes = g_bytes_new_with_free_func (buffer->bytes, buffer->length, tn_free, buffer->bytes);
    buffer->bytes = NULL;
  }
  tn_buffer_clear (buffer);
  return bytes;
}
