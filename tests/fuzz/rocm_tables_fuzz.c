#include "backend/driver.h"
#include "fuzz.h"

/* The same bytes as a database, and as a CSV file that only its header can tell. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error err;
    const struct backend *backend = backend_find("rocprofv3", &err);
    struct native native = {.path = fuzz_file("input.csv", data, size), .blocks = BLOCK_ALL};
    AUTO_PROFILE profile = backend_read(backend, native, NULL, &err);
    FUZZ_REQUIRE(!profile || profile->kernels.count);
    return 0;
}
