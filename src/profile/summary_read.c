/* Reading a summary. People edit baselines, so a wrong value is refused with its place, and never taken as absent. */
#include "profile/summary.h"

#include "base/json.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

/* Lists of metrics and texts are searched linearly. */
enum { LIST_LIMIT = 2000 };

typedef bool (*item_reader)(struct profile *profile, void *into, const json_t *item, struct error *err);

static const char *keep(struct profile *profile, const char *encoded)
{
    AUTO_FREE char *bytes = json_bytes(encoded);
    return arena_copy(&profile->arena, bytes);
}

static bool is_absent(const json_t *value)
{
    return !value || json_is_null(value);
}

static bool fail_type(const char *key, const char *expected, const json_t *value, struct error *err)
{
    if (is_absent(value))
        return fail(err, ERROR_INPUT, "\"%s\" is missing; it should be %s", key, expected);
    AUTO_FREE char *shown = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(15));
    return fail(err, ERROR_INPUT, "\"%s\" should be %s, not %.60s", key, expected, shown ? shown : "this");
}

static bool read_text(struct profile *profile, const json_t *object, const char *key, const char **out,
                      struct error *err)
{
    const json_t *value = json_object_get(object, key);
    *out = keep(profile, json_string_value(value));
    return *out || is_absent(value) || fail_type(key, "a string", value, err);
}

static bool need_text(struct profile *profile, const json_t *object, const char *key, const char **out,
                      struct error *err)
{
    return read_text(profile, object, key, out, err) && (*out || fail_type(key, "a string", NULL, err));
}

static bool read_number(const json_t *object, const char *key, double *out, struct error *err)
{
    const json_t *value = json_object_get(object, key);
    *out = json_get_double(object, key);
    return !isnan(*out) || is_absent(value) || fail_type(key, "a number, with no quotes or unit", value, err);
}

static bool need_number(const json_t *object, const char *key, double *out, struct error *err)
{
    return read_number(object, key, out, err) && (!isnan(*out) || fail_type(key, "a number", NULL, err));
}

static bool read_count(const json_t *object, const char *key, long fallback, long *out, struct error *err)
{
    double number = NAN;
    if (!read_number(object, key, &number, err))
        return false;
    if (!isnan(number) && (number != floor(number) || number < 0 || number > 1e15))
        return fail_type(key, "a whole number from 0 up", json_object_get(object, key), err);
    *out = isnan(number) ? fallback : (long)number;
    return true;
}

static bool read_object(const json_t *object, const char *key, json_t **out, struct error *err)
{
    json_t *value = json_object_get(object, key);
    *out = json_is_object(value) ? value : NULL;
    if (json_object_size(value) > LIST_LIMIT)
        return fail(err, ERROR_INPUT, "\"%s\" has more than %d members", key, LIST_LIMIT);
    return *out || is_absent(value) || fail_type(key, "an object", value, err);
}

static bool read_items(struct profile *profile, const json_t *object, const char *key, item_reader read, void *into,
                       struct error *err)
{
    const json_t *array = json_object_get(object, key);
    if (!json_is_array(array))
        return is_absent(array) || fail_type(key, "an array", array, err);
    size_t index = 0;
    json_t *item = NULL;
    json_array_foreach (array, index, item) {
        if (!json_is_object(item))
            return fail(err, ERROR_INPUT, "%s[%zu] should be an object", key, index);
        if (!read(profile, into, item, err))
            return fail_within(err, "%s[%zu]", key, index);
    }
    return true;
}

static bool read_texts(struct profile *profile, const json_t *object, const char *key, text_list *list,
                       struct error *err)
{
    const json_t *array = json_object_get(object, key);
    if (!json_is_array(array))
        return is_absent(array) || fail_type(key, "an array of strings", array, err);
    size_t index = 0;
    json_t *item = NULL;
    json_array_foreach (array, index, item) {
        if (!json_is_string(item))
            return fail_type(key, "an array of strings", array, err);
        const char *text = keep(profile, json_string_value(item));
        *ARENA_PUSH(&profile->arena, list) = text;
    }
    return true;
}

static bool read_samples(struct profile *profile, const json_t *entry, struct metric *metric, struct error *err)
{
    const json_t *samples = json_object_get(entry, "samples");
    if (!json_is_array(samples))
        return is_absent(samples) || fail_type("samples", "an array of numbers", samples, err);
    size_t index = 0;
    json_t *sample = NULL;
    json_array_foreach (samples, index, sample) {
        if (!json_is_number(sample))
            return fail_type("samples", "an array of numbers, with no quotes or units", samples, err);
        *ARENA_PUSH(&profile->arena, &metric->samples) = json_number_value(sample);
    }
    return true;
}

