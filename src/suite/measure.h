/* Takes one case from its built program to a collection with its report and archive. */
#pragma once

#include "suite/case.h"
#include "suite/project.h"

enum measure_mode {
    MEASURE_AS_NEEDED,
    MEASURE_BUILD_ONLY, /* do the nested builds and find out whether the case is up to date; run nothing */
};

struct measure_task {
    enum measure_mode mode;
    long pool_device; /* OPTION_UNSET without a pool */
};

bool measure_case(struct project *project, const struct suite_case *which, const struct measure_task *task,
                  bool *up_to_date, struct error *err);
