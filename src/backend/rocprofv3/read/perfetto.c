/* Field numbers are those of Perfetto's TracePacket, TrackEvent and DebugAnnotation messages. */
#include "backend/rocprofv3/read/perfetto.h"

#include "backend/rocprofv3/read/perfetto_state.h"
#include "base/path.h"
#include "base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { EVENT_BEGIN = 1, EVENT_END = 2, EVENT_COUNTER = 4 };
enum { FIRST_PRIVATE_CLOCK = 64, OPEN_SLICE_LIMIT = 65536 };

struct packet_scan {
    struct trace_state state;
    unsigned skipped_kinds;
    uint64_t last_kernel_end_ns;
    size_t open_count;
    uint64_t packet_count;
    uint64_t slice_count;
    uint64_t unpaired_count;
    uint64_t untimed_count;
    uint64_t unnamed_count;
    uint64_t compressed_count;
    uint64_t typed_count;
    bool lost;
    bool has_ending; /* the statistics that close a trace came after the last event */
};

/* A part is absent while its number is 0. */
struct trace_packet {
    struct protobuf_field event, interned_data, descriptor, defaults, snapshot;
    uint64_t sequence_id;
    uint64_t timestamp;
    uint64_t clock;
    bool clears;
    bool follows_loss;
    bool is_first;
};

struct track_event {
    uint64_t type;
    uint64_t track;
    double counter_value;
    struct trace_name *category;
    struct slice slice;
};

static double double_of(uint64_t bits)
{
    double value = 0;
    memcpy(&value, &bits, sizeof(value));
    return value;
}

/* Since ROCm 7.0 an agent is a text such as "Agent 4". */
static int64_t last_number_in(const char *text, size_t length)
{
    while (length && !isdigit((unsigned char)text[length - 1]))
        length--;
    int64_t number = length ? 0 : -1;
    for (int64_t scale = 1; length && isdigit((unsigned char)text[length - 1]) && scale < INT32_MAX; scale *= 10)
        number += scale * (text[--length] - '0');
    return number;
}

static void read_annotation(struct trace_state *state, const struct trace_sequence *sequence,
                            const struct protobuf_field *annotation, struct slice *slice)
{
    const struct trace_name *name = NULL;
    int64_t value = -1;
    PROTOBUF_EACH (field, annotation, &state->malformed) {
        if (field.number == 1 || field.number == 10) {
            name = field.number == 1 ? sequence_find_name(sequence, TABLE_ANNOTATIONS, field.value)
                                     : pftrace_name_of(state, field.bytes, field.length);
            if (!name || name->key == KEY_COUNT)
                return;
        } else if (field.number == 3 || field.number == 4) {
            value = (int64_t)field.value;
        } else if (field.number == 6) {
            value = last_number_in((const char *)field.bytes, field.length);
        } else if (field.number == 17) {
            const struct trace_name *string = sequence_find_name(sequence, TABLE_STRINGS, field.value);
            value = string ? last_number_in(string->text, strlen(string->text)) : -1;
        }
    }
    if (name && value >= 0)
        slice->values[name->key] = value;
}

static void add_category(struct track_event *event, struct trace_name *category)
{
    if (!event->category || event->category->kind == SLICE_OTHER)
        event->category = category;
}

static void read_event(struct trace_state *state, const struct trace_sequence *sequence,
                       const struct protobuf_field *message, struct track_event *event)
{
    PROTOBUF_EACH (field, message, &state->malformed) {
        switch (field.number) {
        case 3:
            if (field.wire == PROTOBUF_BYTES) {
                struct protobuf packed = protobuf_inside(&field, &state->malformed);
                protobuf_varint(&packed, &field.value);
            }
            add_category(event, sequence_find_name(sequence, TABLE_CATEGORIES, field.value));
            break;
        case 4:
            read_annotation(state, sequence, &field, &event->slice);
            break;
        case 9:
            event->type = field.value;
            break;
        case 10:
            event->slice.name = sequence_find_name(sequence, TABLE_EVENTS, field.value);
            break;
        case 11:
            event->track = field.value;
            break;
        case 22:
            add_category(event, pftrace_name_of(state, field.bytes, field.length));
            break;
        case 23:
            event->slice.name = pftrace_name_of(state, field.bytes, field.length);
            break;
        case 30:
            event->counter_value = (double)(int64_t)field.value;
            break;
        case 44:
            event->counter_value = double_of(field.value);
            break;
        default:
            break;
        }
    }
}

