#include "diagnosis/peaks.h"

#include <math.h>

/* A rate below this share of its peak is a unit that the kernel does not use. */
static const double UNUSED_SHARE = 1e-5;
/* The narrowest types run four times as fast as FP16. Far beyond that, the counter has wrapped round. */
static const double IMPOSSIBLE_SHARE = 8;

struct ceiling {
    const char *name;
    double achieved_tflop_per_s;
    double peak_tflop_per_s;
};

typedef VECTOR(struct ceiling) ceiling_list;

/* Returns the share, or NAN where it is not known, or the peak cannot be the right one. */
static double add_peak(struct arena *arena, struct diagnosis *out, struct peak_share peak)
{
    double share = peak.achieved / peak.peak;
    if (!isfinite(share) || share < UNUSED_SHARE)
        return NAN;
    *ARENA_PUSH(arena, &out->peaks) = peak;
    return share <= 1 ? share : (double)NAN;
}

static struct ceiling ceiling_of_cores(const struct kernel_figures *figures, enum core_kind kind)
{
    const struct core_kind_row *row = &figures->platform->core_kinds[kind];
    if (!row->operations || !figures->chip)
        return (struct ceiling){NULL, NAN, NAN};
    double achieved = figures_get(figures, row->operations) / figures->duration_us / 1e6;
    double peak = figures_cores_present(figures, kind) * row->operations_a_cycle * figures->chip->clock_mhz / 1e6;
    return (struct ceiling){arena_format(figures->arena, "%s, FP16", row->unit),
                            achieved > IMPOSSIBLE_SHARE * peak ? (double)NAN : achieved, peak};
}

static ceiling_list list_ceilings(const struct kernel_figures *figures)
{
    static const char *const precisions[][3] = {{"FP16", "fp16_gflop_per_s", "peak_fp16_gflop_per_s"},
                                                {"FP32", "fp32_gflop_per_s", "peak_fp32_gflop_per_s"},
                                                {"FP64", "fp64_gflop_per_s", "peak_fp64_gflop_per_s"}};
    ceiling_list list = {0};
    for (enum core_kind kind = 0; kind < CORE_KIND_COUNT; kind++) {
        struct ceiling ceiling = ceiling_of_cores(figures, kind);
        if (ceiling.peak_tflop_per_s > 0)
            *ARENA_PUSH(figures->arena, &list) = ceiling;
    }
    for (size_t i = 0; i < ARRAY_SIZE(precisions); i++) {
        double peak = figures_get(figures, precisions[i][2]) / 1e3;
        if (peak > 0)
            *ARENA_PUSH(figures->arena, &list) =
                (struct ceiling){precisions[i][0], figures_get(figures, precisions[i][1]) / 1e3, peak};
    }
    return list;
}

static const char *memory_name(const struct kernel_figures *figures)
{
    return figures->traffic.is_cached ? "L2" : "main memory";
}

void peaks_add_measured(const struct kernel_figures *figures, struct diagnosis *out)
{
    struct arena *arena = figures->arena;
    const struct core_use *cores = &figures->cores;
    if (cores->blocks > 0 && cores->present > 0)
        add_peak(arena, out,
                 (struct peak_share){arena_format(arena, "Used %s", cores->kind->label), "count",
                                     fmin(cores->blocks, cores->present), cores->present});
    double highest = add_peak(arena, out,
                              (struct peak_share){arena_format(arena, "Traffic (%s)", memory_name(figures)), "GB/s",
                                                  figures->traffic.gb_per_s, figures->traffic.peak_gb_per_s});
    ceiling_list ceilings = list_ceilings(figures);
    VECTOR_EACH (ceiling, &ceilings)
        highest =
            fmax(highest, add_peak(arena, out,
                                   (struct peak_share){arena_format(arena, "Arithmetic (%s)", ceiling->name), "TFLOP/s",
                                                       ceiling->achieved_tflop_per_s, ceiling->peak_tflop_per_s}));
    out->shortest_us = highest * figures->duration_us;
}

/* That of the unit which does most of the arithmetic; without counts, that of the cores which the kernel runs on. */
static struct ceiling choose_ceiling(const struct kernel_figures *figures)
{
    struct ceiling chosen = {NULL, NAN, NAN};
    ceiling_list ceilings = list_ceilings(figures);
    VECTOR_EACH (ceiling, &ceilings)
        if (ceiling->achieved_tflop_per_s > fmax(0, chosen.achieved_tflop_per_s))
            chosen = *ceiling;
    if (chosen.name || !figures->cores.kind)
        return chosen;
    return ceiling_of_cores(figures, (enum core_kind)(figures->cores.kind - figures->platform->core_kinds));
}

void peaks_add_useful(const struct kernel_figures *figures, struct diagnosis *out)
{
    struct arena *arena = figures->arena;
    const struct profile *profile = figures->profile;
    double total_us = metric_spread(metric_find(&profile->metrics, "total_duration_us")).median;
    double highest = NAN;
    if (!isnan(profile->useful_work.bytes))
        highest =
            add_peak(arena, out,
                     (struct peak_share){arena_format(arena, "Useful traffic (%s)", memory_name(figures)), "GB/s",
                                         profile->useful_work.bytes / total_us / 1e3, figures->traffic.peak_gb_per_s});
    struct ceiling ceiling = isnan(profile->useful_work.flops) ? (struct ceiling){0} : choose_ceiling(figures);
    if (ceiling.name)
        highest =
            fmax(highest,
                 add_peak(arena, out,
                          (struct peak_share){arena_format(arena, "Useful arithmetic (%s)", ceiling.name), "TFLOP/s",
                                              profile->useful_work.flops / total_us / 1e6, ceiling.peak_tflop_per_s}));
    out->useful_shortest_us = highest * total_us;
}
