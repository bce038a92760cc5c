#include "backend/callgrind/build.h"
#include "backend/callgrind/dump_set.h"
#include "backend/callgrind/judge.h"
#include "backend/callgrind/machine.h"
#include "backend/callgrind/passes.h"
#include "backend/callgrind/read.h"
#include "backend/callgrind/snapshot.h"

#include <signal.h>

const struct backend callgrind_backend = {
    .name = "callgrind",
    .title = "Valgrind callgrind",
    .is_host_default = true,
    .build = &callgrind_build_rules,
    .absent_features = callgrind_absent_features,
    .offer_is_stable = true,
    .option_rows = callgrind_option_rows,
    .options_size_bytes = sizeof(struct callgrind_options),
    .reuse_variables = (const char *const[]){"VALGRIND_LIB", "GLIBC_TUNABLES", "MALLOC_*", "OMP_*", "GOMP_*", "KMP_*",
                                             "*_NUM_THREADS", NULL},
    .saved_variables = (const char *const[]){"VALGRIND_LIB", NULL},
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
