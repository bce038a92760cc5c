/* One call of msopprof_collect(), as cmake/CaseFile.cmake wrote it down. */
#pragma once

#include "cmake_tree/build_tree.h"

typedef VECTOR(struct strvec) command_list;

/* Strings are NULL for a keyword that was not given; paths are absolute. Other keywords are read from `records`. */
struct suite_case {
    struct records records;
    char *path;
    const char *name;
    const char *group;
    const char *source_directory;
    const char *binary_directory;
    const char *target; /* NULL with COMMAND */
    bool installed;

    const char *working_folder; /* NULL with INSTALLED and no keyword: the installed program's folder */
    const char *baseline;
    const char *collection_root;
    const char *work_folder; /* private: logs, stamps, staged files */

    struct strvec needs; /* targets */
    struct strvec variant;
    struct strvec settings; /* NAME=VALUE */
    command_list setup;
    command_list verify;
};

#define AUTO_CASE AUTO(case_release) struct suite_case

/* Release *out even after a failure. */
bool case_read(const struct build_tree *tree, const char *name, struct suite_case *out, struct error *err);
/* The value of a keyword that takes one, or NULL. */
const char *case_keyword(const struct suite_case *which, const char *keyword);
/* OPTION_UNSET if it was not given. */
long case_number(const struct suite_case *which, const char *keyword);
/* A path in the case's private folder. The caller frees it. */
char *case_work_path(const struct suite_case *which, const char *name);
void case_release(struct suite_case *which);
