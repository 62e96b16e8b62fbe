/* Declarations of settings as JSON Schema (draft 2020-12). */
#pragma once

#include "settings/json.h"
#include "settings/setting.h"

/* The schema of an object with those settings. It refers to what tn_settings_define adds to "$defs". */
json_object *tn_settings_json_schema (const TnSetting *settings);
void tn_settings_define (json_object *definitions);
/* Whether an empty object would lack something. */
gboolean tn_settings_need_any (const TnSetting *settings);
