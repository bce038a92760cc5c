/* The flags of this back end. */
#pragma once

#include "base/option.h"

struct msprof_options {
    char *msprof;
    bool simulator;
    char *soc_version;
    char *simt;
    char *kernel_scale;
    char *memory_info;
    bool independent_default;

    /* Passed on to the profiler. */
    char *kill;
    char *mstx;
    char *mstx_include;
    char *dump;
    char *core_id;
    char *instr_timeline_pipe;
};

extern const struct option_row msprof_option_rows[];
