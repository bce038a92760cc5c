#include "backend/callgrind/read/inlined.h"
#include "backend/kit/user_lines.h"
#include "backend/perf/execs.h"
#include "backend/perf/read/read.h"
#include "backend/perf/read/selection.h"
#include "fuzz.h"
#include "profile/detail.h"

#include <string.h>

/* Whatever is tallied must be read back. */
static void read_as_script(const char *path, const char *kernel_name)
{
    struct error err;
    AUTO_SCRIPT script = {0};
    AUTO_SAMPLE_TALLY tally = {0};
    AUTO_SAMPLE_TALLY again = {0};
    AUTO_FREE char *saved = path_join(fuzz_folder(), "tally");
    if (script_read(path, "clock", &script, &err) && selection_apply(&script, kernel_name, 499, &tally, &err))
        FUZZ_REQUIRE(sample_tally_write(&tally, saved, &err) && sample_tally_read(saved, &again, &err));
}

/* One object can hold the keys of all four files. */
static void read_as_pass(const uint8_t *data, size_t size)
{
    static const char *const names[] = {SUBJECT_FILE, TIMES_FILE, SAMPLED_TIMES_FILE, TALLY_FILE, "inlined_lines.json"};
    for (size_t i = 0; i < ARRAY_SIZE(names); i++)
        fuzz_file(names[i], data, size);
    AUTO_INTERN files = {0};
    AUTO(inlined_release) struct inlined_lines inlined = {0};
    inlined_load(fuzz_folder(), &files, &inlined);
    struct error err;
    AUTO_PROFILE profile = profile_new("perf");
    if (!perf_read(&(struct native){.path = fuzz_folder(), .blocks = BLOCK_ALL}, profile, &err))
        return;
    profile_finish(profile);
    AUTO_DETAIL detail = {.wanted = DETAIL_ALL};
    detail_load(&profile->kernels.items[0]->launches.items[0].sources, &detail);
    FUZZ_REQUIRE(detail.lines.count == profile->kernels.items[0]->lines.count);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size && *data == '{') {
        read_as_pass(data, size);
        return 0;
    }
    const char *path = fuzz_file("script", data, size);
    read_as_script(path, NULL);
    read_as_script(path, "k*|f");
    AUTO_FREE char *copy = memcpy(xcalloc(size + 1, 1), data, size);
    execs_edit(copy, size);
    struct code_place places[] = {{.address = 0x10}, {.address = 0x20}};
    AUTO(arena_release) struct arena arena = {0};
    user_lines_parse(copy, places, ARRAY_SIZE(places), &arena);
    return 0;
}