static bool read_metric(struct profile *profile, const json_t *entry, struct metric *metric, struct error *err)
{
    double median = NAN;
    if (!json_is_object(entry))
        return fail(err, ERROR_INPUT, "should be an object, as in {\"unit\": \"us\", \"median\": 16.5}");
    if (!read_text(profile, entry, "unit", &metric->unit, err) || !read_number(entry, "median", &median, err) ||
        !read_samples(profile, entry, metric, err))
        return false;
    if (!metric->samples.count && isnan(median))
        return fail(err, ERROR_INPUT, "needs \"samples\" or a \"median\"");
    if (!metric->samples.count)
        *ARENA_PUSH(&profile->arena, &metric->samples) = median;
    struct spread spread = metric_spread(metric);
    if (fabs(median - spread.median) > 1e-9 * fmax(fabs(spread.minimum), fabs(spread.maximum)))
        return fail(err, ERROR_INPUT,
                    "\"median\" is %.15g, but that of \"samples\" is %.15g; make them agree, or remove one of them",
                    median, spread.median);
    return true;
}

static bool read_metrics(struct profile *profile, const json_t *object, metric_list *list, struct error *err)
{
    json_t *metrics = NULL;
    if (!read_object(object, "metrics", &metrics, err))
        return false;
    const char *name = NULL;
    json_t *entry = NULL;
    json_object_foreach (metrics, name, entry) {
        struct metric metric = {.name = keep(profile, name)};
        if (!read_metric(profile, entry, &metric, err))
            return fail_within(err, "metric %s", name);
        *ARENA_PUSH(&profile->arena, list) = metric;
    }
    return true;
}

/* A measure's unit is that of the kernel's metric, so one with no metric is passed over. */
static void read_measures(struct profile *profile, const struct kernel *kernel, const json_t *item, measure_list *list)
{
    VECTOR_EACH (metric, &kernel->metrics) {
        double value = json_get_double(item, metric->name);
        if (!isnan(value))
            *ARENA_PUSH(&profile->arena, list) = (struct measure){metric->name, metric->unit, value};
    }
}

static bool read_launch(struct profile *profile, void *kernel, const json_t *item, struct error *err)
{
    struct launch *launch = kernel_add_launch(profile, kernel, -1, -1);
    read_measures(profile, kernel, item, &launch->measures);
    return read_count(item, "index", -1, &launch->index, err) && read_count(item, "device", -1, &launch->device, err) &&
           read_count(item, "repeat", 0, &launch->repeat, err) &&
           read_text(profile, item, "shape", &launch->shape, err);
}

static bool read_group(struct profile *profile, void *into, const json_t *item, struct error *err)
{
    struct kernel *kernel = into;
    struct launch_group *group = ARENA_PUSH(&profile->arena, &kernel->groups);
    return read_text(profile, item, "shape", &group->shape, err) &&
           read_count(item, "launch_count", 0, &group->launch_count, err) &&
           read_metrics(profile, item, &group->metrics, err);
}

static bool read_launched(struct profile *profile, UNUSED void *into, const json_t *item, struct error *err)
{
    const char *name = NULL;
    const char *symbol = NULL;
    long count = 0;
    if (!need_text(profile, item, "name", &name, err) || !read_text(profile, item, "symbol", &symbol, err) ||
        !read_count(item, "count", -1, &count, err))
        return false;
    if (count < 0)
        return fail_type("count", "a number", NULL, err);
    profile_count_launches(profile, name, symbol, count);
    return true;
}

static bool read_line(struct profile *profile, void *into, const json_t *item, struct error *err)
{
    struct kernel *kernel = into;
    struct line_cost *line = ARENA_PUSH(&profile->arena, &kernel->lines);
    return need_text(profile, item, "file", &line->file, err) && read_count(item, "line", -1, &line->line, err) &&
           need_number(item, "cost", &line->cost, err) && read_text(profile, item, "text_hash", &line->text_hash, err);
}

static bool read_function(struct profile *profile, void *into, const json_t *item, struct error *err)
{
    struct kernel *kernel = into;
    struct function_cost *function = ARENA_PUSH(&profile->arena, &kernel->functions);
    read_measures(profile, kernel, item, &function->measures);
    return need_text(profile, item, "name", &function->name, err) &&
           read_text(profile, item, "file", &function->file, err) &&
           read_number(item, "calls", &function->calls, err) && need_number(item, "cost", &function->cost, err) &&
           read_number(item, "inclusive_cost", &function->inclusive_cost, err);
}

