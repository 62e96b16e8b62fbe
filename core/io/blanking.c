#include "io/blanking.h"

#include "io/spelling.h"

typedef struct {
  const guint8 *marker_columns;
  const TnText *texts;
  guint n_texts;
} Blanks;

static inline gboolean
may_be_void (TnText value)
{
  return value.length > 0 && !g_ascii_isdigit (value.bytes[0]) && value.bytes[0] != '-';
}

static inline gboolean
is_blank (const Blanks *blanks, guint column, TnText value)
{
  if (blanks->marker_columns != NULL)
    return blanks->marker_columns[column] && may_be_void (value) && tn_text_is_void (value, TRUE);
  for (guint i = 0; i < blanks->n_texts; i++)
    if (tn_text_equal (value, blanks->texts[i]))
      return TRUE;
  return FALSE;
}

/* The text between two emptied cells moves in one piece. */
static inline void
close_up (TnCells *cells, const Blanks *blanks)
{
  guint32 *start = cells->starts;
  guint32 from = 0;
  guint32 unmoved = 0;
  guint32 removed = 0;

  for (guint32 row = 0; row < cells->n_rows; row++) {
    for (guint column = 0; column < cells->n_columns; column++) {
      const guint32 next = *++start;
      if (is_blank (blanks, column, (TnText){ cells->text + from, next - from - 1 })) {
        memmove (cells->text + unmoved - removed, cells->text + unmoved, from - unmoved);
        removed += next - from - 1;
        unmoved = next - 1;
      }
      *start = next - removed;
      from = next;
    }
  }
  memmove (cells->text + unmoved - removed, cells->text + unmoved, from - unmoved);
}

void
tn_blank_markers (TnCells *cells, const guint8 *columns)
{
  if (memchr (columns, TRUE, cells->n_columns) != NULL)
    close_up (cells, &(const Blanks){ .marker_columns = columns });
}

void
tn_blank_texts (TnCells *cells, const TnText *texts, guint n_texts)
{
  if (n_texts > 0)
    close_up (cells, &(const Blanks){ NULL, texts, n_texts });
}
