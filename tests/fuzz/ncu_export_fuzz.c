#include "backend/ncu/read/export.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error err;
    const char *path = fuzz_file("export.csv", data, size);
    AUTO_FCLOSE FILE *page = fopen("/dev/null", "we");
    FUZZ_REQUIRE(ncu_export_write_raw(path, page, &err) == ncu_export_write_rules(path, page, &err));
    return 0;
}
