#include "backend/msprof/console.h"

#include "backend/msprof/log.h"
#include "backend/msprof/sections.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "format/lines.h"

#include <math.h>
#include <string.h>

static void read_fact(struct content *content, char *line)
{
    struct basics *basics = &content->basics;
    const struct {
        const char *label;
        double *slot;
    } figures[] = {
        {"Task Duration(us)", &basics->duration_us}, {"Block Dim", &basics->block_dim},
        {"Mix Block Dim", &basics->mix_block_dim},   {"Device Id", &basics->device},
        {"Current Freq", &basics->clock_mhz},        {"Rated Freq", &basics->rated_clock_mhz},
    };
    const char *label = text_trim(strsep(&line, ":"));
    const char *value = line ? text_trim(line) : "";
    if (*value && text_equal(label, "Op Name"))
        basics->name = content_copy(content, value);
    if (*value && text_equal(label, "Op Type"))
        basics->type = content_copy(content, value);
    double number = NAN;
    for (size_t i = 0; i < ARRAY_SIZE(figures); i++)
        if (text_equal(label, figures[i].label) && text_to_double(value, &number) &&
            (number > 0 || figures[i].slot == &basics->device))
            *figures[i].slot = number;
}

/* Reads the reports of one launch, which end with its facts. False when there are no more. */
static bool read_reports(struct content *content, struct lines *lines)
{
    bool in_advice = false;
    for (struct line line; lines_next(lines, &line);) {
        if (line.length && line.text[0] != '\t' && line.text[0] != ' ') {
            if (content->basics.name)
                break;
            in_advice = strstr(line.text, "Summary Report:") != NULL;
        } else if (in_advice) {
            sections_add_numbered_advice(content, line.text);
        } else {
            read_fact(content, line.text);
        }
    }
    return content->basics.name != NULL;
}

static const struct phrase *find_failure(const struct log *log)
{
    unsigned failures =
        EFFECT_BIT(EFFECT_REFUSES) | EFFECT_BIT(EFFECT_STOPS) | EFFECT_BIT(EFFECT_FAILS) | EFFECT_BIT(EFFECT_SPOILS);
    return log_find(log, failures, BLOCK_ALL);
}

static bool check_log(const char *path, struct error *err)
{
    AUTO_LOG log = {0};
    log_read(&log, path);
    const struct phrase *phrase = find_failure(&log);
    if (!phrase && log.analysed_symbol)
        return true;
    bool missed = !phrase && log.skipped_symbols.keys.count;
    phrase = phrase ? phrase : log_find(&log, ~0U, BLOCK_ALL);
    AUTO_FREE char *reason = missed ? log_explain_miss(&log, NULL) : phrase ? log_explain(&log, phrase) : NULL;
    return !reason || fail(err, ERROR_INPUT, "%s is the log of a failed run: %s", path, reason);
}

bool console_read(struct outline *outline, launch_visitor visit, void *context, struct error *err)
{
    const char *path = outline->native->path;
    AUTO_LINES lines = NULL;
    if (!lines_open(path, &lines, err) || !check_log(path, err))
        return false;
    AUTO_INTERN places = {0};
    VECTOR(long) counts = {0};
    for (;;) {
        AUTO_DETAIL detail = {0};
        AUTO_CONTENT content;
        content_init(&content, &detail, true);
        if (!read_reports(&content, lines))
            break;
        struct launch_reading launch = {.path = path, .place = {.device = -1}, .board = &content};
        AUTO_FREE char *key = xasprintf("%g %s", content.basics.device, content.basics.name);
        size_t place = intern_add_text(&places, key);
        while (counts.count <= place)
            *ARENA_PUSH(&places.arena, &counts) = 0;
        launch.place.index = counts.items[place]++;
        outline_add(outline, &launch);
        if (visit)
            visit(&launch, context);
    }
    return lines_finish(lines, err) &&
           (places.keys.count ||
            fail(err, ERROR_INPUT, "%s is a log with no launch's figures; name the run's OPPROF_* folder", path));
}

/* The profiler names the run's folder, which has a random name, in its last lines. */
static bool check_log_of(const char *run, const char *path, struct error *err)
{
    enum { TAIL_LINES = 20 };
    AUTO_FREE char *tail = file_tail(path, TAIL_LINES);
    if (!strstr(tail, path_name(run)))
        return true;
    AUTO_LOG log = {0};
    log_read(&log, path);
    const struct phrase *phrase = log.run_count == 1 ? find_failure(&log) : NULL;
    AUTO_FREE char *reason = phrase ? log_explain(&log, phrase) : NULL;
    return !reason || fail(err, ERROR_INPUT, "the run failed, by its log %s: %s. To read its files even so, name %s",
                           path, reason, path_name(run));
}

static enum tree_step add_log(const struct tree_entry *entry, void *logs)
{
    if (entry->kind == TREE_FILE && text_matches_any(entry->name, log_globs))
        strvec_push(logs, entry->path);
    return TREE_SKIP;
}

bool console_check_beside(const char *run, const char *found_in, struct error *err)
{
    const char *below = found_in && text_starts_with(path_name(run), "OPPROF_") ? path_below(found_in, run) : NULL;
    AUTO_STRVEC logs = {0};
    for (const char *at = below; at && *at; at += strcspn(at, "/"), at += strspn(at, "/")) {
        struct error ignored = {0};
        AUTO_FREE char *folder = xstrndup(run, (size_t)(at - run));
        tree_walk(folder, add_log, &logs, &ignored);
    }
    strvec_sort(&logs);
    VECTOR_EACH (path, &logs)
        if (!check_log_of(run, *path, err))
            return false;
    return true;
}
