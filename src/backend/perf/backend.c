/* Real time for host code. Our own stopwatch times plain runs; Linux perf, if it is there, samples further ones. */
#include "backend/kit/platforms/platforms.h"
#include "backend/perf/perf.h"

#include "backend/kit/snapshot.h"
#include "backend/perf/stopwatch.h"

static const struct option_row option_rows[] = {
    OPTION_INTEGER("perf-seconds", struct perf_options, seconds, "SECONDS", 0, 3600,
                   "how long each repeat may go on timing the program while its median is not steady", .fallback = "3",
                   .yields = true),
    OPTION_INTEGER("perf-samples", struct perf_options, samples, "N", 100, 100000,
                   "a short program is sampled again and again, until there are about so many samples",
                   .fallback = "2000", .yields = true),
    {0},
};

const struct backend perf_backend = {
    .name = "perf",
    .title = "The clock and Linux perf",
    .platform = &host_platform,
    .build = &perf_build_rules,
    .absent_features = perf_absent_features,
    .times_host = true,
    .option_rows = option_rows,
    .options_size_bytes = sizeof(struct perf_options),
    .reuse_variables = TEXT_LIST("GLIBC_TUNABLES", "MALLOC_*", "OMP_*", "GOMP_*", "KMP_*", "*_NUM_THREADS"),
    .locate = perf_locate,
    .probe = perf_probe,
    .plan = perf_plan,
    .invoke = perf_invoke,
    .assist = stopwatch_main,
    .finish = perf_finish,
    .judge = perf_judge,
    .recognise = perf_recognise,
    .read = perf_read,
    .classify = snapshot_classify,
    .examine = perf_examine,
};
