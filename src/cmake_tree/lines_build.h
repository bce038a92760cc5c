/* The second build of a case's program, with line tables. Its failure is not the case's: these set either
 * `programs->lines` or `programs->lines_failure`, and fail only when interrupted or when the user's tree was harmed. */
#pragma once

#include "cmake_tree/programs.h"

/* Takes the last build, if nothing shipped was relinked since; else it sets nothing. What that build reads at run time
 * may be out of date. */
bool lines_build_recall(struct project *project, const struct case_file *file, struct programs *programs,
                        const struct backend *backend, struct error *err);
/* Brings the build up to date. */
bool lines_build_update(struct project *project, const struct case_file *file, struct programs *programs,
                        const struct backend *backend, struct error *err);
