/* The results of ncu's rules, as advice. */
#include "backend/ncu/read/read.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>

enum { RULES_PER_KERNEL_LIMIT = 100 };

/* A local estimate is of one unit's efficiency, and is often large where it matters little. */
enum rank { RANK_GLOBAL, RANK_LOCAL, RANK_FINDING, RANK_REMARK };

struct rule_result {
    struct kernel *kernel;
    enum rank rank;
    double speedup_pct;
    size_t order;
    const char *text;
};

struct rule_columns {
    size_t width, name, type, description, speedup_type, speedup;
};

static int compare_rules(const void *left, const void *right)
{
    const struct rule_result *a = left;
    const struct rule_result *b = right;
    if (a->rank != b->rank)
        return a->rank > b->rank ? 1 : -1;
    if (a->rank <= RANK_LOCAL && a->speedup_pct != b->speedup_pct)
        return a->speedup_pct < b->speedup_pct ? 1 : -1;
    return (a->order > b->order) - (a->order < b->order);
}

static struct rule_result read_rule(const struct ncu_page *page, const struct rule_columns *columns,
                                    struct arena *arena)
{
    /* The description may hold what looks like a separator. */
    size_t extra = page->cells.count > columns->width ? page->cells.count - columns->width : 0;
    bool has_estimates = columns->speedup != PAGE_NO_COLUMN && columns->speedup_type != PAGE_NO_COLUMN;
    AUTO_FREE char *description = ncu_page_join(page, columns->description, columns->description + extra);
    const char *name = ncu_page_cell(page, columns->name);
    struct rule_result rule = {
        .speedup_pct = has_estimates ? ncu_cell_number(ncu_page_cell(page, columns->speedup + extra)) : (double)NAN};
    if (isnan(rule.speedup_pct)) {
        rule.rank = text_equal(ncu_page_cell(page, columns->type), "INF") ? RANK_REMARK : RANK_FINDING;
        rule.text = arena_format(arena, "%s: %s", name, description);
    } else {
        rule.rank = text_equal(ncu_page_cell(page, columns->speedup_type + extra), "global") ? RANK_GLOBAL : RANK_LOCAL;
        rule.text = arena_format(arena, "%s (estimated %sspeed-up %.4g%%): %s", name,
                                 rule.rank == RANK_LOCAL ? "local " : "", rule.speedup_pct, description);
    }
    return rule;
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
    AUTO(arena_release) struct arena arena = {0};
    VECTOR(struct rule_result) rules = {0};
    while (ncu_page_next_row(&page)) {
        long id = -1;
        if (!*ncu_page_cell(&page, columns.description) || !text_to_long(ncu_page_cell(&page, 0), &id) || id < 0 ||
            (size_t)id >= launch_count || !kernels[id])
            continue;
        struct rule_result rule = read_rule(&page, &columns, &arena);
        rule.kernel = kernels[id];
        rule.order = rules.count;
        *ARENA_PUSH(&arena, &rules) = rule;
    }
    VECTOR_SORT(&rules, compare_rules);
    VECTOR_EACH (rule, &rules) {
        if (rule->kernel->advice.count < RULES_PER_KERNEL_LIMIT)
            text_list_add(profile, &rule->kernel->advice, rule->text);
        else
            profile_warn(profile, "only the 100 most valuable rule results of a kernel are kept");
    }
    return ncu_page_finish(&page, err);
}
