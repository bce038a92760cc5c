#include "backend/msprof/bin.h"

#include "backend/msprof/memory_map.h"
#include "backend/msprof/sections.h"
#include "backend/msprof/snapshots.h"
#include "backend/msprof/source.h"
#include "backend/msprof/trace.h"
#include "base/file.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    HEADER_BYTES = 12,
    PATH_BYTES = 4096,
    HEADER_MARK = 0x5A,
    ID_SNAPSHOT = 1,
    ID_TRACE = 2,
    ID_FIRST_BOARD = 5,
    ID_LAST_BOARD = 9,
    HELD_SECTION_LIMIT_BYTES = 64 << 20,
};

/* What depends on the file as a whole. */
#define BIN_BLOCKS (PROFILED_BLOCKS & ~BLOCK_BIT(BLOCK_DISCOVERY))
#define SOURCE_PARTS (DETAIL_SOURCE | DETAIL_STALLS)

struct section_row {
    unsigned parts;
    block_set blocks;
    void (*read_held)(struct content *content, const struct node *root);
    void (*read_streamed)(struct content *content, struct json_scan *scan);
};

static const struct section_row section_rows[] = {
    [2] = {DETAIL_TIMELINE | DETAIL_INSTRUCTION_TIMELINE | DETAIL_CORES, TRACE_BLOCKS, NULL, trace_read_section},
    [3] = {SOURCE_PARTS, SOURCE_BLOCKS, NULL, source_read_lines},
    [4] = {DETAIL_INSTRUCTIONS | DETAIL_STALLS, SOURCE_BLOCKS, NULL, source_read_instructions},
    [5] = {DETAIL_FACTS | DETAIL_CORES, BIN_BLOCKS, sections_read_basics, NULL},
    [6] = {0, REPLAYED_BLOCKS, sections_read_load_chart, NULL},
    [7] = {DETAIL_TABLES, REPLAYED_BLOCKS, sections_read_load_table, NULL},
    [8] = {DETAIL_MEMORY_PATHS, REPLAYED_BLOCKS, memory_map_read, NULL},
    [9] = {DETAIL_TABLES | DETAIL_HEAT_MAPS, REPLAYED_BLOCKS, memory_map_read_tables, NULL},
    [12] = {DETAIL_CORES, BLOCK_BIT(BLOCK_DETAILS), sections_read_occupancy, NULL},
    [13] = {DETAIL_ROOFLINES, BLOCK_BIT(BLOCK_ROOFLINE), sections_read_rooflines, NULL},
    [14] = {DETAIL_HEAT_MAPS, BLOCK_BIT(BLOCK_MEMORY_DETAIL), NULL, memory_map_read_cache_lines},
    [15] = {DETAIL_STALLS, BLOCK_BIT(BLOCK_WARP_STALL), source_read_stall_totals, NULL},
};

struct frames {
    const char *path;
    int descriptor;
    uint64_t size_bytes;
    uint64_t next_offset;

    unsigned id; /* of the current one */
    uint64_t offset;
    uint64_t length;
    char source_path[PATH_BYTES + 1];
};

static void frames_close(struct frames *frames)
{
    auto_close(&frames->descriptor);
}

#define AUTO_FRAMES AUTO(frames_close) struct frames

static bool frames_open(struct frames *frames, struct error *err)
{
    struct stat status;
    frames->descriptor = file_open(frames->path, err);
    if (frames->descriptor < 0)
        return false;
    if (fstat(frames->descriptor, &status) != 0)
        return fail_errno(err, "cannot read %s", frames->path);
    frames->size_bytes = (uint64_t)status.st_size;
    return frames->size_bytes || fail(err, ERROR_INPUT, "%s is empty at byte offset 0", frames->path);
}

