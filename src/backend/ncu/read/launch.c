/* What one row of the raw page says of its launch. */
#include "backend/ncu/read/read.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

#define ELAPSED ".avg.pct_of_peak_sustained_elapsed"
#define ACTIVE ".avg.pct_of_peak_sustained_active"
#define STALL_PREFIX "smsp__pcsamp_warps_issue_stalled_"

/* Names differ between chips, so a measure may have several rows: the first that the report holds is used. */
static const struct {
    const char *name;
    const char *metric;
    double divisor;
} measure_rows[] = {
    {"duration_us", "gpu__time_duration.sum", 1e3},
    {"cycles", "gpc__cycles_elapsed.max", 1},
    {"instructions", "smsp__inst_executed.sum", 1},
    {"instructions", "inst_executed", 1},
    {"instructions_per_cycle", "sm__inst_executed.avg.per_cycle_active", 1},
    {"occupancy_pct", "sm__warps_active" ACTIVE, 1},
    {"theoretical_occupancy_pct", "sm__maximum_warps_per_active_cycle_pct", 1},
    {"issue_active_pct", "smsp__issue_active" ACTIVE, 1},
    {"warp_cycles_per_instruction", "smsp__average_warp_latency_per_inst_issued.ratio", 1},
    {"active_threads_per_warp", "smsp__thread_inst_executed_per_inst_executed.ratio", 1},
    {"l1_hit_pct", "l1tex__t_sector_hit_rate.pct", 1},
    {"l2_hit_pct", "lts__t_sector_hit_rate.pct", 1},
    {"dram_gb_per_s", "dram__bytes.sum.per_second", 1e9},
    {"dram_read_bytes", "dram__bytes_read.sum", 1},
    {"dram_read_bytes", "dram__bytes_op_read.sum", 1},
    {"dram_write_bytes", "dram__bytes_write.sum", 1},
    {"dram_write_bytes", "dram__bytes_op_write.sum", 1},
    {"shared_bank_conflicts", "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum", 1},
    {"excess_global_sectors", "derived__memory_l2_theoretical_sectors_global_excessive", 1},
    {"local_loads", "sass__inst_executed_local_loads", 1},
    {"local_stores", "sass__inst_executed_local_stores", 1},
    {"stall_samples", "smsp__pcsamp_sample_count", 1},
    {"cores_present", "launch__sm_count", 1},
    {"cores_present", "device__attribute_multiprocessor_count", 1},
    {"threads", "launch__thread_count", 1},
    {"threads_per_block", "launch__block_size", 1},
    {"registers_per_thread", "launch__registers_per_thread", 1},
    {"shared_memory_per_block_bytes", "launch__shared_mem_per_block", 1},
    {"waves_per_sm", "launch__waves_per_multiprocessor", 1},
};

/* `whole` is the summary that the unit is a part of. */
static const struct {
    const char *name;
    const char *stem;
    const char *whole;
} pipe_rows[] = {
    {"pipe_sm_pct", "sm__throughput", NULL},
    {"pipe_memory_pct", "gpu__compute_memory_throughput", NULL},
    {"pipe_dram_pct", "gpu__dram_throughput", "pipe_memory_pct"},
    {"pipe_dram_pct", "dram__throughput", "pipe_memory_pct"},
    {"pipe_l1_pct", "l1tex__throughput", "pipe_memory_pct"},
    {"pipe_l2_pct", "lts__throughput", "pipe_memory_pct"},
    {"pipe_alu_pct", "sm__pipe_alu_cycles_active", "pipe_sm_pct"},
    {"pipe_fma_pct", "sm__pipe_fma_cycles_active", "pipe_sm_pct"},
    {"pipe_fp64_pct", "sm__pipe_fp64_cycles_active", "pipe_sm_pct"},
    {"pipe_tensor_pct", "sm__pipe_tensor_cycles_active", "pipe_sm_pct"},
    {"pipe_tensor_pct", "sm__pipe_tensor_cycles_active_v2", "pipe_sm_pct"},
    {"pipe_lsu_pct", "sm__inst_executed_pipe_lsu", "pipe_sm_pct"},
    {"pipe_xu_pct", "sm__inst_executed_pipe_xu", "pipe_sm_pct"},
};

