/* The builds of a case's program: the one that is measured, and its twin with line tables. */
#pragma once

#include "cmake_tree/case_file.h"
#include "cmake_tree/project.h"
#include "collect/request.h"

enum code_match { CODE_MATCH_UNKNOWN, CODE_MATCH_SAME, CODE_MATCH_DIFFERENT };

/* A zeroed one is empty. */
struct programs {
    struct product own;     /* in the user's tree */
    struct product shipped; /* the same, or its VARIANT; staged if need be */
    struct product lines;   /* `tree` is NULL unless it was needed */
    enum code_match code_match;
    char *symbols_root; /* see symbols.h; NULL if nothing is stripped */

    struct case_file variant_case; /* the case as the variant's tree has it */
    const struct strvec *settings; /* those of the tree that `shipped` comes from */
    char *working_folder;
    char *home_folder; /* where a setup step would put what the program looks for beside itself */
};

#define AUTO_PROGRAMS AUTO(programs_release) struct programs

/* Sets all but `lines`, building the variant and staging the install if the case has them. */
bool programs_find(struct project *project, const struct case_file *file, struct programs *out, struct error *err);
/* Whether `programs_add_lines` has nothing to build, because nothing was relinked since it last did. */
bool programs_lines_are_current(struct project *project, const struct case_file *file, const struct programs *programs,
                                const struct backend *backend);
bool programs_add_lines(struct project *project, const struct case_file *file, struct programs *programs,
                        const struct backend *backend, struct error *err);
/* Gives the staged programs what the setup steps left in the home folder. */
bool programs_share_home(const struct case_file *file, const struct programs *programs, struct error *err);
void programs_release(struct programs *programs);
