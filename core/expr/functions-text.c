#include "expr/function.h"

#include "compute/normalize.h"
#include "expr/letters.h"

/* `option` is 1 where the first argument goes between the others. */
static TnStatus
concatenate (const TnCall *call, TnValue *out)
{
  const guint first = (guint) call->term->option;
  const TnText separator = first == 1 ? tn_arg (call, 0).text : tn_blank_value.text;
  gsize length = 0;

  if (first == 1 && !tn_arg_is_present (call, 0))
    return TN_GIVES_BLANK;
  for (guint arg = first; arg < call->term->n_args; arg++)
    length += tn_arg (call, arg).text.length + separator.length;
  char *room = tn_call_reserve (call, length);
  if (room == NULL)
    return tn_fault_too_long (call);

  char *end = room;
  gboolean any = FALSE;
  for (guint arg = first; arg < call->term->n_args; arg++)
    if (tn_arg_is_present (call, arg)) {
      if (any && first == 1)
        end = mempcpy (end, separator.bytes, separator.length);
      end = mempcpy (end, tn_arg (call, arg).text.bytes, tn_arg (call, arg).text.length);
      any = TRUE;
    }
  return tn_give_text (out, (TnText){ room, (gsize) (end - room) });
}

TnTerm *
tn_check_concat (TnChecker *checker, TnTerm *term)
{
  for (guint arg = 0; arg < term->n_args; arg++) {
    term->args[arg] = tn_term_as_text (checker, term->args[arg]);
    if (term->args[arg] == NULL)
      return NULL;
  }
  term->type = tn_type_of (TN_TEXT);
  term->kernel = concatenate;
  return term;
}

static TnStatus
count_characters (const TnCall *call, TnValue *out)
{
  return tn_give_exact (out, tn_text_count (tn_arg (call, 0).text));
}

static TnStatus
change_case (const TnCall *call, TnValue *out)
{
  const TnText text = tn_arg (call, 0).text;
  char *room = tn_call_reserve (call, TN_CASE_ROOM (text.length));

  if (room == NULL)
    return tn_fault_too_long (call);
  return tn_give_text (out, (TnText){ room, tn_text_change_case (text, (TnCase) call->term->option, room) });
}

TnTerm *
tn_term_as_lower_case (TnChecker *checker, TnTerm *text)
{
  TnTerm *lower = tn_term_wrap (checker, text, text->type, change_case);

  lower->option = TN_CASE_LOWER;
  return tn_term_fold (checker, lower);
}

static TnStatus
strip_accents (const TnCall *call, TnValue *out)
{
  out->text = tn_arg (call, 0).text;
  tn_normalize (&out->text, 1, TN_IGNORE_ACCENTS, &call->batch->arena);
  return TN_GIVES_VALUE;
}

static gboolean
is_space (gunichar character)
{
  return character == ' ' || (character >= 0x80 && g_unichar_type (character) == G_UNICODE_SPACE_SEPARATOR);
}

static TnStatus
trim (const TnCall *call, TnValue *out)
{
  const TnText text = tn_arg (call, 0).text;
  const TnTrim ends = (TnTrim) call->term->option;

  return tn_give_text (out, call->term->n_args > 1 ? tn_text_trim_any (text, ends, tn_arg (call, 1).text)
                                                   : tn_text_trim (text, ends, is_space));
}

/* Characters `from` to `to`, counted from 0, as far as the text has them. */
static TnStatus
give_characters (TnValue *out, TnText text, TnExact from, TnExact to)
{
  const TnExact most = (TnExact) text.length;

  from = CLAMP (from, 0, most);
  to = CLAMP (to, from, most);
  text = tn_text_between (text, tn_text_offset (text, (gsize) from), text.length);
  return tn_give_text (out, tn_text_between (text, 0, tn_text_offset (text, (gsize) (to - from))));
}

static TnStatus
left (const TnCall *call, TnValue *out)
{
  const TnText text = tn_arg (call, 0).text;
  const TnExact count = tn_arg (call, 1).exact;

  return give_characters (out, text, 0, count < 0 ? tn_text_count (text) + count : count);
}

static TnStatus
right (const TnCall *call, TnValue *out)
{
  const TnText text = tn_arg (call, 0).text;
  const TnExact count = tn_arg (call, 1).exact;

  return give_characters (out, text, count < 0 ? -count : tn_text_count (text) - count, text.length);
}

static TnStatus
substring (const TnCall *call, TnValue *out)
{
  const TnText text = tn_arg (call, 0).text;
  const TnExact position = tn_arg (call, 1).exact;
  const TnExact start = position < 0 ? tn_text_count (text) + position : position - 1;
  const TnExact end =
    call->term->n_args > 2 ? start + tn_arg (call, 2).exact : MAX (start, (TnExact) text.length);

  return give_characters (out, text, MIN (start, end), MAX (start, end));
}

/* `option` is the end that is filled. */
static TnStatus
pad (const TnCall *call, TnValue *out)
{
  const TnText text = tn_arg (call, 0).text;
  const TnText filling = tn_arg (call, 2).text;
  const TnExact missing = tn_arg (call, 1).exact - tn_text_count (text);
  const gsize step = tn_text_count (filling);

  if (missing <= 0)
    return give_characters (out, text, 0, tn_arg (call, 1).exact);
  if (step == 0)
    return tn_fault (call, "has nothing to pad with.");
  if (missing > TN_MAX_TEXT_BYTES)
    return tn_fault_too_long (call);

  const gsize added =
    (gsize) missing / step * filling.length + tn_text_offset (filling, (gsize) missing % step);
  const gboolean before = call->term->option == TN_TRIM_START;
  char *room = tn_call_reserve (call, text.length + added);
  if (room == NULL)
    return tn_fault_too_long (call);
  memcpy (room + (before ? added : 0), text.bytes, text.length);
  for (gsize done = 0; done < added; done += filling.length)
    memcpy (room + (before ? 0 : text.length) + done, filling.bytes, MIN (filling.length, added - done));
  return tn_give_text (out, (TnText){ room, text.length + added });
}

