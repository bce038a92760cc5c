/* visualize_data.bin: sections of JSON and source text, one after another, with no index. */
#include "backend/msprof/read/formats.h"

#include "base/file.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum {
    HEADER_BYTES = 12,
    PATH_BYTES = 4096,
    HEADER_MARK = 0x5A,
    ID_SNAPSHOT = 1,
    ID_TRACE = 2,
    ID_LINES = 3,
    ID_INSTRUCTIONS = 4,
    ID_FIRST_BOARD = 5,
    ID_LAST_BOARD = 9,
    HELD_SECTION_LIMIT_BYTES = 64 << 20,
};

/* What depends on the file as a whole. */
#define BIN_BLOCKS (PROFILED_BLOCKS & ~BLOCK_BIT(BLOCK_DISCOVERY))
#define SOURCE_PARTS (DETAIL_SOURCE | DETAIL_STALLS)

struct bin_section_row {
    unsigned parts;
    block_set blocks;
    void (*read_held)(struct launch_data *data, const struct json_node *root);
    void (*read_streamed)(struct launch_data *data, struct json_scan *scan);
};

static const struct bin_section_row section_rows[] = {
    [2] = {DETAIL_TIMELINE | DETAIL_INSTRUCTION_TIMELINE | DETAIL_CORES, TRACE_BLOCKS, NULL, trace_read_section},
    [3] = {SOURCE_PARTS, SOURCE_BLOCKS, NULL, bin_read_lines},
    [4] = {DETAIL_INSTRUCTIONS | DETAIL_STALLS, SOURCE_BLOCKS, NULL, bin_read_instructions},
    [5] = {DETAIL_FACTS | DETAIL_CORES, BIN_BLOCKS, bin_read_basics, NULL},
    [6] = {0, REPLAYED_BLOCKS, bin_read_load_chart, NULL},
    [7] = {DETAIL_TABLES, REPLAYED_BLOCKS, bin_read_load_table, NULL},
    [8] = {DETAIL_MEMORY_PATHS, REPLAYED_BLOCKS, bin_read_memory_map, NULL},
    [9] = {DETAIL_TABLES | DETAIL_HEAT_MAPS, REPLAYED_BLOCKS, bin_read_memory_tables, NULL},
    [12] = {DETAIL_CORES, BLOCK_BIT(BLOCK_DETAILS), bin_read_occupancy, NULL},
    [13] = {DETAIL_ROOFLINES, BLOCK_BIT(BLOCK_ROOFLINE), bin_read_rooflines, NULL},
    [14] = {DETAIL_HEAT_MAPS, BLOCK_BIT(BLOCK_MEMORY_DETAIL), NULL, bin_read_cache_lines},
    [15] = {DETAIL_STALLS, BLOCK_BIT(BLOCK_WARP_STALL), bin_read_stall_totals, NULL},
};

struct bin_frames {
    const char *path;
    int descriptor;
    uint64_t size_bytes;
    uint64_t next_offset;

    unsigned id; /* of the current one */
    uint64_t offset;
    uint64_t length;
    char source_path[PATH_BYTES + 1];
};

static void frames_close(struct bin_frames *frames)
{
    auto_close(&frames->descriptor);
}

#define AUTO_FRAMES AUTO(frames_close) struct bin_frames

static bool frames_open(struct bin_frames *frames, struct error *err)
{
    frames->descriptor = file_open_sized(frames->path, &frames->size_bytes, err);
    if (frames->descriptor < 0)
        return false;
    return frames->size_bytes || fail(err, ERROR_INPUT, "%s is empty at byte offset 0", frames->path);
}

/* False at the end, where `err` is left alone, or on an error. */
static bool frames_next(struct bin_frames *frames, struct error *err)
{
    uint64_t start = frames->next_offset;
    if (start == frames->size_bytes)
        return false;
    unsigned char header[HEADER_BYTES + PATH_BYTES];
    ssize_t got = pread(frames->descriptor, header, HEADER_BYTES, (off_t)start);
    if (got == HEADER_BYTES && header[8] == ID_SNAPSHOT)
        got = pread(frames->descriptor, header, sizeof(header), (off_t)start);
    if (got < 0)
        return fail_errno(err, "cannot read %s", frames->path);
    size_t header_bytes = got >= HEADER_BYTES && header[8] == ID_SNAPSHOT ? sizeof(header) : HEADER_BYTES;
    if ((size_t)got < header_bytes || header_bytes > frames->size_bytes - start)
        return fail(err, ERROR_INPUT, "%s is cut short inside the section header at byte offset %" PRIu64, frames->path,
                    start);
    uint64_t length = 0;
    for (int i = 7; i >= 0; i--)
        length = length << 8 | header[i];
    frames->id = header[8];
    frames->offset = start + header_bytes;
    if (!frames->id || header[9] > 3 || header[9] > length)
        return fail(err, ERROR_INPUT, "%s has no section header at byte offset %" PRIu64, frames->path, start);
    if (length > frames->size_bytes - frames->offset)
        return fail(err, ERROR_INPUT,
                    "%s is cut short: section %u at byte offset %" PRIu64 " has %" PRIu64 " of its %" PRIu64 " bytes",
                    frames->path, frames->id, start, frames->size_bytes - frames->offset, length);
    frames->length = length - header[9];
    frames->next_offset = frames->offset + length;
    if (frames->id == ID_SNAPSHOT)
        memcpy(frames->source_path, header + HEADER_BYTES, PATH_BYTES);
    return true;
}

/* Not every writer counts the padding in the header. */
static void trim_padding(struct bin_frames *frames)
{
    char tail[3];
    if (frames->length < sizeof(tail) || frames->offset + frames->length != frames->next_offset ||
        pread(frames->descriptor, tail, sizeof(tail), (off_t)(frames->next_offset - sizeof(tail))) != sizeof(tail))
        return;
    for (size_t left = sizeof(tail); left && !tail[left - 1]; left--)
        frames->length--;
}

