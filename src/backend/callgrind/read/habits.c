#include "backend/callgrind/read/habits.h"

#include "base/strvec.h"
#include "base/text.h"

/* The loader runs a function called `gettimeofday` to choose the real one, for any library that merely refers to it, as
 * libstdc++ does. Where the C library has line tables, the real one has a name too. */
static bool is_only_resolved(const struct costs *costs, uint32_t function)
{
    bool is_resolved = false;
    VECTOR_EACH (call, &costs->calls) {
        if (call->callee != function)
            continue;
        if (!text_starts_with(costs->functions.items[call->caller].name, "_dl_relocate_object"))
            return false;
        is_resolved = true;
    }
    return is_resolved && costs->functions.items[function].file;
}

bool habit_reads_clock(const struct costs *costs)
{
    static const char *const clocks[] = {"*clock_gettime*", "*gettimeofday*", "time", "*time_syscall",
                                         "getrusage",       "times",          NULL};
    for (uint32_t i = 0; i < costs->functions.count; i++)
        if (text_matches_any(costs->functions.items[i].name, clocks) && !is_only_resolved(costs, i))
            return true;
    return false;
}

bool habit_forks(const struct costs *costs, const bool *among)
{
    static const char *const forking[] = {"fork", "_Fork", "__fork", "__libc_fork", NULL};
    return costs_has_function(costs, forking, among);
}

bool habit_starts_processes(const struct costs *costs, const bool *among)
{
    static const char *const spawning[] = {"posix_spawn", "posix_spawn[p@]*", "__spawni*", "vfork", "__vfork", NULL};
    return habit_forks(costs, among) || costs_has_function(costs, spawning, among);
}

const char *habit_calibration_doubt(const struct costs *costs, const char *command)
{
    static const char *const running[] = {"benchmark::State::StartKeepRunning(*", NULL};
    static const char *const fixing[] = {"benchmark::*Benchmark::Iterations(*", NULL};
    AUTO_STRVEC words = {0};
    strvec_split(&words, command ? command : "", " ");
    bool fixed = costs_has_function(costs, fixing, NULL);
    VECTOR_EACH (word, &words)
        fixed |= text_matches(*word, "--benchmark_min_time=*x");
    if (fixed || !costs_has_function(costs, running, NULL))
        return NULL;
    return "Google Benchmark chose the number of iterations by the clock, so the counts do not show the work; fix it "
           "with ->Iterations(N), or with --benchmark_min_time=Nx from its version 1.8";
}
