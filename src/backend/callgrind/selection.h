/* What the discovery pass decided: the functions to count and the launches to keep. It travels in the findings:
 *
 *     kernels        [{name, symbol, functions, calls, first, count}]; a kernel's functions are its clones
 *     toggles, dumps the patterns for --toggle-collect and --dump-after
 *     averaged       the kernel is called too often for a dump per launch
 *     threaded       the program has threads
 *     repeatable     no other thread affects the kernels' counts
 *     undercount     why the counts miss work, if they do
 *     notes          warnings for the reader */
#pragma once

#include "backend/callgrind/dump_set.h"
#include "backend/job.h"

#define SELECTION_KEY "callgrind_selection"

/* Callgrind cannot stop dumping, so every launch costs a file, wanted or not. */
enum { SELECTION_LAUNCH_LIMIT = 10000 };

/* `dumps` are those of an unfiltered run with one file per thread. The caller owns *out. */
bool selection_choose(const dump_set *dumps, const struct capture *capture, json_t **out, struct error *err);
/* Adds a kernel, with its launch count, for each function that the filter means; with no filter, for each candidate. */
bool selection_list(const dump_set *dumps, const char *filter, struct profile *profile, struct error *err);
/* The kernel whose launch the dump holds, as an index into `kernels`, or SIZE_MAX. */
size_t selection_kernel_of(const json_t *selection, const struct dump_file *dump);
/* Removes the dumps of the launches that were not asked for. */
bool selection_discard_others(const json_t *selection, const char *folder, struct error *err);
