/* Timelines in Chrome's trace format, from the board and from the simulator. */
#pragma once

#include "backend/msprof/content.h"
#include "format/json_scan.h"

/* `core` is NULL, or names the simulated core whose own trace this is. */
void trace_read_file(struct content *content, const char *path, const char *core);
void trace_read_section(struct content *content, struct json_scan *scan);
