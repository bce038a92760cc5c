/* The function of each kernel rule. Private to this folder. */
#pragma once

#include "base/figure.h"
#include "diagnosis/bound.h"

#include <math.h>

/* What a rule saw. */
struct sighting {
    const char *evidence; /* NULL if the rule does not apply */
    double gain;          /* NAN where the counters cannot bound it */
    double share;         /* of the cost; only needed without a gain */
    const char *variant;  /* chooses other words of the platform's; may be NULL */
    const char *title;    /* replaces the platform's; may be NULL */
    bool is_out_of_reach; /* whatever the bound, real code would not get closer to it */
};

typedef struct sighting rule_look(const struct kernel_figures *figures, const struct limit *limit);

#define NOT_SEEN ((struct sighting){0})

/* look_launch.c: how the work is spread over launches and cores. */
rule_look look_launch_overhead, look_idle_cores, look_imbalance, look_partial_warps, look_low_clock, look_off_cores;
/* look_units.c: what happens within a core. */
rule_look look_scalar_work, look_no_overlap, look_waiting, look_stalls, look_low_occupancy, look_bank_conflicts,
    look_icache_misses, look_idle_compute, look_compute_work;
/* look_memory.c */
rule_look look_small_transfers, look_slow_transfers, look_cache_misses, look_excess_traffic, look_register_spills,
    look_memory_traffic;
/* look_host.c: code that has functions in place of units. */
rule_look look_allocation, look_hot_spot, look_blocked, look_counted_cache_misses, look_counted_branch_misses;

/* The kernel's gain when its cores' time shrinks to this part. Its launch, which no core sees, remains. */
static inline double gain_of_core_time(const struct kernel_figures *figures, double remaining)
{
    double outside_us = fmax(figures->duration_us - figures->slowest_core_us, 0);
    double fixed = fmax(fmin(outside_us, figures->platform->launch_bound_us) / figures->duration_us, 0);
    return 1 / (fixed + (1 - fixed) * remaining);
}

/* The gain if this unit had nothing to do: the next busiest remains. */
static inline double gain_without_unit(const struct kernel_figures *figures, struct unit_load unit)
{
    double next = figures_busiest(figures, ROLES_ALL, unit.row).share;
    return next > 0 ? gain_of_core_time(figures, fmax(next, 1 - unit.share)) : (double)NAN;
}
