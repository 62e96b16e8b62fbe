/* Questions about declarations of settings. */
#pragma once

#include "settings/json.h"
#include "settings/setting.h"

/* NULL if there is none of that name. `settings` may be NULL, here and below. */
const TnSetting *tn_settings_find (const TnSetting *settings, const char *name);
/* The index, or TN_UNSET_CHOICE. */
int tn_choices_find (const TnChoice *choices, const char *name);

/* Whether the setting's `when` holds in `object`, which has values for its `siblings`. */
gboolean tn_setting_applies (const TnSetting *setting, const TnSetting *siblings, json_object *object);

/* The settings of a new node, as JSON text: each `initial` that applies. */
char *tn_settings_initial (const TnSetting *settings);
/* Adds those to an object that lacks them. */
void tn_settings_fill_initial (const TnSetting *settings, json_object *object);
