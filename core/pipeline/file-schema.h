#pragma once

/* The text of the JSON Schema for a pipeline that is ready to run. */
char *tn_pipeline_json_schema (void);
