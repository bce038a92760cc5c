#include "base/json.h"
#include "cli/command.h"
#include "history/bisect.h"

struct bisect_options {
    char *name;
    char *good;
    char *bad;
    struct strvec limits;
    char *configuration;
    char *format;
};

static const struct option_row rows[] = {
    OPTION_TEXT("case", struct bisect_options, name, "NAME", "the case to measure; needed if there are several"),
    OPTION_TEXT("good", struct bisect_options, good, "REV", "a commit from before the change"),
    OPTION_TEXT("bad", struct bisect_options, bad, "REV", "a commit that has it", .fallback = "HEAD"),
    OPTION_LIST("limit", struct bisect_options, limits, "RULE",
                "as for compare, against the good end; by default, halfway between the totals of the ends"),
    OPTION_TEXT("config", struct bisect_options, configuration, "NAME", "the configuration, where a tree has several"),
    OPTION_CHOICE("format", struct bisect_options, format, "text|json", "what to print", .fallback = "text"),
    {0},
};

static bool read_case(const struct build_tree *tree, const char *name, struct case_file *out, struct error *err)
{
    AUTO_STRVEC names = {0};
    build_tree_list_cases(tree, &names);
    if (name ? strvec_contains(&names, name) : names.count == 1)
        return case_file_read(tree, name ? name : names.items[0], out, err);
    AUTO_FREE char *known = strvec_join(&names, ", ");
    return name ? fail(err, ERROR_INPUT, "there is no case called %s; choose from %.600s", name, known)
                : fail(err, ERROR_USAGE, "name the case with --case; choose from %.600s", known);
}

static void print(const struct arguments *arguments, struct bisection *bisection)
{
    if (arguments->format == FORMAT_JSON) {
        json_auto_t *document = export_bisection_json(bisection);
        json_print(stdout, document);
    } else {
        AUTO_PAGE page = command_page(arguments);
        view_bisection(&page, bisection);
    }
}

static bool run(const struct arguments *arguments, struct error *err)
{
    const struct bisect_options *options = arguments->options;
    if (arguments->operands.count != 1 || !options->good)
        return fail(err, ERROR_USAGE, "name the build folder and a good commit: bisect %s", arguments->command->usage);
    AUTO_RULES rules = {0};
    AUTO_PAST past = {0};
    AUTO_CASE_FILE file = {0};
    if (!rule_parse_all(&options->limits, &rules, err) ||
        !past_open(&past, arguments->operands.items[0], options->configuration, true, err) ||
        !read_case(&past.project.tree, options->name, &file, err))
        return false;
    AUTO_FREE char *good = repository_resolve(&past.repository, options->good, err);
    AUTO_FREE char *bad = good ? repository_resolve(&past.repository, options->bad, err) : NULL;
    AUTO_BISECTION bisection = {{&past, &file, .rules = &rules}, good, .bad = bad};
    if (!bad || !bisection_run(&bisection, err))
        return false;
    print(arguments, &bisection);
    return past_refresh_page(&past, err) && (bisection.answer == BISECT_FOUND || fail(err, ERROR_UNJUDGED, "%s", ""));
}

const struct command bisect_command = {
    .name = "bisect",
    .usage = "BUILD --case NAME --good REV [OPTIONS]",
    .summary = "Finds the commit that slowed a case, in a private copy of the repository.",
    .words = WORDS_OPERANDS,
    COMMAND_OPTIONS(rows, struct bisect_options),
    .run = run,
};
