#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/sweeps.h"
#include "output/export/export.h"
#include "output/view/view.h"
#include "result/result.h"

struct compare_options {
    struct strvec limits;
    char *format;
    char *profiler;
    struct declaration declared;
};

static const struct option_row rows[] = {
    OPTION_LIST("limit", struct compare_options, limits, "RULE",
                "METRIC:+5%, METRIC:-5%, METRIC:max=120 or METRIC:min=80, with an optional @KERNEL_GLOB"),
    OPTION_CHOICE("format", struct compare_options, format, "text|json|markdown|junit", "what to print",
                  .fallback = "text"),
    OPTION_TEXT("profiler", struct compare_options, profiler, "PATH", "the profiler, for output that only it can read"),
    DECLARATION_ROWS(struct compare_options),
    {0},
};

static void print(const struct arguments *arguments, const struct comparison *comparison)
{
    if (arguments->format == FORMAT_JSON) {
        json_auto_t *document = export_comparison_json(comparison);
        json_print(stdout, document);
    } else if (arguments->format == FORMAT_JUNIT) {
        export_comparison_junit(stdout, comparison);
    } else {
        AUTO_PAGE page = command_page(arguments);
        view_comparison(&page, comparison);
    }
}

static bool run(const struct arguments *arguments, struct error *err)
{
    const struct compare_options *options = arguments->options;
    const struct strvec *paths = &arguments->operands;
    AUTO_RULES rules = {0};
    if (paths->count != 2)
        return fail(err, ERROR_USAGE, "compare takes two results, BASE and NEW, but was given %zu", paths->count);
    if (!rule_parse_all(&options->limits, &rules, err))
        return false;
    if (sweep_result_is_at(paths->items[0]) || sweep_result_is_at(paths->items[1]))
        return compare_sweeps(arguments, &rules, err);
    AUTO_RESULTS list = {0};
    const struct result_options reading = {.profiler = options->profiler, .declared = &options->declared};
    if (!result_open_one(paths->items[1], &reading, &list, err))
        return false;
    bool has_base = path_exists(paths->items[0]);
    if (has_base && !result_open_one(paths->items[0], &reading, &list, err))
        return false;

    const struct result *current = &list.results.items[0];
    AUTO_COMPARISON comparison = {0};
    if (has_base) {
        const struct result *base = &list.results.items[1];
        comparison_make(&comparison, base->profile, current->profile, &rules);
        comparison.base_label = text_equal(base->label, current->label) ? paths->items[0] : base->label;
    } else {
        comparison_make_without(&comparison, paths->items[0], current->profile, &rules);
    }
    comparison.current_label = current->label;
    print(arguments, &comparison);
    return comparison_gate(&comparison, err);
}

const struct command compare_command = {
    .name = "compare",
    .usage = "BASE NEW [OPTIONS]",
    .summary = "Says what changed between two results and why; fails if a limit is exceeded.",
    .words = WORDS_OPERANDS,
    COMMAND_OPTIONS(rows, struct compare_options),
    .run = run,
};
