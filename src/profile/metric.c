#include "profile/metric.h"

#include "base/text.h"

#include <string.h>

const struct metric_definition metric_definitions[] = {
    /* Time and work */
    {"duration_us", "us", BETTER_LOWER, "One launch, on the device or by the host's clock"},
    {"duration_error_pct", "%", BETTER_NEITHER, "How far that estimate may be off, at 95% confidence"},
    {"cpu_time_us", "us", BETTER_LOWER, "On a processor, summed over threads and child processes"},
    {"queued_time_us", "us", BETTER_NEITHER, "Ready to run, while other work had the processors"},
    {"sleep_time_us", "us", BETTER_NEITHER, "Neither running nor ready to run, in the run with least of that"},
    {"cpu_share_pct", "%", BETTER_NEITHER, "A function's share of the program's CPU time, with all that it calls"},
    {"cpu_share_error_pct", "%", BETTER_NEITHER, "The sampling error of that share, in points, at 95% confidence"},
    {"cycles", "cycles", BETTER_LOWER, "Of the slowest core or cluster"},
    {"instructions", "count", BETTER_LOWER, "Executed in one launch"},
    {"instructions_per_cycle", "ratio", BETTER_HIGHER, "Per active multiprocessor"},
    {"estimated_cycles", "cycles", BETTER_LOWER, "Instructions plus fixed penalties for misses: a model, not a time"},
    {"cube_operations", "count", BETTER_NEITHER, "Floating-point operations of the cube units, over all cores"},
    {"vector_operations", "count", BETTER_NEITHER, "Floating-point operations of the vector units, over all cores"},
    {"gflop_per_s", "GFLOP/s", BETTER_HIGHER, "The operations that --flops declares, over the total time"},
    {"gb_per_s", "GB/s", BETTER_HIGHER, "The bytes that --bytes declares, over the total time"},
    {"peak_<precision>_gflop_per_s", "GFLOP/s", BETTER_NEITHER, "The height of the roofline's ceiling"},
    {"<precision>_gflop_per_s", "GFLOP/s", BETTER_HIGHER, "The height of the roofline's point"},
    {"<precision>_flop_per_byte", "FLOP/byte", BETTER_HIGHER, "That point's intensity, against main memory's traffic"},
    {"core_time_max_us", "us", BETTER_LOWER, "The slowest core of the slower kind, cube or vector"},
    {"core_time_mean_us", "us", BETTER_LOWER, "The mean core of that kind"},
    {"core_imbalance_pct", "%", BETTER_LOWER, "How far the mean core's time is below the slowest's"},
    {"cores_used", "count", BETTER_NEITHER, "Simulated cores of the busiest one's kind"},
    {"cores_working", "count", BETTER_NEITHER, "Those of them that compute or move data"},
    {"cores_present", "count", BETTER_NEITHER, "On the chip, of the kind that the kernel's blocks run on"},
    {"clock_pct", "%", BETTER_NEITHER, "The clock as a share of the rated one"},
    {"launches", "count", BETTER_NEITHER, "Of this kernel"},
    {"total_duration_us", "us", BETTER_LOWER, "The sum over the measured launches, of a kernel or of all kernels"},
    {"total_instructions", "count", BETTER_LOWER, "The same sum of instructions"},
    {"startup_<name>", "count", BETTER_NEITHER, "The part of a count that a whole program's figure leaves out"},
    {"min_duration_us", "us", BETTER_LOWER, "The shortest measured launch"},
    {"max_duration_us", "us", BETTER_LOWER, "The longest measured launch"},
    {"first_duration_us", "us", BETTER_LOWER, "The first measured launch, which may pay for cold caches"},
    {"wait_us", "us", BETTER_LOWER, "The device's pause before one launch"},
    {"total_wait_us", "us", BETTER_LOWER, "Those pauses, over the measured launches"},
    {"kernel_time_pct", "%", BETTER_NEITHER, "This kernel's share of the time of all kernels"},
    /* Units of the chip */
    {"pipe_<unit>_pct", "%", BETTER_NEITHER, "How busy the unit was, from 0 to 100"},
    {"pipe_<unit>_us", "us", BETTER_LOWER, "The unit's busy time, averaged over cores"},
    {"pipe_<unit>_cycles", "cycles", BETTER_LOWER, "Of the unit's instructions, over all cores"},
    {"busiest_core_<unit>_pct", "%", BETTER_NEITHER, "The unit's share of the busiest simulated core's cycles"},
    {"wait_<unit>_pct", "%", BETTER_LOWER, "Time that the unit spent waiting"},
    {"vector_conflict_pct", "%", BETTER_LOWER, "Time lost to bank and resource conflicts"},
    {"occupancy_pct", "%", BETTER_HIGHER, "Active warps as a share of the most possible"},
    {"theoretical_occupancy_pct", "%", BETTER_HIGHER, "The occupancy that the launch allows"},
    {"issue_active_pct", "%", BETTER_HIGHER, "Cycles in which a scheduler issued an instruction"},
    {"warp_cycles_per_instruction", "cycles", BETTER_LOWER, "Between two instructions of a warp"},
    {"active_threads_per_warp", "count", BETTER_HIGHER, "The mean for an instruction"},
    {"stall_samples", "count", BETTER_LOWER, "Samples of the warps' state"},
    /* Memory and branches */
    {"dram_read_bytes", "bytes", BETTER_LOWER, "Read from the device's main memory"},
    {"dram_write_bytes", "bytes", BETTER_LOWER, "Written to the device's main memory"},
    {"dram_gb_per_s", "GB/s", BETTER_HIGHER, "Main memory's traffic, in both directions"},
    {"bandwidth_<path>_gb_per_s", "GB/s", BETTER_HIGHER, "Of one path within a core, as the profiler gives it"},
    {"dram_peak_gb_per_s", "GB/s", BETTER_NEITHER, "Main memory's ceiling, as the profiler gives it"},
    {"l2_peak_gb_per_s", "GB/s", BETTER_NEITHER, "The L2 cache's ceiling, likewise"},
    {"load_transfers", "count", BETTER_LOWER, "Instructions that copy from global memory, over all cores"},
    {"store_transfers", "count", BETTER_LOWER, "Instructions that copy to global memory, over all cores"},
    {"load_active_gb_per_s", "GB/s", BETTER_HIGHER, "One core's rate while it copies from global memory"},
    {"store_active_gb_per_s", "GB/s", BETTER_HIGHER, "One core's rate while it copies to global memory"},
    {"l1_hit_pct", "%", BETTER_HIGHER, "Of data accesses"},
    {"l2_hit_pct", "%", BETTER_HIGHER, "Of all requests"},
    {"l2_read_hit_pct", "%", BETTER_HIGHER, "Of the reads of all cores"},
    {"l2_write_hit_pct", "%", BETTER_HIGHER, "Of the writes of all cores"},
    {"icache_miss_pct", "%", BETTER_LOWER, "Of instruction fetches"},
    {"shared_bank_conflicts", "count", BETTER_LOWER, "In accesses to shared memory"},
    {"excess_global_sectors", "count", BETTER_LOWER, "Sectors that coalesced accesses would not have needed"},
    {"local_loads", "count", BETTER_LOWER, "Instructions that read local memory, such as spills"},
    {"local_stores", "count", BETTER_LOWER, "Instructions that write local memory"},
    {"<scope>_used_bytes", "bytes", BETTER_NEITHER, "The highest address used in an on-chip memory"},
    {"data_reads", "count", BETTER_LOWER, "Reads of memory"},
    {"data_writes", "count", BETTER_LOWER, "Writes to memory"},
    {"l1_instruction_misses", "count", BETTER_LOWER, "Fetches that missed the simulated first-level cache"},
    {"l1_read_misses", "count", BETTER_LOWER, "Reads that missed it"},
    {"l1_write_misses", "count", BETTER_LOWER, "Writes that missed it"},
    {"ll_instruction_misses", "count", BETTER_LOWER, "Fetches that missed the simulated last-level cache"},
    {"ll_read_misses", "count", BETTER_LOWER, "Reads that missed it"},
    {"ll_write_misses", "count", BETTER_LOWER, "Writes that missed it"},
    {"ll_hit_pct", "%", BETTER_HIGHER, "Of first-level misses"},
    {"branches", "count", BETTER_LOWER, "Conditional branches"},
    {"indirect_branches", "count", BETTER_LOWER, "Jumps through a pointer"},
    {"branch_misses", "count", BETTER_LOWER, "Conditional branches that the simulated predictor missed"},
    {"indirect_branch_misses", "count", BETTER_LOWER, "Jumps through a pointer that it missed"},
    {"branch_miss_pct", "%", BETTER_LOWER, "Of both kinds of branch"},
    {"counter_<name>", "count", BETTER_NEITHER,
     "A hardware counter with no metric of its own, as the profiler gave it"},
    /* The launch */
    {"blocks", "count", BETTER_NEITHER, "The block dim of one launch"},
    {"threads", "count", BETTER_NEITHER, "In the grid"},
    {"threads_per_block", "count", BETTER_NEITHER, "In a block or workgroup"},
    {"registers_per_thread", "count", BETTER_NEITHER, "Vector registers, where a chip has several kinds"},
    {"accumulator_registers", "count", BETTER_NEITHER, "Of a thread"},
    {"scalar_registers", "count", BETTER_NEITHER, "Of a wavefront"},
    {"shared_memory_per_block_bytes", "bytes", BETTER_NEITHER, "Shared memory, or the local data share"},
    {"scratch_per_thread_bytes", "bytes", BETTER_LOWER, "A thread's private memory"},
    {"waves_per_sm", "count", BETTER_NEITHER, "How many times the grid fills a multiprocessor"},
    /* The whole program */
    {"wall_time_us", "us", BETTER_LOWER, "From the program's start to its end"},
    {"timed_runs", "count", BETTER_NEITHER, "Of the program, behind one repeat's median"},
    {"peak_memory_bytes", "bytes", BETTER_LOWER, "Resident at once, in the largest process"},
    {"hardware_<event>", "count", BETTER_LOWER, "A counter of the processor, in user code"},
    {"kernel_launches", "count", BETTER_NEITHER, "Of all kernels"},
    {"kernel_time_us", "us", BETTER_LOWER, "Of all kernels"},
    {"communication_count", "count", BETTER_NEITHER, "Transfers between devices, which are not kernels"},
    {"communication_us", "us", BETTER_LOWER, "Their time, waiting for other devices included"},
    {"device_busy_us", "us", BETTER_LOWER, "Time at work, between the device's first activity and its last"},
    {"device_idle_us", "us", BETTER_LOWER, "The rest of that span"},
    {"device_busy_pct", "%", BETTER_HIGHER, "The share of that span at work"},
    {"copy_<direction>_count", "count", BETTER_LOWER, "Copies in one direction"},
    {"copy_<direction>_bytes", "bytes", BETTER_LOWER, "What those copies moved"},
    {"copy_<direction>_us", "us", BETTER_LOWER, "The time of those copies"},
    {"<name>_api_calls", "count", BETTER_LOWER, "Calls of one programming interface"},
    {"<name>_api_us", "us", BETTER_LOWER, "The time in those calls"},
    {0},
};

