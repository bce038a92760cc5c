/* Valgrind's callgrind counts a host program's instructions. With a filter, a first run finds the functions. */
#include "backend/callgrind/callgrind.h"
#include "backend/kit/platforms/platforms.h"

#include "backend/kit/snapshot.h"

#include <signal.h>

#define CACHE_OPTION(name, field, which, geometry)                                                                     \
    OPTION_TEXT(name, struct callgrind_options, field, "BYTES,WAYS,LINE", "the simulated " which,                      \
                .fallback = (geometry), .yields = true)

static const struct option_row option_rows[] = {
    OPTION_CHOICE("callgrind-children", struct callgrind_options, children, "auto|yes|no",
                  "follow the programs that the program starts; auto does for scripts and the system's own programs",
                  .fallback = "auto", .yields = true),
    CACHE_OPTION("callgrind-i1", instruction_cache, "first-level instruction cache", "32768,8,64"),
    CACHE_OPTION("callgrind-d1", data_cache, "first-level data cache", "32768,8,64"),
    CACHE_OPTION("callgrind-ll", last_cache, "last-level cache", "8388608,16,64"),
    {0},
};

const struct backend callgrind_backend = {
    .name = "callgrind",
    .title = "Valgrind callgrind",
    .ranking_caveat =
        "Callgrind ranks instructions, not time, and fewer can take longer; BACKEND perf ranks by the clock.",
    .is_host_default = true,
    .platform = &host_platform,
    .build = &callgrind_build_rules,
    .absent_features = callgrind_absent_features,
    .offer_is_stable = true,
    .option_rows = option_rows,
    .options_size_bytes = sizeof(struct callgrind_options),
    .findings = &callgrind_findings_type,
    .reuse_variables =
        TEXT_LIST("VALGRIND_LIB", "GLIBC_TUNABLES", "MALLOC_*", "OMP_*", "GOMP_*", "KMP_*", "*_NUM_THREADS"),
    .saved_variables = TEXT_LIST("VALGRIND_LIB"),
    /* After SIGTERM callgrind still writes its dump; after SIGKILL it leaves an empty file. */
    .stop_signal = SIGTERM,
    .grace_seconds = 5,
    .locate = callgrind_locate,
    .probe = callgrind_probe,
    .survey = callgrind_survey,
    .plan = callgrind_plan,
    .invoke = callgrind_invoke,
    .finish = callgrind_finish,
    .judge = callgrind_judge,
    .recognise = callgrind_recognise,
    .read = callgrind_read,
    .classify = snapshot_classify,
    .examine = callgrind_examine,
};
