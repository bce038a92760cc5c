#include "backend/perf/counters.h"

#include <linux/perf_event.h>
#include <math.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

const struct counter_event hardware_events[COUNTER_COUNT] = {
    {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},          {PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    {PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS}, {PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
    {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES},
};

/* A counter that takes turns with others is scaled up. One that saw less than this of the run, as when the program ran
 * on another kind of core, says too little. */
static const double LEAST_COUNTED_PART = 0.5;

bool counters_open(struct counters *counters, const struct counter_event events[COUNTER_COUNT], pid_t process)
{
    bool any = false;
    for (size_t i = 0; i < COUNTER_COUNT; i++) {
        struct perf_event_attr attributes = {
            .type = events[i].type,
            .size = sizeof(attributes),
            .config = events[i].config,
            .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
            .disabled = 1,
            .inherit = 1,
            .exclude_kernel = 1,
            .exclude_hv = 1,
            .enable_on_exec = 1,
        };
        counters->descriptors[i] =
            (int)syscall(SYS_perf_event_open, &attributes, process, -1, -1, PERF_FLAG_FD_CLOEXEC);
        any |= counters->descriptors[i] >= 0;
    }
    return any;
}

void counters_close(struct counters *counters, double values[COUNTER_COUNT])
{
    for (size_t i = 0; i < COUNTER_COUNT; i++) {
        AUTO_CLOSE int descriptor = counters->descriptors[i];
        counters->descriptors[i] = -1;
        struct {
            uint64_t count;
            uint64_t enabled_ns;
            uint64_t running_ns;
        } reading = {0};
        /* Some virtual machines offer counters that stay at 0. */
        bool counted = descriptor >= 0 && read(descriptor, &reading, sizeof(reading)) == (ssize_t)sizeof(reading) &&
                       reading.count && reading.running_ns;
        double part = counted ? (double)reading.running_ns / (double)reading.enabled_ns : 0;
        values[i] = part >= LEAST_COUNTED_PART ? round((double)reading.count / part) : (double)NAN;
    }
}

bool counters_exist(void)
{
    struct counters counters;
    double values[COUNTER_COUNT];
    bool any = counters_open(&counters, hardware_events, 0);
    counters_close(&counters, values);
    return any;
}