/* The length of what stands for the `<word>` of a family's pattern in `name`; 0 if that is no member. */
static size_t member_length(const char *pattern, const char *name)
{
    size_t before = strcspn(pattern, "<");
    if (!pattern[before] || strncmp(pattern, name, before) != 0)
        return 0;
    const char *ending = strchr(pattern, '>') + 1;
    return text_ends_with(name + before, ending) ? strlen(name + before) - strlen(ending) : 0;
}

static const struct metric_definition *find_definition(const char *name)
{
    for (const struct metric_definition *row = metric_definitions; row->name; row++)
        if ((*row->name == *name || *row->name == '<') && (!strcmp(row->name, name) || member_length(row->name, name)))
            return row;
    return NULL;
}

const struct metric_definition *metric_define(const char *name)
{
    const struct metric_definition *row = find_definition(name);
    if (!row && text_starts_with(name, METRIC_MARKED_PREFIX))
        return find_definition(name + strlen(METRIC_MARKED_PREFIX));
    return row;
}

const char *metric_unit(const char *name)
{
    const struct metric_definition *row = metric_define(name);
    return row ? row->unit : "";
}

char *metric_pipe_name(const char *name)
{
    size_t length = member_length("pipe_<unit>_pct", name);
    return length ? xstrndup(name + strlen("pipe_"), length) : NULL;
}

char *total_metric_name(const char *main_metric)
{
    return xasprintf("total_%s", main_metric ? main_metric : "");
}
