/* What the profiler's log lines mean. It exits 0 after almost any failure, so they are the only account of a run. */
#include "backend/msprof/symptoms.h"

#define ROW(...)                                                                                                       \
    {                                                                                                                  \
        __VA_ARGS__                                                                                                    \
    }
#define REFUSAL(text, cause, remedy) ROW(text, cause, remedy, .effect = SYMPTOM_HOPELESS)
#define NO_SIMULATOR(text) REFUSAL(text, "no simulator library could be loaded", "name one with --soc-version")
#define NO_TOOLKIT(text) REFUSAL(text, "the toolkit's environment is not set", REMEDY_TOOLKIT)
#define BAD_OUTPUT(text)                                                                                               \
    REFUSAL(text, "the profiler will not write to the output folder",                                                  \
            "choose an --output that you own, reached by no link, and that only you can write")
#define BAD_COMMAND(text, cause) REFUSAL(text, cause, "drop or correct that option; `doctor` lists what is offered")
/* TimelineDetail starts a program of the toolkit's, which simulates the captured kernel. */
#define OWN_LAUNCHER "<Launch>"
#define RUN_ALONE "run the program alone with the same arguments and folder, and mend that first"
#define REPLAYS_MAY_FAIL                                                                                               \
    "; if it passes alone, note that warm-up and replay run the kernel again on the same memory: "                     \
    "--allow-program-failure keeps the data, as partial"
#define LOST_DURATION(text)                                                                                            \
    ROW(text, "the kernel's duration was lost", REMEDY_IDLE, .effect = SYMPTOM_LIMITS, .blocks = REPLAYED_BLOCKS)
#define LOST_ROUND(...)                                                                                                \
    ROW(__VA_ARGS__, .cause = "a replay round was lost, and the profiler wrote zeros for its counters",                \
        .remedy = REMEDY_IDLE, .effect = SYMPTOM_SPOILS, .blocks = REPLAYED_BLOCKS)
#define NO_KERNEL(text)                                                                                                \
    ROW(text, "no kernel was captured",                                                                                \
        "check that the program launches one and is linked dynamically, then --launch-skip-before-match and --mstx",   \
        .effect = SYMPTOM_EMPTIES)

