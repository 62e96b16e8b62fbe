/* Settings as they are typed on the command line. */
#pragma once

#include "settings/json.h"
#include "settings/setting.h"

/* "keyColumn" gives "key-column". */
char *tn_kebab_case (const char *name);

/* How to type a value: "COLUMN", "NAME | LEFT = RIGHT, …". */
char *tn_setting_usage (const TnSetting *setting);

/* The JSON that `text` stands for, which tn_settings_read has yet to judge. FALSE, with a sentence in
 * `problem`, where the text has no reading at all. */
gboolean tn_setting_parse_typed (const TnSetting *setting, const char *text, json_object **value,
                                 char **problem);
