/* pftrace GENERATION: writes a synthetic trace in the layout of ROCm 6 or 7, from a script on stdin. Times are in ns.
 *
 *     process PID                                     must come first
 *     kernel START DURATION AGENT QUEUE GRID WORKGROUP NAME
 *     copy START DURATION AGENT BYTES DIRECTION       such as HOST_TO_DEVICE
 *     call START DURATION CATEGORY NAME
 *     counter TIME KIB TRACK
 *     bulk BYTES                                      calls, copies and launches of 40 kernels until it is that long
 *     inline, deltas                                  from here on: names as strings; times as differences
 *     unended, lost, gap, compressed, typed           a begin with no end; two kinds of loss; two kinds of packet
 *     unfinished                                      leave out the statistics that close a trace */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_LIMIT = 512, TEXT_LIMIT = 400, DELTA_ORIGIN_NS = 1000 };
enum { CATEGORIES = 1, EVENT_NAMES, ANNOTATION_NAMES, TRACKS };
enum { THREAD_TRACK = 1000 };

struct message {
    size_t length;
    unsigned char bytes[4096];
};

static int generation;
static bool inline_names, delta_times, lost, unfinished;
static uint64_t written_bytes, last_time_ns = DELTA_ORIGIN_NS, process_id;
static struct message definitions;
static char *names[TRACKS + 1][NAME_LIMIT];

static void put_varint(struct message *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        out->bytes[out->length++] = (unsigned char)(value | 0x80);
    out->bytes[out->length++] = (unsigned char)value;
}

static void put_number(struct message *out, unsigned field, uint64_t value)
{
    put_varint(out, field << 3);
    put_varint(out, value);
}

static void put_text(struct message *out, unsigned field, const char *text)
{
    put_varint(out, field << 3 | 2);
    put_varint(out, strlen(text));
    memcpy(out->bytes + out->length, text, strlen(text));
    out->length += strlen(text);
}

/* Perfetto reserves four bytes for a length and fills them in later. Empties `inner`. */
static void put_message(struct message *out, unsigned field, struct message *inner)
{
    put_varint(out, field << 3 | 2);
    for (int i = 0; i < 4; i++)
        out->bytes[out->length++] = (unsigned char)((inner->length >> (7 * i) & 0x7f) | (i < 3 ? 0x80 : 0));
    memcpy(out->bytes + out->length, inner->bytes, inner->length);
    out->length += inner->length;
    inner->length = 0;
}

/* Messages are large and only their length needs clearing. */
#define MESSAGE(name)                                                                                                  \
    struct message name;                                                                                               \
    (name).length = 0

static void write_packet(struct message *packet, unsigned sequence)
{
    MESSAGE(framed);
    put_number(packet, 10, sequence);
    put_message(&framed, 1, packet);
    written_bytes += fwrite(framed.bytes, 1, framed.length, stdout);
}

static void write_part(unsigned field, struct message *part, unsigned sequence)
{
    MESSAGE(packet);
    put_message(&packet, field, part);
    write_packet(&packet, sequence);
}

static uint64_t number_of(int table, const char *name, bool *is_new)
{
    size_t index = 0;
    while (names[table][index] && strcmp(names[table][index], name) != 0)
        index++;
    if (index == NAME_LIMIT - 1)
        exit(2);
    *is_new = !names[table][index];
    if (*is_new)
        names[table][index] = strdup(name);
    return index + 1;
}

static void put_name(struct message *out, int table, unsigned id_field, unsigned text_field, const char *name)
{
    if (inline_names) {
        put_text(out, text_field, name);
        return;
    }
    bool is_new = false;
    uint64_t id = number_of(table, name, &is_new);
    put_number(out, id_field, id);
    if (!is_new)
        return;
    MESSAGE(entry);
    put_number(&entry, 1, id);
    put_text(&entry, 2, name);
    put_message(&definitions, (unsigned)table, &entry);
}

static uint64_t track_of(const char *name, bool is_counter)
{
    bool is_new = false;
    uint64_t uuid = number_of(TRACKS, name, &is_new);
    if (!is_new)
        return uuid;
    MESSAGE(descriptor);
    MESSAGE(counter);
    put_number(&descriptor, 1, uuid);
    put_text(&descriptor, 2, name);
    put_number(&counter, 3, 3);
    put_number(&counter, 4, 1024);
    if (is_counter)
        put_message(&descriptor, 8, &counter);
    write_part(60, &descriptor, 2);
    return uuid;
}

