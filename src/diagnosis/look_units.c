#include "diagnosis/looks.h"

#include "base/text.h"

static const double SCALAR_SHARE = 0.5;
static const double IDLE_UNIT_SHARE = 0.1;
/* Pipes whose shares add up to less take turns. */
static const double OVERLAPPED_SUM = 1.35;
static const double NEARLY_HIDDEN_SHARE = 0.85;
static const double WAITING_SUM = 0.7;
static const double LOW_OCCUPANCY_PCT = 50;
static const double CONFLICT_SHARE = 0.05;
static const double ICACHE_MISS_SHARE = 0.05;

static bool has_timed_pipes(const struct kernel_figures *figures)
{
    return figures->platform->units_are_pipes && !figures_lack_transfers(figures) && !figures->is_simulated;
}

struct sighting look_scalar_work(const struct kernel_figures *figures, UNUSED const struct limit *limit)
{
    struct unit_load scalar = figures_busiest(figures, ROLES(ROLE_SCALAR), NULL);
    struct unit_load compute = figures_busiest(figures, ROLES(ROLE_COMPUTE), NULL);
    /* About half of an empty launch is the scalar unit's setting up. */
    double startup = figures->is_simulated ? 0 : figures->platform->launch_bound_us / 2 / figures->duration_us;
    if (!scalar.row || scalar.row != figures->units[0].row || scalar.share - fmax(startup, 0) < SCALAR_SHARE)
        return NOT_SEEN;
    const char *evidence = figures_describe_load(figures, scalar);
    if (compute.row)
        evidence = arena_format(figures->arena, "%s and %s %.0f%%", evidence, compute.row->label, 100 * compute.share);
    /* Vector code is another algorithm, with other transfers too, so nothing here bounds its gain. */
    if (compute.share < IDLE_UNIT_SHARE)
        return (struct sighting){evidence, NAN, .share = scalar.share};
    return (struct sighting){evidence, figures->is_simulated ? (double)NAN : gain_without_unit(figures, scalar),
                             scalar.share, .variant = "control"};
}

struct sighting look_no_overlap(const struct kernel_figures *figures, UNUSED const struct limit *limit)
{
    if (!has_timed_pipes(figures) || figures->unit_count < 2)
        return NOT_SEEN;
    struct unit_load top = figures->units[0];
    double sum = figures_busy_sum(figures, ROLES_ALL);
    /* Time in which no pipe works is another finding's. */
    double remaining = sum < WAITING_SUM ? 1 - (sum - top.share) : top.share;
    bool overlaps = sum >= OVERLAPPED_SUM;
    const char *evidence =
        arena_format(figures->arena, "the pipes add up to %.0f%%, so they %s; the busiest, %s, has %.0f%%", 100 * sum,
                     overlaps     ? "overlap in part"
                     : sum > 1.05 ? "hardly overlap"
                                  : "do not overlap",
                     top.row->label, 100 * top.share);
    return (struct sighting){evidence, gain_of_core_time(figures, remaining), .variant = overlaps ? "partial" : NULL,
                             .is_out_of_reach = top.share >= NEARLY_HIDDEN_SHARE};
}

struct sighting look_low_occupancy(const struct kernel_figures *figures, const struct limit *limit)
{
    double percent = figures_get(figures, "occupancy_pct");
    if (limit->bound != BOUND_LATENCY || !(percent < LOW_OCCUPANCY_PCT))
        return NOT_SEEN;
    return (struct sighting){arena_format(figures->arena,
                                          "no unit is above %.0f%% of its peak, and the occupancy is %.0f%%",
                                          ceil(100 * figures->units[0].share), percent),
                             NAN, .share = 1 - figures->units[0].share};
}

struct sighting look_stalls(const struct kernel_figures *figures, const struct limit *limit)
{
    double top = figures->units[0].share;
    if (limit->bound != BOUND_LATENCY || figures->platform->units_are_pipes)
        return NOT_SEEN;
    return (struct sighting){arena_format(figures->arena, "no unit is above %.0f%% of its peak", ceil(100 * top)), NAN,
                             .share = 1 - top};
}

struct sighting look_waiting(const struct kernel_figures *figures, const struct limit *limit)
{
    double sum = figures_busy_sum(figures, ROLES_ALL);
    if (limit->bound != BOUND_LATENCY || !has_timed_pipes(figures) || sum >= WAITING_SUM)
        return NOT_SEEN;
    return (struct sighting){
        arena_format(figures->arena, "no pipe works for at least %.0f%% of the time", 100 * (1 - sum)),
        .gain = gain_of_core_time(figures, sum)};
}

struct sighting look_bank_conflicts(const struct kernel_figures *figures, UNUSED const struct limit *limit)
{
    double lost = figures_get(figures, "vector_conflict_pct") / 100;
    if (!has_timed_pipes(figures) || !(lost >= CONFLICT_SHARE))
        return NOT_SEEN;
    const struct unit_load *vector = figures->units;
    while (vector < figures->units + figures->unit_count &&
           !text_equal(vector->row->name, figures->platform->core_kinds[CORE_VECTOR].unit))
        vector++;
    if (vector == figures->units + figures->unit_count)
        return NOT_SEEN;
    double remaining = 1 - fmin(lost, vector->share);
    double other = figures_busiest(figures, ROLES_ALL, vector->row).share;
    /* Behind a busier pipe that it overlaps with, the unit's lost time costs nothing. */
    if (figures_busy_sum(figures, ROLES_ALL) >= OVERLAPPED_SUM)
        other /= figures->units[0].share;
    return (struct sighting){
        arena_format(figures->arena, "conflicts hold the vector unit up for %.0f%% of the time", 100 * lost),
        .gain = gain_of_core_time(figures, fmax(remaining, other))};
}

struct sighting look_icache_misses(const struct kernel_figures *figures, const struct limit *limit)
{
    double share = figures_get(figures, "icache_miss_pct") / 100;
    if (!(share >= ICACHE_MISS_SHARE) || limit->is_full)
        return NOT_SEEN;
    return (struct sighting){arena_format(figures->arena, "%.0f%% of the instruction fetches miss", 100 * share), NAN,
                             .share = share};
}

struct sighting look_idle_compute(const struct kernel_figures *figures, const struct limit *limit)
{
    struct unit_load compute = figures_busiest(figures, ROLES(ROLE_COMPUTE), NULL);
    if (!compute.row || limit->bound != BOUND_UNKNOWN)
        return NOT_SEEN;
    return (struct sighting){figures_describe_load(figures, compute), NAN, .share = NAN};
}

struct sighting look_compute_work(const struct kernel_figures *figures, UNUSED const struct limit *limit)
{
    struct unit_load compute = figures_busiest(figures, ROLES(ROLE_COMPUTE), NULL);
    if (!compute.row || compute.share < figures_busiest(figures, ~ROLES(ROLE_SCALAR), NULL).share)
        return NOT_SEEN;
    return (struct sighting){figures_describe_load(figures, compute), NAN, .share = compute.share};
}
