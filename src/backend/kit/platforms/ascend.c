#include "backend/backend.h"
#include "backend/kit/platforms/platforms.h"

static const struct unit_row units[] = {
    {"cube", "cube", ROLE_COMPUTE},     {"vector", "vector", ROLE_COMPUTE},
    {"scalar", "scalar", ROLE_SCALAR},  {"mte1", "MTE1", ROLE_MOVE},
    {"mte2", "MTE2", ROLE_LOAD},        {"mte3", "MTE3", ROLE_STORE},
    {"fixpipe", "fixpipe", ROLE_STORE}, {0},
};

/* The bandwidths are the ceilings of the profiler's roofline. Each 910B is also made with other memory, which only a
 * capture's own roofline reveals. */
static const struct chip chips[] = {
    {"Ascend910B1", TEXT_LIST("*910b1"), {24, 48}, 1850, 1800, 8000, false},
    {"Ascend910B2", TEXT_LIST("*910b2", "*910b2c"), {24, 48}, 1800, 1750, 7780, false},
    {"Ascend910B3", TEXT_LIST("*910b3"), {20, 40}, 1800, 1750, 7780, false},
    {"Ascend910B4", TEXT_LIST("*910b4", "*910b4_1"), {20, 40}, 1650, 800, 4000, false},
    {"Ascend910_9392", TEXT_LIST("*910_9392"), {24, 48}, 1850, 0, 0, false},
    {"Ascend950PR", TEXT_LIST("950", "*950pr*"), {32, 64}, 1650, 1600, 5200, true},
    {0},
};

static const struct remedy remedies[] = {
    {"launch_overhead", "Fuse it with its neighbours",
     "give each launch more work, merge it into the operator before or after, or replay a captured graph", NULL},
    {"scalar_work", "Vectorise the inner loop",
     "work on whole tiles with vector instructions, not on elements with GetValue and SetValue", NULL},
    {"scalar_work/control", "Take work off the scalar unit",
     "work out offsets in the host's tiling, hoist them out of loops, and issue fewer, larger instructions",
     "Less scalar work"},
    {"idle_cores", "Use all the cores", "raise the block dim, and split the tiles over it", "More cores"},
    {"idle_cores/tail", "Match the block dim to the cores",
     "launch one block a core, and loop over the tiles inside it", "Another block dim"},
    {"idle_cores/unfed", "Give every core work", "make the tiles small enough that each GetBlockIdx() gets some", NULL},
    {"imbalance", "Even out the tiles", "size the tiles by their work, and spread the remainder over the cores",
     "Evener tiles"},
    {"no_overlap", "Overlap copies and compute",
     "use double buffering: give each TQue two buffers in InitBuffer, so that DataCopy fetches the next tile during "
     "this one",
     "Double buffering"},
    {"no_overlap/partial", "Overlap the pipes further",
     "deepen the queues, load the next tile earlier, and drop each PipeBarrier that the data does not need",
     "Deeper queues"},
    {"waiting", "Cut the waiting",
     "replace PipeBarrier<PIPE_ALL> and SyncAll with queues or single flags, and use larger tiles", NULL},
    {"small_transfers", "Copy in larger pieces",
     "gather the data on the chip, and move 16 KB or more with each DataCopy", "Larger copies"},
    {"slow_transfers", "Make the copies contiguous",
     "align global addresses to 512 bytes, and give DataCopy long bursts, not many short strided ones", NULL},
    {"excess_traffic", "Move each byte once", "keep tiles that are used again in UB or L1, and fuse the passes", NULL},
    {"cache_misses", "Reuse data while it is in L2",
     "order the tiles so that the cores share what they read, and split the problem to fit L2", "More L2 hits"},
    {"bank_conflicts", "Avoid bank conflicts in UB",
     "pad the buffers so that an instruction's operands lie in different banks, and keep block strides at 1",
     "Fewer bank conflicts"},
    {"icache_misses", "Shrink the hot code", "unroll and inline less, and choose variants by tiling key", NULL},
    {"low_clock", "Measure at the rated clock", "raise --warm-up, and check the device's power and temperature", NULL},
    {"memory_traffic", "Move less data",
     "keep tiles that are used again on the chip, use a narrower type, and copy in large aligned pieces", NULL},
    {"compute_work", "Issue less arithmetic",
     "use fused instructions or a narrower type, and give each instruction a full mask and more repeats", NULL},
    {"idle_compute", "Keep the compute unit fed", "record the pipes' counters, which tell transfers from waiting",
     NULL},
    {"off_cores", "Move it to the AI cores", "use a type and shape that the operator's AI Core version takes", NULL},
    {"host_gaps", "Keep the device fed",
     "synchronise less often, prepare data ahead, and replay the launches as a captured graph", NULL},
    {"communication", "Hide the communication",
     "run collectives beside the kernels, merge small ones, and look for a slower rank that this one waits for", NULL},
    {"host_copies", "Copy less between host and device", "keep tensors on the device, and copy on a second stream",
     NULL},
    {0},
};

const struct platform ascend_platform = {
    .units = units,
    .units_are_pipes = true,
    .full_pct = 75,
    .launch_bound_us = 6,
    .shortest_launch_us = 1.5,
    .core_gb_per_s = 163,
    .counters_hint = "To see what limits it, collect its counters with --preset core.",
    .rate_hint =
        "For the rate of its transfers, collect --preset core; for a whole program, --aic-metrics MemoryAccess.",
    .core_kinds = {[CORE_MATRIX] = {"cube cores", TEXT_LIST("cube", "mix"), 20, "cube_cores", "cube", "cube_operations",
                                    2 * 4096},
                   [CORE_VECTOR] = {"vector cores", TEXT_LIST("vector"), 40, "vector_cores", "vector",
                                    "vector_operations", 128}},
    .chips = chips,
    .fallback_type = "ai_cpu",
    .remedies = remedies,
};
