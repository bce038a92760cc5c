#include "diagnosis/looks.h"

#include "base/text.h"

/* Up to this many times the length of an empty launch, the launch is still a notable part. */
static const double SHORT_KERNEL_FACTOR = 2;
static const double LOW_CLOCK_PCT = 95;
static const double FILLED_SHARE = 0.85;

struct sighting look_launch_overhead(const struct kernel_figures *figures, const struct limit *limit)
{
    double bound_us = figures->platform->launch_bound_us;
    bool is_short = !figures->is_simulated && !limit->unit.row && !limit->is_full &&
                    figures->duration_us <= SHORT_KERNEL_FACTOR * bound_us;
    if (limit->bound != BOUND_OVERHEAD && !is_short)
        return NOT_SEEN;
    bool is_bound = limit->bound == BOUND_OVERHEAD;
    const char *evidence =
        arena_format(figures->arena, "it lasts only %s, so its start is %s of that",
                     figure_rounded(figures->duration_us, "us").text, is_bound ? "most" : "a notable part");
    return (struct sighting){evidence, NAN, .share = is_bound ? 1 : bound_us / figures->duration_us / 3};
}

static struct sighting look_unfed_cores(const struct kernel_figures *figures)
{
    double working = figures_get(figures, "cores_working");
    double used = figures_get(figures, "cores_used");
    if (!(working >= 1 && working < used))
        return NOT_SEEN;
    return (struct sighting){
        arena_format(figures->arena, "%.0f of %.0f cores %s all the work", working, used, working == 1 ? "does" : "do"),
        used / working, .variant = "unfed"};
}

/* Blocks beyond the cores take turns, and the last turn may leave most cores idle. */
static struct sighting look_last_turn(const struct kernel_figures *figures)
{
    const struct core_use *cores = &figures->cores;
    double turns = ceil(cores->blocks / cores->present);
    double last = cores->blocks - (turns - 1) * cores->present;
    /* Where the cores' own times are known, the imbalance says the same. */
    if (!cores->present_is_certain || !isnan(figures->slowest_core_us) || last == cores->present)
        return NOT_SEEN;
    return (struct sighting){arena_format(figures->arena,
                                          "%.0f blocks take %.0f turns on %.0f %s, and the last has %.0f",
                                          cores->blocks, turns, cores->present, cores->kind->label, last),
                             turns * cores->present / cores->blocks, .variant = "tail"};
}

struct sighting look_idle_cores(const struct kernel_figures *figures, UNUSED const struct limit *limit)
{
    const struct core_use *cores = &figures->cores;
    struct arena *arena = figures->arena;
    if (figures->is_simulated)
        return look_unfed_cores(figures);
    if (cores->blocks > cores->present)
        return look_last_turn(figures);
    if (cores->blocks < cores->present)
        return (struct sighting){
            arena_format(arena, "it runs on %.0f of %.0f %s", cores->blocks, cores->present, cores->kind->label),
            gain_of_core_time(figures, cores->blocks / cores->present),
            .title = arena_format(arena, "Use all %.0f %s", cores->present,
                                  text_ends_with(cores->kind->label, "cores") ? "cores" : cores->kind->label)};
    /* A chip that is named but not in the table may be a small one. */
    bool may_be_small = figures->platform->chips && json_object_get(figures->profile->conditions, "chip");
    if (!isnan(cores->present) || !cores->kind || !(cores->blocks < (may_be_small ? 2 : cores->kind->fewest)))
        return NOT_SEEN;
    const char *usual = may_be_small ? ""
                                     : arena_format(arena, ", and most chips have at least %.0f %s",
                                                    cores->kind->fewest, cores->kind->label);
    return (struct sighting){
        arena_format(arena, "it runs on only %s%s", figure_count(cores->blocks, "core", "cores").text, usual), NAN,
        .share = 1 - cores->blocks / cores->kind->fewest};
}

struct sighting look_imbalance(const struct kernel_figures *figures, UNUSED const struct limit *limit)
{
    if (!(figures->mean_core_us <= figures->slowest_core_us) || isnan(figures_get(figures, "core_imbalance_pct")) ||
        look_unfed_cores(figures).evidence)
        return NOT_SEEN;
    return (struct sighting){arena_format(figures->arena, "the slowest core takes %s and the mean core %s",
                                          figure_rounded(figures->slowest_core_us, "us").text,
                                          figure_rounded(figures->mean_core_us, NULL).text),
                             .gain = gain_of_core_time(figures, figures->mean_core_us / figures->slowest_core_us)};
}

struct sighting look_partial_warps(const struct kernel_figures *figures, UNUSED const struct limit *limit)
{
    double threads = figures_get(figures, "threads_per_block");
    double lanes = ceil(threads / figures->platform->lane_count) * figures->platform->lane_count;
    if (!(threads >= 1 && threads < lanes))
        return NOT_SEEN;
    const char *evidence = arena_format(figures->arena, "a block of %s takes up at least %.0f lanes",
                                        figure_count(threads, "thread", "threads").text, lanes);
    /* Where the lanes may be wider than the platform's least, the gain may be higher. */
    return threads / lanes > FILLED_SHARE ? NOT_SEEN : (struct sighting){evidence, NAN, .share = 1 - threads / lanes};
}

struct sighting look_low_clock(const struct kernel_figures *figures, UNUSED const struct limit *limit)
{
    double percent = figures_get(figures, "clock_pct");
    if (!(percent > 0 && percent <= LOW_CLOCK_PCT))
        return NOT_SEEN;
    return (struct sighting){arena_format(figures->arena, "the clock ran at %.0f%% of its rating", percent),
                             .gain = 100 / percent};
}

struct sighting look_off_cores(const struct kernel_figures *figures, UNUSED const struct limit *limit)
{
    if (!text_equal(figures->kernel->type, figures->platform->fallback_type))
        return NOT_SEEN;
    return (struct sighting){"it runs on the chip's general processor", NAN, .share = 1};
}