static TnStatus
repeat (const TnCall *call, TnValue *out)
{
  const TnText text = tn_arg (call, 0).text;
  const gsize length = (gsize) CLAMP (tn_arg (call, 1).exact, 0, TN_MAX_TEXT_BYTES + 1) * text.length;
  char *room = tn_call_reserve (call, length);

  if (room == NULL)
    return tn_fault_too_long (call);
  for (gsize done = 0; done < length; done += text.length)
    memcpy (room + done, text.bytes, text.length);
  return tn_give_text (out, (TnText){ room, length });
}

static TnStatus
character_of (const TnCall *call, TnValue *out)
{
  const TnExact code = tn_arg (call, 0).exact;
  char bytes[6];

  if (code < 1 || code > G_MAXINT32 || !g_unichar_validate ((gunichar) code))
    return tn_fault (call, "is not a character.");
  return tn_give_copy (call, out, (TnText){ bytes, (gsize) g_unichar_to_utf8 ((gunichar) code, bytes) });
}

const TnFunction tn_text_functions[] = {
  { { "concat", "concat(value, …)",
      N_ ("Joins values as text, passing over blanks. With ||, one blank makes all blank."),
      "concat('A', null, 7)", "A7" },
    "s*",
    TN_TEXT,
    .kernel = concatenate,
    .takes_blanks = TRUE },
  { { "concat_ws", "concat_ws(separator, value, …)",
      N_ ("Joins the values that are not blank, with a separator."), "concat_ws(', ', 'Oslo', null, 'NO')",
      "Oslo, NO" },
    "ss*",
    TN_TEXT,
    .kernel = concatenate,
    .option = 1,
    .takes_blanks = TRUE },
  { { "length", "length(text)", N_ ("The number of characters."), "length('Zürich')", "6" },
    "t",
    TN_INTEGER,
    .kernel = count_characters,
    .alias = "len" },
  { { "upper", "upper(text)", N_ ("In capital letters."), "upper('São Paulo')", "SÃO PAULO" },
    "s",
    TN_TEXT,
    .kernel = change_case,
    .option = TN_CASE_UPPER },
  { { "lower", "lower(text)", N_ ("In small letters."), "lower('ACME Ltd')", "acme ltd" },
    "s",
    TN_TEXT,
    .kernel = change_case,
    .option = TN_CASE_LOWER },
  { { "proper", "proper(text)", N_ ("With a capital at the start of each word."), "proper('new YORK')",
      "New York" },
    "s",
    TN_TEXT,
    .kernel = change_case,
    .option = TN_CASE_TITLE,
    .alias = "initcap" },
  { { "strip_accents", "strip_accents(text)", N_ ("Without the accents on its letters."),
      "strip_accents('São Tomé')", "Sao Tome" },
    "s",
    TN_TEXT,
    .kernel = strip_accents },
  { { "trim", "trim(text, characters?)", N_ ("Without spaces, or any of those characters, at both ends."),
      "trim('  a b ')", "a b" },
    "t?t",
    TN_TEXT,
    .kernel = trim,
    .option = TN_TRIM_BOTH },
  { { "ltrim", "ltrim(text, characters?)", N_ ("Without spaces, or any of those characters, at the start."),
      "ltrim('00420', '0')", "420" },
    "t?t",
    TN_TEXT,
    .kernel = trim,
    .option = TN_TRIM_START },
  { { "rtrim", "rtrim(text, characters?)", N_ ("Without spaces, or any of those characters, at the end."),
      "rtrim('12.5%', '%')", "12.5" },
    "t?t",
    TN_TEXT,
    .kernel = trim,
    .option = TN_TRIM_END },
  { { "left", "left(text, count)",
      N_ ("The first characters. A negative count leaves that many off the end."), "left('SW1A 1AA', 3)",
      "SW1" },
    "tw",
    TN_TEXT,
    .kernel = left },
  { { "right", "right(text, count)",
      N_ ("The last characters. A negative count leaves that many off the start."), "right('INV-2041', 4)",
      "2041" },
    "tw",
    TN_TEXT,
    .kernel = right },
  { { "substr", "substr(text, start, count?)",
      N_ ("The characters from a position, which counts from 1, or from the end if it is negative."),
      "substr('INV-2041', 5, 2)", "20" },
    "tw?w",
    TN_TEXT,
    .kernel = substring,
    .alias = "substring" },
  { { "lpad", "lpad(text, length, filling)", N_ ("Filled at the start to that length. A longer text is cut."),
      "lpad(42, 5, '0')", "00042" },
    "twt",
    TN_TEXT,
    .kernel = pad,
    .option = TN_TRIM_START },
  { { "rpad", "rpad(text, length, filling)", N_ ("Filled at the end to that length. A longer text is cut."),
      "rpad('ab', 4, '.')", "ab.." },
    "twt",
    TN_TEXT,
    .kernel = pad,
    .option = TN_TRIM_END },
  { { "repeat", "repeat(text, count)", N_ ("The text that many times."), "repeat('ab', 3)", "ababab" },
    "sw",
    TN_TEXT,
    .kernel = repeat },
  { { "chr", "chr(code)", N_ ("The character with that Unicode number: 9 is a tab and 10 a line end."),
      "chr(8364)", "€" },
    "w",
    TN_TEXT,
    .kernel = character_of },
  { .parameters = NULL },
};
