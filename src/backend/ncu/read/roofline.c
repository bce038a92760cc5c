/* ncu prints a roofline's inputs, not its points. These are the sums of its roofline sections. */
#include "backend/ncu/read/read.h"

#include "base/text.h"

#include <math.h>

static const struct float_precision {
    const char *name;
    char letter;  /* as in fadd, fmul, ffma */
    double lanes; /* numbers that one instruction works on */
    const char *rate_measure;
    const char *intensity_measure;
} precisions[] = {
    {"FP32", 'f', 1, "fp32_gflop_per_s", "fp32_flop_per_byte"},
    {"FP64", 'd', 1, "fp64_gflop_per_s", "fp64_flop_per_byte"},
    {"FP16", 'h', 2, "fp16_gflop_per_s", "fp16_flop_per_byte"},
};

/* The first row of a level that the report holds is used. */
static const struct memory_level {
    const char *name;
    const char *traffic;
    const char *clock;
    double bytes_each;
} levels[] = {
    {"DRAM", "dram__bytes", "dram", 1},
    {"L2", "lts__lts2xbar_cycles_active", "lts", 32},
    {"L1", "l1tex__lsu_writeback_active_mem_lg", "l1tex", 128},
    {"L1", "l1tex__lsu_writeback_active_mem_lgds", "l1tex", 128},
    {"L1", "l1tex__lsu_writeback_active", "l1tex", 128},
};

static double per_cycle(const struct ncu_raw *raw, char letter, const char *operation)
{
    return ncu_raw_number_at(raw, "smsp__sass_thread_inst_executed_op_%c%s_pred_on.sum.per_cycle_elapsed", letter,
                             operation);
}

static double achieved_ops_per_s(const struct ncu_raw *raw, const struct float_precision *precision)
{
    char letter = precision->letter;
    double operations =
        per_cycle(raw, letter, "add") + per_cycle(raw, letter, "mul") + 2 * per_cycle(raw, letter, "fma");
    /* Only chips that have the paired instructions count them. */
    double paired =
        per_cycle(raw, letter, "add2") + per_cycle(raw, letter, "mul2") + 2 * per_cycle(raw, letter, "fma2");
    operations += isnan(paired) ? 0 : 2 * paired;
    return operations * precision->lanes * ncu_raw_number(raw, "smsp__cycles_elapsed.avg.per_second");
}

static double peak_ops_per_s(const struct ncu_raw *raw, const struct float_precision *precision)
{
    return 2 * precision->lanes *
           ncu_raw_number_at(raw, "sm__sass_thread_inst_executed_op_%cfma_pred_on.sum.peak_sustained",
                             precision->letter) *
           ncu_raw_number(raw, "sm__cycles_elapsed.avg.per_second");
}

void ncu_launch_read_rooflines(const struct ncu_raw *raw, struct arena *arena, struct launch_view *view)
{
    for (const struct float_precision *precision = precisions; precision < precisions + ARRAY_SIZE(precisions);
         precision++) {
        struct roofline point = {.chart = precision->name,
                                 .compute_name = precision->name,
                                 .peak_ops_per_s = peak_ops_per_s(raw, precision),
                                 .achieved_ops_per_s = achieved_ops_per_s(raw, precision)};
        if (!(point.peak_ops_per_s > 0) || isnan(point.achieved_ops_per_s))
            continue;
        for (const struct memory_level *level = levels; level < levels + ARRAY_SIZE(levels); level++) {
            double bytes_per_s = level->bytes_each * ncu_raw_number_at(raw, "%s.sum.per_second", level->traffic);
            point.bandwidth_bytes_per_s = level->bytes_each *
                                          ncu_raw_number_at(raw, "%s.sum.peak_sustained", level->traffic) *
                                          ncu_raw_number_at(raw, "%s__cycles_elapsed.avg.per_second", level->clock);
            bool is_repeat = point.bandwidth_name && text_equal(point.bandwidth_name, level->name);
            if (is_repeat || isnan(bytes_per_s) || !(point.bandwidth_bytes_per_s > 0))
                continue;
            point.bandwidth_name = level->name;
            point.intensity_ops_per_byte = bytes_per_s > 0 ? point.achieved_ops_per_s / bytes_per_s : (double)NAN;
            *ARENA_PUSH(arena, &view->rooflines) = point;
        }
    }
}

void ncu_launch_add_roofline_measures(const struct launch_view *view, struct profile *profile, measure_list *out)
{
    VECTOR_EACH (point, &view->rooflines) {
        for (size_t i = 0; i < ARRAY_SIZE(precisions); i++) {
            if (point->chart != precisions[i].name || point->bandwidth_name != levels[0].name)
                continue;
            measure_record(profile, out, precisions[i].rate_measure, point->achieved_ops_per_s / 1e9);
            measure_record(profile, out, arena_format(&profile->arena, "peak_%s", precisions[i].rate_measure),
                           point->peak_ops_per_s / 1e9);
            measure_record(profile, out, precisions[i].intensity_measure, point->intensity_ops_per_byte);
        }
    }
}
