/* msprof exits 0 after the program or its own exporter has crashed, and says so only among the program's output. */
#include "backend/msprof_task/msprof_task.h"

#include "base/text.h"

#include <string.h>

#define REMEDY_PYTHON "check that python3 on PATH is 3.7.5 or later and has the toolkit's packages"

static const struct symptom symptoms[] = {
    {"Argument --aic-metrics", "this chip or release lacks the group of counters",
     "choose another with --aic-metrics; a 310P has no L2Cache, and MemoryAccess needs an A2 or A3",
     .effect = SYMPTOM_HOPELESS},
    {"is writable by ", "msprof refuses a folder or a program that others can write", "run `chmod go-w` on it",
     .effect = SYMPTOM_HOPELESS, .prefix = "[ERROR]"},
    {"Argument --", "msprof refused its command", "it may be a release older than these options",
     .effect = SYMPTOM_HOPELESS, .prefix = "[ERROR]"},
    {"No analysis script found", "the toolkit lacks msprof's exporter", "install the whole CANN toolkit",
     .effect = SYMPTOM_HOPELESS},
    {"An exception has occurred in process App", "the program failed or crashed",
     "the text after `return code` is that of an errno with the number of its exit status or signal; run it alone",
     .effect = SYMPTOM_STOPS},
    {"An exception has occurred in process Export", "msprof's exporter failed", REMEDY_PYTHON, .effect = SYMPTOM_FAILS},
    {"Failed to find profiling data", "no data: the program ended early or never used the device",
     "check that it launches a kernel, and that it does not start torch_npu's profiler itself",
     .effect = SYMPTOM_EMPTIES},
    {"Running profiling failed", "msprof failed", "see its log, and check that no other capture uses the device",
     .effect = SYMPTOM_EMPTIES},
    {0},
};

/* The program's output may have left the line unfinished, so a message can start anywhere in it. */
static void read_line(struct symptom_scan *scan, char *line, size_t length)
{
    static const char *const levels[] = {"[ERROR] ", "[WARNING] ", "[INFO] "};
    for (size_t i = 0; i < ARRAY_SIZE(levels); i++) {
        const char *message = strstr(line, levels[i]);
        if (!message)
            continue;
        size_t rest = length - (size_t)(message - line);
        symptoms_match(scan, message, rest);
        if (!text_starts_with(message, "[INFO]"))
            verdict_add_warning(scan->verdict, message, rest);
        return;
    }
}

void msprof_task_scan_log(const struct run *run, struct verdict *verdict, struct symptom_scan *scan)
{
    *scan = (struct symptom_scan){.symptoms = symptoms, .mark = '[', .read_line = read_line, .verdict = verdict};
    symptoms_scan_file(scan, run->stdout_path);
    symptoms_scan_file(scan, run->stderr_path);
}
