/* What to look at when a profiler hangs or its canary fails. */
#pragma once

#include "collect/collector.h"

/* Writes _internal/diagnostics/STAGE and notes it in the account. Takes `command_result`. */
bool diagnostics_collect(struct collector *collector, const char *stage, const char *reason, json_t *command_result,
                         struct error *err);