static void begin_slice(struct packet_scan *scan, struct trace_track *track, struct track_event *event)
{
    struct slice *slice = &event->slice;
    slice->kind = event->category ? event->category->kind : SLICE_OTHER;
    slice->category = event->category ? event->category->text : "";
    slice->track = track->name;
    slice->pid = track->pid >= 0 ? track->pid : scan->state.pid;
    slice->tid = track->tid;
    /* Most tracks never hold two, and there may be many tracks. */
    if (!track->open.items) {
        track->open.items = xmalloc(sizeof(*slice));
        track->open.capacity = 1;
    }
    *(track->open.count < track->open.capacity ? &track->open.items[track->open.count++] : VECTOR_PUSH(&track->open)) =
        *slice;
    if (++scan->open_count > OPEN_SLICE_LIMIT)
        scan->state.excess = "65,536 slices open at once";
}

static bool end_slice(struct packet_scan *scan, struct trace_track *track, uint64_t end_ns, struct error *err)
{
    if (!track->open.count) {
        scan->unpaired_count++;
        return true;
    }
    struct slice *slice = &track->open.items[--track->open.count];
    scan->open_count--;
    if (end_ns < slice->start_ns || end_ns > INT64_MAX) {
        scan->untimed_count++;
        return true;
    }
    if (!slice->name) {
        scan->unnamed_count++;
        return true;
    }
    slice->duration_ns = end_ns - slice->start_ns;
    scan->slice_count++;
    if (scan->skipped_kinds & 1U << slice->kind)
        return true;
    /* Only the writer of ROCm 7 names streams, and only it moves the edges of kernels that overlap. */
    if (slice->kind == SLICE_KERNEL && slice->values[KEY_STREAM] >= 0) {
        scan->state.reader->may_be_trimmed |= scan->last_kernel_end_ns && slice->start_ns == scan->last_kernel_end_ns;
        scan->last_kernel_end_ns = end_ns;
    }
    return scan->state.reader->visit_slice(slice, scan->state.reader->context, err);
}

static bool handle_event(struct packet_scan *scan, const struct trace_sequence *sequence,
                         const struct protobuf_field *message, uint64_t time_ns, struct error *err)
{
    struct track_event event;
    event.type = 0;
    event.track = sequence->default_track;
    event.counter_value = NAN;
    event.category = event.slice.name = NULL;
    event.slice.start_ns = time_ns;
    event.slice.counters = NULL;
    memset(event.slice.values, 0xff, sizeof(event.slice.values));
    read_event(&scan->state, sequence, message, &event);
    if (scan->state.malformed)
        return true;

    scan->has_ending = false;
    const struct trace_reader *reader = scan->state.reader;
    struct trace_track *track = pftrace_track(&scan->state, event.track);
    if (event.type == EVENT_END)
        return end_slice(scan, track, time_ns, err);
    if (event.type == EVENT_BEGIN)
        begin_slice(scan, track, &event);
    /* The writer pads counters with points before time 0, which wrap around. */
    if (event.type == EVENT_COUNTER && reader->visit_counter && track->name && time_ns <= INT64_MAX) {
        struct counter_point point = {track->name, track->in_bytes, time_ns, event.counter_value * track->multiplier};
        reader->visit_counter(&point, reader->context);
    }
    return true;
}

static void read_statistics(struct packet_scan *scan, const struct protobuf_field *statistics)
{
    scan->has_ending = true;
    PROTOBUF_EACH (field, statistics, &scan->state.malformed) {
        scan->lost |= (field.number == 8 || field.number == 10) && field.value;
        if (field.number != 1)
            continue;
        PROTOBUF_EACH (count, &field, &scan->state.malformed)
            scan->lost |= (count.number == 3 || count.number == 18 || count.number == 19) && count.value;
    }
}

static void split_packet(struct packet_scan *scan, const struct protobuf_field *message, struct trace_packet *packet)
{
    PROTOBUF_EACH (field, message, &scan->state.malformed) {
        switch (field.number) {
        case 6:
            packet->snapshot = field;
            break;
        case 8:
            packet->timestamp = field.value;
            break;
        case 10:
            packet->sequence_id = field.value;
            break;
        case 11:
            packet->event = field;
            break;
        case 12:
            packet->interned_data = field;
            break;
        case 13:
        case 41:
            packet->clears |= field.value & 1;
            break;
        case 35:
            read_statistics(scan, &field);
            break;
        case 42:
            packet->follows_loss = field.value;
            break;
        case 50:
        case 133:
            scan->compressed_count++;
            break;
        case 53:
            scan->typed_count++;
            break;
        case 58:
            packet->clock = field.value;
            break;
        case 59:
            packet->defaults = field;
            break;
        case 60:
            packet->descriptor = field;
            break;
        case 87:
            packet->is_first = field.value;
            break;
        default:
            break;
        }
    }
}

