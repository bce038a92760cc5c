/* A comparison for people and for programs. */
#pragma once

#include "compare/compare.h"

#define COMPARISON_SCHEMA "msopprof-comparison/v1"

void comparison_print_text(FILE *stream, const struct comparison *comparison);
void comparison_print_markdown(FILE *stream, const struct comparison *comparison);
void comparison_print_junit(FILE *stream, const struct comparison *comparison);
json_t *comparison_to_json(const struct comparison *comparison);
