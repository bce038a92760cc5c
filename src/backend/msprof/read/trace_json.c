/* Timelines in Chrome's trace format, from the board and from the simulator. */
#include "backend/msprof/read/formats.h"

#include "base/file.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LABEL_BYTES = 128, NOTE_BYTES = 512, TRACK_LIMIT = 65536, OPEN_SPAN_LIMIT = 256 };

#define SPAN_PARTS (DETAIL_TIMELINE | DETAIL_INSTRUCTION_TIMELINE)

/* A trace has millions of keys, and the compiler turns this into a comparison of two integers. */
#define KEY_IS(key, length, literal)                                                                                   \
    ((length) == sizeof(literal) - 1 && memcmp((key), (literal), sizeof(literal) - 1) == 0)

struct chrome_event {
    char phase;
    bool has_address;
    double start_us;
    double duration_us;
    char process[LABEL_BYTES];
    char thread[LABEL_BYTES];
    char name[LABEL_BYTES];
    char note[NOTE_BYTES]; /* args.code, or args.name */
};

/* One "pid": a core, or in a core's own trace a pipe. */
struct chrome_track {
    const char *name;
    double first_us;
    double last_us;
};

struct chrome_trace {
    struct launch_data *data;
    const char *core;
    bool emits;
    bool reads_times; /* without it, events are only counted, which is much faster */
    struct intern track_keys;
    VECTOR(struct chrome_track) tracks;
    VECTOR(struct chrome_event) begun;
};

static void trace_release(struct chrome_trace *trace)
{
    intern_release(&trace->track_keys);
    free(trace->tracks.items);
    free(trace->begun.items);
}

static void scan_label(struct json_scan *scan, char *label, size_t size_bytes)
{
    const char *text = scan_text(scan);
    size_t length = strnlen(text, size_bytes - 1);
    memcpy(label, text, length);
    label[length] = '\0';
}

static void scan_arguments(const struct chrome_trace *trace, struct json_scan *scan, struct chrome_event *event)
{
    if (!scan_enter(scan, JSON_TOKEN_OBJECT))
        return;
    while (scan_next_key(scan)) {
        event->has_address |= json_scan_is(scan, "pc_addr");
        if (trace->reads_times && (json_scan_is(scan, "code") || json_scan_is(scan, "name")))
            scan_label(scan, event->note, sizeof(event->note));
        else
            json_scan_skip_next(scan);
    }
}

static double scan_time(struct json_scan *scan)
{
    return *scan_text(scan) ? json_scan_number(scan) : (double)NAN;
}

static void scan_event(const struct chrome_trace *trace, struct json_scan *scan, struct chrome_event *event)
{
    event->phase = event->process[0] = event->thread[0] = event->name[0] = event->note[0] = '\0';
    event->has_address = false;
    event->start_us = event->duration_us = NAN;
    while (scan_next_key(scan)) {
        size_t length = 0;
        const char *key = json_scan_text(scan, &length);
        if (KEY_IS(key, length, "ph"))
            event->phase = *scan_text(scan);
        else if (KEY_IS(key, length, "pid"))
            scan_label(scan, event->process, sizeof(event->process));
        else if (KEY_IS(key, length, "tid"))
            scan_label(scan, event->thread, sizeof(event->thread));
        else if (KEY_IS(key, length, "args"))
            scan_arguments(trace, scan, event);
        else if (trace->reads_times && KEY_IS(key, length, "ts"))
            event->start_us = scan_time(scan);
        else if (trace->reads_times && KEY_IS(key, length, "dur"))
            event->duration_us = scan_time(scan);
        else if (trace->reads_times && KEY_IS(key, length, "name"))
            scan_label(scan, event->name, sizeof(event->name));
        else
            json_scan_skip_next(scan);
    }
    /* A PrintTimeStamp mark has one too, on the track of the blocks, but is no instruction. */
    event->has_address = event->has_address && !strstr(event->process, "BLOCK");
}

/* NULL past the limit. */
static struct chrome_track *find_track(struct chrome_trace *trace, const char *process)
{
    size_t index = trace->tracks.count < TRACK_LIMIT ? intern_add_text(&trace->track_keys, process)
                                                     : intern_find_text(&trace->track_keys, process);
    if (index == trace->tracks.count)
        *VECTOR_PUSH(&trace->tracks) = (struct chrome_track){trace->track_keys.keys.items[index].bytes, NAN, NAN};
    return index == INTERN_ABSENT ? NULL : &trace->tracks.items[index];
}

static bool is_pipe(const char *lane)
{
    static const char *const pipes[] = {"MTE2", "VECTOR", "MTE3", "SCALAR", "CUBE", "MTE1", "FIXP"};
    for (size_t i = 0; i < ARRAY_SIZE(pipes); i++)
        if (strcmp(lane, pipes[i]) == 0)
            return true;
    return false;
}

static void count_event(struct trace_evidence *evidence, const struct chrome_event *event)
{
    evidence->events++;
    /* Warp lanes come unasked with a SIMT kernel, and prove nothing about a timeline metric. */
    if (event->phase == 'E' || memcmp(event->process, "warp", 4) == 0)
        return;
    if (event->has_address)
        evidence->instruction_spans++;
    else if (is_pipe(event->thread))
        evidence->pipe_spans++;
    else
        evidence->other_spans++;
}

static void emit_span(const struct chrome_trace *trace, struct span *span)
{
    struct detail *detail = trace->data->detail;
    bool is_instruction = span->part == DETAIL_INSTRUCTION_TIMELINE;
    /* Marks and warp lanes join whichever timeline this file is read for. */
    if (!is_instruction && !(detail->wanted & DETAIL_TIMELINE))
        span->part = DETAIL_INSTRUCTION_TIMELINE;
    detail_emit_span(detail, span);
    if (is_instruction && trace->data->simulated) {
        span->part = DETAIL_TIMELINE;
        span->name = span->lane;
        span->note = NULL;
        detail_emit_span(detail, span);
    }
}