/* `bytes` names a counter of bytes, which also has a rate and a share of the peak. */
static const struct {
    const char *from;
    const char *to;
    const char *bytes;
    const char *requests;
} path_rows[] = {
    {"DRAM", "L2", "dram__bytes_read.sum", ""},
    {"DRAM", "L2", "dram__bytes_op_read.sum", ""},
    {"L2", "DRAM", "dram__bytes_write.sum", ""},
    {"L2", "DRAM", "dram__bytes_op_write.sum", ""},
    {"L2", "L1", "l1tex__m_xbar2l1tex_read_bytes.sum", "lts__t_requests_srcunit_tex_op_read.sum"},
    {"L1", "L2", "l1tex__m_l1tex2xbar_write_bytes.sum", "lts__t_requests_srcunit_tex_op_write.sum"},
};

static const struct {
    const char *label;
    const char *stem; /* of the counters of sectors that hit and that missed */
} cache_rows[] = {
    {"L1 global load", "l1tex__t_sectors_pipe_lsu_mem_global_op_ld"},
    {"L1 global store", "l1tex__t_sectors_pipe_lsu_mem_global_op_st"},
    {"L1 global atomic", "l1tex__t_sectors_pipe_lsu_mem_global_op_atom"},
    {"L1 global reduction", "l1tex__t_sectors_pipe_lsu_mem_global_op_red"},
    {"L1 local load", "l1tex__t_sectors_pipe_lsu_mem_local_op_ld"},
    {"L1 local store", "l1tex__t_sectors_pipe_lsu_mem_local_op_st"},
    {"L1 texture", "l1tex__t_sectors_pipe_tex_mem_texture"},
    {"L1 surface load", "l1tex__t_sectors_pipe_tex_mem_surface_op_ld"},
    {"L1 surface store", "l1tex__t_sectors_pipe_tex_mem_surface_op_st"},
    {"L2 read", "lts__t_sectors_srcunit_tex_op_read"},
    {"L2 write", "lts__t_sectors_srcunit_tex_op_write"},
    {"L2 reduction", "lts__t_sectors_srcunit_tex_op_red"},
};

/* Every unit gets its share of the launch's whole time. Some reports have only the share of the cycles in which an SM
 * had work, which for a small grid is far higher, and cannot stand beside the others. */
static double read_pipe(const struct ncu_raw *raw, const char *stem, double whole_pct)
{
    double percent = ncu_raw_number_at(raw, "%s" ELAPSED, stem);
    if (!isnan(percent))
        return percent;
    percent = ncu_raw_number_at(raw, "%s" ACTIVE, stem) * ncu_raw_number(raw, "sm__cycles_active.avg") /
              ncu_raw_number(raw, "gpc__cycles_elapsed.max");
    /* The three counters come from different replays, so the result can be a little above its whole. */
    return percent > whole_pct ? whole_pct : round(100 * percent) / 100;
}

void ncu_launch_read_measures(const struct ncu_raw *raw, struct profile *profile, measure_list *out)
{
    for (size_t i = 0; i < ARRAY_SIZE(measure_rows); i++)
        if (isnan(measure_get(out, measure_rows[i].name)))
            measure_record(profile, out, measure_rows[i].name,
                           ncu_raw_number(raw, measure_rows[i].metric) / measure_rows[i].divisor);
    for (size_t i = 0; i < ARRAY_SIZE(pipe_rows); i++) {
        double whole_pct = pipe_rows[i].whole ? measure_get(out, pipe_rows[i].whole) : (double)NAN;
        if (isnan(measure_get(out, pipe_rows[i].name)))
            measure_record(profile, out, pipe_rows[i].name, read_pipe(raw, pipe_rows[i].stem, whole_pct));
    }
}

const char *ncu_launch_dimensions(struct arena *arena, const char *cell)
{
    AUTO_STRVEC sizes = {0};
    strvec_split(&sizes, cell, "(, )");
    AUTO_FREE char *text = strvec_join(&sizes, "x");
    return sizes.count ? arena_copy(arena, text) : NULL;
}

static void add_fact(struct arena *arena, struct launch_view *view, const char *label, const char *text)
{
    if (text && *text)
        *ARENA_PUSH(arena, &view->facts) = (struct fact){label, arena_copy(arena, text)};
}

static const char *occupancy_limit(const struct ncu_raw *raw, struct arena *arena)
{
    static const char *const limits[][2] = {{"warps", "warps"},
                                            {"registers", "registers"},
                                            {"shared_mem", "shared memory"},
                                            {"blocks", "the SM's block limit"}};
    const char *cause = NULL;
    double fewest = INFINITY;
    for (size_t i = 0; i < ARRAY_SIZE(limits); i++) {
        double blocks = ncu_raw_number_at(raw, "launch__occupancy_limit_%s", limits[i][0]);
        if (blocks < fewest) {
            fewest = blocks;
            cause = limits[i][1];
        }
    }
    return cause ? arena_format(arena, "%.0f, limited by %s", fewest, cause) : NULL;
}

