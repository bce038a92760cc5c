/* A tree that was configured with MSOPPROF_CASES set builds only those cases' programs for `profile`. */
#pragma once

#include "cmake_tree/case_file.h"

/* Builds what the other cases among `files` need, in the user's own tree. `built_for` has names joined by commas. */
bool unbuilt_build(const struct build_tree *tree, const char *built_for, const struct case_file *files, size_t count,
                   struct error *err);
