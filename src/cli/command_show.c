#include "base/json.h"
#include "base/message.h"
#include "cli/command.h"
#include "cli/sweeps.h"
#include "output/export/export.h"
#include "output/view/view.h"
#include "profile/kernel_name.h"
#include "profile/summary.h"
#include "profile/wording.h"
#include "result/result.h"

struct show_options {
    char *format;
    char *kernel;
    bool all;
    char *profiler;
    struct declaration declared;
};

static const struct option_row rows[] = {
    OPTION_CHOICE("format", struct show_options, format, "text|json|csv|markdown|github-benchmark", "what to print",
                  .fallback = "text"),
    OPTION_TEXT("kernel-name", struct show_options, kernel, "GLOB", "only the kernels whose name or symbol matches"),
    OPTION_FLAG("all", struct show_options, all, "every kernel, metric, line and piece of advice, not the first few"),
    OPTION_TEXT("profiler", struct show_options, profiler, "PATH", "the profiler, for output that only it can read"),
    DECLARATION_ROWS(struct show_options),
    {0},
};

/* The total and the coverage become those of the kernels that are left. */
static void narrow_totals(struct profile *profile, const char *glob)
{
    size_t kept = 0;
    VECTOR_EACH (launched, &profile->census.kernels)
        if (kernel_is_selected(&(struct kernel){.name = launched->name, .symbol = launched->symbol}, glob))
            profile->census.kernels.items[kept++] = *launched;
    profile->census.kernels.count = kept;
    metric_remove(&profile->metrics, profile_total(profile));
    profile_derive_totals(profile);
}

/* The profile cannot be merged or searched by key afterwards. */
static bool keep_kernels(struct result_list *list, const char *glob, struct error *err)
{
    AUTO_STRBUF others = {0};
    bool found = false;
    VECTOR_EACH (result, &list->results) {
        size_t kept = 0;
        VECTOR_EACH (kernel, &result->profile->kernels) {
            if (kernel_is_selected(*kernel, glob))
                result->profile->kernels.items[kept++] = *kernel;
            else
                strbuf_add_item(&others, ", ", (*kernel)->name);
        }
        result->profile->kernels.count = kept;
        narrow_totals(result->profile, glob);
        found |= kept > 0;
    }
    return found || fail(err, ERROR_INPUT, "no kernel matches \"%s\"; the kernels are: %s", glob, strbuf_text(&others));
}

static void print_owned_json(json_t *value)
{
    json_print(stdout, value);
    json_decref(value);
}

static void print_benchmarks(const struct result_list *list)
{
    json_t *array = json_array();
    VECTOR_EACH (result, &list->results) {
        /* The name of a lone native result often holds a time, and would start a new series on each run. */
        bool named = list->results.count > 1 || json_get_text(result->profile->provenance, "name");
        export_benchmarks(array, result->profile, named ? result->label : NULL);
    }
    print_owned_json(array);
}

/* For the formats that have no place for them. */
static void print_warnings(const struct result_list *list)
{
    struct arena arena = {0};
    VECTOR_EACH (result, &list->results) {
        text_list cautions = wording_cautions(&arena, result->profile);
        VECTOR_EACH (caution, &cautions)
            message_warning("%s", *caution);
    }
    arena_release(&arena);
}

static void print_one(const struct arguments *arguments, const struct result *result, bool everything)
{
    AUTO_PAGE page = command_page(arguments);
    if (arguments->format == FORMAT_JSON) {
        json_auto_t *outline = summary_outline(result->profile);
        summary_print(stdout, outline, result->profile);
    } else if (arguments->format == FORMAT_CSV) {
        export_profile_csv(stdout, result->profile);
    } else {
        view_profile(&page, result, NULL, everything);
    }
}

static void print_table(const struct arguments *arguments, struct ranking *ranking)
{
    AUTO_PAGE page = command_page(arguments);
    ranking_finish(ranking);
    if (arguments->format == FORMAT_JSON)
        print_owned_json(export_ranking_json(ranking));
    else if (arguments->format == FORMAT_CSV)
        export_ranking_csv(stdout, ranking);
    else
        view_ranking(&page, ranking);
}

static void print_ranking(const struct arguments *arguments, const struct result_list *list)
{
    AUTO_RANKING ranking = {0};
    VECTOR_EACH (result, &list->results) {
        const struct profile *profile = result->profile;
        const text_list *warnings = profile_is_sound(profile) ? &profile->warnings : &profile->doubts;
        ranking_add(
            &ranking,
            &(struct ranking_case){.name = result->label, .reason = warnings->count ? warnings->items[0] : NULL},
            result->profile);
    }
    VECTOR_EACH (failure, &list->failures)
        ranking_add(&ranking, &(struct ranking_case){failure->label, NULL, "failed", failure->reason, .failed = true},
                    NULL);
    print_table(arguments, &ranking);
}

static bool show_recorded(const struct arguments *arguments, struct error *err)
{
    const struct show_options *options = arguments->options;
    const struct strvec *paths = &arguments->operands;
    if (options->kernel || arguments->format == FORMAT_GITHUB_BENCHMARK)
        return fail(err, ERROR_INPUT, "%s is only a table of cases; for their kernels, name its folder",
                    paths->items[0]);
    AUTO_RANKING ranking = {0};
    VECTOR_EACH (path, paths) {
        json_auto_t *document = exported_ranking_open(*path);
        if (!document)
            return fail(err, ERROR_INPUT, "%s is not a table of cases, as %s is; show them apart", *path,
                        paths->items[0]);
        if (!exported_ranking_read(&ranking, document, *path, err))
            return false;
    }
    print_table(arguments, &ranking);
    return true;
}

static bool run(const struct arguments *arguments, struct error *err)
{
    const struct show_options *options = arguments->options;
    const struct strvec *paths = &arguments->operands;
    enum format format = arguments->format;
    if (!paths->count)
        return fail(err, ERROR_USAGE, "name a result: a collection, its archive, a summary or a profiler's output");
    if (sweep_result_is_at(paths->items[0]))
        return options->kernel ? fail(err, ERROR_INPUT, "a sweep has no kernels; name a winner's folder, below best/")
                               : show_sweeps(arguments, options->all, err);
    json_auto_t *table = exported_ranking_open(paths->items[0]);
    if (table)
        return show_recorded(arguments, err);
    bool for_people = format == FORMAT_TEXT || format == FORMAT_MARKDOWN;
    struct result_options reading = {options->profiler, .prefer_summary = !for_people, .declared = &options->declared};
    AUTO_RESULTS list = {0};
    if (!result_open_all(paths, &reading, &list, err) ||
        (options->kernel && !keep_kernels(&list, options->kernel, err)))
        return false;

    if (!for_people && format != FORMAT_JSON)
        print_warnings(&list);
    if (format == FORMAT_GITHUB_BENCHMARK)
        print_benchmarks(&list);
    else if (list.results.count == 1 && !list.failures.count)
        print_one(arguments, &list.results.items[0], options->all);
    else
        print_ranking(arguments, &list);
    return !list.failures.count ||
           fail(err, ERROR_INPUT, "%zu of %zu results cannot be read; the first: %s", list.failures.count,
                list.failures.count + list.results.count, list.failures.items[0].reason);
}

const struct command show_command = {
    .name = "show",
    .usage = "RESULT... [OPTIONS]",
    .summary = "Prints how long kernels take, what limits them and where; ranks several results.",
    .words = WORDS_OPERANDS,
    COMMAND_OPTIONS(rows, struct show_options),
    .run = run,
};
