/* The host's side of a timeline: CANN's calls and torch's operators. The device's side comes from the table. Arguments
 * and Python's frames hold paths of the user's machine, and are left out. */
#include "backend/msprof_task/read/read.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "format/json_scan.h"
#include "profile/detail.h"

#include <math.h>

enum { TIMELINE_LIMIT_BYTES = 256 << 20 };

struct host_event {
    char phase[4];
    char name[200];
    char category[32];
    char process_name[32]; /* of the event that names its process */
    char start[32];
    char process[24];
    char thread[24];
    double duration_us;
};

struct host_drawing {
    struct intern cann_processes;
    struct intern threads;
    int64_t origin_ns;
    struct detail *detail;
};

static void read_text(struct json_scan *scan, char *text, size_t size_bytes)
{
    enum json_token token = json_scan_next(scan);
    if (token == JSON_TOKEN_STRING || token == JSON_TOKEN_NUMBER)
        snprintf(text, size_bytes, "%s", json_scan_text(scan, NULL));
    json_scan_skip(scan, token);
}

static void read_arguments(struct json_scan *scan, struct host_event *event)
{
    enum json_token token = json_scan_next(scan);
    if (token != JSON_TOKEN_OBJECT) {
        json_scan_skip(scan, token);
        return;
    }
    while (json_scan_next(scan) == JSON_TOKEN_KEY) {
        if (json_scan_is(scan, "name"))
            read_text(scan, event->process_name, sizeof(event->process_name));
        else
            json_scan_skip_next(scan);
    }
}

#define TEXT_MEMBER(key, member)                                                                                       \
    {                                                                                                                  \
        (key), offsetof(struct host_event, member), sizeof(((struct host_event *)NULL)->member)                        \
    }

static void read_member(struct json_scan *scan, struct host_event *event)
{
    static const struct {
        const char *key;
        size_t offset;
        size_t size_bytes;
    } texts[] = {TEXT_MEMBER("ph", phase), TEXT_MEMBER("name", name),   TEXT_MEMBER("cat", category),
                 TEXT_MEMBER("ts", start), TEXT_MEMBER("pid", process), TEXT_MEMBER("tid", thread)};
    for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
        if (json_scan_is(scan, texts[i].key)) {
            read_text(scan, (char *)event + texts[i].offset, texts[i].size_bytes);
            return;
        }
    }
    if (json_scan_is(scan, "args")) {
        read_arguments(scan, event);
        return;
    }
    bool is_duration = json_scan_is(scan, "dur");
    enum json_token token = json_scan_next(scan);
    if (is_duration && (token == JSON_TOKEN_NUMBER || token == JSON_TOKEN_STRING))
        event->duration_us = json_scan_number(scan);
    json_scan_skip(scan, token);
}

static void note_process(const struct host_event *event, struct host_drawing *drawing)
{
    if (text_equal(event->name, "process_name") && text_equal(event->process_name, "CANN"))
        intern_add_text(&drawing->cann_processes, event->process);
}

static void draw_call(const struct host_event *event, struct host_drawing *drawing)
{
    bool is_cann = intern_find_text(&drawing->cann_processes, event->process) != INTERN_ABSENT;
    int64_t start_ns = time_parse_ns(event->start);
    if (!text_equal(event->phase, "X") || (!is_cann && !text_equal(event->category, "cpu_op")) ||
        start_ns == TIME_UNKNOWN || !(event->duration_us >= 0))
        return;
    char lane[48];
    snprintf(lane, sizeof(lane), "%s, thread %zu", is_cann ? "CANN" : "torch",
             intern_add_text(&drawing->threads, event->thread) + 1);
    const struct span span = {.part = DETAIL_TIMELINE,
                              .group = "Host",
                              .lane = lane,
                              .name = event->name,
                              .start_us = (double)(start_ns - drawing->origin_ns) / 1e3,
                              .duration_us = event->duration_us};
    detail_emit_span(drawing->detail, &span);
}

static bool visit_events(const char *path, void (*visit)(const struct host_event *, struct host_drawing *),
                         struct host_drawing *drawing, struct error *err)
{
    uint64_t size_bytes = 0;
    AUTO_CLOSE int descriptor = file_open_sized(path, &size_bytes, err);
    if (descriptor < 0)
        return fail_errno(err, "cannot open %s", path_name(path));
    if (size_bytes > TIMELINE_LIMIT_BYTES)
        return fail(err, ERROR_INPUT, "%s is above the limit of 256 MiB", path_name(path));
    AUTO_JSON_SCAN scan = json_scan_new(descriptor, 0, size_bytes, path_name(path));
    bool is_list = json_scan_next(scan) == JSON_TOKEN_ARRAY;
    while (is_list && json_scan_next(scan) == JSON_TOKEN_OBJECT) {
        struct host_event event = {.duration_us = NAN};
        while (json_scan_next(scan) == JSON_TOKEN_KEY)
            read_member(scan, &event);
        visit(&event, drawing);
    }
    return json_scan_finish(scan, err);
}

/* A process is named after its events, so the file is read twice. */
bool host_calls_draw(const char *path, int64_t origin_ns, struct detail *out, struct error *err)
{
    struct host_drawing drawing = {.origin_ns = origin_ns, .detail = out};
    bool is_drawn = visit_events(path, note_process, &drawing, err) && visit_events(path, draw_call, &drawing, err);
    intern_release(&drawing.cann_processes);
    intern_release(&drawing.threads);
    return is_drawn;
}