static void read_facts(const struct ncu_raw *raw, struct arena *arena, struct launch_view *view)
{
    add_fact(arena, view, "Device", ncu_raw_text(raw, "device__attribute_display_name"));
    add_fact(arena, view, "Compute capability", ncu_raw_text(raw, "CC"));
    add_fact(arena, view, "Process", ncu_raw_text(raw, "Process Name"));
    add_fact(arena, view, "Range", view->range);
    add_fact(arena, view, "Grid", ncu_launch_dimensions(arena, ncu_raw_text(raw, "Grid Size")));
    add_fact(arena, view, "Block", ncu_launch_dimensions(arena, ncu_raw_text(raw, "Block Size")));
    add_fact(arena, view, "Blocks per SM", occupancy_limit(raw, arena));
    add_fact(arena, view, "Replay passes", ncu_raw_text(raw, "profiler__replayer_passes"));
}

static void read_memory(const struct ncu_raw *raw, struct arena *arena, struct launch_view *view)
{
    for (size_t i = 0; i < ARRAY_SIZE(path_rows); i++) {
        const char *bytes = path_rows[i].bytes;
        if (!isnan(ncu_raw_number(raw, bytes)))
            *ARENA_PUSH(arena, &view->memory_paths) =
                (struct memory_path){.from = path_rows[i].from,
                                     .to = path_rows[i].to,
                                     .bandwidth_gb_per_s = ncu_raw_number_at(raw, "%s.per_second", bytes) / 1e9,
                                     .bytes = ncu_raw_number(raw, bytes),
                                     .requests = ncu_raw_number(raw, path_rows[i].requests),
                                     .peak_pct = ncu_raw_number_at(raw, "%s.pct_of_peak_sustained_elapsed", bytes)};
    }
    struct heat_map map = {.title = "Cache sectors by kind of access", .unit = "sectors"};
    for (size_t i = 0; i < ARRAY_SIZE(cache_rows); i++) {
        double hits = ncu_raw_number_at(raw, "%s_lookup_hit.sum", cache_rows[i].stem);
        double misses = ncu_raw_number_at(raw, "%s_lookup_miss.sum", cache_rows[i].stem);
        if (hits + misses > 0) {
            *ARENA_PUSH(arena, &map.row_labels) = cache_rows[i].label;
            *ARENA_PUSH(arena, &map.values) = hits;
            *ARENA_PUSH(arena, &map.values) = misses;
        }
    }
    if (map.values.count) {
        *ARENA_PUSH(arena, &map.column_labels) = "hit";
        *ARENA_PUSH(arena, &map.column_labels) = "miss";
        *ARENA_PUSH(arena, &view->heat_maps) = map;
    }
}

struct launch_view *ncu_launch_read_view(const struct ncu_raw *raw, struct arena *arena, long id)
{
    struct launch_view *view = arena_allocate(arena, sizeof(*view));
    view->id = id;
    view->range = arena_format(arena, "process %s, context %s, stream %s", ncu_raw_text(raw, "Process ID"),
                               ncu_raw_text(raw, "Context"), ncu_raw_text(raw, "Stream"));
    view->duration_us = ncu_raw_number(raw, "gpu__time_duration.sum") / 1e3;
    view->has_source_counters = *ncu_raw_text(raw, "smsp__pcsamp_sample_count") || *ncu_raw_text(raw, "inst_executed");
    view->has_instruction_mix = *ncu_raw_text(raw, "sass__inst_executed_per_opcode");
    for (size_t column = raw->first_metric; column < raw->names.count; column++) {
        const char *name = raw->names.items[column];
        view->has_sampled_metrics = view->has_sampled_metrics || ncu_raw_is_sampled(name);
        if (!text_starts_with(name, STALL_PREFIX) || text_ends_with(name, "_not_issued"))
            continue;
        double samples = ncu_cell_number(ncu_page_cell(&raw->page, column));
        if (samples > 0)
            *ARENA_PUSH(arena, &view->stalls) = (struct stall){arena_copy(arena, name + strlen(STALL_PREFIX)), samples};
    }
    read_facts(raw, arena, view);
    read_memory(raw, arena, view);
    ncu_launch_read_rooflines(raw, arena, view);
    return view;
}
