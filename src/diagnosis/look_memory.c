#include "diagnosis/looks.h"

/* A transfer has a fixed cost, which only one of some kilobytes hides. */
static const double SMALL_TRANSFER_BYTES = 4096;
static const double NOTABLE_PIPE_SHARE = 0.15;
static const double BUSY_PIPE_SHARE = 0.5;
/* Below what a stream with no reuse at all reaches. */
static const double LOW_HIT_PCT = 45;
static const double REUSING_SHARE = 0.1;
static const double EXCESS_FACTOR = 1.5;
static const double SPILL_SHARE = 0.2;

static double transfer_bytes(const struct kernel_figures *figures, struct unit_load unit)
{
    if (unit.row->role == ROLE_LOAD)
        return figures_get(figures, "dram_read_bytes") / figures_get(figures, "load_transfers");
    return figures_get(figures, "dram_write_bytes") / figures_get(figures, "store_transfers");
}

static bool moves_small_pieces(const struct kernel_figures *figures, struct unit_load unit)
{
    return figures_unit_is_slow(figures, unit) && transfer_bytes(figures, unit) < SMALL_TRANSFER_BYTES;
}

static const char *describe_rate(const struct kernel_figures *figures, struct unit_load unit)
{
    return arena_format(figures->arena, "%s is %.0f%% busy, at %.3g GB/s a core", unit.row->label, 100 * unit.share,
                        figures_active_gb_per_s(figures, unit));
}

struct sighting look_small_transfers(const struct kernel_figures *figures, UNUSED const struct limit *limit)
{
    const struct unit_load *unit = figures->units;
    while (unit < figures->units + figures->unit_count && !moves_small_pieces(figures, *unit))
        unit++;
    if (unit == figures->units + figures->unit_count || unit->share < NOTABLE_PIPE_SHARE)
        return NOT_SEEN;
    bool loads = unit->row->role == ROLE_LOAD;
    const char *evidence =
        arena_format(figures->arena, "%s %s average %.0f bytes, and %s",
                     figure_rounded(figures_get(figures, loads ? "load_transfers" : "store_transfers"), NULL).text,
                     loads ? "loads" : "stores", transfer_bytes(figures, *unit), describe_rate(figures, *unit));
    /* Each copy also costs scalar work, and barriers, that no counter sets apart; only the arithmetic must remain. */
    double remaining = fmax(figures_busiest(figures, ROLES(ROLE_COMPUTE), NULL).share,
                            1 - figures_busy_sum(figures, ROLES_TRANSFER | ROLES(ROLE_SCALAR)));
    return (struct sighting){evidence,
                             remaining < NOTABLE_PIPE_SHARE ? (double)NAN : gain_of_core_time(figures, remaining),
                             .share = unit->share};
}

struct sighting look_slow_transfers(const struct kernel_figures *figures, UNUSED const struct limit *limit)
{
    struct unit_load unit = figures_busiest(figures, ROLES_TRANSFER, NULL);
    if (unit.share < BUSY_PIPE_SHARE || !figures_unit_is_slow(figures, unit) || moves_small_pieces(figures, unit))
        return NOT_SEEN;
    return (struct sighting){describe_rate(figures, unit), gain_without_unit(figures, unit), .share = unit.share};
}

struct sighting look_cache_misses(const struct kernel_figures *figures, const struct limit *limit)
{
    struct unit_load load = figures_busiest(figures, ROLES(ROLE_LOAD), NULL);
    double hit_pct = figures_get(figures, "l2_read_hit_pct");
    /* A stream that fills main memory has nothing to hit. A matrix product reads its operands many times. */
    bool may_reuse = !limit->is_full || (figures->cores.kind == &figures->platform->core_kinds[CORE_MATRIX] &&
                                         figures_get(figures, "pipe_cube_pct") >= 100 * REUSING_SHARE);
    if (load.share < BUSY_PIPE_SHARE || load.row != figures->units[0].row || !(hit_pct < LOW_HIT_PCT) || !may_reuse)
        return NOT_SEEN;
    return (struct sighting){arena_format(figures->arena, "%.0f%% of the reads hit L2, and %s is %.0f%% busy", hit_pct,
                                          load.row->label, 100 * load.share),
                             NAN, .share = load.share * (LOW_HIT_PCT - hit_pct) / LOW_HIT_PCT / 2};
}

struct sighting look_excess_traffic(const struct kernel_figures *figures, const struct limit *limit)
{
    double useful = figures->profile->useful_work.bytes / (double)figures->kernel->launch_count;
    double factor = figures->traffic.bytes / useful;
    if (figures->profile->kernels.count > 1 || figures->launch || limit->bound != BOUND_MEMORY ||
        !(factor >= EXCESS_FACTOR))
        return NOT_SEEN;
    double compute = figures_busiest(figures, ROLES(ROLE_COMPUTE), NULL).share;
    return (struct sighting){arena_format(figures->arena, "it moves %s the %s that are declared useful",
                                          gain_text(figures->arena, factor), figure_rounded(useful, "bytes").text),
                             .gain = gain_of_core_time(figures, fmax(1 / factor, compute))};
}

struct sighting look_register_spills(const struct kernel_figures *figures, UNUSED const struct limit *limit)
{
    double bytes = figures_get(figures, "scratch_per_thread_bytes");
    if (!(bytes > 0))
        return NOT_SEEN;
    return (struct sighting){arena_format(figures->arena, "each thread keeps %.0f bytes in scratch memory", bytes), NAN,
                             .share = SPILL_SHARE};
}

struct sighting look_memory_traffic(const struct kernel_figures *figures, UNUSED const struct limit *limit)
{
    struct unit_load unit = figures_busiest(figures, ~ROLES(ROLE_SCALAR), NULL);
    if (!unit.row || unit.row->role == ROLE_COMPUTE)
        return NOT_SEEN;
    /* The arithmetic remains, but only where there is much of it does that say anything. */
    double compute = figures_busiest(figures, ROLES(ROLE_COMPUTE), NULL).share;
    bool is_bounded = !figures->is_simulated && compute >= BUSY_PIPE_SHARE;
    return (struct sighting){figures_describe_load(figures, unit),
                             is_bounded ? gain_of_core_time(figures, compute) : (double)NAN, .share = unit.share};
}