static bool read_limiter(struct profile *profile, const json_t *item, struct limiter *limiter, struct error *err)
{
    json_t *object = NULL;
    return read_object(item, "limiter", &object, err) && read_text(profile, object, "unit", &limiter->unit, err) &&
           read_number(object, "percent", &limiter->percent, err) &&
           read_text(profile, object, "verdict", &limiter->verdict, err);
}

static bool read_finding(struct profile *profile, void *list, const json_t *item, struct error *err)
{
    struct finding *finding = ARENA_PUSH(&profile->arena, (finding_list *)list);
    finding->is_lead = json_get_bool(item, "from_profiler");
    return need_text(profile, item, "rule", &finding->rule, err) &&
           need_text(profile, item, "title", &finding->title, err) &&
           need_text(profile, item, "evidence", &finding->evidence, err) &&
           read_text(profile, item, "fix", &finding->fix, err) && read_number(item, "gain", &finding->gain, err) &&
           read_number(item, "share", &finding->share, err) && read_text(profile, item, "file", &finding->file, err) &&
           read_count(item, "line", -1, &finding->line, err);
}

static bool read_peak(struct profile *profile, void *into, const json_t *item, struct error *err)
{
    struct diagnosis *diagnosis = into;
    struct peak_share *peak = ARENA_PUSH(&profile->arena, &diagnosis->peaks);
    return need_text(profile, item, "name", &peak->name, err) && need_text(profile, item, "unit", &peak->unit, err) &&
           need_number(item, "achieved", &peak->achieved, err) && need_number(item, "peak", &peak->peak, err);
}

static bool read_diagnosis(struct profile *profile, const json_t *owner, struct diagnosis *out, struct error *err)
{
    json_t *object = NULL;
    if (!read_object(owner, "diagnosis", &object, err))
        return false;
    out->is_made = object != NULL;
    out->at_limit = json_get_bool(object, "at_limit");
    for (enum bound bound = 0; bound < BOUND_COUNT; bound++)
        if (text_equal(bound_name(bound), json_get_text(object, "bound")))
            out->bound = bound;
    return (read_text(profile, object, "verdict", &out->verdict, err) &&
            read_text(profile, object, "note", &out->note, err) &&
            read_text(profile, object, "basis", &out->basis, err) && read_number(object, "cost", &out->cost, err) &&
            read_number(object, "shortest_us", &out->shortest_us, err) &&
            read_number(object, "useful_shortest_us", &out->useful_shortest_us, err) &&
            read_items(profile, object, "findings", read_finding, &out->findings, err) &&
            read_items(profile, object, "would_not_help", read_finding, &out->dismissed, err) &&
            read_items(profile, object, "peaks", read_peak, out, err)) ||
           fail_within(err, "diagnosis");
}

static bool read_advice(struct profile *profile, const json_t *item, struct kernel *kernel, struct error *err)
{
    if (!read_diagnosis(profile, item, &kernel->diagnosis, err))
        return false;
    VECTOR_EACH (finding, &kernel->diagnosis.findings)
        if (finding->is_lead)
            *ARENA_PUSH(&profile->arena, &kernel->leads) = *finding;
    return read_texts(profile, item, "advice", &kernel->advice, err) &&
           read_text(profile, item, "deeper_command", &kernel->deeper_command, err) &&
           read_texts(profile, item, "remarks", &kernel->remarks, err);
}

