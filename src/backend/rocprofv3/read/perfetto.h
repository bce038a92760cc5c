/* Streams a Perfetto trace as rocprofv3 writes it, before ROCm 7.0 and since. */
#pragma once

#include "backend/rocprofv3/read/slice.h"

/* May be called for several files. It fails if this one is no trace at all, or is past a limit. */
bool pftrace_read(struct trace_reader *reader, const char *path, struct error *err);
void pftrace_reader_release(struct trace_reader *reader);
/* Appends the traces at `location`, in order. */
void pftrace_list_files(const char *location, struct strvec *out);
