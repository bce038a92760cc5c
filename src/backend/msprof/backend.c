#include "backend/kit/platforms/platforms.h"
#include "backend/msprof/absence.h"
#include "backend/msprof/msprof.h"

#include "backend/msprof/findings.h"

#include <signal.h>

#define OPTIONS struct msprof_options

static const struct option_row option_rows[] = {
    OPTION_TEXT("msprof", OPTIONS, msprof, "PROGRAM", "msprof or msopprof, as a path or a name on PATH",
                .fallback = "msprof", .no_reuse_effect = true),
    OPTION_FLAG("simulator", OPTIONS, simulator, "run on the toolkit's simulator instead of a device", .yields = true),
    OPTION_TEXT("soc-version", OPTIONS, soc_version, "VERSION", "the chip to simulate, such as Ascend910B1",
                .yields = true),
    OPTION_INTEGER("simulator-timeout", OPTIONS, simulator_timeout_minutes, "MINUTES", 1, 2880,
                   "stop the simulation then, and keep what it has, as partial", .yields = true),
    OPTION_TEXT("config", OPTIONS, config, "FILE", "the profiler's JSON file for a kernel object, in place of --app",
                .yields = true),
    OPTION_CHOICE("simt", OPTIONS, simt, "auto|on|off", "whether the kernel has warps whose stalls can be sampled",
                  .fallback = "auto", .no_reuse_effect = true),
    OPTION_CHOICE("kernel-scale", OPTIONS, kernel_scale, "auto|on|off",
                  "whether the kernel has MetricsProfStart and MetricsProfStop marks", .fallback = "auto",
                  .no_reuse_effect = true),
    OPTION_TEXT("memory-info", OPTIONS, memory_info, "FILE",
                "the compiler's memory_info*.json; else the operator tree is searched", .no_reuse_effect = true),
    OPTION_FLAG("independent-default", OPTIONS, independent_default, "give memory_detail a pass of its own"),
    OPTION_CHOICE("kill", OPTIONS, kill, "on|off", "stop the program once enough launches are captured"),
    OPTION_CHOICE("mstx", OPTIONS, mstx, "on|off", "capture only inside mstx ranges"),
    OPTION_TEXT("mstx-include", OPTIONS, mstx_include, "NAME|...", "the ranges to capture; needs --mstx on"),
    OPTION_CHOICE("dump", OPTIONS, dump, "on|off", "keep the simulator's dumps (A2 and A3)"),
    OPTION_TEXT("core-id", OPTIONS, core_id, "N|...", "the simulated cores to analyse, from 0 to 49"),
    OPTION_TEXT("instr-timeline-pipe", OPTIONS, instr_timeline_pipe, "PIPE|...",
                "the pipes to trace: cube, fixp, vector, mte1, mte2, mte3"),
    {0},
};

static bool uses_device(const struct job *job)
{
    const struct msprof_options *options = job->options;
    return !options->simulator;
}

static bool check_driver(const struct job *job, struct error *err)
{
    return !uses_device(job) || !offer_lacks_driver(job->offer) ||
           fail(err, ERROR_ABORTED, "no Ascend driver was found on LD_LIBRARY_PATH; " REMEDY_DRIVER);
}

const struct backend msprof_backend = {
    .name = "msprof",
    .title = "Ascend msprof op",
    .is_default = true,
    .platform = &ascend_platform,
    .build = &msprof_build_rules,
    .explain_absence = msprof_explain_absence,
    .option_rows = option_rows,
    .options_size_bytes = sizeof(struct msprof_options),
    .pass_options = TEXT_LIST("core_id", "instr_timeline_pipe"),
    .findings = &msprof_findings_type,
    .device_variable = "ASCEND_RT_VISIBLE_DEVICES",
    .device_node_prefix = "/dev/davinci",
    .reuse_variables =
        TEXT_LIST("ASCEND_*", "ASCENDCL_*", "ACL_*", "CANN_*", "NPU_*", "HCCL_*", "TBE_*", "ATB_*", "TRITON_*"),
    .saved_variables =
        TEXT_LIST("ASCEND_*", "ASCENDCL_*", "CANN_*", "NPU_*", "HCCL_*", "TBE_*", "TVM_*", "TOOLCHAIN_*", "ATB_*"),
    /* On any other signal the profiler dies at once, and its log with it. */
    .stop_signal = SIGINT,
    /* Once a kernel is captured, the library in the program swallows the first. */
    .repeats_stop = true,
    .grace_seconds = 5,
    /* It takes the hex digits after the path's last space for an address, and drops the instructions below that. */
    .spoilt_by_spaces = SOURCE_BLOCKS | SIMULATED_BLOCKS,
    .metric_candidates =
        {
            [BLOCK_DISCOVERY] = TEXT_LIST("BasicInfo"),
            [BLOCK_DETAILS] = TEXT_LIST("Occupancy"),
            [BLOCK_ROOFLINE] = TEXT_LIST("Roofline"),
            [BLOCK_TIMELINE] = TEXT_LIST("PipeTimeline", "pipeTimeLine"),
            [BLOCK_SOURCE] = TEXT_LIST("Source"),
            [BLOCK_WARP_STALL] = TEXT_LIST("PCSampling", "PcSampling"),
            [BLOCK_INSTRUCTION_TIMELINE] = TEXT_LIST("instrTimeLine", "TimelineDetail,Default", "TimelineDetail"),
            [BLOCK_MEMORY_DETAIL] = TEXT_LIST("MemoryDetail", "Default"),
            [BLOCK_RAW_DATA] = TEXT_LIST("Default"),
            [BLOCK_TIMELINE_DETAIL] = TEXT_LIST("TimelineDetail,Default", "TimelineDetail"),
            [BLOCK_KERNEL_SCALE] = TEXT_LIST("KernelScale"),
        },
    .locate = msprof_locate,
    .probe = msprof_probe,
    .uses_device = uses_device,
    .check_driver = check_driver,
    .wants_file = msprof_wants_file,
    .list_bare_kernel = msprof_list_bare_kernel,
    .survey = msprof_survey,
    .more_blocks = msprof_more_blocks,
    .plan = msprof_plan,
    .still_serves = msprof_still_serves,
    .plan_census = msprof_plan_census,
    .settle = msprof_settle,
    .invoke = msprof_invoke,
    .shows_launch = msprof_shows_launch,
    .finish = msprof_finish,
    .derive = msprof_derive,
    .judge = msprof_judge,
    .follow_up = msprof_follow_up,
    .diagnose = msprof_diagnose,
    .recognise = msprof_recognise,
    .read = msprof_read,
    .classify = msprof_classify,
    .examine = msprof_examine,
};
