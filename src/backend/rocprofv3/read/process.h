/* Reads the events of one process from the best of its files. */
#pragma once

#include "backend/rocprofv3/read/slice.h"

/* May be called for several processes. It fails if the file is of no use at all, or is past a limit. */
bool trace_read_process(struct trace_reader *reader, const char *file, struct error *err);
