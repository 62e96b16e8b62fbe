/* Checks that a page ends with the reference of the functions as they are declared, or with --write makes it
 * so. */
#include "expr/functions.h"

#include <string.h>

#define MARK "<!-- The rest is written by tests/expr/function-reference. -->\n"

static void
append_reference (GString *page)
{
  const TnFunctionHelp *help = NULL;

  for (guint i = 0; (help = tn_function_help (i)) != NULL; i++) {
    g_autoptr (GString) sentence = g_string_new (help->help);
    g_string_replace (sentence, "|", "\\|", 0);
    if (tn_function_alias (i) != NULL)
      g_string_append_printf (sentence, " Also `%s`.", tn_function_alias (i));
    if (i == 0 || tn_function_group (i) != tn_function_group (i - 1))
      g_string_append_printf (page,
                              "\n### %s\n\n| Function | Gives | Example | Result |\n|---|---|---|---|\n",
                              tn_function_group (i));
    g_string_append_printf (page, "| `%s` | %s | `%s` | ", help->signature, sentence->str, help->example);
    g_string_append_printf (page, *help->result != '\0' ? "`%s` |\n" : "blank%s |\n", help->result);
  }
}

int
main (int argc, char **argv)
{
  g_autofree char *text = NULL;

  if (argc < 2 || !g_file_get_contents (argv[1], &text, NULL, NULL) || strstr (text, MARK) == NULL) {
    g_printerr ("usage: %s docs/expressions.md [--write]\n", argv[0]);
    return 2;
  }
  g_autoptr (GString) page = g_string_new_len (text, strstr (text, MARK) + strlen (MARK) - text);
  append_reference (page);
  if (g_strcmp0 (argv[2], "--write") == 0)
    return !g_file_set_contents (argv[1], page->str, -1, NULL);
  if (g_str_equal (page->str, text))
    return 0;
  g_printerr ("The page is out of date. Run: %s %s --write\n", argv[0], argv[1]);
  return 1;
}
