#include "profile/summary.h"

#include "base/json.h"
#include "base/json_outline.h"

#include <string.h>

static void put_known_text(json_t *object, const char *key, const char *text)
{
    if (text)
        json_put_text(object, key, text);
}

static void put_known_number(json_t *object, const char *key, double value)
{
    json_t *number = json_quantity(value);
    if (!json_is_null(number))
        json_put(object, key, number);
}

static json_t *count_or_null(long value)
{
    return value < 0 ? json_null() : json_integer(value);
}

json_t *summary_texts(const text_list *texts)
{
    json_t *array = json_array();
    VECTOR_EACH (text, texts)
        json_array_append_new(array, json_text(*text));
    return array;
}

static void put_measures(json_t *object, const measure_list *measures)
{
    VECTOR_EACH (measure, measures)
        if (!json_object_get(object, measure->name))
            put_known_number(object, measure->name, measure->value);
}

static json_t *metrics_to_json(const metric_list *metrics)
{
    json_t *object = json_object();
    VECTOR_EACH (metric, metrics) {
        struct spread spread = metric_spread(metric);
        json_t *samples = json_array();
        VECTOR_EACH (sample, &metric->samples)
            json_array_append_new(samples, json_quantity(*sample));
        json_put(object, metric->name,
                 json_pack("{so so so so so}", "unit", json_text(metric->unit), "median", json_quantity(spread.median),
                           "min", json_quantity(spread.minimum), "max", json_quantity(spread.maximum), "samples",
                           samples));
    }
    return object;
}

