/* Past one of these the answer is a quick refusal. */
#pragma once

#define TN_MAX_ROWS 2000000000U
#define TN_MAX_COLUMNS 16384U
#define TN_MAX_PIPELINE_BYTES (64U << 20)
#define TN_MAX_NODES 10000U
#define TN_MAX_EXPRESSION_DEPTH 200U
