/* What the counts suggest. */
#include "backend/callgrind/read/launch.h"

#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>

/* Shares of the estimated cycles. */
#define WORTH_ADVICE 0.10
#define DOMINANT 0.40

/* A start from empty caches is most of the cost of any launch this short. */
enum { SHORT_LAUNCH_INSTRUCTIONS = 10000 };

static const struct cost_cause {
    unsigned events;
    unsigned cycles;
    unsigned out_of;
    const char *verdict;
    const char *finding;
    const char *remedy;
} causes[] = {
    {EVENTS_L1_DATA_MISSES, L1_MISS_CYCLES, EVENTS_ACCESSES, "cache bound (simulated)",
     "of data accesses miss the L1 cache",
     "Walk memory in the order it is laid out, or work on tiles that fit the cache."},
    {EVENTS_LL_DATA_MISSES, LL_MISS_CYCLES, EVENTS_ACCESSES, "memory bound (simulated)",
     "of data accesses miss the last-level cache",
     "Use data again while it is cached, or make it smaller. If these are first touches, measure a later launch."},
    {EVENTS_MISPREDICTIONS, MISPREDICTION_CYCLES, EVENTS_BRANCHES, "branch bound (simulated)",
     "of branches are mispredicted",
     "Sort the data, or compute both sides and select; real processors predict better than the simulation."},
    {EVENT_BIT(EVENT_L1_FETCH_MISSES), L1_MISS_CYCLES, EVENT_BIT(EVENT_INSTRUCTIONS), "fetch bound (simulated)",
     "of instruction fetches miss the L1 cache", "Inline and unroll less, so that the hot code fits the cache."},
};

struct weighed_cause {
    const struct cost_cause *cause;
    double share;
};

static int compare_shares(const void *left, const void *right)
{
    const struct weighed_cause *a = left;
    const struct weighed_cause *b = right;
    return a->share != b->share ? (a->share < b->share ? 1 : -1) : (int)(a->cause - b->cause);
}

/* ", 97% of them at a.c:12": the line with most of the events, or else the function. */
static char *describe_worst_place(const struct costs *costs, unsigned events)
{
    const struct costs_line *worst_line = NULL;
    const struct costs_function *worst_function = NULL;
    double line_count = 0;
    double function_count = 0;
    VECTOR_EACH (counts, &costs->line_counts) {
        if (counts_sum(counts, events) > line_count) {
            line_count = counts_sum(counts, events);
            worst_line = &costs->lines.items[counts - costs->line_counts.items];
        }
    }
    VECTOR_EACH (function, &costs->functions)
        if (counts_sum(&function->self, events) > function_count)
            function_count = counts_sum(&(worst_function = function)->self, events);
    double total = counts_sum(&costs->total, events);
    if (worst_line && line_count >= function_count / 4)
        return xasprintf(", %.0f%% of them at %s:%ld", 100 * line_count / total, path_name(worst_line->file),
                         worst_line->number);
    return worst_function ? xasprintf(", %.0f%% of them in %.120s", 100 * function_count / total, worst_function->name)
                          : xstrdup("");
}

static void advise_on_causes(struct profile *profile, struct kernel *kernel, const struct costs *costs)
{
    const struct counts *total = &costs->total;
    struct weighed_cause weighed[ARRAY_SIZE(causes)];
    for (size_t i = 0; i < ARRAY_SIZE(causes); i++)
        weighed[i] = (struct weighed_cause){&causes[i], causes[i].cycles * counts_sum(total, causes[i].events) /
                                                            counts_estimate_cycles(total)};
    sort_array(weighed, ARRAY_SIZE(weighed), sizeof(*weighed), compare_shares);
    kernel->limiter.verdict =
        weighed[0].share >= DOMINANT ? weighed[0].cause->verdict : "instruction bound (simulated)";
    for (size_t i = 0; i < ARRAY_SIZE(weighed) && weighed[i].share >= WORTH_ADVICE; i++) {
        const struct cost_cause *cause = weighed[i].cause;
        if (counts_sum(total, cause->out_of) <= 0)
            continue;
        AUTO_FREE char *place = describe_worst_place(costs, cause->events);
        AUTO_FREE char *text = xasprintf("In the simulation, %.3g%% %s%s. %s",
                                         100 * counts_sum(total, cause->events) / counts_sum(total, cause->out_of),
                                         cause->finding, place, cause->remedy);
        text_list_add(profile, &kernel->advice, text);
    }
}

static void advise_on_functions(struct profile *profile, struct kernel *kernel, const struct costs *costs)
{
    static const char *const allocator[] = {
        "malloc*",    "free",          "calloc",           "realloc", "_int_malloc*",
        "_int_free*", "operator new*", "operator delete*", NULL};
    double total = (double)costs->total.of[EVENT_INSTRUCTIONS];
    double allocating = 0;
    double loading = 0;
    VECTOR_EACH (function, &costs->functions) {
        double cost = (double)function->self.of[EVENT_INSTRUCTIONS];
        if (cost < total / 1000)
            continue;
        allocating += text_matches_any(function->name, allocator) ? cost : 0;
        loading += text_starts_with(path_name(function->object), "ld-") ? cost : 0;
        bool is_tiny = function->calls >= 1000 && !function->return_lost &&
                       (double)function->inclusive < 30 * (double)function->calls;
        if (is_tiny && cost >= total * WORTH_ADVICE && cost < total && object_is_own(function->object)) {
            AUTO_FREE char *text =
                xasprintf("%.120s is called %.0f times, for %.0f instructions a call. Let the compiler inline it.",
                          function->name, (double)function->calls, cost / (double)function->calls);
            text_list_add(profile, &kernel->advice, text);
        }
    }
    AUTO_FREE char *heap =
        xasprintf("The allocator runs %.0f%% of the instructions. Allocate once, outside the hot code.",
                  100 * allocating / total);
    AUTO_FREE char *loader = xasprintf("Loading the program takes %.0f%% of the instructions. Name a function with "
                                       "--kernel-name, or give the program more work.",
                                       100 * loading / total);
    if (allocating >= total * WORTH_ADVICE)
        text_list_add(profile, &kernel->advice, heap);
    if (loading >= total * DOMINANT)
        text_list_add(profile, &kernel->advice, loader);
}

void callgrind_advise(struct profile *profile, struct kernel *kernel, const struct costs *costs)
{
    uint64_t instructions = costs->total.of[EVENT_INSTRUCTIONS];
    if (!instructions)
        return;
    if (costs->events == EVENTS_ALL && instructions >= SHORT_LAUNCH_INSTRUCTIONS)
        advise_on_causes(profile, kernel, costs);
    advise_on_functions(profile, kernel, costs);
    if (kernel->advice.count || !kernel->limiter.verdict)
        return;
    AUTO_FREE char *place = describe_worst_place(costs, EVENT_BIT(EVENT_INSTRUCTIONS));
    AUTO_FREE char *text = xasprintf("The simulated caches and branches cost little. What remains is the instructions"
                                     "%s: do less there, or have it vectorised.",
                                     place);
    text_list_add(profile, &kernel->advice, text);
}