/* UINT64_MAX for a clock that cannot be related to the others. */
static uint64_t advance_clock(struct trace_sequence *sequence, const struct trace_packet *packet)
{
    uint64_t clock = packet->clock ? packet->clock : sequence->default_clock;
    if (clock < FIRST_PRIVATE_CLOCK)
        return packet->timestamp;
    if (clock != sequence->delta_clock)
        return UINT64_MAX;
    sequence->delta_now_ns += packet->timestamp * sequence->delta_unit_ns;
    return sequence->delta_now_ns;
}

static bool handle_packet(struct packet_scan *scan, const struct protobuf_field *message, struct error *err)
{
    struct trace_state *state = &scan->state;
    struct trace_packet packet = {0};
    split_packet(scan, message, &packet);
    if (state->malformed)
        return true;
    scan->packet_count += packet.sequence_id != 0;

    size_t known_count = state->sequences.count;
    struct trace_sequence *sequence = pftrace_sequence(state, packet.sequence_id);
    /* Perfetto also sets the mark on the first packet of each writer. */
    scan->lost |= packet.follows_loss && !packet.is_first && state->sequences.count == known_count;
    if (packet.clears)
        sequence_clear(state, sequence);
    if (packet.defaults.number)
        pftrace_read_defaults(state, sequence, &packet.defaults);
    uint64_t time_ns = advance_clock(sequence, &packet);
    if (packet.snapshot.number)
        pftrace_read_clock_snapshot(state, sequence, &packet.snapshot);
    if (packet.interned_data.number)
        pftrace_read_interned_data(state, sequence, &packet.interned_data);
    if (packet.descriptor.number)
        pftrace_read_track_descriptor(state, &packet.descriptor);
    return !packet.event.number || handle_event(scan, sequence, &packet.event, time_ns, err);
}

static void report_problems(const struct packet_scan *scan, const struct protobuf_file *file, const char *name)
{
    struct strvec *problems = &scan->state.reader->problems;
    if (scan->state.malformed || file->end == PROTOBUF_MALFORMED)
        strvec_format(problems, "%s is damaged at byte %" PRIu64 "; nothing after that was read", name, file->offset);
    else if (file->end == PROTOBUF_TOO_LARGE)
        strvec_format(problems, "%s has a packet above 16 MiB at byte %" PRIu64 "; nothing after that was read", name,
                      file->offset);
    else if (file->end == PROTOBUF_CUT || (!scan->has_ending && !scan->compressed_count))
        strvec_format(problems,
                      "%s is cut short at byte %" PRIu64 ", so launches may be missing; copy or record it again", name,
                      file->offset);
    if (scan->lost)
        strvec_format(problems, "%s lost events while it was recorded; trace fewer domains or a shorter run", name);

    const struct {
        uint64_t count;
        const char *what;
    } left_out[] = {
        {scan->compressed_count, "compressed packets, which cannot be read; record it without compression"},
        {scan->typed_count, "typed GPU packets, which cannot be read; only track events can"},
        {scan->unpaired_count + scan->open_count, "slices that lack a begin or an end and are left out"},
        {scan->untimed_count, "slices whose times are not valid and which are left out"},
        {scan->unnamed_count, "slices whose names are missing and which are left out"},
    };
    for (size_t i = 0; i < ARRAY_SIZE(left_out); i++)
        if (left_out[i].count)
            strvec_format(problems, "%s holds %" PRIu64 " %s", name, left_out[i].count, left_out[i].what);
}

static void scan_release(struct packet_scan *scan)
{
    pftrace_state_release(&scan->state);
}

bool pftrace_read(struct trace_reader *reader, const char *path, unsigned skipped_kinds, struct error *err)
{
    AUTO_PROTOBUF_FILE file = {0};
    if (!protobuf_file_open(&file, path, err))
        return false;
    AUTO(scan_release)
    struct packet_scan scan = {.state = {.reader = reader, .pid = -1}, .skipped_kinds = skipped_kinds};
    for (struct protobuf_field field; !scan.state.malformed && protobuf_file_next(&file, &field);) {
        if (field.number != 1 || field.wire != PROTOBUF_BYTES)
            scan.state.malformed = true;
        else if (!handle_packet(&scan, &field, err))
            return fail_within(err, "%s", path);
        if (scan.state.excess)
            return fail(err, ERROR_INPUT, "%s holds more than %s, which is the limit; trace a shorter run", path,
                        scan.state.excess);
    }
    if (file.end == PROTOBUF_UNREADABLE)
        return fail_errno(err, "cannot read %s", path);
    if (!scan.packet_count && !scan.slice_count && !scan.compressed_count && !scan.typed_count) {
        bool is_empty = !scan.state.malformed && file.end == PROTOBUF_WHOLE && !file.offset;
        return fail(err, ERROR_INPUT, "%s is %s; record one with `rocprofv3 --kernel-trace --output-format pftrace`",
                    path, is_empty ? "empty, not a trace" : "not a Perfetto trace");
    }
    report_problems(&scan, &file, path_name(path));
    return true;
}