/* The event comes before the names that it is the first to use, as it can in real traces. */
static void write_event(struct message *event, unsigned type, uint64_t track, uint64_t time_ns)
{
    MESSAGE(packet);
    put_number(event, 9, type);
    put_number(event, 11, track);
    put_number(&packet, 8, delta_times ? time_ns - last_time_ns : time_ns);
    if (delta_times)
        last_time_ns = time_ns;
    else
        put_number(&packet, 58, 6);
    put_message(&packet, 11, event);
    if (definitions.length)
        put_message(&packet, 12, &definitions);
    put_number(&packet, 13, 2);
    write_packet(&packet, 2);
}

static void annotate(struct message *event, const char *name, uint64_t value)
{
    MESSAGE(annotation);
    put_name(&annotation, ANNOTATION_NAMES, 1, 10, name);
    if (generation == 7 && strstr(name, "agent")) {
        char text[32];
        snprintf(text, sizeof(text), "Agent %" PRIu64, value);
        put_text(&annotation, 6, text);
    } else {
        put_number(&annotation, value % 2 ? 3 : 4, value);
    }
    put_message(event, 4, &annotation);
}

static void write_slice(struct message *event, const char *category, const char *name, uint64_t track,
                        const uint64_t times[2])
{
    put_name(event, CATEGORIES, 3, 22, category);
    put_name(event, EVENT_NAMES, 10, 23, name);
    annotate(event, "begin_ns", times[0]);
    annotate(event, "end_ns", times[0] + times[1]);
    annotate(event, "delta_ns", times[1]);
    annotate(event, "kind", 3);
    annotate(event, "tid", process_id);
    annotate(event, "corr_id", times[0] % 100000);
    write_event(event, 1, track, times[0]);
    write_event(event, 2, track, times[0] + times[1]);
}

/* START DURATION AGENT QUEUE GRID WORKGROUP */
static void write_kernel(const uint64_t values[6], const char *name)
{
    char text[TEXT_LIMIT + 16];
    if (generation == 7)
        snprintf(text, sizeof(text), "STREAM [\" %" PRIu64 " \"] ", values[3]);
    else
        snprintf(text, sizeof(text), "COMPUTE AGENT [%" PRIu64 "] QUEUE [%" PRIu64 "] (GPU)", values[2], values[3]);
    uint64_t track = track_of(text, false);
    MESSAGE(event);
    annotate(&event, "agent", values[2]);
    annotate(&event, "queue", values[3]);
    annotate(&event, "grid_size", values[4]);
    annotate(&event, "workgroup_size", values[5]);
    annotate(&event, generation == 7 ? "Scratch_Size" : "private_segment_size", 16);
    annotate(&event, generation == 7 ? "LDS_Block_Size" : "group_segment_size", 2048);
    if (generation == 7) {
        annotate(&event, "stream_ID", values[3]);
        annotate(&event, "VGPR_Count", 24);
        annotate(&event, "Accum_VGPR_Count", 0);
        annotate(&event, "SGPR_Count", 32);
    }
    snprintf(text, sizeof(text), "%s%s", name, strchr(name, '(') ? " [clone .kd]" : ".kd");
    write_slice(&event, "kernel_dispatch", text, track, values);
}

/* START DURATION AGENT BYTES */
static void write_copy(const uint64_t values[4], const char *direction)
{
    uint64_t track = track_of(generation == 7 ? "STREAM [\" 0 \"] " : "COPY to AGENT [1] THREAD [0] (GPU)", false);
    MESSAGE(event);
    annotate(&event, "src_agent", strncmp(direction, "DEVICE", 6) == 0 ? values[2] : 0);
    annotate(&event, "dst_agent", strstr(direction, "TO_DEVICE") ? values[2] : 0);
    annotate(&event, "copy_bytes", values[3]);
    char name[TEXT_LIMIT + 16];
    snprintf(name, sizeof(name), "MEMORY_COPY_%s", direction);
    write_slice(&event, "memory_copy", name, track, values);
}

static void write_call(const uint64_t times[2], const char *category, const char *name)
{
    MESSAGE(event);
    write_slice(&event, category, name, THREAD_TRACK, times);
}

