/* The results of ncu's rules, as leads for the diagnosis and as remarks. */
#include "backend/ncu/read/read.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

enum { RULES_PER_KERNEL_LIMIT = 100 };

/* A global estimate is the part of the kernel's time that could go. A local one is of one unit's efficiency, and is
 * often large where it matters little: it bounds nothing, and ranks at a quarter of its face. */
static const double LEAST_GLOBAL_PCT = 3;
static const double LEAST_LOCAL_PCT = 10;
static const double LOCAL_WEIGHT = 0.25;
static const double UNESTIMATED_SHARE = 0.01;

static const struct known_rule {
    const char *glob;
    const char *rule;
    const char *title;
} known_rules[] = {
    {"UncoalescedGlobalAccess", "uncoalesced_access", "Coalesce the global accesses"},
    {"MemoryCacheAccessPattern", "uncoalesced_access", "Use every byte of each sector"},
    {"UncoalescedSharedAccess", "bank_conflicts", "Avoid bank conflicts in shared memory"},
    {"SharedMemoryConflicts", "bank_conflicts", "Avoid bank conflicts in shared memory"},
    {"WorkloadImbalance", "imbalance", "Even out the work"},
    {"LaunchConfiguration", "idle_cores", "Fit the grid to the device"},
    {"*Occupancy", "low_occupancy", "Keep more warps in flight"},
    {"CPIStall", "stalls", "Cut the commonest stall"},
    {"IssueSlotUtilization", "stalls", "Give the schedulers warps to issue"},
    {"ThreadDivergence", "divergence", "Keep a warp's threads together"},
    {"LocalMemoryUsage", "register_spills", "Keep private data in registers"},
    {"FPInstructions", "compute_work", "Fuse multiplies and adds"},
    {"SOLFPRoofline", "compute_work", "Use a cheaper precision"},
    {"HighPipeUtilization", "pipe_use", "Balance the compute pipes"},
    {"SlowPipeLimiter", "pipe_use", "Avoid the slow pipe"},
};

struct rule_result {
    const char *name;
    const char *type;
    const char *description;
    bool is_global;
    double speedup_pct;
};

struct rule_columns {
    size_t width, name, type, description, speedup_type, speedup;
};

static struct rule_result read_rule(const struct ncu_page *page, const struct rule_columns *columns,
                                    struct arena *arena)
{
    /* The description may hold what looks like a separator. */
    size_t extra = page->cells.count > columns->width ? page->cells.count - columns->width : 0;
    bool has_estimates = columns->speedup != PAGE_NO_COLUMN && columns->speedup_type != PAGE_NO_COLUMN;
    AUTO_FREE char *description = ncu_page_join(page, columns->description, columns->description + extra);
    return (struct rule_result){
        ncu_page_cell(page, columns->name),
        ncu_page_cell(page, columns->type),
        arena_copy(arena, description),
        has_estimates && text_equal(ncu_page_cell(page, columns->speedup_type + extra), "global"),
        has_estimates ? ncu_cell_number(ncu_page_cell(page, columns->speedup + extra)) : (double)NAN,
    };
}

static struct finding make_lead(struct arena *arena, const struct rule_result *result, const char *heading)
{
    size_t length = strlen(result->description);
    double part = result->speedup_pct / 100;
    struct finding lead = {
        .rule = "profiler_rule",
        .title = "Follow the profiler's rule",
        .evidence = heading,
        .fix =
            arena_copy_bytes(arena, result->description, length - (length && result->description[length - 1] == '.')),
        .gain = result->is_global && part < 1 ? round(1e3 / (1 - part)) / 1e3 : (double)NAN,
        .share = isnan(part) ? UNESTIMATED_SHARE : fmin(part, 1) * (result->is_global ? 1 : LOCAL_WEIGHT),
        .line = -1,
    };
    for (const struct known_rule *known = known_rules; known < known_rules + ARRAY_SIZE(known_rules); known++) {
        if (text_matches(result->name, known->glob)) {
            lead.rule = known->rule;
            lead.title = known->title;
        }
    }
    return lead;
}

/* A rule that throws leaves the error as its text, under any type. */
static bool is_error(const struct rule_result *result)
{
    static const char *const errors[] = {"Rule * returned an error*", "*Traceback (most recent*", "<built-in *",
                                         "[A-Z]*[a-z]Error: *", NULL};
    return text_equal(result->type, "ERR") ||
           (isnan(result->speedup_pct) && text_matches_any(result->description, errors));
}

static void add_rule(struct profile *profile, struct kernel *kernel, const struct rule_result *result)
{
    struct arena *arena = &profile->arena;
    if (is_error(result)) {
        profile_warn(profile, "ncu's rule %s failed, so it gave no advice: %.200s", result->name, result->description);
        return;
    }
    if (result->speedup_pct < (result->is_global ? LEAST_GLOBAL_PCT : LEAST_LOCAL_PCT))
        return;
    if (kernel->remarks.count >= RULES_PER_KERNEL_LIMIT) {
        profile_warn(profile, "only the first 100 rule results of a kernel are kept");
        return;
    }
    const char *heading = isnan(result->speedup_pct)
                              ? arena_copy(arena, result->name)
                              : arena_format(arena, "%s (estimated %sspeed-up %.4g%%)", result->name,
                                             result->is_global ? "" : "local ", result->speedup_pct);
    AUTO_FREE char *remark = xasprintf("%s: %s", heading, result->description);
    size_t known_count = kernel->remarks.count;
    text_list_add(profile, &kernel->remarks, remark);
    /* The bottleneck rule only repeats the bound. */
    bool is_action =
        !isnan(result->speedup_pct) || !(text_equal(result->type, "INF") || text_equal(result->name, "SOLBottleneck"));
    if (is_action && kernel->remarks.count > known_count) {
        struct finding lead = make_lead(arena, result, heading);
        *ARENA_PUSH(arena, &kernel->leads) = lead;
    }
}

bool ncu_read_advice(struct ncu_report *report, struct kernel *const *kernels, size_t launch_count,
                     struct profile *profile, struct error *err)
{
    AUTO_NCU_PAGE page = {0};
    if (!ncu_report_open_page(report, PAGE_RULES, 0, &page, err))
        return false;
    ncu_page_next_row(&page);
    const struct rule_columns columns = {page.cells.count,
                                         ncu_page_find(&page, "Rule Name"),
                                         ncu_page_find(&page, "Rule Type"),
                                         ncu_page_find(&page, "Rule Description"),
                                         ncu_page_find(&page, "Estimated Speedup Type"),
                                         ncu_page_find(&page, "Estimated Speedup")};
    while (ncu_page_next_row(&page)) {
        long id = -1;
        if (!*ncu_page_cell(&page, columns.description) || !text_to_long(ncu_page_cell(&page, 0), &id) || id < 0 ||
            (size_t)id >= launch_count || !kernels[id])
            continue;
        AUTO(arena_release) struct arena arena = {0};
        const struct rule_result result = read_rule(&page, &columns, &arena);
        add_rule(profile, kernels[id], &result);
    }
    return ncu_page_finish(&page, err);
}
