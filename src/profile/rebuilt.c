#include "profile/rebuilt.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

/* Two builds lie at different paths, which moves a whole program's count a little. Sampling slows a timed kernel. */
static const double EXACT_TOLERANCE = 0.01;
static const double TIMED_TOLERANCE = 0.5;

static char *compare_kernels(const struct profile *shipped, const struct kernel *own, const struct kernel *rebuilt)
{
    if (own->launch_count != rebuilt->launch_count)
        return xasprintf("the launch count of %s was %ld there, not %ld", own->name, rebuilt->launch_count,
                         own->launch_count);
    double wanted = kernel_total_cost(shipped, own);
    double found = kernel_total_cost(shipped, rebuilt);
    double tolerance = shipped->exact ? EXACT_TOLERANCE : TIMED_TOLERANCE;
    if (wanted <= 0 || found <= 0 || fmax(found, wanted) <= fmin(found, wanted) * (1 + tolerance))
        return NULL;
    return xasprintf("%s of %s was %.10g there, not %.10g", shipped->main_metric, own->name, found, wanted);
}

/* NULL if the two runs were alike. */
static char *find_difference(const struct profile *shipped, const struct profile *pass, bool code_differs)
{
    VECTOR_EACH (kernel, &pass->kernels) {
        const struct kernel *own = profile_find_twin(shipped, *kernel);
        char *difference = own ? compare_kernels(shipped, own, *kernel) : xasprintf("it launched %s", (*kernel)->name);
        if (difference)
            return difference;
    }
    VECTOR_EACH (kernel, &shipped->kernels)
        if (!profile_find_twin(pass, *kernel))
            return xasprintf("it did not launch %s", (*kernel)->name);
    if (pass->doubts.count && !shipped->doubts.count)
        return xstrdup(pass->doubts.items[0]);
    return code_differs ? xstrdup("its machine code is not the same") : NULL;
}

/* Without line tables, a profiler knows no function's file. */
static void name_files(const struct kernel *own, const struct kernel *rebuilt)
{
    AUTO_INTERN names = {0};
    AUTO_FREE const char **files = xcalloc(rebuilt->functions.count, sizeof(*files));
    VECTOR_EACH (function, &rebuilt->functions) {
        size_t known_count = names.keys.count;
        size_t index = intern_add_text(&names, function->name);
        files[index] = index == known_count ? function->file : NULL;
    }
    VECTOR_EACH (function, &own->functions) {
        size_t index = intern_find_text(&names, function->name);
        if (!function->file && index != INTERN_ABSENT)
            function->file = files[index];
    }
}

static void drop_figures(struct profile *pass, bool keeps_remarks)
{
    VECTOR_EACH (slot, &pass->kernels) {
        struct kernel *kernel = *slot;
        VECTOR_EACH (launch, &kernel->launches)
            launch->measures.count = 0;
        kernel->metrics.count = 0;
        kernel->functions.count = 0;
        kernel->limiter = (struct limiter){.percent = NAN};
        kernel->leads.count = 0;
        if (!keeps_remarks)
            kernel->remarks.count = 0;
    }
    pass->metrics.count = 0;
    pass->warnings.count = 0;
    pass->doubts.count = 0;
    pass->census.known = false;
    pass->census.kernels.count = 0;
    json_object_clear(pass->conditions);
}

void rebuilt_merge(struct profile *into, struct profile *pass, bool code_differs)
{
    if (!into->kernels.count) {
        profile_free(pass);
        return;
    }
    AUTO_FREE char *difference = find_difference(into, pass, code_differs);
    if (difference)
        profile_warn(into,
                     "the source lines may mislead: they come from the build with line tables, whose run differs from "
                     "the shipped program's (%s). The figures are not affected; DEBUG_INFO in-place gives both from "
                     "one run",
                     difference);
    VECTOR_EACH (kernel, &pass->kernels) {
        const struct kernel *own = profile_find_twin(into, *kernel);
        if (own)
            name_files(own, *kernel);
        if (own && !difference)
            findings_take_places(&own->leads, &(*kernel)->leads);
    }
    drop_figures(pass, !difference);
    profile_merge(into, pass, 0, MERGE_SUPPLEMENT);
}
