/* The builds of a case's program: the one that is measured, and its twin with line tables. */
#pragma once

#include "backend/backend.h"
#include "cmake_tree/case_file.h"
#include "cmake_tree/project.h"
#include "cmake_tree/same_code.h"

/* A zeroed one is empty. */
struct programs {
    struct product own;     /* in the user's tree */
    struct product shipped; /* the same, or its VARIANT; staged if need be */
    struct strvec warnings; /* about how `shipped` is built */
    bool own_was_replaced;  /* by a nested build */

    /* Optional, for `programs_find`: may refuse a variant that is configured and has never been built. */
    struct {
        bool (*check)(const struct programs *unbuilt, void *context, struct error *err);
        void *context;
    } first_build;

    /* See lines_build.h. */
    struct product lines; /* `tree` is NULL unless there is one */
    char *lines_failure;
    enum same_code same_code;
    char *symbols_root; /* see symbols.h; NULL if nothing is stripped */

    struct case_file variant_case; /* the case as the variant's tree has it */
    const struct strvec *settings; /* those of the tree that `shipped` comes from */
    char *working_folder;
    char *home_folder; /* where a setup step would put what the program looks for beside itself */
};

#define AUTO_PROGRAMS AUTO(programs_release) struct programs

/* Finds the shipped program, building the variant and staging the install if the case has them. */
bool programs_find(struct project *project, const struct case_file *file, struct programs *out, struct error *err);
/* Builds in a nested tree what `as_built` needs, and fails if that changes the user's own binaries. */
bool programs_build_nested(struct project *project, const struct case_file *file, struct programs *programs,
                           struct nested_tree *nested, const struct case_file *as_built, const char *log_name,
                           struct error *err);
/* Installs or copies one of the products into the case's private folder `name`, if the case calls for that. */
bool programs_stage(const struct case_file *file, const struct programs *programs, struct product *product,
                    const char *name, struct error *err);
/* Gives the staged programs what the setup steps left in the home folder. */
bool programs_share_home(const struct case_file *file, const struct programs *programs, struct error *err);
void programs_release(struct programs *programs);
