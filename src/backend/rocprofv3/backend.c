/* AMD's rocprofv3: one run of the program gives one trace for each of its processes. */
#include "backend/kit/platforms/platforms.h"
#include "backend/rocprofv3/rocprofv3.h"

#include "backend/rocprofv3/read/files.h"
#include "base/text.h"

#include <signal.h>

static const struct option_row option_rows[] = {
    OPTION_LIST("trace-domain", struct rocprofv3_options, domains, "NAME",
                "trace this beside the kernels: memory-copy, hip-runtime, hip, hsa, marker, rccl, memory-allocation "
                "or scratch-memory; the default follows the features",
                .yields = true),
    {0},
};

/* The database holds the program's whole environment, credentials and all, so other files stand for it in an archive.
 */
static enum file_class rocprofv3_classify(const char *path, UNUSED const char *relative)
{
    if (!text_ends_with(path, ".db"))
        return FILE_PLAIN;
    AUTO_FREE char *trace = trace_find_format(path, TRACE_PERFETTO);
    AUTO_FREE char *kernels = trace_find_format(path, TRACE_KERNELS);
    return trace || kernels ? FILE_DUMP : FILE_PLAIN;
}

const struct backend rocprofv3_backend = {
    .name = "rocprofv3",
    .title = "AMD rocprofv3",
    .platform = &rocm_platform,
    .build = &rocprofv3_build_rules,
    .absent_features = TEXT_LIST("roofline", "source", "warp-stall", "instruction-timeline", "timeline-detail",
                                 "kernel-scale", "onchip-memory"),
    .offer_is_stable = true,
    .option_rows = option_rows,
    .options_size_bytes = sizeof(struct rocprofv3_options),
    .findings = &launch_choice_findings,
    .device_variable = "ROCR_VISIBLE_DEVICES",
    .inner_device_variables = TEXT_LIST("HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"),
    .reuse_variables = TEXT_LIST("ROCR_*", "ROCM_*", "HIP_*", "HSA_*", "GPU_*", "AMD_*", "CUDA_VISIBLE_DEVICES"),
    .saved_variables = TEXT_LIST("ROCM_*", "HIP_*", "HSA_*"),
    /* The trace is written from memory as the program ends: SIGTERM does that too, but it takes a while. */
    .stop_signal = SIGTERM,
    .grace_seconds = 20,
    .metric_candidates =
        {
            [BLOCK_DETAILS] = TEXT_LIST("kernel"),
            [BLOCK_TIMELINE] = TEXT_LIST("kernel"),
            [BLOCK_MEMORY_DETAIL] = TEXT_LIST("memory-copy"),
            [BLOCK_RAW_DATA] = TEXT_LIST("kernel"),
        },
    .locate = rocprofv3_locate,
    .probe = rocprofv3_probe,
    .plan = rocprofv3_plan,
    .invoke = rocprofv3_invoke,
    .judge = rocprofv3_judge,
    .follow_up = rocprofv3_follow_up,
    .classify = rocprofv3_classify,
    .recognise = rocprofv3_recognise,
    .read = rocprofv3_read,
    .examine = rocprofv3_examine,
};