const struct symptom msprof_symptoms[] = {
    REFUSAL("Can't find valid libascend_hal.so", "no Ascend driver was found on LD_LIBRARY_PATH", REMEDY_DRIVER),
    REFUSAL(PHRASE_UNSUPPORTED, "the profiler does not support this chip",
            "use a 310P, A2, A3 or 950 device, or --simulator"),
    NO_TOOLKIT(PHRASE_NO_WORKER),
    NO_TOOLKIT("get simulators from ascend path failed"),
    NO_SIMULATOR("Failed to load simulator so"),
    NO_SIMULATOR("Failed to load so libruntime_camodel.so"),
    BAD_COMMAND("Invalid metric options!", "this release of the profiler does not know a metric"),
    BAD_COMMAND(PHRASE_WRONG_CHIP, "a metric or option is not for this chip"),
    BAD_COMMAND("maybe in wrong run mode", "a metric or option is not for this mode (device or simulator)"),
    BAD_COMMAND("unexpected argument", "this release of the profiler does not know an option"),
    BAD_COMMAND(" miss value", "an option reached the profiler without its value"),
    REFUSAL("is not exist or not executable", "the profiler cannot find or execute the program",
            "check --app and its owner-execute bit"),
    REFUSAL("posix_spawnp failed", "the program is not a runnable image",
            "check that it is built for this machine; a script needs a #! line"),
    BAD_OUTPUT("soft link is not supported for output dir"),
    BAD_OUTPUT("output dir is not writable"),
    BAD_OUTPUT(PHRASE_WRITABLE),
    BAD_OUTPUT(PHRASE_FOREIGN),
    REFUSAL("[ERROR] Mkdir [", "the profiler cannot create its output", "check the space and permissions of --output"),
    BAD_COMMAND("Use msprof op --help", "the profiler refused the command"),

    /* The program goes on and ends well, so this alone is hopeless without being a refusal. */
    {"failed to create memory snapshot",
     "kernel replay first copies all of the program's device memory, and the device has no room for the copy",
     "use --replay-mode application, or shrink the case", .effect = SYMPTOM_HOPELESS | SYMPTOM_FAILS},
    {PHRASE_SIMULATOR_TIMEOUT,
     "the simulation was stopped at its time limit, so its figures cover only the kernel's start",
     "raise --simulator-timeout, or shrink the case", .effect = SYMPTOM_STOPS},
    {"The process is manually stopped", "the program was interrupted, so its data is incomplete",
     "run again and let it finish", .effect = SYMPTOM_STOPS},
    {"Profiling channel start failed", "the device's counters are busy",
     "wait for the other profiler on this device, or pick another with --device", .effect = SYMPTOM_FAILS},
    {"Kernel run on device", "the kernel faulted, or a replay took over 10 s",
     "check the kernel alone, or shrink the case", .effect = SYMPTOM_FAILS},
    {"Child process exited with", "the program failed", RUN_ALONE REPLAYS_MAY_FAIL, .effect = SYMPTOM_STOPS,
     .prefix = "[WARN]", .unless = OWN_LAUNCHER},
    {"Child process killed by signal", "the program crashed", RUN_ALONE, .effect = SYMPTOM_STOPS, .prefix = "[WARN]",
     .unless = OWN_LAUNCHER},
    {"No profiling data matched --kernel-name", "--kernel-name matched no kernel",
     "`msopprof-collect kernels` lists the names", .effect = SYMPTOM_MISSES},
    NO_KERNEL("Profiling results are empty"),
    NO_KERNEL("No profiling data dumped"),

    {"Analyzing kernel data failed", "a launch came back with no counters", REMEDY_IDLE, .effect = SYMPTOM_SPOILS,
     .blocks = REPLAYED_BLOCKS},
    {PHRASE_LAUNCHES_FAILED, "a launch came back with no counters", REMEDY_IDLE, .effect = SYMPTOM_SPOILS,
     .blocks = REPLAYED_BLOCKS, .prefix = "[WARN]"},
    LOST_ROUND("Some indicators of ["),
    /* The start of such a line, whose end a long path pushes past the profiler's limit. Without L2Cache.bin, only a
     * count of evictions is lost. */
    LOST_ROUND("Access profiling data file [", .unless = "/L2Cache.bin]"),
    LOST_DURATION("duration.bin] failed"),
    LOST_DURATION("[Task Duration] failed"),

    {"TimelineDetail data collection failed",
     "TimelineDetail cannot replay this program's kernel: it works only for a framework's single-operator calls",
     "use --simulator for an instruction timeline", .effect = SYMPTOM_PREVENTS, .blocks = SIMULATED_BLOCKS},
    {"kernel missed debug_line information", "the kernel has no line table", REMEDY_LINES, .effect = SYMPTOM_EXPLAINS,
     .blocks = SOURCE_BLOCKS},
    {"no $ASCEND_HOME_PATH env set", "ASCEND_HOME_PATH is not set", REMEDY_TOOLKIT, .effect = SYMPTOM_EXPLAINS,
     .blocks = SOURCE_BLOCKS | TRACE_BLOCKS},
    {"Child process ", "one of the toolkit's programs failed",
     "put its bisheng-tune, llvm-objdump, llvm-objcopy and ld.lld on PATH", .effect = SYMPTOM_EXPLAINS,
     .blocks = SOURCE_BLOCKS | TRACE_BLOCKS | BLOCK_BIT(BLOCK_MEMORY_DETAIL), .prefix = "[ERROR]"},
    {"Generate hot spot function failed", "the profiler could not map costs to lines",
     "compile the kernel with -g, put the toolkit's programs on PATH, and use a writable working folder",
     .effect = SYMPTOM_EXPLAINS, .blocks = SOURCE_BLOCKS},
    {"have more than 1024 instructions", "the timeline ran out of marks",
     "trace fewer pipes with --instr-timeline-pipe", .effect = SYMPTOM_LIMITS,
     .blocks = BLOCK_BIT(BLOCK_INSTRUCTION_TIMELINE)},
    /* All blocks, so that none of them keeps the pass and its doubt for a later run. */
    {PHRASE_WARM_CACHE, "the L2 cache could not be cleared, so the kernel was timed on a warm cache", REMEDY_IDLE,
     .effect = SYMPTOM_LIMITS},
    {PHRASE_LOW_CLOCK, "the clock was below its rated speed, so times are inflated", "raise --warm-up",
     .effect = SYMPTOM_WARNS},
    {"may lose dynamic instrumentation data",
     "the kernel has more blocks than the profiler can instrument, so source lines, timelines, memory detail and the "
     "roofline may be incomplete",
     "measure with a smaller block dim to see them whole", .effect = SYMPTOM_WARNS,
     .blocks = SOURCE_BLOCKS | TRACE_BLOCKS | BLOCK_BIT(BLOCK_MEMORY_DETAIL) | BLOCK_BIT(BLOCK_ROOFLINE)},
    {0},
};
