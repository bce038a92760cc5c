/* Builds a case's program with other macros or cache values in a nested tree that is used again and again, and keeps a
 * copy of its binaries. Builds with the same code and data share one copy. */
#pragma once

#include "base/hash.h"
#include "cmake_tree/case_file.h"
#include "cmake_tree/project.h"

struct kept_build_spec {
    const char *tree_name; /* no two processes may use one at a time */
    struct strvec definitions;
    struct strvec variant;
    bool with_lines;
    const char *stamp; /* from `kept_build_stamps` */
    const char *store; /* the copy becomes a folder in this one */
};

struct source_stamps {
    struct digest all;  /* changes whenever a build with some values might come out otherwise */
    struct digest code; /* only of files that are code by their name, and so not of a log that is kept among them */
};

/* The user's own build of the case must be up to date. */
struct source_stamps kept_build_stamps(struct project *project, const struct case_file *file);
/* Adds the records "folder" and, for each binary, "from" and "to": its file in the user's tree, and the copy. */
bool kept_build_make(struct project *project, const struct case_file *file, const struct kept_build_spec *spec,
                     struct records *out, struct error *err);
