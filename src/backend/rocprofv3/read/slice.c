#include "backend/rocprofv3/read/slice.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { NAME_LIMIT_BYTES = 256 << 20 };

static const struct {
    const char *name;
    enum slice_key key;
} key_rows[] = {
    {"agent", KEY_AGENT},
    {"queue", KEY_QUEUE},
    {"stream_ID", KEY_STREAM},
    {"stream_id", KEY_STREAM},
    {"grid_size", KEY_GRID_SIZE},
    {"workgroup_size", KEY_WORKGROUP_SIZE},
    {"private_segment_size", KEY_SCRATCH_BYTES},
    {"Scratch_Size", KEY_SCRATCH_BYTES},
    {"group_segment_size", KEY_LDS_BYTES},
    {"LDS_Block_Size", KEY_LDS_BYTES},
    {"VGPR_Count", KEY_VECTOR_REGISTERS},
    {"Accum_VGPR_Count", KEY_ACCUMULATOR_REGISTERS},
    {"SGPR_Count", KEY_SCALAR_REGISTERS},
    {"copy_bytes", KEY_COPY_BYTES},
    {"src_agent", KEY_SOURCE_AGENT},
    {"dst_agent", KEY_DESTINATION_AGENT},
};

static enum slice_key key_of(const char *text)
{
    for (size_t i = 0; i < ARRAY_SIZE(key_rows); i++)
        if (text_equal(key_rows[i].name, text))
            return key_rows[i].key;
    return KEY_COUNT;
}

static enum slice_kind kind_of(const char *category)
{
    if (text_equal(category, "kernel_dispatch"))
        return SLICE_KERNEL;
    if (text_equal(category, "memory_copy"))
        return SLICE_COPY;
    if (text_equal(category, "marker_api"))
        return SLICE_MARKER;
    return text_ends_with(category, "_api") ? SLICE_CALL : SLICE_OTHER;
}

struct trace_name *trace_reader_name(struct trace_reader *reader, const void *bytes, size_t length)
{
    size_t index = intern_add(&reader->texts, bytes, strnlen(bytes, length));
    if (index == reader->names.count) {
        const char *text = reader->texts.keys.items[index].bytes;
        struct trace_name *name = arena_allocate(&reader->arena, sizeof(*name));
        *name = (struct trace_name){.text = text, .kind = kind_of(text), .key = key_of(text)};
        *VECTOR_PUSH(&reader->names) = name;
        reader->name_bytes += length;
    }
    return reader->names.items[index];
}

bool trace_reader_is_full(const struct trace_reader *reader)
{
    return reader->names.count > TRACE_NAME_LIMIT || reader->name_bytes > NAME_LIMIT_BYTES;
}

void trace_reader_release(struct trace_reader *reader)
{
    strvec_release(&reader->problems);
    strvec_release(&reader->processes);
    intern_release(&reader->texts);
    free(reader->names.items);
    arena_release(&reader->arena);
}
