/* Streams rocprofv3's tables as slices: its database, or its CSV files of kernels, copies, calls and counters. */
#pragma once

#include "backend/rocprofv3/read/slice.h"

bool tables_read_database(struct trace_reader *reader, const char *path, struct error *err);
/* `file` is any of the process's. The launches, with their counters if there are any. */
bool tables_read_kernels(struct trace_reader *reader, const char *file, struct error *err);
/* Its copies, calls and marked ranges. */
bool tables_read_activities(struct trace_reader *reader, const char *file, struct error *err);
