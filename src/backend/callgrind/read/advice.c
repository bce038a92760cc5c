/* Leads for the diagnosis, from what the profile does not keep: each line's misses, and each function's object. */
#include "backend/callgrind/read/launch.h"

#include "backend/kit/platforms/platforms.h"
#include "base/figure.h"
#include "base/path.h"
#include "base/text.h"
#include "profile/kernel_name.h"

#include <math.h>
#include <string.h>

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
    const char *remedy; /* the platform's */
} causes[] = {
    {EVENTS_L1_DATA_MISSES, L1_MISS_CYCLES, EVENTS_ACCESSES, "cache bound (simulated)",
     "of data accesses miss the L1 cache", "cache_misses"},
    {EVENTS_LL_DATA_MISSES, LL_MISS_CYCLES, EVENTS_ACCESSES, "memory bound (simulated)",
     "of data accesses miss the last-level cache", "cache_misses/last"},
    {EVENTS_MISPREDICTIONS, MISPREDICTION_CYCLES, EVENTS_BRANCHES, "branch bound (simulated)",
     "of branches are mispredicted, by a predictor simpler than a real one", "branch_misses"},
    {EVENT_BIT(EVENT_L1_FETCH_MISSES), L1_MISS_CYCLES, EVENT_BIT(EVENT_INSTRUCTIONS), "fetch bound (simulated)",
     "of instruction fetches miss the L1 cache", "icache_misses"},
};

/* A model's cycles and a count of instructions bound no time, so a lead has a share and no gain. */
static struct finding *add_lead(struct profile *profile, struct kernel *kernel, const char *name, const char *evidence,
                                double share)
{
    const struct remedy *remedy = platform_find_remedy(&host_platform, name);
    const char *rule = arena_copy_bytes(&profile->arena, name, strcspn(name, "/"));
    struct finding *lead = ARENA_PUSH(&profile->arena, &kernel->leads);
    *lead = (struct finding){rule, remedy->title, evidence, remedy->fix, NAN, round(share * 1e3) / 1e3, .line = -1};
    return lead;
}

/* The line with most of the events, or else the function. */
static void add_worst_place(struct arena *arena, const struct costs *costs, unsigned events, struct finding *lead)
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
    if (worst_line && line_count >= function_count / 4) {
        lead->evidence =
            arena_format(arena, "%s, %.0f%% of them on one line", lead->evidence, 100 * line_count / total);
        lead->file = arena_copy(arena, worst_line->file);
        lead->line = worst_line->number;
    } else if (worst_function) {
        AUTO_FREE char *name = kernel_name_brief(worst_function->name);
        lead->evidence =
            arena_format(arena, "%s, %.0f%% of them in %s", lead->evidence, 100 * function_count / total, name);
    }
}

static void advise_on_causes(struct profile *profile, struct kernel *kernel, const struct costs *costs)
{
    const struct counts *total = &costs->total;
    double highest = DOMINANT;
    kernel->limiter.verdict = "instruction bound (simulated)";
    for (const struct cost_cause *cause = causes; cause < causes + ARRAY_SIZE(causes); cause++) {
        double share = cause->cycles * counts_sum(total, cause->events) / counts_estimate_cycles(total);
        if (share >= highest) {
            highest = share;
            kernel->limiter.verdict = cause->verdict;
        }
        if (share < WORTH_ADVICE || counts_sum(total, cause->out_of) <= 0)
            continue;
        const char *evidence =
            arena_format(&profile->arena, "%.0f%% of the simulated cycles are lost because %.3g%% %s", 100 * share,
                         100 * counts_sum(total, cause->events) / counts_sum(total, cause->out_of), cause->finding);
        add_worst_place(&profile->arena, costs, cause->events,
                        add_lead(profile, kernel, cause->remedy, evidence, share));
    }
}

/* Code with no symbol is assembly, a stub or stripped, and is not the compiler's to inline. */
static bool can_be_inlined(const struct costs_function *function)
{
    return object_is_own(function->object) &&
           !text_matches_any(function->name, TEXT_LIST("0x*", "[?][?][?]*", "*@plt*"));
}

static void advise_on_functions(struct profile *profile, struct kernel *kernel, const struct costs *costs)
{
    struct arena *arena = &profile->arena;
    double total = (double)costs->total.of[EVENT_INSTRUCTIONS];
    double loading = 0;
    VECTOR_EACH (function, &costs->functions) {
        double cost = (double)function->self.of[EVENT_INSTRUCTIONS];
        if (cost < total / 1000)
            continue;
        loading += text_starts_with(path_name(function->object), "ld-") ? cost : 0;
        bool is_tiny = function->calls >= 1000 && !function->return_lost &&
                       (double)function->inclusive < 30 * (double)function->calls;
        if (!is_tiny || cost < total * WORTH_ADVICE || cost >= total || !can_be_inlined(function))
            continue;
        AUTO_FREE char *name = kernel_name_brief(function->name);
        add_lead(profile, kernel, "call_overhead",
                 arena_format(arena, "%s is called %s times, for %.0f instructions a call", name,
                              figure_exact((double)function->calls, NULL).text, cost / (double)function->calls),
                 cost / total);
    }
    if (loading >= total * DOMINANT)
        add_lead(profile, kernel, "launch_overhead/loader",
                 arena_format(arena, "loading the program takes %.0f%% of the instructions", 100 * loading / total),
                 loading / total);
}

void callgrind_advise(struct profile *profile, struct kernel *kernel, const struct costs *costs)
{
    uint64_t instructions = costs->total.of[EVENT_INSTRUCTIONS];
    if (!instructions)
        return;
    if (costs->events == EVENTS_ALL && instructions >= SHORT_LAUNCH_INSTRUCTIONS)
        advise_on_causes(profile, kernel, costs);
    advise_on_functions(profile, kernel, costs);
}
