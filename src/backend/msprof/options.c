#include "backend/msprof/options.h"

#define OPTIONS struct msprof_options

const struct option_row msprof_option_rows[] = {
    OPTION_TEXT("msprof", OPTIONS, msprof, "PROGRAM", "msprof or msopprof, as a path or a name on PATH",
                .fallback = "msprof", .no_reuse_effect = true),
    OPTION_FLAG("simulator", OPTIONS, simulator, "run on the toolkit's simulator instead of a card", .yields = true),
    OPTION_TEXT("soc-version", OPTIONS, soc_version, "VERSION", "the chip to simulate, such as Ascend910B1",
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
