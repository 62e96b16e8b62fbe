/* The widest vector instructions to use. TENON_VECTORS ("portable" or "avx2") lowers it, so that tests can
 * run every path. */
#pragma once

#include <glib.h>

typedef enum { TN_VECTORS_PORTABLE, TN_VECTORS_AVX2, TN_VECTORS_AVX512 } TnVectorLevel;

static inline TnVectorLevel
tn_vector_level (void)
{
#ifdef __x86_64__
  const char *limit = g_getenv ("TENON_VECTORS");
  if (g_strcmp0 (limit, "portable") == 0 || !__builtin_cpu_supports ("avx2") ||
      !__builtin_cpu_supports ("bmi2"))
    return TN_VECTORS_PORTABLE;
  return g_strcmp0 (limit, "avx2") == 0 || !__builtin_cpu_supports ("avx512vbmi2") ? TN_VECTORS_AVX2
                                                                                   : TN_VECTORS_AVX512;
#else
  return TN_VECTORS_PORTABLE;
#endif
}
