/* The first byte chooses which file of a run the rest is. The table that the others go with is sound. */
#include "fuzz.h"

#include "backend/driver.h"
#include "profile/coverage.h"
#include "profile/detail.h"

#include <string.h>

static void visit_span(const struct span *span, UNUSED void *context)
{
    FUZZ_REQUIRE(span->name && span->duration_us >= 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"op_summary_1.csv", "msprof_1.json", "task_time_1.csv", "op_statistic_1.csv",
                                        "info.json.0"};
    static const char table[] = "Op Name,Task Type,Task Start Time(us),Task Duration(us)\nk,AI_CORE,1.5,2\n";
    if (!size)
        return 0;
    size_t choice = data[0] % ARRAY_SIZE(names);
    AUTO_FREE char *table_name = xasprintf("%zu/%s", choice, names[0]);
    AUTO_FREE char *name = xasprintf("%zu/%s", choice, names[choice]);
    fuzz_file(table_name, table, strlen(table));
    AUTO_FREE char *folder = path_parent(fuzz_file(name, data + 1, size - 1));

    struct error err = {0};
    const struct backend *backend = backend_find("msprof-task", &err);
    AUTO_STRVEC results = {0};
    backend->recognise(folder, &results);
    AUTO_PROFILE profile = backend_read(backend, (struct native){.path = folder, .blocks = BLOCK_ALL}, NULL, &err);
    FUZZ_REQUIRE(profile || (!choice && *err.message));
    if (!profile)
        return 0;
    struct coverage coverage = profile_coverage(profile);
    FUZZ_REQUIRE(coverage.measured == coverage.launched || !profile_is_sound(profile));
    AUTO_DETAIL detail = {.wanted = DETAIL_ALL, .visit_span = visit_span};
    detail_load(&profile->sources, &detail);
    return 0;
}
