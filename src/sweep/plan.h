/* A sweep as it is asked for, by the `sweep` command or by msopprof_sweep(). */
#pragma once

#include "base/hash.h"
#include "cmake_tree/records.h"
#include "suite/settings.h"
#include "sweep/space.h"

/* For a sweep of a CMake project's own program. */
struct sweep_building {
    const char *case_path;   /* NULL if nothing is built */
    const char *tree_folder; /* the build tree's private one */
    struct digest stamp;     /* of the sources */
    bool for_each_point;     /* the recipe has DEFINITIONS or VARIANT */
    bool adds_lines;         /* a full profile needs a second build */
};

/* Paths are absolute, and strings are borrowed. */
struct sweep_plan {
    const char *name;
    const char *output;      /* the folder of the results */
    const char *work_folder; /* private: the journal and the points' folders */
    struct space space;
    struct records recipe;
    uint64_t seed;
    const struct suite_settings *settings;
    bool fresh;
    /* Of the full profiles; points are only timed. With either, each shape gets one even if nothing is tuned. */
    const char *preset;
    struct strvec features;
    struct sweep_building building;

    /* The rest is optional. */
    const char *group;
    const char *reference;
    const char *baseline;
    const char *accept_target;
    struct strvec limits;
    bool is_compared; /* with other sweeps or with a baseline, so all that it launches is counted */
};