static bool read_kernel(struct profile *profile, UNUSED void *into, const json_t *item, struct error *err)
{
    const char *name = NULL;
    const char *symbol = NULL;
    if (!need_text(profile, item, "name", &name, err) || !read_text(profile, item, "symbol", &symbol, err))
        return false;
    size_t known_count = profile->kernels.count;
    struct kernel *kernel = profile_kernel(profile, name, symbol);
    if (profile->kernels.count == known_count)
        return fail(err, ERROR_INPUT, "the kernel %s is listed twice; remove one", symbol ? symbol : name);

    if (!read_number(item, "omitted_line_cost", &kernel->omitted_line_cost, err) ||
        !read_number(item, "omitted_function_cost", &kernel->omitted_function_cost, err))
        return false;
    kernel->omitted_line_cost = fmax(kernel->omitted_line_cost, 0);
    kernel->omitted_function_cost = fmax(kernel->omitted_function_cost, 0);
    return read_text(profile, item, "type", &kernel->type, err) &&
           read_text(profile, item, "grid", &kernel->grid, err) &&
           read_count(item, "block_dim", -1, &kernel->block_dim, err) &&
           read_count(item, "launch_count", 0, &kernel->launch_count, err) &&
           /* Released summaries do not say: samples were of the first launch, and other costs of all. */
           read_count(item, "itemised_launches",
                      text_equal(profile->line_cost_unit, "samples") ? 1 : kernel->launch_count,
                      &kernel->itemised_count, err) &&
           read_items(profile, item, "groups", read_group, kernel, err) &&
           read_limiter(profile, item, &kernel->limiter, err) && read_metrics(profile, item, &kernel->metrics, err) &&
           read_items(profile, item, "launches", read_launch, kernel, err) &&
           read_items(profile, item, "hot_lines", read_line, kernel, err) &&
           read_items(profile, item, "functions", read_function, kernel, err) &&
           read_advice(profile, item, kernel, err);
}

static bool read_members(const json_t *summary, const char *key, json_t *into, struct error *err)
{
    json_t *object = NULL;
    if (!read_object(summary, key, &object, err))
        return false;
    json_object_update(into, object);
    return true;
}

/* A summary with the fixed keys alone does not name its main metric. */
static void choose_main_metric(struct profile *profile)
{
    if (profile->main_metric || !profile->kernels.count)
        return;
    const metric_list *metrics = &profile->kernels.items[0]->metrics;
    bool counted = !metric_find(metrics, "duration_us") && metric_find(metrics, "instructions");
    profile->main_metric = counted ? "instructions" : "duration_us";
}

/* A released summary has no list of doubts, but says in two other ways that its figures may be wrong. */
static void add_released_doubts(const json_t *summary, struct profile *profile)
{
    if (json_object_del(profile->conditions, "undercounted_metrics") == 0)
        profile_doubt(profile, "some of its data was lost, so its figures are too low; measure again");
    if (profile_is_sound(profile) && text_equal(json_get_text(summary, "status"), "aborted"))
        profile_doubt(profile, "the collection was aborted; collect it again");
}

static bool read_profile(const json_t *summary, struct profile *profile, struct error *err)
{
    const char *schema = json_get_text(summary, "schema");
    if (!text_equal(schema, SUMMARY_SCHEMA))
        return fail(err, ERROR_INPUT, "its \"schema\" is %.80s, but only \"" SUMMARY_SCHEMA "\" can be read%s",
                    schema ? schema : "missing",
                    schema && text_starts_with(schema, "msopprof-summary/") ? "; update msopprof-collect" : "");
    const json_t *exact = json_object_get(summary, "exact");
    if (!is_absent(exact) && !json_is_boolean(exact))
        return fail_type("exact", "true or false", exact, err);
    if (!json_is_array(json_object_get(summary, "kernels")))
        return fail_type("kernels", "an array", json_object_get(summary, "kernels"), err);
    profile->exact = json_is_true(exact);
    profile->census.known = json_is_array(json_object_get(summary, "census"));
    json_put_members(profile->provenance, summary, "name", "group", "status", "created_at", "build", NULL);
    return need_text(profile, summary, "backend", &profile->backend, err) &&
           read_text(profile, summary, "main_metric", &profile->main_metric, err) &&
           read_text(profile, summary, "line_cost_unit", &profile->line_cost_unit, err) &&
           read_members(summary, "conditions", profile->conditions, err) &&
           read_members(summary, "gaps", profile->gaps, err) &&
           read_items(profile, summary, "kernels", read_kernel, NULL, err) &&
           read_metrics(profile, summary, &profile->metrics, err) &&
           read_diagnosis(profile, summary, &profile->diagnosis, err) &&
           read_number(summary, "useful_flops", &profile->useful_work.flops, err) &&
           read_number(summary, "useful_bytes", &profile->useful_work.bytes, err) &&
           read_items(profile, summary, "census", read_launched, NULL, err) &&
           read_texts(profile, summary, "doubts", &profile->doubts, err) &&
           read_texts(profile, summary, "warnings", &profile->warnings, err);
}

bool summary_to_profile(const json_t *summary, const char *name, struct profile **out, struct error *err)
{
    AUTO_PROFILE profile = profile_new(NULL);
    if (!read_profile(summary, profile, err))
        return fail_within(err, "%s", name);
    choose_main_metric(profile);
    add_released_doubts(summary, profile);
    profile_finish(profile);
    *out = STEAL(&profile);
    return true;
}
