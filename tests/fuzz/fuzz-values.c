/* One cell, read in every spelling. */
#include "base/memory.h"
#include "fuzz/target.h"
#include "io/spelling.h"
#include "table/spell.h"
#include "table/values.h"

/* A value that is spelled and read again is the same value. */
static void
check_round_trip (TnText text)
{
  const TnType type = tn_value_type (text);
  char spelled[TN_SPELLING + TN_PADDING] = "";
  guint8 present;

  if (type.kind == TN_FLOAT) {
    double value, again;
    tn_values_float (&text, 1, &value, &present);
    tn_values_float (&(TnText){ spelled, tn_spell_float (value, spelled) }, 1, &again, &present);
    g_assert_cmpfloat (value, ==, again);
  } else if (type.kind != TN_TEXT && type.kind != TN_ANY) {
    TnExact value, again;
    tn_values_exact (&text, 1, type, &value, &present);
    tn_values_exact (&(TnText){ spelled, tn_spell_exact (value, type, spelled) }, 1, type, &again, &present);
    g_assert_true (value == again);
  }
}

static void
check_respelling (TnText text, const TnRespelling *how)
{
  char plain[TN_RESPELLING] = "";
  TnTraits traits = { 0 };
  const gsize length = tn_respell (text, how, plain, &traits);

  g_assert_cmpuint (length, <=, TN_RESPELLING - TN_PADDING);
  check_round_trip ((TnText){ plain, length });
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  if (!g_utf8_validate_len ((const char *) data, size, NULL))
    return 0;

  tn_autofree char *padded = tn_alloc (size, 1);
  const TnText text = { memcpy (padded, data, size), size };

  check_round_trip (text);
  tn_text_looks (text);
  tn_text_is_void (text, TRUE);
  for (TnReading reading = 0; reading < TN_N_READINGS; reading++)
    for (TnKind forced = TN_ANY; forced < TN_TEXT; forced++)
      check_respelling (text, &(TnRespelling){ reading, forced, size & 1, size & 2 });
  return 0;
}
