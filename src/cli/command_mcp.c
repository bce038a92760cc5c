#include "cli/command.h"
#include "mcp/server.h"

#define OPERAND(kind_, help_)                                                                                          \
    .operand = &(const struct option_row)                                                                              \
    {                                                                                                                  \
        .kind = OPTION_KIND_##kind_, .help = (help_)                                                                   \
    }
#define PARAMETERS(...)                                                                                                \
    .parameters = (const struct tool_parameter[])                                                                      \
    {                                                                                                                  \
        __VA_ARGS__,                                                                                                   \
        {                                                                                                              \
            0                                                                                                          \
        }                                                                                                              \
    }

/* A schema is read at every turn of a model, so each tool has only the options that tuning needs. None of them writes a
 * baseline: that is for a person to decide. */
static const struct tool tools[] = {
    {
        .name = "profile",
        .description = "Rebuilds a CMake build folder, then verifies, measures and gates its cases (msopprof_collect) "
                       "and runs its sweeps (msopprof_sweep). Gives each one's figure, doubts, change since the last "
                       "run, findings and paths. Call it after every edit; what has not changed is not measured again.",
        .command = "run",
        .prints_run_document = true,
        PARAMETERS({.name = "build", .is_required = true}, {.name = "case"}, {.name = "against"}, {.name = "preset"},
                   {.name = "repeat"}, {.name = "fresh"}, {.name = "config"}),
    },
    {
        .name = "show",
        .description = "Reads a result as it was measured: its kernels, what limits them, their metrics and costliest "
                       "source lines. Ranks several results, and shows a sweep's winners. It measures nothing.",
        .command = "show",
        .is_read_only = true,
        PARAMETERS({.name = "results",
                    .is_required = true,
                    OPERAND(LIST, "paths: a result's folder or archive, a sweep's folder, or a profiler's output")},
                   {.name = "kernel-name"}, {.name = "all"}, {.name = "chip"}, {.name = "flops"}, {.name = "bytes"}),
    },
    {
        .name = "compare",
        .description = "Says what changed between two results or two sweeps, on which lines, and which findings are "
                       "resolved. With limits, it is a gate. It measures nothing.",
        .command = "compare",
        .is_read_only = true,
        PARAMETERS(
            {.name = "base",
             .is_required = true,
             OPERAND(TEXT, "the path of the earlier result, such as the previous or baseline that profile gave")},
            {.name = "new", .is_required = true, OPERAND(TEXT, "the path of the later result")}, {.name = "limit"}),
    },
    {
        .name = "sweep",
        .description =
            "Measures a program over shapes, and finds the best values of parameters that it takes at run "
            "time: @NAME@ stands for a value in app_arg and env_var. It builds nothing and checks no output, "
            "so call profile after an edit. To tune a macro, add msopprof_sweep() with DEFINITIONS to the "
            "project and call profile.",
        .command = "sweep",
        PARAMETERS({.name = "operator-path", .is_required = true}, {.name = "output", .is_required = true},
                   {.name = "app"}, {.name = "app-arg"}, {.name = "env-var"}, {.name = "parameter"},
                   {.name = "parameters-from"}, {.name = "tune"}, {.name = "where"}, {.name = "budget"},
                   {.name = "backend"}, {.name = "kernel-name"}, {.name = "launch-count"}, {.name = "repeat"},
                   {.name = "flops"}, {.name = "bytes"},
                   {.name = "more-flags",
                    .is_raw = true,
                    OPERAND(LIST, "any other flags of `msopprof-collect sweep`, each as --flag=value")}),
    },
    {
        .name = "history",
        .description = "Shows each case's results from commit to commit, and where they step.",
        .command = "history",
        PARAMETERS({.name = "build", .is_required = true, OPERAND(TEXT, "a build folder, or a history's folder")},
                   {.name = "case"}, {.name = "measure"}, {.name = "config"}),
    },
    {0},
};

static const struct toolbox toolbox = {
    .tools = tools,
    .find_row = command_find_row,
    .instructions = "To speed up a kernel: call profile, read the findings, change one thing, call profile again, and "
                    "compare the previous result with the new one. Lower figures are better. Never draw a conclusion "
                    "from a figure that is in doubt. Give absolute paths.",
};

static bool run(UNUSED const struct arguments *arguments, struct error *err)
{
    return server_run(&toolbox, err);
}

const struct command mcp_command = {
    .name = "mcp",
    .usage = "",
    .summary = "Serves coding agents over the Model Context Protocol, on standard input and output.",
    .run = run,
};
