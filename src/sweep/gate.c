#include "sweep/gate.h"

#include "base/message.h"
#include "base/path.h"
#include "output/export/baseline.h"
#include "sweep/comparison.h"

bool sweep_gate_judge(const struct sweep_plan *plan, struct sweep_result *result, struct error *err)
{
    AUTO_RULES rules = {0};
    AUTO_SWEEP_RESULT base = {0};
    AUTO_SWEEP_COMPARISON comparison = {0};
    bool has_baseline = plan->baseline && path_exists(plan->baseline);
    if ((!plan->baseline && !plan->limits.count) || !result->shapes.count)
        return true;
    if (!rule_parse_all(&plan->limits, &rules, err) ||
        (has_baseline && !sweep_result_read(plan->baseline, &base, err)) ||
        !sweep_comparison_make(&comparison, &base, result, &rules, err))
        return false;
    if (plan->settings->shard_count > 1)
        comparison.missing_count = 0;
    for (size_t i = 0; i < result->shapes.count; i++)
        result->shapes.items[i].gate = outcome_name(comparison.shapes.items[i].verdict);
    if (plan->baseline && !has_baseline && comparison.verdict != OUTCOME_EXCEEDED)
        return fail(err, ERROR_UNJUDGED, "the baseline %s does not exist; build the target %s to write it",
                    plan->baseline, plan->accept_target);
    putchar('\n');
    AUTO_PAGE page = page_open(stdout, PAGE_TEXT);
    view_sweep_comparison(&page, &comparison);
    fflush(stdout);
    return sweep_comparison_gate(&comparison, err);
}

static void keep_other_shards(const char *path, const struct sweep_result *result, json_t *document)
{
    AUTO_SWEEP_RESULT old = {0};
    struct error ignored;
    if (!sweep_result_read(path, &old, &ignored))
        return;
    AUTO_SHAPE_INDEX index = shape_index_make(result);
    json_auto_t *old_document = sweep_result_to_json(&old, true);
    json_t *old_best = json_object_get(old_document, "best");
    if (!json_equal(json_object_get(old_document, "swept"), json_object_get(document, "swept")) ||
        !json_equal(json_object_get(old_document, "tuned"), json_object_get(document, "tuned")))
        return;
    for (size_t i = 0; i < json_array_size(old_best); i++)
        if (!shape_index_find(&index, &old, old.shapes.items[i].texts))
            json_array_append(json_object_get(document, "best"), json_array_get(old_best, i));
}

bool sweep_gate_accept(const struct sweep_plan *plan, struct sweep_result *result, struct error *err)
{
    if (!result->shapes.count)
        return true;
    json_auto_t *document = sweep_result_to_json(result, true);
    bool changed = false;
    if (plan->baseline && plan->settings->shard_count > 1)
        keep_other_shards(plan->baseline, result, document);
    if (plan->baseline && !baseline_write_document(plan->baseline, document, &changed, err))
        return false;
    if (plan->baseline)
        message_note("%s %s", changed ? "wrote the baseline" : "no change to the baseline", plan->baseline);
    /* Against itself, only such a limit can fail. */
    AUTO_RULES rules = {0};
    AUTO_SWEEP_COMPARISON comparison = {0};
    return rule_parse_all(&plan->limits, &rules, err) &&
           sweep_comparison_make(&comparison, result, result, &rules, err) &&
           (comparison.verdict != OUTCOME_EXCEEDED || sweep_comparison_gate(&comparison, err) ||
            fail_within(err, "accepting does not lift a max or min limit"));
}
