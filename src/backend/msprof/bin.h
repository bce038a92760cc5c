/* visualize_data.bin: sections of JSON and source text, one after another, with no index. */
#pragma once

#include "backend/msprof/content.h"

/* Section 2 repeats trace.json, so it is read only when that file is missing or damaged. */
void bin_read(struct content *content, const char *path, bool has_trace_file);
/* Whether the file starts as one. */
bool bin_recognise(const char *path);
/* Whether it has a source snapshot, or cannot be shown to have none. */
bool bin_may_hold_source(const char *path);
