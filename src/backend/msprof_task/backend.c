/* Huawei's whole-application msprof: one run of the program times every launch, and replays nothing. */
#include "backend/msprof_task/msprof_task.h"

#include "backend/kit/platforms/platforms.h"
#include "base/text.h"

#include <signal.h>

static const struct option_row option_rows[] = {
    OPTION_LIST("aic-metrics", struct msprof_task_options, groups, "GROUP",
                "a further group of counters, in a run of its own: Memory, L2Cache, MemoryAccess, MemoryL0, MemoryUB, "
                "ArithmeticUtilization or ResourceConflictRatio",
                .yields = true, .no_reuse_effect = true),
    {0},
};

/* The raw data is several times the size of the tables, and only the vendor's exporter reads it. */
static enum file_class classify(UNUSED const char *path, const char *relative)
{
    static const char *const raw[] = {"*/device_*/data/*", "*/host/data/*", "*/device_*/sqlite/*", "*/host/sqlite/*",
                                      NULL};
    return text_matches_any(relative, raw) ? FILE_DUMP : FILE_PLAIN;
}

const struct backend msprof_task_backend = {
    .name = "msprof-task",
    .title = "Ascend msprof, whole application",
    .platform = &ascend_platform,
    .build = &msprof_task_build_rules,
    .absent_features = TEXT_LIST("occupancy", "roofline", "source", "warp-stall", "instruction-timeline",
                                 "timeline-detail", "kernel-scale", "onchip-memory"),
    .offer_is_stable = true,
    .option_rows = option_rows,
    .options_size_bytes = sizeof(struct msprof_task_options),
    .findings = &msprof_task_findings_type,
    .device_variable = "ASCEND_RT_VISIBLE_DEVICES",
    .device_family = "msprof",
    .device_node_prefix = "/dev/davinci",
    .reuse_variables = TEXT_LIST("ACL_*", "TASK_QUEUE_ENABLE", "PYTORCH_NPU_*"),
    .saved_variables =
        TEXT_LIST("ASCEND_*", "ASCENDCL_*", "CANN_*", "NPU_*", "HCCL_*", "TBE_*", "TVM_*", "TOOLCHAIN_*", "ATB_*"),
    /* It handles no other signal, and exports what it has once the program has gone. */
    .stop_signal = SIGINT,
    .grace_seconds = 30,
    .metric_candidates =
        {
            [BLOCK_DETAILS] = TEXT_LIST("PipeUtilization"),
            [BLOCK_TIMELINE] = TEXT_LIST("PipeUtilization"),
            [BLOCK_MEMORY_DETAIL] = TEXT_LIST("PipeUtilization"),
            [BLOCK_RAW_DATA] = TEXT_LIST("PipeUtilization"),
        },
    .locate = msprof_task_locate,
    .probe = msprof_task_probe,
    .more_blocks = msprof_task_more_blocks,
    .plan = msprof_task_plan,
    .invoke = msprof_task_invoke,
    .judge = msprof_task_judge,
    .recognise = msprof_task_recognise,
    .read = msprof_task_read,
    .classify = classify,
    .examine = msprof_task_examine,
};
