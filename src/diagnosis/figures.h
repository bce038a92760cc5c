/* A kernel's figures as the rules see them, worked out once. Private to this folder. What is not known is NAN or NULL,
 * so a comparison with it is false. Shares run from 0 to 1. */
#pragma once

#include "diagnosis/platform.h"
#include "profile/profile.h"

enum { UNIT_LIMIT = 12 };

#define ROLES(role) (1U << (role))
#define ROLES_ALL (~0U)
#define ROLES_TRANSFER (ROLES(ROLE_LOAD) | ROLES(ROLE_STORE))

struct unit_load {
    const struct unit_row *row;
    double share;
};

struct core_use {
    const struct core_kind_row *kind;
    double blocks;
    double present;
    bool present_is_certain;
};

struct traffic {
    double bytes;
    double gb_per_s;
    bool is_cached;       /* mostly served by L2, whose peak then counts */
    double peak_gb_per_s; /* of the memory that serves it */
};

struct kernel_figures {
    struct arena *arena;
    const struct profile *profile;
    const struct platform *platform;
    const struct chip *chip;
    const struct kernel *kernel;
    const struct launch *launch; /* the one that stands for launches that differ; NULL when the medians do */

    double duration_us;
    double slowest_core_us;
    double mean_core_us;
    struct unit_load units[UNIT_LIMIT]; /* the busiest first */
    size_t unit_count;
    bool is_simulated; /* the units' shares are then of one core's instruction cycles, and add up to 1 */
    struct core_use cores;
    struct traffic traffic;
};

struct kernel_figures figures_of_kernel(struct profile *profile, const struct platform *platform,
                                        const struct kernel *kernel);
/* A metric of the kernel, or of the launch that stands for it. */
double figures_get(const struct kernel_figures *figures, const char *metric);
/* The busiest unit with one of these roles, other than `except`, which may be NULL. Its share is 0 if there is none. */
struct unit_load figures_busiest(const struct kernel_figures *figures, unsigned roles, const struct unit_row *except);
double figures_busy_sum(const struct kernel_figures *figures, unsigned roles);
double figures_cores_present(const struct kernel_figures *figures, enum core_kind kind);
/* Of the peak of the memory that serves the traffic. */
double figures_memory_share(const struct kernel_figures *figures);
/* What one core moves while this transfer unit is busy. */
double figures_active_gb_per_s(const struct kernel_figures *figures, struct unit_load unit);
/* Whether it is known to move far less than both a core and the chip could. */
bool figures_unit_is_slow(const struct kernel_figures *figures, struct unit_load unit);
/* "MTE2 is 79% busy". */
const char *figures_describe_load(const struct kernel_figures *figures, struct unit_load unit);

enum miss_kind { MISS_CACHE, MISS_BRANCH };

/* Roughly, the part of the cycles that a processor's counted misses cost. They are counted over the whole program, so
 * it is NAN for a function. */
double figures_miss_share(const struct kernel_figures *figures, enum miss_kind kind);
/* Whether the pipes that were measured leave out those that move data. */
bool figures_lack_transfers(const struct kernel_figures *figures);