/* Grouped by domain, as rocprofv3 does. Each round of 100 us has two calls and a launch, and one in ten a copy. */
static void write_bulk(uint64_t size_bytes)
{
    const uint64_t origin = UINT64_C(2000000000000000);
    uint64_t rounds = size_bytes / (generation == 7 ? 780 : 720) + 1;
    for (uint64_t i = 0; i < 2 * rounds; i++)
        write_call((uint64_t[]){origin + i * 50000, 4000}, "hip_api",
                   i % 2 ? "hipStreamSynchronize" : "hipLaunchKernel");
    for (uint64_t i = 0; i < rounds; i += 10)
        write_copy((uint64_t[]){origin + i * 100000, 5000, 1, 65536}, "HOST_TO_DEVICE");
    for (uint64_t i = 0; i < rounds || written_bytes < size_bytes; i++) {
        char name[64];
        snprintf(name, sizeof(name), "kernel_%" PRIu64 "(float*, int)", i % 40);
        write_kernel((uint64_t[]){origin + i * 100000 + 10000, 20000 + i * 7919 % 20001, 1, i % 2, 262144, 256}, name);
    }
}

static void write_start(void)
{
    MESSAGE(packet);
    MESSAGE(part);
    MESSAGE(inner);
    put_number(&packet, 13, 1);
    put_number(&packet, 42, 1);
    put_number(&packet, 87, 1);
    put_number(&part, 58, 64);
    put_message(&packet, 59, &part);
    for (uint64_t clock = 6; clock <= 64; clock += 58) {
        put_number(&inner, 1, clock);
        put_number(&inner, 2, DELTA_ORIGIN_NS);
        put_number(&inner, 3, clock == 64);
        put_message(&part, 1, &inner);
    }
    put_message(&packet, 6, &part);
    write_packet(&packet, 2);
    for (unsigned kind = 3; kind <= 4; kind++) {
        put_number(&inner, 1, process_id);
        if (kind == 3)
            put_text(&inner, 6, "synthetic");
        else
            put_number(&inner, 2, process_id);
        put_number(&part, 1, kind == 3 ? THREAD_TRACK + 1 : THREAD_TRACK);
        put_message(&part, kind, &inner);
        write_part(60, &part, 2);
    }
}

static void write_ending(void)
{
    MESSAGE(part);
    MESSAGE(buffer);
    put_number(&buffer, lost ? 18 : 1, 7);
    put_message(&part, 1, &buffer);
    write_part(35, &part, 1);
    put_number(&part, 4, 1);
    write_part(69, &part, 1);
}

static void obey(const char *command, char *rest)
{
    uint64_t values[6] = {0};
    for (size_t i = 0; i < 6 && *rest >= '0' && *rest <= '9'; i++) {
        values[i] = strtoull(rest, &rest, 10);
        rest += *rest == ' ';
    }
    MESSAGE(part);
    if (!strcmp(command, "process")) {
        process_id = values[0];
        write_start();
    } else if (!strcmp(command, "kernel")) {
        write_kernel(values, rest);
    } else if (!strcmp(command, "copy")) {
        write_copy(values, rest);
    } else if (!strcmp(command, "call")) {
        const char *category = strsep(&rest, " ");
        write_call(values, category, rest ? rest : "");
    } else if (!strcmp(command, "counter")) {
        put_number(&part, 30, values[1]);
        write_event(&part, 4, track_of(rest, true), values[0]);
    } else if (!strcmp(command, "bulk")) {
        write_bulk(values[0]);
    } else if (!strcmp(command, "unended")) {
        write_event(&part, 1, track_of("unended", false), last_time_ns);
    } else if (!strcmp(command, "gap")) {
        put_number(&part, 42, 1);
        write_packet(&part, 2);
    } else if (!strcmp(command, "compressed") || !strcmp(command, "typed")) {
        write_part(*command == 'c' ? 50 : 53, &part, 2);
    }
    inline_names |= !strcmp(command, "inline");
    delta_times |= !strcmp(command, "deltas");
    lost |= !strcmp(command, "lost");
    unfinished |= !strcmp(command, "unfinished");
}

int main(int count, char **words)
{
    if (count != 2 || !strchr("67", words[1][0]))
        return 2;
    generation = words[1][0] - '0';
    for (char line[TEXT_LIMIT]; fgets(line, sizeof(line), stdin);) {
        line[strcspn(line, "\n")] = '\0';
        char *rest = line + strcspn(line, " ");
        if (*rest)
            *rest++ = '\0';
        obey(line, rest);
    }
    if (!unfinished)
        write_ending();
    return fflush(stdout) != 0;
}