/* False at the end, where `err` is left alone, or on an error. */
static bool frames_next(struct frames *frames, struct error *err)
{
    uint64_t start = frames->next_offset;
    if (start == frames->size_bytes)
        return false;
    unsigned char header[HEADER_BYTES + PATH_BYTES];
    ssize_t got = pread(frames->descriptor, header, sizeof(header), (off_t)start);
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
static void trim_padding(struct frames *frames)
{
    char tail[3];
    if (frames->length < sizeof(tail) || frames->offset + frames->length != frames->next_offset ||
        pread(frames->descriptor, tail, sizeof(tail), (off_t)(frames->next_offset - sizeof(tail))) != sizeof(tail))
        return;
    for (size_t left = sizeof(tail); left && !tail[left - 1]; left--)
        frames->length--;
}

static bool parse_section(struct content *content, const struct frames *frames, struct error *err)
{
    const struct section_row *row = &section_rows[frames->id];
    AUTO_JSON_SCAN scan = json_scan_new(frames->descriptor, frames->offset, frames->length, frames->path);
    if (row->read_streamed) {
        row->read_streamed(content, scan);
        return json_scan_finish(scan, err);
    }
    if (frames->length > HELD_SECTION_LIMIT_BYTES)
        return fail(err, ERROR_INPUT, "%s: section %u at byte offset %" PRIu64 " is above the limit of %d MiB",
                    frames->path, frames->id, frames->offset, HELD_SECTION_LIMIT_BYTES >> 20);
    AUTO(arena_release) struct arena arena = {0};
    const struct node *root = node_read(scan, &arena);
    if (!json_scan_finish(scan, err))
        return false;
    row->read_held(content, root);
    return true;
}

static void read_section(struct content *content, struct frames *frames)
{
    if (frames->id >= ARRAY_SIZE(section_rows))
        return;
    const struct section_row *row = &section_rows[frames->id];
    if (!(row->blocks & ~content->ignored_blocks) || !content_needs(content, row->parts))
        return;
    struct error err = {0};
    struct checkpoint checkpoint;
    content_save(content, &checkpoint);
    trim_padding(frames);
    if (parse_section(content, frames, &err))
        return;
    content_restore(content, &checkpoint);
    content_damage(content, row->blocks, err.message);
}

/* Sections are appended one at a time, so a crash leaves a well-framed file that ends early. */
static bool check_complete(const struct frames *frames, unsigned seen, struct error *err)
{
    for (unsigned id = ID_FIRST_BOARD; id <= ID_LAST_BOARD; id++)
        if (!(seen & (1U << id)))
            return fail(err, ERROR_INPUT, "%s ends early, at byte offset %" PRIu64 ", without section %u", frames->path,
                        frames->size_bytes, id);
    return true;
}

static bool read_sections(struct content *content, const char *path, bool skip_trace, struct error *err)
{
    AUTO_FRAMES frames = {.path = path};
    AUTO_SNAPSHOTS snapshots = {0};
    unsigned seen = 0;
    if (!frames_open(&frames, err))
        return false;
    while (frames_next(&frames, err)) {
        unsigned bit = frames.id < ARRAY_SIZE(section_rows) ? 1U << frames.id : 0;
        /* Only the simulator starts with its trace. */
        content->simulated |= !seen && frames.id == ID_TRACE && !content->basics.name;
        if (frames.id == ID_SNAPSHOT) {
            trim_padding(&frames);
            snapshots_add(&snapshots, content, frames.source_path, frames.descriptor, frames.offset, frames.length);
        } else if (!(seen & bit) && !(frames.id == ID_TRACE && skip_trace)) {
            read_section(content, &frames);
        }
        seen |= bit;
    }
    content->well_framed = err->kind == ERROR_NONE;
    return content->well_framed && (content->simulated || check_complete(&frames, seen, err));
}

void bin_read(struct content *content, const char *path, bool has_trace_file)
{
    struct error err = {0};
    if (!read_sections(content, path, has_trace_file && !content->damage[BLOCK_TIMELINE], &err))
        content_damage(content, BIN_BLOCKS, err.message);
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
