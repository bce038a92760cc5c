#include "base/json.h"
#include "base/path.h"
#include "cli/command.h"
#include "collect/collect.h"
#include "output/view/view.h"
#include "result/result.h"
#include "v2/catalog.h"

struct collect_options {
    bool list_features;
    char *explain;
    char *format;
};

static const struct option_row rows[] = {
    OPTION_FLAG("list-features", struct collect_options, list_features, "print the features and their blocks"),
    OPTION_TEXT("explain", struct collect_options, explain, "FEATURE", "describe one feature as JSON"),
    OPTION_CHOICE("format", struct collect_options, format, "json|text", "JSON unless stdout is a terminal",
                  .yields = true),
    {0},
};

static bool explain(const struct request *request, const char *name, struct error *err)
{
    const struct feature_row *feature = feature_find(name, err);
    if (!feature)
        return false;
    json_auto_t *explanation = catalog_explain(request->backend, feature);
    json_print(stdout, explanation);
    return true;
}

static void print_text(const struct request *request, const struct collect_outcome *outcome)
{
    AUTO_FREE char *output = path_resolve(NULL, request->run.output);
    AUTO_RESULTS unchanged = {0};
    struct error ignored;
    struct result result = {.profile = outcome->profile};
    if (!result.profile && !request->run.dry_run &&
        result_open_one(output, &(struct result_options){0}, &unchanged, &ignored))
        result.profile = unchanged.results.items[0].profile;
    AUTO_PAGE page = page_open(stdout, PAGE_TEXT);
    if (result.profile)
        view_profile(&page, &result, NULL, false);
    view_run(&page, outcome->report);
}

static bool run(const struct arguments *arguments, struct error *err)
{
    const struct collect_options *options = arguments->options;
    struct request *request = arguments->request;
    if (options->list_features) {
        catalog_print(stdout, request->backend);
        return true;
    }
    if (options->explain)
        return explain(request, options->explain, err);

    AUTO_COLLECT_OUTCOME outcome = {0};
    bool collected = collect_run(request, &outcome, err);
    if (!outcome.report)
        return collected;
    if (arguments->format == FORMAT_TEXT)
        print_text(request, &outcome);
    else
        json_print(stdout, outcome.report);
    return collected;
}

const struct command collect_command = {
    .name = "collect",
    .usage = "--operator-path DIR --output DIR [OPTION...]",
    .summary = "Profiles one program, checks the result and keeps it as a collection.",
    COMMAND_OPTIONS(rows, struct collect_options),
    .takes_request = true,
    .run = run,
};
