#include "compute/normalize.h"

#include "base/bytes.h"

#include <utf8proc.h>

#define FIRST_ACCENT 0x300
#define LAST_ACCENT 0x36F
/* The first byte of U+0300. Text with only smaller bytes is composed already. */
#define FIRST_COMBINING_BYTE 0xCC

typedef enum { ORDINARY, PUNCTUATION, SPACE, ACCENT } Sort;

/* Goes through a text's characters, in decomposed form, and keeps those that count. */
typedef struct {
  TnIgnore ignore;
  gboolean started; /* something has been kept */
  gboolean owes_space;
  gboolean owes_zero;
} Sieve;

static Sort
sort_of (gint32 character)
{
  const utf8proc_category_t category = utf8proc_category (character);

  if (category >= UTF8PROC_CATEGORY_PC && category <= UTF8PROC_CATEGORY_PO)
    return PUNCTUATION;
  if ((category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP) ||
      (character >= '\t' && character <= '\r') || character == 0x85)
    return SPACE;
  return character >= FIRST_ACCENT && character <= LAST_ACCENT ? ACCENT : ORDINARY;
}

static guint8 ascii_sorts[128];

__attribute__ ((constructor)) static void
sort_ascii (void)
{
  for (gint32 character = 0; character < 128; character++)
    ascii_sorts[character] = (guint8) sort_of (character);
}

/* Whether the character is kept; where `owes_space` is then set, a space goes before it. */
static inline gboolean
sift (Sieve *sieve, gint32 character, Sort sort)
{
  if (G_UNLIKELY (sort != ORDINARY)) {
    const TnIgnore dropped_by[] = {
      [PUNCTUATION] = TN_IGNORE_PUNCTUATION, [SPACE] = TN_IGNORE_ALL_SPACES, [ACCENT] = TN_IGNORE_ACCENTS
    };
    if (sieve->ignore & dropped_by[sort])
      return FALSE;
    if (sort == SPACE && (sieve->ignore & TN_IGNORE_SPACES)) {
      sieve->owes_space = sieve->started || sieve->owes_zero;
      return FALSE;
    }
  }
  if (!sieve->started && character == '0' && !sieve->owes_space &&
      (sieve->ignore & TN_IGNORE_LEADING_ZEROS)) {
    sieve->owes_zero = TRUE;
    return FALSE;
  }
  sieve->started = TRUE;
  return TRUE;
}

/* Writes what is kept of `length` characters to `out`, which may be the input, and sets `length` anew. */
#define SIFT_ALL(out, length, ignore, character_at)                                                          \
  G_STMT_START                                                                                               \
  {                                                                                                          \
    Sieve sieve = { .ignore = (ignore) };                                                                    \
    gsize kept = 0;                                                                                          \
    for (gsize i = 0; i < (length); i++) {                                                                   \
      const gint32 character = (character_at);                                                               \
      if (!sift (&sieve, character, character < 128 ? ascii_sorts[character] : sort_of (character)))         \
        continue;                                                                                            \
      if (sieve.owes_space)                                                                                  \
        (out)[kept++] = ' ';                                                                                 \
      sieve.owes_space = FALSE;                                                                              \
      (out)[kept++] = (__typeof__ (*(out))) character;                                                       \
    }                                                                                                        \
    if (!sieve.started && sieve.owes_zero)                                                                   \
      (out)[kept++] = '0';                                                                                   \
    (length) = kept;                                                                                         \
  }                                                                                                          \
  G_STMT_END

static TnText
normalize_ascii (TnText text, TnIgnore ignore, TnArena *arena)
{
  char *out = tn_arena_alloc (arena, text.length);
  const guint8 case_bit = ignore & TN_IGNORE_CASE ? 0x20 : 0;

  for (gsize at = 0; at < text.length; at += 16) {
    TnBytes16 bytes = tn_load16 (text.bytes + at);
    bytes |= (TnBytes16) ((TnBytes16) (bytes - 'A') < 26) & case_bit;
    memcpy (out + at, &bytes, sizeof bytes);
  }
  if ((ignore & ~(TN_IGNORE_CASE | TN_IGNORE_ACCENTS)) != 0)
    SIFT_ALL (out, text.length, ignore, out[i] & 0x7F);
  return (TnText){ out, text.length };
}

static TnText
normalize_unicode (TnText text, TnIgnore ignore, TnArena *arena)
{
  const utf8proc_option_t options = UTF8PROC_DECOMPOSE | (ignore & TN_IGNORE_CASE ? UTF8PROC_CASEFOLD : 0);
  gssize length = (gssize) text.length + 4;
  gssize room = 0;
  gint32 *characters = NULL;

  while (length > room) {
    room = length;
    characters = tn_arena_new (arena, gint32, room + 1);
    length =
      utf8proc_decompose ((const guint8 *) text.bytes, (gssize) text.length, characters, room, options);
  }
  if (length < 0)
    return text;

  gsize count = (gsize) length;
  if ((ignore & ~TN_IGNORE_CASE) != 0)
    SIFT_ALL (characters, count, ignore, characters[i]);
  length = utf8proc_reencode (characters, (gssize) count, UTF8PROC_COMPOSE | UTF8PROC_STABLE);
  return length < 0 ? text : (TnText){ (const char *) characters, (gsize) length };
}

static inline gboolean
has_byte_from (TnText text, guint8 least)
{
  for (gsize at = 0; at < text.length; at += 16)
    if ((tn_mask16 (tn_load16 (text.bytes + at) >= least) & tn_low_bits (text.length - at)) != 0)
      return TRUE;
  return FALSE;
}

void
tn_normalize (TnText *texts, gsize count, TnIgnore ignore, TnArena *arena)
{
  if (ignore == 0) {
    for (gsize i = 0; i < count; i++)
      if (G_UNLIKELY (has_byte_from (texts[i], FIRST_COMBINING_BYTE)))
        texts[i] = normalize_unicode (texts[i], 0, arena);
    return;
  }
  for (gsize i = 0; i < count; i++)
    texts[i] = has_byte_from (texts[i], 0x80) ? normalize_unicode (texts[i], ignore, arena)
                                              : normalize_ascii (texts[i], ignore, arena);
}
