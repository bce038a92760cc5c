#include "diagnosis/bound.h"

#include "base/text.h"

#include <math.h>

static const double AT_LIMIT_SHARE = 0.85;
/* Refreshes and turnarounds keep real memory well below its nominal peak. */
static const double MEMORY_FULL_SHARE = 0.75;
static const double BALANCED_WITHIN = 0.1;
static const double SIMULATED_DOMINANT_SHARE = 0.5;
static const double MODELLED_DOMINANT_SHARE = 0.4;
static const double MOSTLY_BLOCKED_SHARE = 0.5;

static enum bound bound_of_role(enum unit_role role)
{
    return role == ROLE_COMPUTE ? BOUND_COMPUTE : role == ROLE_SCALAR ? BOUND_SCALAR : BOUND_MEMORY;
}

/* Starting a kernel keeps the scalar unit busy, so only another unit shows that a short one has real work. */
static bool is_launch_bound(const struct kernel_figures *figures)
{
    struct unit_load worker = figures_busiest(figures, ROLES(ROLE_COMPUTE) | ROLES(ROLE_MEMORY), NULL);
    return !figures->is_simulated && figures->duration_us <= figures->platform->launch_bound_us &&
           100 * worker.share < fmax(1, figures->platform->full_pct) &&
           !(figures_memory_share(figures) >= MEMORY_FULL_SHARE);
}

static struct limit of_simulation(const struct kernel_figures *figures)
{
    static const char *const words[BOUND_COUNT] = {[BOUND_COMPUTE] = "compute bound (simulated)",
                                                   [BOUND_SCALAR] = "scalar bound (simulated)",
                                                   [BOUND_MEMORY] = "transfer bound (simulated)"};
    struct unit_load top = figures->units[0];
    if (top.share >= SIMULATED_DOMINANT_SHARE)
        return (struct limit){bound_of_role(top.row->role), words[bound_of_role(top.row->role)], .unit = top};
    if (figures_busy_sum(figures, ROLES_TRANSFER) >= SIMULATED_DOMINANT_SHARE)
        return (struct limit){BOUND_MEMORY, .words = words[BOUND_MEMORY]};
    return (struct limit){BOUND_LATENCY, .words = "no single unit (simulated)"};
}

static struct limit of_transfer(const struct kernel_figures *figures, struct unit_load unit)
{
    if (figures_unit_is_slow(figures, unit))
        return (struct limit){BOUND_LATENCY, "latency bound", unit, .reason = "it is busy, but moves little"};
    bool is_measured = unit.row->role == ROLE_MOVE || !isnan(figures_active_gb_per_s(figures, unit));
    return (struct limit){BOUND_MEMORY, is_measured ? "memory bound" : "transfer bound, at an unmeasured rate",
                          .unit = unit, .lacks_rate = !is_measured};
}

static struct limit of_units(const struct kernel_figures *figures)
{
    struct unit_load top = figures->units[0];
    struct unit_load compute = figures_busiest(figures, ROLES(ROLE_COMPUTE), NULL);
    if (100 * top.share < figures->platform->full_pct && figures_lack_transfers(figures))
        return (struct limit){.words = "something other than arithmetic"};
    if (100 * top.share < figures->platform->full_pct)
        return (struct limit){.bound = BOUND_LATENCY, .words = "latency bound", .reason = "no unit is nearly full"};
    /* The scalar unit and the transfers are busy while they wait, so a full compute unit is the better witness. */
    if (figures->platform->units_are_pipes && compute.share >= AT_LIMIT_SHARE)
        top = compute;
    enum unit_role role = top.row->role;
    if (role == ROLE_SCALAR)
        return (struct limit){BOUND_SCALAR, "scalar bound", .unit = top};
    if (role != ROLE_COMPUTE && role != ROLE_MEMORY)
        return of_transfer(figures, top);
    bool is_balanced = figures_busiest(figures, ROLES(ROLE_MEMORY), NULL).row &&
                       top.share - figures_busiest(figures, ROLES_ALL, top.row).share < BALANCED_WITHIN;
    const char *words = is_balanced            ? "compute and memory bound"
                        : role == ROLE_COMPUTE ? "compute bound"
                                               : "memory bound";
    return (struct limit){bound_of_role(role), words, top, .is_full = top.share >= AT_LIMIT_SHARE};
}

/* Host code has no units: its back end weighs the causes, and has given the words. */
static struct limit of_model(const struct kernel *kernel)
{
    struct limit limit = {BOUND_COMPUTE, .words = kernel->limiter.verdict};
    double highest = MODELLED_DOMINANT_SHARE;
    VECTOR_EACH (lead, &kernel->leads) {
        if (!text_ends_with(lead->rule, "_misses") || !(lead->share >= highest))
            continue;
        highest = lead->share;
        limit.bound = text_equal(lead->rule, "cache_misses") ? BOUND_MEMORY : BOUND_LATENCY;
    }
    return limit;
}

static struct limit of_process(const struct kernel_figures *figures)
{
    if (figures_get(figures, "sleep_time_us") / figures->duration_us >= MOSTLY_BLOCKED_SHARE)
        return (struct limit){BOUND_LATENCY, "latency bound", .reason = "it mostly waits, off the processor"};
    /* Its threads or children either slept or queued, and nothing tells which. */
    double awake_us = figures_get(figures, "cpu_time_us") + figures_get(figures, "queued_time_us");
    if (1 - awake_us / figures->duration_us >= MOSTLY_BLOCKED_SHARE)
        return (struct limit){0};
    if (figures_miss_share(figures, MISS_CACHE) >= MODELLED_DOMINANT_SHARE)
        return (struct limit){BOUND_MEMORY, .words = "memory bound"};
    return (struct limit){BOUND_COMPUTE, .words = "processor bound"};
}

struct limit bound_find(const struct kernel_figures *figures)
{
    if (is_launch_bound(figures))
        return (struct limit){.bound = BOUND_OVERHEAD, .words = "launch latency"};
    if (figures->platform->units_are_pipes && figures_memory_share(figures) >= MEMORY_FULL_SHARE) {
        struct unit_load transfer = figures_busiest(figures, ROLES_TRANSFER, NULL);
        bool is_busy = 100 * transfer.share >= figures->platform->full_pct;
        return (struct limit){BOUND_MEMORY, "memory bound", is_busy ? transfer : (struct unit_load){0},
                              .is_full = true};
    }
    if (figures->unit_count)
        return figures->is_simulated ? of_simulation(figures) : of_units(figures);
    if (figures->kernel->limiter.verdict && !isnan(figures_get(figures, "estimated_cycles")))
        return of_model(figures->kernel);
    if (figures_get(figures, "cpu_time_us") > 0)
        return of_process(figures);
    return (struct limit){0};
}
