#include "backend/callgrind/callgrind.h"
#include "fuzz.h"
#include "profile/detail.h"

static void read_as_result(const char *path)
{
    struct error err;
    AUTO_PROFILE profile = profile_new("callgrind");
    if (!callgrind_read(&(struct native){.path = path, .blocks = BLOCK_ALL}, profile, &err))
        return;
    profile_finish(profile);
    FUZZ_REQUIRE(profile->kernels.count == 1 && profile->kernels.items[0]->launches.count == 1);
    AUTO_DETAIL detail = {.wanted = DETAIL_ALL};
    detail_load(&profile->kernels.items[0]->launches.items[0].sources, &detail);
    FUZZ_REQUIRE(detail.lines.count == profile->kernels.items[0]->lines.count);
}

/* The command line serves as the filter, so that it is fuzzed too. */
static void read_as_discovery(const char *path)
{
    struct error err;
    AUTO_DUMP_SET dumps = {0};
    dump_set_find(path, &dumps);
    AUTO_SELECTION selection = {0};
    if (dumps.count && dumps.items[0].header.command)
        discovery_select(&dumps, &(struct capture){.kernel_name = dumps.items[0].header.command},
                         dumps.items[0].header.part > 1, &selection, &err);
}

static void read_in_scopes(const char *path)
{
    const struct scope scopes[] = {{.without_startup = true},
                                   {.by_address = true, .roots = TEXT_LIST("int ns::sum<int>(int*) [clone .isra.0]")}};
    for (size_t i = 0; i < ARRAY_SIZE(scopes); i++) {
        struct error err;
        struct scope_outcome outcome;
        AUTO_COSTS costs = {.wants_lines = true, .wants_calls = true};
        if (scope_read(path, &scopes[i], &costs, &outcome, &err))
            FUZZ_REQUIRE(costs.total.of[EVENT_INSTRUCTIONS] == outcome.dump.total.of[EVENT_INSTRUCTIONS]);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = fuzz_file("callgrind.out", data, size);
    read_as_result(path);
    read_as_discovery(path);
    read_in_scopes(path);
    return 0;
}
