#include "backend/callgrind/read/habits.h"

#include "base/strvec.h"
#include "base/text.h"

bool habit_reads_clock(const struct costs *costs)
{
    static const char *const clocks[] = {"*clock_gettime*", "*gettimeofday*", "time", "*time_syscall",
                                         "getrusage",       "times",          NULL};
    return costs_has_function(costs, clocks, NULL);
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
