#pragma once

#include "pipeline/pipeline.h"

/* JSON without escapes. */
#define JSON(...) #__VA_ARGS__

#define assert_contains(text, part) g_assert_cmpstr (strstr (text, part) != NULL ? (part) : (text), ==, part)

/* A pipeline that must parse. */
TnPipeline *parse_pipeline (const char *text, const char *folder);

void add_json_tests (void);
void add_settings_tests (void);
void add_file_tests (void);
void add_edit_tests (void);
void add_layout_tests (void);
