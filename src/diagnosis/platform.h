/* All that the diagnosis knows of a family of hardware: its units, its chips, and its words for each change. */
#pragma once

#include <stdbool.h>

enum unit_role {
    ROLE_COMPUTE,
    ROLE_SCALAR,
    ROLE_LOAD,   /* moves data from global memory, and is busy while it waits for it */
    ROLE_STORE,  /* the same, to global memory */
    ROLE_MOVE,   /* moves data within a core */
    ROLE_MEMORY, /* its figure is a share of the peak throughput, not of the time */
};

struct unit_row {
    const char *name; /* as in `pipe_<unit>_pct` */
    const char *label;
    enum unit_role role;
};

enum core_kind { CORE_MATRIX, CORE_VECTOR, CORE_KIND_COUNT };

struct core_kind_row {
    const char *label;         /* "vector cores" */
    const char *const *types;  /* globs of the types of kernel whose blocks run on them */
    double fewest;             /* on any chip that is likely to be profiled */
    const char *condition;     /* optional: the condition that holds their number, which overrules the chip's */
    const char *unit;          /* optional, with the next two: the unit that does their arithmetic */
    const char *operations;    /* the metric that counts it */
    double operations_a_cycle; /* of one core, in FP16 */
};

/* A figure that is not known is 0. */
struct chip {
    const char *name;
    const char *const *globs; /* of its names, in lower case */
    double cores[CORE_KIND_COUNT];
    double clock_mhz;
    double dram_gb_per_s;
    double l2_gb_per_s;
    bool cores_vary; /* some that bear the name have fewer */
};

struct remedy {
    const char *name; /* a rule's, or that with `/variant` */
    const char *title;
    const char *fix;
    const char *subject; /* optional: names the change where it would not help, "Double buffering" */
};

/* Each list ends with a zero row, and may be NULL. */
struct platform {
    const struct unit_row *units; /* those that can limit a kernel */
    /* Whether they are a core's pipes, which run side by side and are busy for a share of its time. */
    bool units_are_pipes;
    double full_pct;           /* from here on a unit is the limit */
    double launch_bound_us;    /* a kernel this short is bound by its launch */
    double shortest_launch_us; /* no kernel is shorter */
    double core_gb_per_s;      /* what one core can move, on the slowest of the chips */
    double lane_count;         /* threads that run in step */
    const char *counters_hint; /* optional: how to get the units' figures, as a sentence */
    const char *rate_hint;     /* likewise for the bytes that its transfers move */

    struct core_kind_row core_kinds[CORE_KIND_COUNT];
    const struct chip *chips;
    const char *fallback_type; /* optional: the type of kernel that runs on a slow general processor instead */
    const char *runtime_type;  /* optional: the type of the vendor's own kernels, which users cannot change */

    const char *const *allocator_functions; /* globs */
    const struct remedy *remedies;          /* a rule that has none does not apply */
};

/* NULL if the name is NULL or unknown. */
const struct chip *platform_find_chip(const struct platform *platform, const char *name);
/* NULL if the platform has no words for it. */
const struct remedy *platform_find_remedy(const struct platform *platform, const char *name);
