/* NVIDIA Nsight Compute: one capture holds the sections of every feature, and `ncu --import` reads it. */
#include "backend/ncu/ncu.h"

#include "backend/ncu/read.h"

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
    .build = &ncu_build_rules,
    .absent_features =
        (const char *const[]){"instruction-timeline", "timeline-detail", "kernel-scale", "onchip-memory", NULL},
    .offer_is_stable = true,
    .option_rows = option_rows,
    .options_size_bytes = sizeof(struct ncu_options),
    .device_variable = "CUDA_VISIBLE_DEVICES",
    .reuse_variables =
        (const char *const[]){"CUDA_*", "NVIDIA_*", "NV_COMPUTE_PROFILER_*", "CUBLAS_*", "CUDNN_*", NULL},
    .saved_variables = (const char *const[]){"CUDA_HOME", "CUDA_PATH", NULL},
    .stop_signal = SIGINT,
    .grace_seconds = 5,
    .metric_candidates =
        {
            [BLOCK_DISCOVERY] = (const char *const[]){"LaunchStats", NULL},
            [BLOCK_DETAILS] = (const char *const[]){"SpeedOfLight", "Occupancy", "WorkloadDistribution", NULL},
            [BLOCK_ROOFLINE] = (const char *const[]){"SpeedOfLight_RooflineChart", "SpeedOfLight", NULL},
            [BLOCK_TIMELINE] = (const char *const[]){"PmSampling", NULL},
            [BLOCK_SOURCE] = (const char *const[]){"SourceCounters", NULL},
            [BLOCK_WARP_STALL] = (const char *const[]){"SourceCounters", "WarpStateStats", "SchedulerStats", NULL},
            [BLOCK_MEMORY_DETAIL] = (const char *const[]){"MemoryWorkloadAnalysis", "MemoryWorkloadAnalysis_Chart",
                                                          "MemoryWorkloadAnalysis_Tables", "ComputeWorkloadAnalysis",
                                                          "InstructionStats", "SpeedOfLight", NULL},
            [BLOCK_RAW_DATA] = (const char *const[]){"SpeedOfLight", NULL},
        },
    .locate = ncu_locate,
    .probe = ncu_probe,
    .plan = ncu_plan,
    .invoke = ncu_invoke,
    .finish = ncu_finish,
    .finish_import = ncu_finish_import,
    .judge = ncu_judge,
    .recognise = ncu_recognise,
    .read = ncu_read,
    .classify = ncu_classify,
    .examine = ncu_examine,
};
