#include "base/message.h"
#include "base/path.h"
#include "cli/command.h"
#include "history/page.h"
#include "history/past.h"
#include "history/view.h"
#include "output/html/report.h"

/* Each summary is checked when it is used. Those of the latest results are also checked here, so that damage shows. */
enum { CHECKED_SUMMARIES = 100 };

struct history_options {
    char *glob;
    char *range;
    char *page;
    char *configuration;
    char *format;
};

static const struct option_row rows[] = {
    OPTION_TEXT("case", struct history_options, glob, "GLOB", "only the cases that match"),
    OPTION_TEXT("measure", struct history_options, range, "A..B",
                "first measure the commits after A, up to B, that the history lacks"),
    OPTION_TEXT("html", struct history_options, page, "FILE", "write the charts here, and not into the build folder"),
    OPTION_TEXT("config", struct history_options, configuration, "NAME", "the configuration, where a tree has several"),
    OPTION_CHOICE("format", struct history_options, format, "text|json|csv", "what to print", .fallback = "text"),
    {0},
};

/* A folder of results has its history inside. Its commits are looked for where it lies, and else where we are. */
static bool open_folder(struct past *past, const char *path, struct error *err)
{
    AUTO_FREE char *inner = path_join(path, "history/" HISTORY_POINTS);
    past->folder = path_is_folder(inner) ? path_parent(inner) : xstrdup(path);
    AUTO_FREE char *points = path_join(past->folder, HISTORY_POINTS);
    if (!path_is_folder(points))
        return fail(err, ERROR_INPUT, "%s is neither a history nor a build folder that has one", path);
    struct error why = {0};
    if (!repository_open(path, &past->repository, &why) && why.kind != ERROR_INTERRUPTED)
        repository_open(".", &past->repository, &why);
    return why.kind != ERROR_INTERRUPTED || fail(err, why.kind, "%s", why.message);
}

static void check_summaries(const struct commit_timeline *timeline)
{
    AUTO_INTERN seen = {0};
    VECTOR_EACH (line, &timeline->cases) {
        size_t count = line->points.count;
        for (size_t i = count > CHECKED_SUMMARIES ? count - CHECKED_SUMMARIES : 0; i < count; i++) {
            const struct history_point *point = line->points.items[i].point;
            size_t known_count = seen.keys.count;
            struct error why;
            if (intern_add_text(&seen, point->summary) == known_count &&
                !history_open_summary(timeline->history->folder, point, NULL, &why))
                message_warning("passing over a file of the history: %s", why.message);
        }
    }
}

static void print(const struct arguments *arguments, const struct commit_timeline *timeline)
{
    AUTO_PAGE page = command_page(arguments);
    if (arguments->format == FORMAT_JSON)
        export_history_json(stdout, timeline);
    else if (arguments->format == FORMAT_CSV)
        export_history_csv(stdout, timeline);
    else
        view_history(&page, timeline);
    fflush(stdout);
}

/* The build folder's page shows every case, and may be in a folder that we can only read. */
static bool write_page(const struct history_options *options, struct past *past, const struct commit_timeline *timeline,
                       struct error *err)
{
    if (options->page)
        return history_page_write(options->page, timeline, err);
    if (!past->project.tree.folder || options->glob)
        return !past->project.tree.folder || past_refresh_page(past, err);
    AUTO_FREE char *path = path_join(past->project.tree.results_folder, REPORT_HISTORY_PAGE);
    struct error why = {0};
    if (history_page_write(path, timeline, &why))
        message_note("Charts: %s", path);
    else
        message_warning("%s", why.message);
    return true;
}

static bool run(const struct arguments *arguments, struct error *err)
{
    const struct history_options *options = arguments->options;
    if (arguments->operands.count != 1)
        return fail(err, ERROR_USAGE, "name one build folder or history: history %s", arguments->command->usage);
    const char *path = arguments->operands.items[0];
    AUTO_PAST past = {0};
    if (!(options->range || past_is_build(path) ? past_open(&past, path, options->configuration, options->range, err)
                                                : open_folder(&past, path, err)) ||
        (options->range && !past_fill(&past, options->range, options->glob, err)))
        return false;
    AUTO_HISTORY history = {0};
    AUTO_TIMELINE timeline = {0};
    history_read(past.folder, options->glob, &history);
    if (!history.points.count)
        return fail(err, ERROR_INPUT,
                    "%s has no result%s%s; build the profile target in a git checkout, or add --measure HEAD~10..HEAD",
                    past.folder, options->glob ? " of a case that matches " : "", options->glob ? options->glob : "");
    if (!timeline_make(&history, past.repository.top ? &past.repository : NULL, &timeline, err))
        return false;
    check_summaries(&timeline);
    print(arguments, &timeline);
    return write_page(options, &past, &timeline, err);
}

const struct command history_command = {
    .name = "history",
    .usage = "BUILD_OR_HISTORY [OPTIONS]",
    .summary = "Shows each case's results from commit to commit, and where they step.",
    .words = WORDS_OPERANDS,
    COMMAND_OPTIONS(rows, struct history_options),
    .run = run,
};
