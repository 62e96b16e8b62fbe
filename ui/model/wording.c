#include "model/wording.h"

#include "settings/declared.h"

/* The two ways in which core names a setting. A path is "on", or "on[1].left" for a field of an item. */
#define PATH "(?<name>\\w+)(?:\\[(?<index>\\d+)\\](?:\\.(?<field>\\w+))?)?"
#define MISSING " is missing. It must be "
#define MENTION "^The setting \"" PATH "\"(?<missing>" MISSING ".*)?|`(?<name>\\w+)`"

static gboolean
has_part (const GMatchInfo *match, const char *name)
{
  g_autofree char *part = g_match_info_fetch_named (match, name);
  return part != NULL && *part != '\0';
}

/* A setting, or else a field of the items of one. */
static const TnSetting *
find (const TnSetting *settings, const char *name)
{
  const TnSetting *found = tn_settings_find (settings, name);
  for (const TnSetting *each = settings; found == NULL && each != NULL && each->name != NULL; each++)
    found = each->item != NULL ? tn_settings_find (each->item->fields, name) : NULL;
  return found;
}

/* NULL where the form has no label for it. */
static char *
label_of (const GMatchInfo *match, const TnSetting *settings)
{
  g_autofree char *name = g_match_info_fetch_named (match, "name");
  const TnSetting *setting = find (settings, name);
  if (setting == NULL || setting->label == NULL)
    return NULL;
  if (!has_part (match, "index") || setting->item == NULL)
    return g_strdup_printf (_ ("“%s”"), _ (setting->label));

  g_autofree char *index = g_match_info_fetch_named (match, "index");
  g_autofree char *field_name = g_match_info_fetch_named (match, "field");
  const TnSetting *field = field_name != NULL ? tn_settings_find (setting->item->fields, field_name) : NULL;
  const guint number = (guint) g_ascii_strtoull (index, NULL, 10) + 1;
  return field != NULL && field->label != NULL
           ? g_strdup_printf (_ ("“%s” in item %u of “%s”"), _ (field->label), number, _ (setting->label))
           : g_strdup_printf (_ ("Item %u of “%s”"), number, _ (setting->label));
}

static gboolean
reword (const GMatchInfo *match, GString *text, gpointer settings)
{
  g_autofree char *label = label_of (match, settings);
  g_autofree char *original = g_match_info_fetch (match, 0);

  if (label != NULL && has_part (match, "missing"))
    g_string_append_printf (text, _ ("Fill in %s."), label);
  else
    g_string_append (text, label != NULL ? label : original);
  return FALSE;
}

char *
tn_message_words (TnDocument *document, const TnMessage *message)
{
  static GRegex *mention;
  const TnNode *node = message->node != NULL ? tn_document_get_node (document, message->node) : NULL;
  g_autofree char *text = g_utf8_make_valid (message->text, -1);

  if (node == NULL)
    return g_steal_pointer (&text);
  if (mention == NULL)
    mention = g_regex_new (MENTION, G_REGEX_DUPNAMES, 0, NULL);
  return g_regex_replace_eval (mention, text, -1, 0, 0, reword, (gpointer) node->block->settings, NULL);
}

gboolean
tn_message_is_to_do (const TnMessage *message)
{
  return message->invalid && strstr (message->text, MISSING) != NULL;
}
