#include "suite/gate.h"

#include "base/message.h"
#include "base/path.h"
#include "base/tree.h"
#include "output/export/baseline.h"
#include "output/html/report.h"
#include "output/view/view.h"

static bool read_rules(const struct suite_case *which, rule_list *rules, struct error *err)
{
    return rule_parse_all(&which->limits, rules, err) || fail_within(err, "LIMITS");
}

bool gate_forget(const struct suite_case *which, struct error *err)
{
    AUTO_FREE char *page = xasprintf("%s" GATE_PAGE_SUFFIX, which->collection_root);
    return !path_is_file(page) || tree_remove(page, err);
}

/* A summary is enough for the verdict. The explanation quotes source lines, so it needs the whole collection. */
static bool explain(const struct suite_case *which, const struct result *result, const struct profile *base,
                    const rule_list *rules, struct error *err)
{
    AUTO_RESULTS opened = {0};
    AUTO_COMPARISON comparison = {0};
    if (result->summary_only && !result_open_one(which->collection_root, &(struct result_options){0}, &opened, err))
        return false;
    const struct result *whole = result->summary_only ? opened.results.items : result;
    comparison_make(&comparison, base, whole->profile, rules);
    comparison.current_label = which->name;
    putchar('\n');
    AUTO_PAGE screen = page_open(stdout, PAGE_TEXT);
    view_comparison(&screen, &comparison);
    putchar('\n');
    fflush(stdout);
    AUTO_FREE char *page = xasprintf("%s" GATE_PAGE_SUFFIX, which->collection_root);
    return !base || report_write(page, whole, &(struct report_options){.comparison = &comparison}, err);
}

bool gate_judge(const struct suite_case *which, const struct result *result, struct error *err)
{
    AUTO_RULES rules = {0};
    AUTO_RESULTS baselines = {0};
    if (!read_rules(which, &rules, err))
        return false;
    if (!which->baseline && !rules.count)
        return true;
    bool has_baseline = which->baseline && path_exists(which->baseline);
    if (has_baseline &&
        !result_open_one(which->baseline, &(struct result_options){.prefer_summary = true}, &baselines, err))
        return false;

    const struct profile *base = has_baseline ? baselines.results.items[0].profile : NULL;
    AUTO_COMPARISON comparison = {0};
    comparison_make(&comparison, base, result->profile, &rules);
    if (which->baseline && !has_baseline && comparison.verdict != OUTCOME_EXCEEDED)
        return fail(err, ERROR_UNJUDGED, "the baseline %s does not exist; build the target %s to write it",
                    which->baseline, which->accept_target);
    if (comparison_gate(&comparison, err)) {
        message_note("[%s] %s", which->name, comparison.headline);
        return true;
    }
    struct error why = {0};
    if (!explain(which, result, base, &rules, &why))
        message_warning("%s: %s", which->name, why.message);
    return false;
}

bool gate_accept(const struct suite_case *which, const struct profile *profile, struct error *err)
{
    AUTO_RULES rules = {0};
    bool changed = false;
    if (!which->baseline)
        return true;
    if (!read_rules(which, &rules, err) || !baseline_write(which->baseline, profile, &rules, &changed, err))
        return false;
    message_note("[%s] %s %s", which->name, changed ? "wrote the baseline" : "no change to the baseline",
                 which->baseline);
    return true;
}
