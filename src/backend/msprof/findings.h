/* What later passes need to know, and what a later reading could not get from a pass's files alone. */
#pragma once

#include "backend/findings.h"
#include "profile/feature.h"

/* In rising order, so that the greater of two is what both together know. */
enum finding_flag { FLAG_UNASKED, FLAG_FALSE, FLAG_TRUE };

struct msprof_findings {
    /* From the operator tree. */
    bool has_markers;
    struct region_markers markers;
    char *memory_info_file;
    long memory_info_candidates; /* 0 unless the file was searched for */

    /* From a pass's log and request. */
    bool was_judged;
    block_set mendable; /* the missing blocks that another metric, or a pass of their own, might give */
    bool was_read;
    char *captured_symbol; /* of the first launch */
    bool has_conditions;
    char *replay_mode;
    char *simulated_chip;
    char *profiler_version; /* "" if it was asked and does not say */

    /* From its files. */
    enum finding_flag simt;
    enum finding_flag simt_known; /* true once `Has Simt` has been read, whatever it said */
    long cube_cores; /* these two are the toolkit's counts for the chip that the files name; 0 if it has none */
    long vector_cores;
    char *operator_type;
    char *captured_kernels; /* their names, for people */
    struct strvec notes;    /* warnings for the profile; they go with `captured_kernels` */
};

extern const struct findings_type msprof_findings_type;
