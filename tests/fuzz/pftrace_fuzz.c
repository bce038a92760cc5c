#include "backend/rocprofv3/read/read.h"
#include "fuzz.h"
#include "profile/detail.h"

#include <string.h>

static void check_span(const struct span *span, void *context)
{
    FUZZ_REQUIRE(span->duration_us >= 0 && *span->group && *span->lane);
    *(size_t *)context += strlen(span->name) + 1;
}

/* Whatever is read has a launch, and figures that agree with each other. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct native native = {.path = fuzz_file("input.pftrace", data, size), .blocks = BLOCK_ALL};
    AUTO_PROFILE profile = profile_new("rocprofv3");
    struct error err = {0};
    if (!rocprofv3_read(&native, profile, &err)) {
        FUZZ_REQUIRE(*err.message);
        return 0;
    }
    profile_finish(profile);
    FUZZ_REQUIRE(profile->kernels.count);
    VECTOR_EACH (kernel, &profile->kernels) {
        double median = metric_spread(metric_find(&(*kernel)->metrics, "duration_us")).median;
        FUZZ_REQUIRE(median >= metric_spread(metric_find(&(*kernel)->metrics, "min_duration_us")).median);
        FUZZ_REQUIRE(median <= metric_spread(metric_find(&(*kernel)->metrics, "max_duration_us")).median);
    }
    FUZZ_REQUIRE(metric_spread(metric_find(&profile->metrics, "device_idle_us")).median >= 0);
    size_t span_bytes = 0;
    AUTO_DETAIL detail = {.wanted = DETAIL_ALL, .visit_span = check_span, .context = &span_bytes};
    detail_load(&profile->sources, &detail);
    FUZZ_REQUIRE(span_bytes);
    return 0;
}
