/* NVIDIA Nsight Compute: one capture holds the sections of every feature, and `ncu --import` reads it. */
#include "backend/kit/platforms/platforms.h"
#include "backend/ncu/ncu.h"

#include "backend/ncu/read/read.h"

#include <signal.h>

static const struct option_row option_rows[] = {
    OPTION_TEXT("ncu-set", struct ncu_options, set, "NAME", "capture this set of sections, not those of the features",
                .yields = true),
    OPTION_LIST("ncu-section", struct ncu_options, sections, "NAME",
                "capture these sections, up to 32, not those of the features", .yields = true),
    OPTION_CHOICE("cache-control", struct ncu_options, cache_control, "all|none",
                  "which GPU caches are flushed before each replay", .yields = true),
    OPTION_CHOICE("clock-control", struct ncu_options, clock_control, "base|boost|none",
                  "what the GPU's clocks are held at", .yields = true),
    OPTION_FLAG("compress-report", struct ncu_options, compress, "write an .ncu-repz; needs ncu 2025.4 or later",
                .yields = true),
    {0},
};

const struct backend ncu_backend = {
    .name = "ncu",
    .title = "NVIDIA Nsight Compute",
    .platform = &cuda_platform,
    .build = &ncu_build_rules,
    .absent_features = TEXT_LIST("instruction-timeline", "timeline-detail", "kernel-scale", "onchip-memory"),
    .offer_is_stable = true,
    .option_rows = option_rows,
    .options_size_bytes = sizeof(struct ncu_options),
    .device_variable = "CUDA_VISIBLE_DEVICES",
    .device_node_prefix = "/dev/nvidia",
    .reuse_variables = TEXT_LIST("CUDA_*", "NVIDIA_*", "NV_COMPUTE_PROFILER_*", "CUBLAS_*", "CUDNN_*"),
    .saved_variables = TEXT_LIST("CUDA_HOME", "CUDA_PATH"),
    .stop_signal = SIGINT,
    .grace_seconds = 5,
    .metric_candidates =
        {
            [BLOCK_DISCOVERY] = TEXT_LIST("LaunchStats"),
            [BLOCK_DETAILS] = TEXT_LIST("SpeedOfLight", "Occupancy", "WorkloadDistribution"),
            [BLOCK_ROOFLINE] = TEXT_LIST("SpeedOfLight_RooflineChart", "SpeedOfLight"),
            [BLOCK_TIMELINE] = TEXT_LIST("PmSampling"),
            [BLOCK_SOURCE] = TEXT_LIST("SourceCounters"),
            [BLOCK_WARP_STALL] = TEXT_LIST("SourceCounters", "WarpStateStats", "SchedulerStats"),
            [BLOCK_MEMORY_DETAIL] =
                TEXT_LIST("MemoryWorkloadAnalysis", "MemoryWorkloadAnalysis_Chart", "MemoryWorkloadAnalysis_Tables",
                          "ComputeWorkloadAnalysis", "InstructionStats", "SpeedOfLight"),
            [BLOCK_RAW_DATA] = TEXT_LIST("SpeedOfLight"),
        },
    .locate = ncu_locate,
    .probe = ncu_probe,
    .check_driver = ncu_check_driver,
    .plan = ncu_plan,
    .plan_census = ncu_plan_census,
    .invoke = ncu_invoke,
    .finish = ncu_finish,
    .finish_import = ncu_finish_import,
    .judge = ncu_judge,
    .recognise = ncu_report_list_files,
    .read = ncu_read,
    .classify = ncu_classify,
    .examine = ncu_examine,
};
