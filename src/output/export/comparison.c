#include "output/export/export.h"

#include "base/json.h"
#include "profile/summary.h"

static json_t *side_to_json(struct spread spread, size_t repeats)
{
    if (!repeats)
        return json_null();
    return json_pack("{so so so sI}", "median", json_quantity(spread.median), "min", json_quantity(spread.minimum),
                     "max", json_quantity(spread.maximum), "repeats", (json_int_t)repeats);
}

static json_t *change_to_json(const struct metric_change *change)
{
    if (!change->name)
        return json_null();
    return json_pack("{so so so so so}", "metric", json_text(change->name), "unit", json_text(change->unit), "base",
                     side_to_json(change->base, change->base_repeats), "new",
                     side_to_json(change->current, change->current_repeats), "change_pct",
                     json_quantity(change->change_pct));
}

static json_t *changes_to_json(const metric_change_list *changes)
{
    json_t *array = json_array();
    VECTOR_EACH (change, changes)
        json_array_append_new(array, change_to_json(change));
    return array;
}

static json_t *pipes_to_json(const metric_change_list *pipes)
{
    json_t *array = changes_to_json(pipes);
    for (size_t i = 0; i < pipes->count; i++) {
        const struct busy_change *busy = &pipes->items[i].busy;
        json_put(json_array_get(array, i), "busy_us",
                 json_pack("{so so sb}", "base", json_quantity(busy->base_us), "new", json_quantity(busy->current_us),
                           "estimated", busy->estimated));
    }
    return array;
}

static json_t *moves_to_json(const cost_change_list *moves)
{
    json_t *array = json_array();
    VECTOR_EACH (move, moves) {
        json_t *object = json_object();
        if (move->name)
            json_put_text(object, "name", move->name);
        json_put_text(object, "file", move->file);
        if (!move->name) {
            json_put(object, "line", json_integer(move->line));
            json_put_text(object, "text", move->text);
        }
        json_put(object, "base", json_quantity(move->base));
        json_put(object, "new", json_quantity(move->current));
        json_put(object, "only_in_base", json_boolean(move->only_in_base));
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *groups_to_json(const group_change_list *groups)
{
    json_t *array = json_array();
    VECTOR_EACH (group, groups)
        json_array_append_new(array,
                              json_pack("{so so so}", "shape", json_text(group->current ? group->current->shape : NULL),
                                        "base_shape", json_text(group->base ? group->base->shape : NULL), "main",
                                        change_to_json(&group->main)));
    return array;
}

static json_t *estimates_to_json(const finding_list *findings)
{
    json_t *array = json_array();
    VECTOR_EACH (finding, findings)
        json_array_append_new(array, json_pack("{so so so}", "rule", json_text(finding->rule), "title",
                                               json_text(finding->title), "estimate", json_quantity(finding->gain)));
    return array;
}

static json_t *outcome_to_json(const struct kernel_change *kernel)
{
    const struct finding_outcome *outcome = &kernel->outcome;
    const struct diagnosis *now = &kernel->current->diagnosis;
    return json_pack("{so so so so so sb so}", "gain", json_quantity(outcome->gain), "resolved",
                     estimates_to_json(&outcome->resolved), "introduced", estimates_to_json(&outcome->introduced),
                     "base_bound", json_text(bound_name(kernel->base->diagnosis.bound)), "bound",
                     json_text(bound_name(now->bound)), "at_limit", now->at_limit, "findings",
                     estimates_to_json(&now->findings));
}

static json_t *kernel_to_json(const struct kernel_change *kernel)
{
    json_t *object = json_object();
    json_put_text(object, "name", kernel->name);
    json_put_text(object, "base_name", kernel->base ? kernel->base->name : NULL);
    json_put_text(object, "status", !kernel->base ? "new" : !kernel->current ? "missing" : "matched");
    json_put(object, "main", change_to_json(&kernel->main));
    json_put(object, "total", change_to_json(&kernel->total));
    json_put(object, "groups", groups_to_json(&kernel->groups));
    if (kernel->base && kernel->current && kernel->outcome.is_known)
        json_put(object, "diagnosis", outcome_to_json(kernel));
    json_put(object, "explanation", summary_texts(&kernel->explanation));
    json_put(object, "pipes", pipes_to_json(&kernel->pipes));
    json_put(object, "metrics", changes_to_json(&kernel->metrics));
    json_put(object, "lines", moves_to_json(&kernel->lines));
    json_put(object, "functions", moves_to_json(&kernel->functions));
    return object;
}

static json_t *check_to_json(const struct limit_check *check)
{
    static const char *const scopes[] = {[SCOPE_PROGRAM] = "program",
                                         [SCOPE_KERNEL] = "kernel",
                                         [SCOPE_GROUP] = "group",
                                         [SCOPE_TOTAL] = "total",
                                         [SCOPE_COVERAGE] = "coverage"};
    json_t *object = json_object();
    json_put_text(object, "limit", check->rule->text);
    json_put_text(object, "scope", scopes[check->subject.scope]);
    json_put_text(object, "kernel", check->subject.kernel);
    json_put_text(object, "shape", check->subject.shape);
    json_put_text(object, "outcome", outcome_name(check->outcome));
    json_put_text(object, "message", check->message);
    json_put(object, "change", change_to_json(&check->change));
    json_put(object, "p_value", json_finite(check->p_value));
    json_put(object, "repeats_needed", check->repeats_needed > 0 ? json_integer(check->repeats_needed) : NULL);
    return object;
}

static json_t *result_to_json(const struct profile *profile, const char *label)
{
    if (!profile)
        return json_null();
    return json_pack("{so so so so so}", "label", json_text(label), "backend", json_text(profile->backend), "coverage",
                     summary_coverage(profile_coverage(profile)), "doubts", summary_texts(&profile->doubts), "warnings",
                     summary_texts(&profile->warnings));
}

json_t *export_comparison_json(const struct comparison *comparison)
{
    json_t *differences = json_array();
    json_t *checks = json_array();
    json_t *kernels = json_array();
    VECTOR_EACH (difference, &comparison->differences)
        json_array_append_new(differences, json_pack("{so so so sb}", "name", json_text(difference->name), "base",
                                                     json_text(difference->base), "new", json_text(difference->current),
                                                     "blocking", difference->blocking));
    VECTOR_EACH (check, &comparison->checks)
        json_array_append_new(checks, check_to_json(check));
    VECTOR_EACH (kernel, &comparison->kernels)
        json_array_append_new(kernels, kernel_to_json(kernel));

    json_t *object = json_object();
    json_put_text(object, "schema", COMPARISON_SCHEMA);
    json_put_text(object, "verdict", outcome_name(comparison->verdict));
    json_put_text(object, "headline", comparison->headline);
    json_put_text(object, "figures", comparison->figures);
    json_put(object, "base", result_to_json(comparison->base, comparison->base_label));
    json_put(object, "new", result_to_json(comparison->current, comparison->current_label));
    json_put(object, "comparable", json_boolean(comparison->comparable));
    json_put(object, "differences", differences);
    json_put(object, "checks", checks);
    json_put(object, "notes", summary_texts(&comparison->notes));
    json_put(object, "total", change_to_json(&comparison->total));
    json_put(object, "kernels", kernels);
    json_put(object, "metrics", changes_to_json(&comparison->program_metrics));
    return object;
}