static bool parse_section(struct launch_data *data, const struct bin_frames *frames, struct error *err)
{
    const struct bin_section_row *row = &section_rows[frames->id];
    AUTO_JSON_SCAN scan = json_scan_new(frames->descriptor, frames->offset, frames->length, frames->path);
    if (row->read_streamed) {
        row->read_streamed(data, scan);
        return json_scan_finish(scan, err);
    }
    if (frames->length > HELD_SECTION_LIMIT_BYTES)
        return fail(err, ERROR_INPUT, "%s: section %u at byte offset %" PRIu64 " is above the limit of %d MiB",
                    frames->path, frames->id, frames->offset, HELD_SECTION_LIMIT_BYTES >> 20);
    AUTO(arena_release) struct arena arena = {0};
    const struct json_node *root = node_read(scan, &arena);
    if (!json_scan_finish(scan, err))
        return false;
    row->read_held(data, root);
    return true;
}

static void read_section(struct launch_data *data, struct bin_frames *frames)
{
    if (frames->id >= ARRAY_SIZE(section_rows))
        return;
    const struct bin_section_row *row = &section_rows[frames->id];
    if (!(row->blocks & ~data->ignored_blocks) || !launch_data_needs(data, row->parts))
        return;
    struct error err = {0};
    struct launch_checkpoint checkpoint;
    launch_data_save(data, &checkpoint);
    trim_padding(frames);
    if (parse_section(data, frames, &err))
        return;
    launch_data_restore(data, &checkpoint);
    launch_data_damage(data, row->blocks, err.message);
}

/* Sections are appended one at a time, so a crash leaves a well-framed file that ends early. */
static bool check_complete(const struct bin_frames *frames, unsigned seen, struct error *err)
{
    for (unsigned id = ID_FIRST_BOARD; id <= ID_LAST_BOARD; id++)
        if (!(seen & (1U << id)))
            return fail(err, ERROR_INPUT, "%s ends early, at byte offset %" PRIu64 ", without section %u", frames->path,
                        frames->size_bytes, id);
    return true;
}

static bool read_sections(struct launch_data *data, const char *path, bool skip_trace, struct error *err)
{
    AUTO_FRAMES frames = {.path = path};
    AUTO(embedded_sources_release) struct embedded_sources sources = {0};
    unsigned seen = 0;
    if (!frames_open(&frames, err))
        return false;
    while (frames_next(&frames, err)) {
        unsigned bit = frames.id < ARRAY_SIZE(section_rows) ? 1U << frames.id : 0;
        /* Only the simulator starts with its trace. */
        data->simulated |= !seen && frames.id == ID_TRACE && !data->basics.name;
        if (frames.id == ID_SNAPSHOT) {
            trim_padding(&frames);
            embedded_sources_add(&sources, data, frames.source_path, frames.descriptor, frames.offset, frames.length);
        } else if (!(seen & bit) && !(frames.id == ID_TRACE && skip_trace)) {
            read_section(data, &frames);
        }
        seen |= bit;
    }
    data->well_framed = err->kind == ERROR_NONE;
    return data->well_framed && (data->simulated || check_complete(&frames, seen, err));
}

void bin_read(struct launch_data *data, const char *path, bool has_trace_file)
{
    struct error err = {0};
    if (!read_sections(data, path, has_trace_file && !data->damage[BLOCK_TIMELINE], &err))
        launch_data_damage(data, BIN_BLOCKS, err.message);
}

bool bin_recognise(const char *path)
{
    struct error ignored = {0};
    AUTO_CLOSE int descriptor = file_open(path, &ignored);
    unsigned char header[HEADER_BYTES];
    return descriptor >= 0 && read(descriptor, header, sizeof(header)) == sizeof(header) && !header[6] && !header[7] &&
           header[8] && header[8] < ARRAY_SIZE(section_rows) && header[9] <= 3 && header[11] == HEADER_MARK;
}

bool bin_may_hold_source(const char *path)
{
    struct error err = {0};
    AUTO_FRAMES frames = {.path = path};
    if (!frames_open(&frames, &err))
        return true;
    while (frames_next(&frames, &err))
        if (frames.id == ID_SNAPSHOT)
            return true;
    return err.kind != ERROR_NONE;
}

static bool is_source_section(unsigned id)
{
    return id == ID_SNAPSHOT || id == ID_LINES || id == ID_INSTRUCTIONS;
}

bool bin_copy_without_source(const char *from, const char *to, struct error *err)
{
    struct error damage = {0};
    AUTO_FRAMES frames = {.path = from};
    /* Source comes first in a board's file. */
    if (!frames_open(&frames, &damage) || !frames_next(&frames, &damage) || !is_source_section(frames.id))
        return true;
    AUTO_WRITER writer = {0};
    if (!file_writer_open(&writer, to, 0640, err))
        return false;
    unsigned seen = 0;
    uint64_t kept_from = frames.next_offset;
    for (uint64_t start = kept_from; frames_next(&frames, &damage); start = frames.next_offset) {
        seen |= frames.id < ARRAY_SIZE(section_rows) ? 1U << frames.id : 0;
        if (!is_source_section(frames.id))
            continue;
        if (!file_writer_copy(&writer, frames.descriptor, kept_from, start - kept_from, err))
            return false;
        kept_from = frames.next_offset;
    }
    if (damage.kind || !check_complete(&frames, seen, &damage))
        return true;
    return file_writer_copy(&writer, frames.descriptor, kept_from, frames.size_bytes - kept_from, err) &&
           file_writer_commit(&writer, err);
}
