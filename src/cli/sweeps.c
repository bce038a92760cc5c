#include "cli/sweeps.h"

#include "base/json.h"
#include "base/path.h"
#include "sweep/comparison.h"
#include "sweep/export.h"

#include <stdlib.h>

static void print_json(enum format format, const sweep_group *sweeps)
{
    json_auto_t *array = json_array();
    VECTOR_EACH (result, sweeps) {
        if (format == FORMAT_JSON)
            json_array_append_new(array, sweep_result_to_json(*result, false));
        else
            sweep_add_benchmarks(array, *result);
    }
    json_print(stdout, format == FORMAT_JSON && sweeps->count == 1 ? json_array_get(array, 0) : array);
}

void print_sweeps(const struct arguments *arguments, const sweep_group *sweeps, bool everything)
{
    if (arguments->format == FORMAT_JSON || arguments->format == FORMAT_GITHUB_BENCHMARK) {
        print_json(arguments->format, sweeps);
    } else if (arguments->format == FORMAT_CSV) {
        sweep_print_csv(stdout, sweeps->items[0]);
    } else {
        AUTO_PAGE page = command_page(arguments);
        VECTOR_EACH (result, sweeps)
            view_sweep(&page, *result, everything);
        view_sweep_group(&page, sweeps);
    }
}

static bool open_sweep(const char *path, struct sweep_result *out, struct error *err)
{
    if (path_exists(path) && !sweep_result_is_at(path))
        return fail(err, ERROR_INPUT,
                    "%s is not a sweep, as the other is; for a sweep's winner, name its folder below best/", path);
    return sweep_result_read(path, out, err);
}

bool show_sweeps(const struct arguments *arguments, bool everything, struct error *err)
{
    const struct strvec *paths = &arguments->operands;
    if (arguments->format == FORMAT_CSV && paths->count > 1)
        return fail(err, ERROR_USAGE, "sweeps have different columns, so CSV takes one at a time");
    AUTO_FREE struct sweep_result *results = xcalloc(paths->count, sizeof(*results));
    sweep_group sweeps = {0};
    bool opened = true;
    for (size_t i = 0; opened && i < paths->count; i++) {
        opened = open_sweep(paths->items[i], &results[i], err);
        *VECTOR_PUSH(&sweeps) = &results[i];
    }
    if (opened)
        print_sweeps(arguments, &sweeps, everything);
    for (size_t i = 0; i < paths->count; i++)
        sweep_result_release(&results[i]);
    free(sweeps.items);
    return opened;
}

bool compare_sweeps(const struct arguments *arguments, const rule_list *rules, struct error *err)
{
    char *const *paths = arguments->operands.items;
    AUTO_SWEEP_RESULT base = {0};
    AUTO_SWEEP_RESULT current = {0};
    AUTO_SWEEP_COMPARISON comparison = {0};
    bool has_base = path_exists(paths[0]);
    if ((has_base && !open_sweep(paths[0], &base, err)) || !open_sweep(paths[1], &current, err) ||
        !sweep_comparison_make(&comparison, &base, &current, rules, err))
        return false;
    if (!has_base && comparison.verdict < OUTCOME_UNJUDGED)
        comparison.verdict = OUTCOME_UNJUDGED;
    if (arguments->format == FORMAT_JSON) {
        json_auto_t *document = sweep_comparison_to_json(&comparison);
        json_print(stdout, document);
    } else if (arguments->format == FORMAT_JUNIT) {
        sweep_comparison_print_junit(stdout, &comparison);
    } else {
        AUTO_PAGE page = command_page(arguments);
        view_sweep_comparison(&page, &comparison);
    }
    if (!has_base && comparison.verdict == OUTCOME_UNJUDGED)
        return fail(err, ERROR_UNJUDGED, "the baseline %s does not exist", paths[0]);
    if (!current.shapes.count && rules->count)
        return fail(err, ERROR_UNJUDGED, "%s has no shape to judge", paths[1]);
    return sweep_comparison_gate(&comparison, err);
}
