#include "backend/backend.h"
#include "backend/kit/platforms/platforms.h"

/* Each stands for the busiest of its parts. */
static const struct unit_row cuda_units[] = {{"sm", "the SM", ROLE_COMPUTE}, {"memory", "memory", ROLE_MEMORY}, {0}};

static const struct remedy cuda_remedies[] = {
    {"launch_overhead", "Fuse it with its neighbours",
     "give each launch more work, merge it with the kernel before or after, or replay a CUDA graph", NULL},
    {"idle_cores", "Use all the SMs", "launch more blocks: make them smaller, or give each thread less work",
     "More blocks"},
    {"partial_warps", "Fill the warps", "make the block size a multiple of 32", NULL},
    {"low_occupancy", "Keep more warps in flight",
     "use fewer registers (__launch_bounds__) or less shared memory, or launch more blocks", NULL},
    {"stalls", "Hide the latency",
     "issue independent loads before their first use, and call __syncthreads() less often", NULL},
    {"excess_traffic", "Move each byte once", "coalesce the accesses, and keep reused data in shared memory", NULL},
    {"memory_traffic", "Move less data", "keep reused data in shared memory or registers, or use a narrower type",
     NULL},
    {"compute_work", "Issue less arithmetic", "use a narrower type, intrinsics or the tensor cores", NULL},
    {0},
};

const struct platform cuda_platform = {
    .units = cuda_units,
    .full_pct = 60,
    .launch_bound_us = 2.5,
    .shortest_launch_us = 1,
    .lane_count = 32,
    .counters_hint = "To see what limits it, collect its counters with --preset core.",
    .core_kinds = {[CORE_VECTOR] = {"SMs", TEXT_LIST("*"), .fewest = 8}},
    .remedies = cuda_remedies,
};

/* The memory unit is busy while it is stalled, and serves the caches too, so it never shows a kernel at its limit. */
static const struct unit_row rocm_units[] = {{"vector", "the vector ALU", ROLE_COMPUTE},
                                             {"scalar", "the scalar ALU", ROLE_SCALAR},
                                             {"memory", "the memory unit", ROLE_MOVE},
                                             {0}};

static const struct remedy rocm_remedies[] = {
    {"launch_overhead", "Fuse it with its neighbours",
     "give each launch more work, merge it with the kernel before or after, or replay a HIP graph", NULL},
    {"idle_cores", "Use all the compute units",
     "launch more workgroups: make them smaller, or give each work-item less to do", "More workgroups"},
    {"partial_warps", "Fill the wavefronts", "make the workgroup size a multiple of 64", NULL},
    {"register_spills", "Keep private data in registers",
     "index local arrays with constants, and allow more registers with __launch_bounds__", NULL},
    {"scalar_work", "Take work off the scalar unit", "hoist uniform branches and address arithmetic out of loops",
     NULL},
    {"scalar_work/control", "Take work off the scalar unit",
     "hoist uniform branches and address arithmetic out of loops", NULL},
    {"low_occupancy", "Keep more wavefronts in flight", "use fewer registers or less LDS, or launch more workgroups",
     NULL},
    {"stalls", "Hide the latency",
     "issue independent loads before their first use, and call __syncthreads() less often", NULL},
    {"memory_traffic", "Move less data", "keep reused data in LDS or registers, and load wider, contiguous pieces",
     NULL},
    {"compute_work", "Issue less arithmetic", "use a narrower type, packed instructions or the matrix cores", NULL},
    {"host_gaps", "Keep the device fed",
     "call hipDeviceSynchronize less often, allocate ahead, and replay the launches as a HIP graph", NULL},
    {"host_copies", "Copy less between host and device",
     "keep data on the device, and overlap the rest with hipMemcpyAsync from pinned memory", NULL},
    {0},
};

const struct platform rocm_platform = {
    .units = rocm_units,
    .full_pct = 75,
    .launch_bound_us = 5,
    .shortest_launch_us = 1,
    /* RDNA's; a block that does not fill these does not fill CDNA's 64 either. */
    .lane_count = 32,
    .core_kinds = {[CORE_VECTOR] = {"compute units", TEXT_LIST("*"), .fewest = 12, .condition = "compute_units"}},
    .runtime_type = "runtime",
    .remedies = rocm_remedies,
};
