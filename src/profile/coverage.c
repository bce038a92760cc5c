#include "profile/coverage.h"

#include "base/text.h"

static bool is_counted_as(const struct kernel *kernel, const struct launched_kernel *launched)
{
    if (kernel->symbol && launched->symbol)
        return text_equal(kernel->symbol, launched->symbol);
    return text_equal(kernel->name, launched->name) || text_equal(kernel->symbol, launched->name) ||
           text_equal(kernel->name, launched->symbol);
}

long profile_measured_launches(const struct profile *profile, const struct launched_kernel *launched)
{
    long count = 0;
    VECTOR_EACH (kernel, &profile->kernels)
        if (is_counted_as(*kernel, launched))
            count += (*kernel)->launch_count;
    return count;
}

struct coverage profile_coverage(const struct profile *profile)
{
    struct coverage coverage = {.launched = profile->census.known ? 0 : -1};
    VECTOR_EACH (kernel, &profile->kernels)
        coverage.measured += (*kernel)->launch_count;
    VECTOR_EACH (launched, &profile->census.kernels)
        coverage.launched += launched->count;
    if (coverage_is_partial(coverage))
        VECTOR_EACH (launched, &profile->census.kernels)
            coverage.unmeasured_kernels += launched->count && !profile_measured_launches(profile, launched);
    return coverage;
}

bool coverage_is_partial(struct coverage coverage)
{
    return coverage.launched > coverage.measured;
}
