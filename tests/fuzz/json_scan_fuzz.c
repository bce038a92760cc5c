#include "fuzz.h"
#include "lib/json_oracle.h"

static void compare(const char *file, size_t length, size_t padding)
{
    AUTO_CLOSE int descriptor = open(fuzz_file("input.json", file, length), O_RDONLY | O_CLOEXEC);
    const char *difference = oracle_compare(descriptor, length, file + padding, length - padding);
    if (difference)
        fprintf(stderr, "%s\n", difference);
    FUZZ_REQUIRE(!difference);
}

/* A first byte below the space is no JSON; it says how far into the rest the window's edge falls. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0 || data[0] >= ' ') {
        compare((const char *)data, size, 0);
        return 0;
    }
    size_t padding = JSON_SCAN_WINDOW_BYTES - data[0];
    AUTO_FREE char *file = memset(xmalloc(padding + size), ' ', padding);
    memcpy(file + padding, data + 1, size - 1);
    compare(file, padding + size - 1, padding);
    return 0;
}
