/* The program under the profiler: which it is, the code that it loads, and its second build with line tables. */
#pragma once

#include "collect/program/executable.h"

/* A zeroed one is empty. */
struct subject {
    struct executable executable;
    struct operator_tree tree;
    struct strvec binaries;
    struct strvec lines_binaries; /* these two are empty unless there is a second build */
    struct strvec lines_environment;
    struct line_search line_search;
};

/* Reads the job's roots, environment and requested blocks, and sets its `program`, `tree_files`, `lines`,
 * `lines_apart` and `symbols_root`, which point into the subject. */
bool subject_find(const struct request *request, struct job *job, struct subject *out, struct error *err);
/* The job as a pass that serves `blocks` sees it: with the second build for LINE_BLOCKS, else the shipped one. */
struct job subject_job_for(const struct subject *subject, const struct job *job, block_set blocks);
void subject_release(struct subject *subject);