static void take_span(struct chrome_trace *trace, const struct chrome_event *event)
{
    struct chrome_track *track = find_track(trace, event->process);
    if (!track || !isfinite(event->start_us + event->duration_us) || event->duration_us < 0)
        return;
    struct span span = {
        .part = event->has_address ? DETAIL_INSTRUCTION_TIMELINE : DETAIL_TIMELINE,
        .group = trace->core ? trace->core : track->name,
        .lane = trace->core ? track->name : event->thread,
        .name = event->name,
        .note = event->note[0] ? event->note : NULL,
        .start_us = event->start_us,
        .duration_us = event->duration_us,
    };
    /* The simulator leaves these two lanes out of a core's duration. */
    if (strcmp(span.lane, "CACHEMISS") != 0 && strcmp(span.lane, "USERMARK") != 0) {
        track->first_us = fmin(track->first_us, span.start_us);
        track->last_us = fmax(track->last_us, span.start_us + span.duration_us);
    }
    if (trace->emits)
        emit_span(trace, &span);
}

static void end_span(struct chrome_trace *trace, const struct chrome_event *end)
{
    for (size_t i = trace->begun.count; i-- > 0;) {
        struct chrome_event *begin = &trace->begun.items[i];
        if (strcmp(begin->process, end->process) != 0 || strcmp(begin->thread, end->thread) != 0)
            continue;
        begin->duration_us = end->start_us - begin->start_us;
        take_span(trace, begin);
        memmove(begin, begin + 1, (--trace->begun.count - i) * sizeof(*begin));
        return;
    }
}

static void take_event(struct chrome_trace *trace, const struct chrome_event *event)
{
    if (event->phase == 'X')
        take_span(trace, event);
    else if (event->phase == 'B' && trace->begun.count < OPEN_SPAN_LIMIT)
        *VECTOR_PUSH(&trace->begun) = *event;
    else if (event->phase == 'E')
        end_span(trace, event);
    if (event->phase != 'M' || !event->note[0] || strcmp(event->name, "process_name") != 0)
        return;
    struct chrome_track *track = find_track(trace, event->process);
    if (track && track->name == trace->track_keys.keys.items[track - trace->tracks.items].bytes)
        track->name = arena_copy(&trace->track_keys.arena, event->note);
}

/* `name` is "core3.veccore1", or "core3". */
static void add_core_time(struct launch_data *data, const char *name, double time_us)
{
    if (!text_starts_with(name, "core") || !(time_us > 0))
        return;
    char *unit = NULL;
    double block = (double)strtol(name + strlen("core"), &unit, 10);
    launch_data_core(data, block, unit + (*unit == '.'))->time_us = round(time_us * 1e6) / 1e6;
}

static void add_core_times(const struct chrome_trace *trace)
{
    double first_us = NAN;
    double last_us = NAN;
    VECTOR_EACH (track, &trace->tracks) {
        first_us = fmin(first_us, track->first_us);
        last_us = fmax(last_us, track->last_us);
        if (!trace->core)
            add_core_time(trace->data, track->name, track->last_us - track->first_us);
    }
    if (trace->core)
        add_core_time(trace->data, trace->core, last_us - first_us);
}

static void scan_events(struct chrome_trace *trace, struct json_scan *scan)
{
    struct chrome_event event = {0};
    while (scan_next_object(scan)) {
        scan_event(trace, scan, &event);
        if (event.phase == 'X' || event.phase == 'B' || event.phase == 'E')
            count_event(&trace->data->trace, &event);
        if (trace->reads_times)
            take_event(trace, &event);
    }
}

static bool times_cores(const struct launch_data *data)
{
    return data->simulated && launch_data_wants(data, DETAIL_CORES);
}

static bool is_needed(const struct launch_data *data)
{
    return launch_data_needs(data, SPAN_PARTS) || times_cores(data);
}

static void scan_trace(struct launch_data *data, struct json_scan *scan, const char *core)
{
    AUTO(trace_release) struct chrome_trace trace = {.data = data, .core = core};
    trace.emits = launch_data_wants(data, SPAN_PARTS);
    trace.reads_times = trace.emits || times_cores(data);
    if (!is_needed(data) || !scan_enter(scan, JSON_TOKEN_OBJECT))
        return;
    while (scan_enter_member(scan, "traceEvents", JSON_TOKEN_ARRAY))
        scan_events(&trace, scan);
    if (times_cores(data))
        add_core_times(&trace);
}

void trace_read_section(struct launch_data *data, struct json_scan *scan)
{
    scan_trace(data, scan, NULL);
}

static bool scan_file(struct launch_data *data, const char *path, const char *core, struct error *err)
{
    uint64_t size_bytes = 0;
    AUTO_CLOSE int descriptor = file_open_sized(path, &size_bytes, err);
    if (descriptor < 0)
        return false;
    AUTO_JSON_SCAN scan = json_scan_new(descriptor, 0, size_bytes, path);
    scan_trace(data, scan, core);
    return json_scan_finish(scan, err);
}

void trace_read_file(struct launch_data *data, const char *path, const char *core)
{
    struct error err = {0};
    struct launch_checkpoint checkpoint;
    launch_data_save(data, &checkpoint);
    if (!is_needed(data) || scan_file(data, path, core, &err))
        return;
    launch_data_restore(data, &checkpoint);
    launch_data_damage(data, TRACE_BLOCKS, err.message);
}