/* `only_metric` may be NULL. */
static json_t *launches_to_json(const struct kernel *kernel, const char *only_metric)
{
    json_t *array = json_array();
    VECTOR_EACH (launch, &kernel->launches) {
        json_t *object = json_object();
        json_put(object, "index", count_or_null(launch->index));
        json_put(object, "device", count_or_null(launch->device));
        json_put(object, "repeat", json_integer(launch->repeat));
        if (!only_metric)
            put_known_text(object, "shape", launch->shape);
        if (only_metric)
            put_known_number(object, only_metric, measure_get(&launch->measures, only_metric));
        else
            put_measures(object, &launch->measures);
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *groups_to_json(const struct kernel *kernel)
{
    json_t *array = json_array();
    VECTOR_EACH (group, &kernel->groups)
        json_array_append_new(array,
                              json_pack("{so sI so}", "shape", json_text(group->shape), "launch_count",
                                        (json_int_t)group->launch_count, "metrics", metrics_to_json(&group->metrics)));
    return array;
}

static void put_lines(json_t *object, const struct kernel *kernel)
{
    json_t *array = json_array();
    double omitted = kernel->omitted_line_cost;
    VECTOR_EACH (line, &kernel->lines) {
        if (json_array_size(array) == SUMMARY_LINE_LIMIT) {
            omitted += line->cost;
            continue;
        }
        json_t *row = json_pack("{so so so}", "file", json_text(line->file), "line", count_or_null(line->line), "cost",
                                json_quantity(line->cost));
        put_known_text(row, "text_hash", line->text_hash);
        json_array_append_new(array, row);
    }
    json_put(object, "hot_lines", array);
    if (omitted > 0)
        json_put(object, "omitted_line_cost", json_quantity(omitted));
}

static void put_functions(json_t *into, const struct kernel *kernel)
{
    json_t *array = json_array();
    for (size_t i = 0; i < kernel->functions.count && i < SUMMARY_FUNCTION_LIMIT; i++) {
        const struct function_cost *function = &kernel->functions.items[i];
        json_t *object = json_object();
        json_put_text(object, "name", function->name);
        put_known_text(object, "file", function->file);
        put_known_number(object, "calls", function->calls);
        put_known_number(object, "cost", function->cost);
        put_known_number(object, "inclusive_cost", function->inclusive_cost);
        put_measures(object, &function->measures);
        json_array_append_new(array, object);
    }
    json_put(into, "functions", array);
    double omitted = kernel->omitted_function_cost;
    for (size_t i = SUMMARY_FUNCTION_LIMIT; i < kernel->functions.count; i++)
        omitted += kernel->functions.items[i].cost;
    if (omitted > 0)
        json_put(into, "omitted_function_cost", json_quantity(omitted));
}

json_t *summary_limiter(const struct limiter *limiter)
{
    if (!limiter->unit && !limiter->verdict)
        return json_null();
    return json_pack("{so so so}", "unit", json_text(limiter->unit), "percent", json_quantity(limiter->percent),
                     "verdict", json_text(limiter->verdict));
}

static json_t *findings_to_json(const finding_list *findings)
{
    json_t *array = json_array();
    VECTOR_EACH (finding, findings) {
        json_t *row = json_pack("{so so so so so so so so}", "rule", json_text(finding->rule), "gain",
                                json_quantity(finding->gain), "title", json_text(finding->title), "evidence",
                                json_text(finding->evidence), "fix", json_text(finding->fix), "file",
                                json_text(finding->file), "line", count_or_null(finding->file ? finding->line : -1),
                                "share", json_quantity(finding->share));
        if (finding->is_lead)
            json_put(row, "from_profiler", json_true());
        json_array_append_new(array, row);
    }
    return array;
}

json_t *summary_diagnosis(const struct diagnosis *diagnosis)
{
    json_t *object = json_pack("{so so sb so}", "bound", json_text(bound_name(diagnosis->bound)), "verdict",
                               json_text(diagnosis->verdict), "at_limit", diagnosis->at_limit, "findings",
                               findings_to_json(&diagnosis->findings));
    if (diagnosis->dismissed.count)
        json_put(object, "would_not_help", findings_to_json(&diagnosis->dismissed));
    put_known_text(object, "note", diagnosis->note);
    put_known_text(object, "basis", diagnosis->basis);
    put_known_number(object, "cost", diagnosis->cost);
    json_auto_t *peaks = json_array();
    VECTOR_EACH (peak, &diagnosis->peaks)
        json_array_append_new(peaks,
                              json_pack("{so so so so}", "name", json_text(peak->name), "unit", json_text(peak->unit),
                                        "achieved", json_quantity(peak->achieved), "peak", json_quantity(peak->peak)));
    if (diagnosis->peaks.count)
        json_put_shared(object, "peaks", peaks);
    put_known_number(object, "shortest_us", diagnosis->shortest_us);
    put_known_number(object, "useful_shortest_us", diagnosis->useful_shortest_us);
    return object;
}

static json_t *kernel_to_json(const struct kernel *kernel, const char *only_launch_metric)
{
    json_t *object = json_object();
    json_put_text(object, "name", kernel->name);
    put_known_text(object, "symbol", kernel->symbol);
    json_put_text(object, "type", kernel->type);
    json_put(object, "block_dim", count_or_null(kernel->block_dim));
    put_known_text(object, "grid", kernel->grid);
    json_put(object, "launch_count", json_integer(kernel->launch_count));
    json_put(object, "limiter", summary_limiter(&kernel->limiter));
    json_put(object, "launches", launches_to_json(kernel, only_launch_metric));
    json_put(object, "metrics", metrics_to_json(&kernel->metrics));
    json_put(object, "groups", groups_to_json(kernel));
    if (kernel->lines.count || kernel->functions.count)
        json_put(object, "itemised_launches", json_integer(kernel->itemised_count));
    put_lines(object, kernel);
    if (kernel->functions.count)
        put_functions(object, kernel);
    json_put(object, "advice", summary_texts(&kernel->advice));
    if (kernel->diagnosis.is_made)
        json_put(object, "diagnosis", summary_diagnosis(&kernel->diagnosis));
    put_known_text(object, "deeper_command", kernel->deeper_command);
    if (kernel->remarks.count)
        json_put(object, "remarks", summary_texts(&kernel->remarks));
    return object;
}

json_t *summary_coverage(struct coverage coverage)
{
    return json_pack("{sI so}", "measured", (json_int_t)coverage.measured, "launched",
                     count_or_null(coverage.launched));
}

static json_t *census_to_json(const struct census *census)
{
    json_t *array = json_array();
    VECTOR_EACH (launched, &census->kernels) {
        json_t *row = json_pack("{so}", "name", json_text(launched->name));
        put_known_text(row, "symbol", launched->symbol);
        json_put(row, "count", json_integer(launched->count));
        json_array_append_new(array, row);
    }
    return array;
}

/* The doubts are among them, for programs that know only this list. */
static json_t *warnings_to_json(const struct profile *profile)
{
    json_t *array = summary_texts(&profile->warnings);
    VECTOR_EACH (doubt, &profile->doubts) {
        bool is_listed = false;
        VECTOR_EACH (warning, &profile->warnings)
            is_listed |= strcmp(*warning, *doubt) == 0;
        if (!is_listed)
            json_array_append_new(array, json_text(*doubt));
    }
    return array;
}

static const char *only_launch_metric(const struct profile *profile)
{
    size_t launch_count = 0;
    VECTOR_EACH (kernel, &profile->kernels)
        launch_count += (*kernel)->launches.count;
    return launch_count > SUMMARY_FULL_LAUNCH_LIMIT ? profile->main_metric : NULL;
}

json_t *summary_outline(const struct profile *profile)
{
    json_t *summary = json_object();
    json_put_text(summary, "schema", SUMMARY_SCHEMA);
    json_put_text(summary, "backend", profile->backend);
    put_known_text(summary, "name", json_get_text(profile->provenance, "name"));
    put_known_text(summary, "group", json_get_text(profile->provenance, "group"));
    put_known_text(summary, "status", profile_status(profile));
    put_known_text(summary, "main_metric", profile->main_metric);
    put_known_text(summary, "line_cost_unit", profile->line_cost_unit);
    json_put(summary, "exact", json_boolean(profile->exact));
    json_put(summary, "conditions", summary_conditions(profile));
    json_put(summary, "kernels", json_array());
    json_put(summary, "metrics", metrics_to_json(&profile->metrics));
    if (profile->diagnosis.is_made)
        json_put(summary, "diagnosis", summary_diagnosis(&profile->diagnosis));
    put_known_number(summary, "useful_flops", profile->useful_work.flops);
    put_known_number(summary, "useful_bytes", profile->useful_work.bytes);
    json_put(summary, "coverage", summary_coverage(profile_coverage(profile)));
    if (profile->census.known)
        json_put(summary, "census", census_to_json(&profile->census));
    json_put(summary, "doubts", summary_texts(&profile->doubts));
    json_put(summary, "warnings", warnings_to_json(profile));
    json_put(summary, "gaps", json_deep_copy(profile->gaps));
    return summary;
}

json_t *summary_from_profile(const struct profile *profile)
{
    json_t *summary = summary_outline(profile);
    const char *only_metric = only_launch_metric(profile);
    VECTOR_EACH (kernel, &profile->kernels)
        json_array_append_new(json_object_get(summary, "kernels"), kernel_to_json(*kernel, only_metric));
    return summary;
}

void summary_print(FILE *stream, const json_t *outline, const struct profile *profile)
{
    struct json_outline printer;
    json_outline_begin(&printer, stream, outline, "kernels");
    const char *only_metric = only_launch_metric(profile);
    VECTOR_EACH (kernel, &profile->kernels) {
        json_auto_t *object = kernel_to_json(*kernel, only_metric);
        AUTO_FREE char *text = json_to_text(object);
        json_outline_add(&printer, text);
    }
    json_outline_end(&printer);
}
