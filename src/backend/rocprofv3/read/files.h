/* Which of rocprofv3's files tell of which process. It writes the same events in several formats, as STEM_results.db,
 * STEM_results.pftrace, STEM_kernel_trace.csv and so on. */
#pragma once

#include "base/strvec.h"

/* The most trustworthy first. */
enum trace_format { TRACE_DATABASE, TRACE_PERFETTO, TRACE_KERNELS, TRACE_COUNTERS, TRACE_STATISTICS, TRACE_NONE };

/* By its name or, if that says nothing, by its content. */
enum trace_format trace_format_of(const char *path);
/* Appends, in order, the best file of each process at `location`, which is a file or a folder. */
void trace_list_files(const char *location, struct strvec *out);
/* The path of the file of the same process that ends in `ending`, or NULL. The caller frees it. */
char *trace_find_companion(const char *file, const char *ending);
/* The same for one of the formats; it may be `file` itself. */
char *trace_find_format(const char *file, enum trace_format format);
/* The folder itself if it holds such files, else those of its folders that do, as under a host's name. */
void trace_list_runs(const char *path, struct strvec *out);
/* Appends the folders with the files of pmc_1, pmc_2...: a run of the program for each group of counters. */
void trace_list_passes(const char *location, struct strvec *out);
