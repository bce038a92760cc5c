#include "backend/perf/perf.h"

#include "backend/perf/counters.h"
#include "base/environment.h"
#include "base/path.h"

static const struct profiler_check perf_check = {.name = "profiler",
                                                 .locate = perf_locate,
                                                 .missing_fix = PERF_INSTALL_FIX,
                                                 .probe = perf_probe,
                                                 .broken_status = "broken",
                                                 .broken_fix = PERF_INSTALL_FIX};

void perf_examine(const struct job *job, const char *requested, check_list *checks)
{
    AUTO_CHECKED_PROFILER perf = {0};
    if (!check_profiler(&perf_check, job, requested, &perf, checks))
        return;
    check_available(checks, "timing", "built in; it needs no perf");
    const char *obstacle = perf_sampling_obstacle(&perf.offer);
    if (obstacle)
        check_add(checks, "sampling", CHECK_NOTE, "missing", NULL, "no functions or lines, because %s", obstacle);
    else
        check_available(checks, "sampling", "%s sampled a trial program", perf.path);
    AUTO_FREE char *resolver = path_find_program("addr2line", environment_get(job->environment, "PATH"));
    if (!resolver)
        check_add(checks, "source_lines", CHECK_NOTE, "missing", "install binutils", "addr2line is not on PATH");
    if (counters_exist())
        check_available(checks, "hardware_counters", "the processor's counters can be read");
    else
        check_add(checks, "hardware_counters", CHECK_NOTE, "missing", NULL, GAP_NO_COUNTERS);
}
