/* The one place where columns become keys that can be tested for equality. Number types, scales, NFC,
 * `ignore` and compound keys end here. */
#pragma once

#include "compute/normalize.h"
#include "table/chunk.h"
#include "table/type.h"

/* A string of bytes: up to 15 lie in the key itself, with their count in the top byte of `high`; a longer
 * one is pointed to. All zero is a key that matches nothing. */
typedef struct {
  union {
    guint64 low;
    const char *bytes;
  };
  guint64 high;
} TnKey;

typedef struct {
  guint column;
  TnType type; /* to read it as: its own, tn_type_common's, or TN_TEXT for its spelling */
  TnIgnore ignore;
} TnKeyPart;

typedef enum { TN_BLANK_MATCHES_NOTHING, TN_BLANK_IS_A_VALUE } TnBlankRule;

/* With no parts, every row has the same key. */
typedef struct {
  const TnKeyPart *parts;
  guint n_parts;
  TnBlankRule blanks;
} TnKeyRule;

/* Keys for at most TN_BATCH rows. Long ones point into the chunk or the arena. */
void tn_keys_make (const TnKeyRule *rule, const TnChunk *chunk, guint32 first, guint32 count, TnArena *arena,
                   TnKey *keys);

static inline gboolean
tn_key_is_blank (TnKey key)
{
  return key.high == 0;
}
