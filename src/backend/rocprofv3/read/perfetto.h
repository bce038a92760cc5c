/* Streams a Perfetto trace as rocprofv3 writes it, before ROCm 7.0 and since. */
#pragma once

#include "backend/rocprofv3/read/slice.h"

/* `skipped_kinds` has a bit for each kind of slice that another file gives. It fails if this one is no trace at all, or
 * is past a limit. */
bool pftrace_read(struct trace_reader *reader, const char *path, unsigned skipped_kinds, struct error *err);
