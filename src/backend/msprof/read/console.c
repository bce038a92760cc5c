/* The profiler's console output, for when that is all a user has kept: it repeats each launch's basic facts. */
#include "backend/msprof/read/read.h"

#include "backend/msprof/read/log.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "format/lines.h"

#include <math.h>
#include <string.h>

static void read_fact(struct launch_data *data, char *line)
{
    struct launch_basics *basics = &data->basics;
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
        basics->name = launch_data_copy(data, value);
    if (*value && text_equal(label, "Op Type"))
        basics->type = launch_data_copy(data, value);
    double number = NAN;
    for (size_t i = 0; i < ARRAY_SIZE(figures); i++)
        if (text_equal(label, figures[i].label) && text_to_double(value, &number) &&
            (number > 0 || figures[i].slot == &basics->device))
            *figures[i].slot = number;
}

/* Reads the reports of one launch, which end with its facts. False when there are no more. */
static bool read_reports(struct launch_data *data, struct lines *lines)
{
    bool in_advice = false;
    for (struct line line; lines_next(lines, &line);) {
        if (line.length && line.text[0] != '\t' && line.text[0] != ' ') {
            if (data->basics.name)
                break;
            in_advice = strstr(line.text, "Summary Report:") != NULL;
        } else if (in_advice) {
            launch_data_advise_numbered(data, line.text);
        } else {
            read_fact(data, line.text);
        }
    }
    return data->basics.name != NULL;
}

static const struct symptom *find_failure(const struct msprof_log *log)
{
    return msprof_log_find(log, SYMPTOM_HOPELESS | SYMPTOM_STOPS | SYMPTOM_FAILS | SYMPTOM_SPOILS, BLOCK_ALL);
}

static bool check_log(const char *path, struct error *err)
{
    AUTO_MSPROF_LOG log = {0};
    msprof_log_read(&log, path);
    const struct symptom *symptom = find_failure(&log);
    if (!symptom && log.analysed_symbol)
        return true;
    bool missed = !symptom && log.skipped_symbols.keys.count;
    symptom = symptom ? symptom : msprof_log_find(&log, SYMPTOM_ANY, BLOCK_ALL);
    AUTO_FREE char *reason = missed    ? msprof_log_explain_miss(&log, NULL)
                             : symptom ? msprof_log_explain(&log, symptom)
                                       : NULL;
    return !reason || fail(err, ERROR_INPUT, "%s is the log of a failed run: %s", path, reason);
}

bool console_read(struct result_reader *reader, struct error *err)
{
    const char *path = reader->native->path;
    AUTO_LINES lines = NULL;
    if (!lines_open(path, &lines, err) || !check_log(path, err))
        return false;
    AUTO_INTERN places = {0};
    VECTOR(long) counts = {0};
    for (;;) {
        AUTO_DETAIL detail = {0};
        AUTO_LAUNCH_DATA data;
        launch_data_init(&data, &detail, true);
        if (!read_reports(&data, lines))
            break;
        struct parsed_launch launch = {.path = path, .place = {.device = -1}, .board = &data};
        AUTO_FREE char *key = xasprintf("%g %s", data.basics.device, data.basics.name);
        size_t place = intern_add_text(&places, key);
        while (counts.count <= place)
            *ARENA_PUSH(&places.arena, &counts) = 0;
        launch.place.index = counts.items[place]++;
        result_reader_add(reader, &launch);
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
    AUTO_MSPROF_LOG log = {0};
    msprof_log_read(&log, path);
    const struct symptom *symptom = log.run_count == 1 ? find_failure(&log) : NULL;
    AUTO_FREE char *reason = symptom ? msprof_log_explain(&log, symptom) : NULL;
    return !reason || fail(err, ERROR_INPUT, "the run failed, by its log %s: %s. To read its files even so, name %s",
                           path, reason, path_name(run));
}

static enum tree_step add_log(const struct tree_entry *entry, void *logs)
{
    if (entry->kind == TREE_FILE && text_matches_any(entry->name, msprof_log_globs))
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
