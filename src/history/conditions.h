/* What must be equal for two of a case's results to lie on one line: the machine, the tools, and the work asked for.
 * Whatever a commit can change about the program, such as its flags, is not among them. */
#pragma once

#include "cmake_tree/case_file.h"
#include "cmake_tree/project.h"
#include "profile/profile.h"

/* They are held as lines of NAME=VALUE, sorted, which the caller frees. `file` is a case of `tree`, and has the
 * keywords that `profile` was measured with. */
char *conditions_of(const struct project *project, const struct build_tree *tree, const struct case_file *file,
                    const struct profile *profile);
json_t *conditions_to_json(const char *conditions);
/* "compilers was gcc 12, is gcc 13". The caller frees it. */
char *conditions_describe_change(const char *before, const char *after);

/* The chip and the profiler are known only once a case has run, so a build tree remembers what it last saw. */
void conditions_remember(const struct project *project, const struct case_file *file, const char *conditions);
/* NULL if the case has not run, or its keywords, the cache or a compiler have changed since. The caller frees it. */
char *conditions_recall(const struct project *project, const struct case_file *file);
