#include "diagnosis/rules.h"

#include "diagnosis/looks.h"

const struct kernel_rule kernel_rules[] = {
    {"launch_overhead", look_launch_overhead, .needs = "duration_us", .fits_any_length = true},
    {"scalar_work", look_scalar_work, .needs = "*_scalar_pct", .has_line = true},
    {"imbalance", look_imbalance, .needs = "core_time_max_us", .keeps_work = true},
    {"idle_cores", look_idle_cores, .keeps_work = true},
    {"no_overlap", look_no_overlap, .needs = "pipe_*_pct", .keeps_work = true},
    {"small_transfers", look_small_transfers, .needs = "*_transfers", .keeps_work = true},
    {"slow_transfers", look_slow_transfers, .needs = "dram_*_bytes", .keeps_work = true},
    {"excess_traffic", look_excess_traffic, .needs = "gb_per_s"},
    {"cache_misses", look_cache_misses, .needs = "l2_read_hit_pct"},
    {"bank_conflicts", look_bank_conflicts, .needs = "*_conflict*", .keeps_work = true},
    {"icache_misses", look_icache_misses, .needs = "icache_miss_pct"},
    {"partial_warps", look_partial_warps, .needs = "threads_per_block"},
    {"register_spills", look_register_spills, .needs = "scratch_per_thread_bytes"},
    {"low_clock", look_low_clock, .needs = "clock_pct", .least_gain = 1.05, .fits_any_length = true},
    {"off_cores", .look = look_off_cores},
    {"allocation", .look = look_allocation},
    {"blocked", look_blocked, .needs = "cpu_time_us"},
    {"cache_misses", .look = look_counted_cache_misses},
    {"branch_misses", .look = look_counted_branch_misses},
    {"waiting", look_waiting, .needs = "pipe_*_pct", .keeps_work = true},
    {"low_occupancy", look_low_occupancy, .is_last_resort = true},
    {"stalls", look_stalls, .has_line = true, .is_last_resort = true},
    {"idle_compute", look_idle_compute, .is_last_resort = true},
    {"memory_traffic", look_memory_traffic, .least_gain = 1, .is_last_resort = true},
    {"compute_work", look_compute_work, .has_line = true, .is_last_resort = true},
    {"hot_spot", look_hot_spot, .has_line = true, .is_last_resort = true},
    {0},
};
