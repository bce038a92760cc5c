#include "fuzz.h"
#include "sweep/comparison.h"
#include "sweep/export.h"
#include "sweep/space.h"

/* The input is read as a sweep.json, and as a file of shapes. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = fuzz_file("input", data, size);
    struct error err;
    const struct space_spec spec = {.shapes_file = path};
    AUTO_SPACE space = {0};
    if (space_read(&spec, &space, &err))
        FUZZ_REQUIRE(space_find_shapes(&space, &err) && space.shapes.count);

    AUTO_SWEEP_RESULT result = {0};
    AUTO_SWEEP_COMPARISON comparison = {0};
    if (!sweep_result_read(path, &result, &err))
        return 0;
    const struct sweep_result *members[] = {&result, &result};
    AUTO_PAGE page = page_open(NULL, PAGE_HTML);
    view_sweep(&page, &result, true);
    view_sweep_group(&page, &(sweep_group){members, 2, 0});
    if (sweep_comparison_make(&comparison, &result, &result, NULL, &err))
        view_sweep_comparison(&page, &comparison);
    json_decref(sweep_result_to_json(&result, false));
    return 0;
}
