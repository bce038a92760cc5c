#include "profile/feature.h"

#include "base/text.h"

const struct block_row block_rows[BLOCK_COUNT] = {
    {"discovery", "00_discovery", "Discovery", "low", 180, 8, "Which kernel runs, its type and its duration."},
    {"details", "01_details", "Details", "medium", 180, 8, "Time per block, and how evenly the cores are loaded."},
    {"roofline", "02_roofline", "Roofline", "medium", 300, 8, "Whether compute, memory or latency limits the kernel."},
    {"timeline", "03_timeline", "Pipe Timeline", "high", 480, 12, "When each pipe is busy, and what overlaps."},
    {"source", "04_source", "Source Hotspot", "medium", 360, 8, "Cost per source line and per instruction."},
    {"warp_stall", "05_warp_stall", "Warp Stall", "medium", 360, 8, "Why warps wait, and at which instructions."},
    {"instruction_timeline", "06_instruction_timeline", "Instruction Timeline", "high", 480, 12,
     "When each instruction runs on its pipe."},
    {"memory_detail", "07_memory_detail", "Memory Detail", "medium", 300, 8,
     "Pipe utilisation, memory paths, cache hits and the profiler's advice."},
    {"raw_data", "08_raw_data", "Raw Data", "low", 240, 8, "The profiler's own counter tables."},
    {"timeline_detail", "09_timeline_detail", "Timeline Detail", "high", 600, 12,
     "A simulated timeline with cycles per instruction and line."},
    {"kernel_scale", "10_kernel_scale", "Kernel Scale", "high", 600, 12, "Counters for a marked region of the kernel."},
    {"onchip_memory", "11_onchip_memory", "On-Chip Memory", "low", 60, 8,
     "On-chip buffers by lifetime and address, from the compiler."},
};

#define ONLY(block) (block), BLOCK_BIT(block)

const struct feature_row feature_rows[] = {
    {"details", BLOCK_DETAILS, BLOCK_BIT(BLOCK_DETAILS) | BLOCK_BIT(BLOCK_MEMORY_DETAIL)},
    {"occupancy", ONLY(BLOCK_DETAILS)},
    {"compute", ONLY(BLOCK_MEMORY_DETAIL)},
    {"memory", ONLY(BLOCK_MEMORY_DETAIL)},
    {"cache", ONLY(BLOCK_MEMORY_DETAIL)},
    {"advice", ONLY(BLOCK_MEMORY_DETAIL)},
    {"memory-detail", ONLY(BLOCK_MEMORY_DETAIL)},
    {"roofline", ONLY(BLOCK_ROOFLINE)},
    {"timeline", ONLY(BLOCK_TIMELINE)},
    {"source", ONLY(BLOCK_SOURCE)},
    {"warp-stall", ONLY(BLOCK_WARP_STALL)},
    {"instruction-timeline", ONLY(BLOCK_INSTRUCTION_TIMELINE)},
    {"raw-data", ONLY(BLOCK_RAW_DATA)},
    {"timeline-detail", ONLY(BLOCK_TIMELINE_DETAIL)},
    {"kernel-scale", ONLY(BLOCK_KERNEL_SCALE)},
    {"onchip-memory", ONLY(BLOCK_ONCHIP_MEMORY)},
    {0},
};

const struct preset_row preset_rows[] = {
    {"timing", "raw-data"},
    {"fast", "details raw-data"},
    {"core", "details roofline timeline raw-data"},
    {"standard", "details roofline timeline source raw-data"},
    {"complete",
     "details memory-detail roofline timeline source warp-stall instruction-timeline onchip-memory raw-data"},
    {"deep", "details memory-detail roofline timeline source warp-stall instruction-timeline timeline-detail "
             "kernel-scale onchip-memory raw-data"},
    {0},
};

static const char *const status_names[] = {"",       "ok",      "partial", "empty", "failed", "unavailable",
                                           "reused", "aliased", "planned"};

enum block block_next(block_set set, unsigned from)
{
    while (from < BLOCK_COUNT && !(set & BLOCK_BIT(from)))
        from++;
    return (enum block)from;
}

enum block block_find(const char *id)
{
    BLOCK_EACH (block, BLOCK_ALL)
        if (text_equal(block_rows[block].id, id))
            return block;
    return BLOCK_COUNT;
}

char *block_set_names(block_set set)
{
    AUTO_STRBUF names = {0};
    BLOCK_EACH (block, set)
        strbuf_add_item(&names, ", ", block_rows[block].id);
    return strbuf_detach(&names);
}

const struct feature_row *feature_find(const char *name, struct error *err)
{
    AUTO_FREE char *folded = text_fold_name(name, '-');
    AUTO_STRBUF known = {0};
    for (const struct feature_row *row = feature_rows; row->name; row++) {
        if (text_equal(row->name, folded))
            return row;
        strbuf_add_item(&known, ", ", row->name);
    }
    error_set(err, ERROR_INPUT, "unknown feature \"%s\"; choose from %s", name, known.data);
    return NULL;
}

const struct preset_row *preset_find(const char *name, struct error *err)
{
    AUTO_STRBUF known = {0};
    for (const struct preset_row *row = preset_rows; row->name; row++) {
        if (text_equal(row->name, name))
            return row;
        strbuf_add_item(&known, ", ", row->name);
    }
    error_set(err, ERROR_USAGE, "unknown preset \"%s\"; choose from %s", name, known.data);
    return NULL;
}

const char *status_name(enum block_status status)
{
    return status_names[status];
}

enum block_status status_find(const char *name)
{
    for (size_t i = 0; i < ARRAY_SIZE(status_names); i++)
        if (text_equal(status_names[i], name))
            return (enum block_status)i;
    return STATUS_NONE;
}

bool status_is_usable(enum block_status status)
{
    return status == STATUS_OK || status == STATUS_PARTIAL || status == STATUS_REUSED || status == STATUS_ALIASED;
}
