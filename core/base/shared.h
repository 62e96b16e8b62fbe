/* A reference count that the thread sanitizer can follow, unlike the one inside GLib's boxes. */
#pragma once

#include <glib.h>

typedef struct {
  int others; /* holders besides the first, so that zeroed memory has one */
} TnShared;

static inline void
tn_shared_hold (TnShared *shared)
{
  __atomic_fetch_add (&shared->others, 1, __ATOMIC_RELAXED);
}

/* TRUE for the last holder, who frees the thing. */
static inline gboolean
tn_shared_release (TnShared *shared)
{
  return __atomic_fetch_sub (&shared->others, 1, __ATOMIC_ACQ_REL) == 0;
}
