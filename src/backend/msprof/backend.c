#include "backend/msprof/msprof.h"

#include "backend/msprof/findings.h"

#include <signal.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

static bool uses_device(const struct job *job)
{
    const struct msprof_options *options = job->options;
    return !options->simulator;
}

const struct backend msprof_backend = {
    .name = "msprof",
    .title = "Ascend msprof op",
    .is_default = true,
    .build = &msprof_build_rules,
    .option_rows = msprof_option_rows,
    .options_size_bytes = sizeof(struct msprof_options),
    .findings = &msprof_findings_type,
    .device_variable = "ASCEND_RT_VISIBLE_DEVICES",
    .reuse_variables = LIST("ASCEND_*", "ASCENDCL_*", "ACL_*", "CANN_*", "NPU_*", "HCCL_*", "TBE_*", "ATB_*"),
    .saved_variables =
        LIST("ASCEND_*", "ASCENDCL_*", "CANN_*", "NPU_*", "HCCL_*", "TBE_*", "TVM_*", "TOOLCHAIN_*", "ATB_*"),
    /* On any other signal the profiler dies at once, and its log with it. */
    .stop_signal = SIGINT,
    .grace_seconds = 5,
    .metric_candidates =
        {
            [BLOCK_DISCOVERY] = LIST("BasicInfo"),
            [BLOCK_DETAILS] = LIST("Occupancy"),
            [BLOCK_ROOFLINE] = LIST("Roofline"),
            [BLOCK_TIMELINE] = LIST("PipeTimeline", "pipeTimeLine"),
            [BLOCK_SOURCE] = LIST("Source"),
            [BLOCK_WARP_STALL] = LIST("PCSampling", "PcSampling"),
            [BLOCK_INSTRUCTION_TIMELINE] = LIST("instrTimeLine", "TimelineDetail,Default", "TimelineDetail"),
            [BLOCK_MEMORY_DETAIL] = LIST("MemoryDetail", "Default"),
            [BLOCK_RAW_DATA] = LIST("Default"),
            [BLOCK_TIMELINE_DETAIL] = LIST("TimelineDetail,Default", "TimelineDetail"),
            [BLOCK_KERNEL_SCALE] = LIST("KernelScale"),
        },
    .locate = msprof_locate,
    .probe = msprof_probe,
    .uses_device = uses_device,
    .wants_file = msprof_wants_file,
    .survey = msprof_survey,
    .plan = msprof_plan,
    .settle = msprof_settle,
    .invoke = msprof_invoke,
    .judge = msprof_judge,
    .follow_up = msprof_follow_up,
    .diagnose = msprof_diagnose,
    .recognise = msprof_recognise,
    .read = msprof_read,
    .classify = msprof_classify,
    .examine = msprof_examine,
};
