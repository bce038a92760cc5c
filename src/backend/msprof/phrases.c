#include "backend/msprof/phrases.h"

#include "backend/msprof/content.h"

#define REFUSAL(text, cause, remedy)                                                                                   \
    {                                                                                                                  \
        text, EFFECT_REFUSES, BLOCK_ALL, cause, remedy, NULL                                                           \
    }
#define NO_SIMULATOR(text) REFUSAL(text, "no simulator library could be loaded", "name one with --soc-version")
#define NO_TOOLKIT(text) REFUSAL(text, "the toolkit's environment is not set", REMEDY_TOOLKIT)
#define BAD_OUTPUT(text)                                                                                               \
    REFUSAL(text, "the profiler will not write to the output folder",                                                  \
            "choose an --output that you own, reached by no link, and that only you can write")
#define BAD_COMMAND(text, cause) REFUSAL(text, cause, "drop or correct that option; `doctor` lists what is offered")
#define RUN_ALONE "run the program alone with the same arguments and folder, and mend that first"
#define LOST_DURATION(text)                                                                                            \
    {                                                                                                                  \
        text, EFFECT_LIMITS, REPLAYED_BLOCKS, "the kernel's duration was lost", REMEDY_IDLE, NULL                      \
    }
#define LOST_ROUND(text)                                                                                               \
    {                                                                                                                  \
        text, EFFECT_SPOILS, REPLAYED_BLOCKS,                                                                          \
            "a replay round was lost, and the profiler wrote zeros for its counters", REMEDY_IDLE, NULL                \
    }
#define NO_KERNEL(text)                                                                                                \
    {                                                                                                                  \
        text, EFFECT_EMPTIES, BLOCK_ALL, "no kernel was captured",                                                     \
            "check that the program launches one and is linked dynamically, then --launch-skip-before-match and "      \
            "--mstx",                                                                                                  \
            NULL                                                                                                       \
    }

const struct phrase phrases[] = {
    REFUSAL("Can't find valid libascend_hal.so", "no Ascend driver was found on LD_LIBRARY_PATH", REMEDY_DRIVER),
    REFUSAL("is not supported on current chip", "the profiler does not support this chip",
            "use a 310P, A2, A3 or 950 device, or --simulator"),
    NO_TOOLKIT("Cannot find msopprof"),
    NO_TOOLKIT("get simulators from ascend path failed"),
    NO_SIMULATOR("Failed to load simulator so"),
    NO_SIMULATOR("Failed to load so libruntime_camodel.so"),
    BAD_COMMAND("Invalid metric options!", "this release of the profiler does not know a metric"),
    BAD_COMMAND("maybe in wrong soc platform", "a metric or option is not for this chip"),
    BAD_COMMAND("maybe in wrong run mode", "a metric or option is not for this mode (board or simulator)"),
    BAD_COMMAND("unexpected argument", "this release of the profiler does not know an option"),
    BAD_COMMAND(" miss value", "an option reached the profiler without its value"),
    REFUSAL("is not exist or not executable", "the profiler cannot find or execute the program",
            "check --app and its owner-execute bit"),
    REFUSAL("posix_spawnp failed", "the program is not a runnable image",
            "check that it is built for this machine; a script needs a #! line"),
    BAD_OUTPUT("soft link is not supported for output dir"),
    BAD_OUTPUT("output dir is not writable"),
    BAD_OUTPUT("is writable by any other users"),
    BAD_OUTPUT("have inconsistent permission"),
    {"[ERROR] Mkdir [", EFFECT_REFUSES, BLOCK_ALL, "the profiler cannot create its output",
     "check the space and permissions of --output", NULL},
    BAD_COMMAND("Use msprof op --help", "the profiler refused the command"),

    {"The process is manually stopped", EFFECT_STOPS, BLOCK_ALL,
     "the program was interrupted, so its data is incomplete", "run again and let it finish", NULL},
    {"Profiling channel start failed", EFFECT_FAILS, BLOCK_ALL, "the device's counters are busy",
     "wait for the other profiler on this device, or pick another with --device", NULL},
    {"Kernel run on device", EFFECT_FAILS, BLOCK_ALL, "the kernel faulted, or a replay took over 10 s",
     "check the kernel alone, or shrink the case", NULL},
    {"Child process exited with", EFFECT_STOPS, BLOCK_ALL, "the program failed", RUN_ALONE, "WARN"},
    {"Child process killed by signal", EFFECT_STOPS, BLOCK_ALL, "the program crashed", RUN_ALONE, "WARN"},
    {"No profiling data matched --kernel-name", EFFECT_MISSES, BLOCK_ALL, "--kernel-name matched no kernel",
     "`msopprof-collect kernels` lists the names", NULL},
    NO_KERNEL("Profiling results are empty"),
    NO_KERNEL("No profiling data dumped"),

    {"Analyzing kernel data failed", EFFECT_SPOILS, REPLAYED_BLOCKS, "a launch came back with no counters", REMEDY_IDLE,
     NULL},
    {"Profiling kernels result is", EFFECT_SPOILS, REPLAYED_BLOCKS, "a launch came back with no counters", REMEDY_IDLE,
     "WARN"},
    LOST_ROUND("failed to be collected"),
    /* The start of the same line, whose end a long path pushes past the profiler's limit. */
    LOST_ROUND("Access profiling data file ["),
    LOST_DURATION("duration.bin] failed"),
    LOST_DURATION("[Task Duration] failed"),

    {"TimelineDetail data collection failed", EFFECT_PREVENTS, SIMULATED_BLOCKS,
     "TimelineDetail cannot replay this program's kernel: it works only for a framework's single-operator calls",
     "use --simulator for an instruction timeline", NULL},
    {"kernel missed debug_line information", EFFECT_EXPLAINS, SOURCE_BLOCKS, "the kernel has no line table",
     REMEDY_LINES, NULL},
    {"no $ASCEND_HOME_PATH env set", EFFECT_EXPLAINS, SOURCE_BLOCKS | TRACE_BLOCKS, "ASCEND_HOME_PATH is not set",
     REMEDY_TOOLKIT, NULL},
    {"Child process ", EFFECT_EXPLAINS, SOURCE_BLOCKS | TRACE_BLOCKS | BLOCK_BIT(BLOCK_MEMORY_DETAIL),
     "one of the toolkit's programs failed", "put its bisheng-tune, llvm-objdump, llvm-objcopy and ld.lld on PATH",
     "ERROR"},
    {"Generate hot spot function failed", EFFECT_EXPLAINS, SOURCE_BLOCKS, "the profiler could not map costs to lines",
     "compile the kernel with -g, put the toolkit's programs on PATH, and use a writable working directory", NULL},
    {"have more than 1024 instructions", EFFECT_LIMITS, BLOCK_BIT(BLOCK_INSTRUCTION_TIMELINE),
     "the timeline ran out of marks", "trace fewer pipes with --instr-timeline-pipe", NULL},
    {"is lower than the rated frequency", EFFECT_WARNS, BLOCK_ALL,
     "the clock was below its rated speed, so times are inflated", "raise --warm-up", NULL},
    {0},
};

_Static_assert(ARRAY_SIZE(phrases) <= PHRASE_LIMIT, "a log keeps one line for each phrase");
