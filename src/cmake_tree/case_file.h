/* One call of msopprof_collect(), as cmake/CaseFile.cmake wrote it down. */
#pragma once

#include "cmake_tree/build_tree.h"
#include "cmake_tree/step.h"

/* Strings are NULL for a keyword that was not given; paths are absolute. Other keywords are read from `records`. */
struct case_file {
    struct records records;
    char *path;
    const char *name;
    const char *source_directory;
    const char *binary_directory;
    const char *target; /* NULL with COMMAND */
    bool installed;

    const char *working_folder; /* NULL with INSTALLED and no keyword: the installed program's folder */
    const char *baseline;
    const char *accept_target;
    const char *collection_root;
    const char *work_folder; /* private: logs, stamps, staged files */

    struct strvec needs; /* targets */
    struct strvec variant;
    struct strvec limits;
    struct strvec settings; /* NAME=VALUE */
    command_list setup;
    command_list verify;
};

#define AUTO_CASE_FILE AUTO(case_file_release) struct case_file

/* Release *out even after a failure. */
bool case_file_read(const struct build_tree *tree, const char *name, struct case_file *out, struct error *err);
/* The value of a keyword that takes one, or NULL. */
const char *case_file_keyword(const struct case_file *file, const char *keyword);
void case_file_release(struct case_file *file);

/* Appends the commands of SETUP or VERIFY, or the lists of any other keyword that may be repeated like them. */
void case_file_read_commands(const struct records *records, const char *keyword, command_list *out);
void case_file_release_commands(command_list *list);
