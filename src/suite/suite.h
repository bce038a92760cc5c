/* A run of the CMake targets: measures the cases, gates them, and ends with one table. */
#pragma once

#include "base/error.h"
#include "base/strvec.h"

struct suite_request {
    char *all;             /* the tree's private folder, to run all its cases; else those in `case_files` */
    bool accept;           /* write baselines, and do not gate */
    char *measurement_tag; /* for CTest: print each figure in an element of this name */
    bool worker;           /* see pool_work */
    char *device;
    struct strvec case_files;
};

/* Carries on after a case fails, and then fails with the first of the statuses 1, 3, 2, 4, 5 that any case gave. */
bool suite_run(const struct suite_request *request, struct error *err);
/* Its place in that order; ERROR_NONE comes last. */
size_t suite_precedence(enum error_kind kind);
