/* A run of the CMake targets: measures the cases, gates them, and ends with one table. */
#pragma once

#include "cmake_tree/case_file.h"
#include "cmake_tree/project.h"
#include "result/result.h"
#include "suite/pool.h"

struct suite_request {
    char *all;             /* the tree's private folder, to run all its cases; else those in `case_files` */
    char *built_for;       /* NULL, or the only cases whose programs the build has brought up to date, with commas */
    bool accept;           /* write baselines, and do not gate */
    char *measurement_tag; /* for CTest: print each figure in an element of this name */
    bool worker;           /* see pool_work */
    char *device;
    long repeat; /* see suite_settings */
    struct strvec case_files;
    json_t *document; /* NULL, or one of document.h, to which each case is added */
};

/* The steps of a run that concern other commits, which lie above this folder. */
struct suite_hooks {
    bool (*begin)(struct project *project, const struct suite_settings *settings, void *context, struct error *err);
    /* As from_cmake_measure and gate_judge. */
    bool (*measure)(const struct case_file *file, const struct pool_task *task, struct case_outcome *outcome,
                    void *context, struct error *err);
    bool (*judge)(const struct suite_case *which, const struct case_file *file, const struct result *result,
                  void *context, struct error *err);
    /* For each case that has a result, whatever the gate said. `news` may be NULL. */
    void (*measured)(const struct case_file *file, const struct result *result, bool up_to_date, struct case_news *news,
                     void *context);
    /* After the last case, and before the table is written. A worker calls only the first two. */
    bool (*end)(void *context, struct error *err);
    void *context;
};

/* Opens the project that the request's cases belong to. Release *out even after a failure. */
bool suite_open_project(const struct suite_request *request, struct project *out, struct error *err);
/* For a file that `suite_open_project` has accepted. The caller frees it. */
char *suite_case_name(const char *case_file);
/* Carries on after a case fails, and then fails with the first of the statuses 1, 3, 2, 4, 5 that any case gave.
 * Nothing else may have worked on `project`. */
bool suite_run(const struct suite_request *request, struct project *project, const struct suite_hooks *hooks,
               struct error *err);
/* Its place in that order; ERROR_NONE comes last. */
size_t suite_precedence(enum error_kind kind);
