#include "format/protobuf.h"

#include "base/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HEAD_LIMIT_BYTES = 20 /* a tag and a length */ };

bool protobuf_fixed(struct protobuf *message, struct protobuf_field *field)
{
    size_t size = field->wire == PROTOBUF_FIXED64 ? 8 : field->wire == PROTOBUF_FIXED32 ? 4 : 0;
    if (!size || size > (size_t)(message->end - message->at))
        return false;
    for (size_t i = 0; i < size; i++)
        field->value |= (uint64_t)*message->at++ << (8 * i);
    return true;
}

bool protobuf_file_open(struct protobuf_file *file, const char *path, struct error *err)
{
    int descriptor = file_open(path, err);
    if (descriptor < 0)
        return false;
    *file = (struct protobuf_file){
        .descriptor = descriptor, .window = xmalloc(PROTOBUF_WINDOW_BYTES), .capacity = PROTOBUF_WINDOW_BYTES};
    return true;
}

/* Why the bytes in the window are not a whole field. PROTOBUF_CUT means that more of them could be. */
static enum protobuf_end explain(struct protobuf message)
{
    bool has_whole_head = message.end - message.at >= HEAD_LIMIT_BYTES;
    uint64_t tag = 0;
    uint64_t length = 0;
    if (!protobuf_varint(&message, &tag))
        return has_whole_head ? PROTOBUF_MALFORMED : PROTOBUF_CUT;
    enum protobuf_wire wire = (enum protobuf_wire)(tag & 7);
    if (tag < 8 || tag > UINT32_MAX || (wire > PROTOBUF_BYTES && wire != PROTOBUF_FIXED32))
        return PROTOBUF_MALFORMED;
    if (wire == PROTOBUF_BYTES && protobuf_varint(&message, &length))
        return length > PROTOBUF_FIELD_LIMIT_BYTES ? PROTOBUF_TOO_LARGE : PROTOBUF_CUT;
    return has_whole_head ? PROTOBUF_MALFORMED : PROTOBUF_CUT;
}

static bool read_more(struct protobuf_file *file)
{
    file->filled -= file->start;
    memmove(file->window, file->window + file->start, file->filled);
    file->window_offset += file->start;
    file->start = 0;
    if (file->filled == file->capacity) {
        size_t largest = PROTOBUF_FIELD_LIMIT_BYTES + HEAD_LIMIT_BYTES;
        file->capacity = file->capacity * 2 < largest ? file->capacity * 2 : largest;
        file->window = xrealloc(file->window, file->capacity);
    }
    ssize_t count =
        TEMP_FAILURE_RETRY(read(file->descriptor, file->window + file->filled, file->capacity - file->filled));
    if (count > 0)
        file->filled += (size_t)count;
    else
        file->end = count < 0 ? PROTOBUF_UNREADABLE : file->filled ? PROTOBUF_CUT : PROTOBUF_WHOLE;
    return count > 0;
}

bool protobuf_file_next(struct protobuf_file *file, struct protobuf_field *field)
{
    do {
        bool incomplete = false;
        const struct protobuf rest = {file->window + file->start, file->window + file->filled, &incomplete};
        struct protobuf message = rest;
        file->offset = file->window_offset + file->start;
        if (protobuf_next(&message, field)) {
            file->start = (size_t)(message.at - file->window);
            return true;
        }
        file->end = explain(rest);
    } while (file->end == PROTOBUF_CUT && read_more(file));
    return false;
}

void protobuf_file_release(struct protobuf_file *file)
{
    if (file->window)
        close(file->descriptor);
    free(file->window);
    *file = (struct protobuf_file){0};
}
