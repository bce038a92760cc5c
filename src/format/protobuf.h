/* Walks the protobuf wire format. It checks framing and knows no schema. */
#pragma once

#include "base/error.h"

#include <stdint.h>

enum { PROTOBUF_FIELD_LIMIT_BYTES = 16 << 20, PROTOBUF_WINDOW_BYTES = 128 << 10 };

enum protobuf_wire { PROTOBUF_VARINT = 0, PROTOBUF_FIXED64 = 1, PROTOBUF_BYTES = 2, PROTOBUF_FIXED32 = 5 };

struct protobuf_field {
    uint32_t number;
    enum protobuf_wire wire;
    uint64_t value;       /* 0 for PROTOBUF_BYTES */
    const uint8_t *bytes; /* never NULL; empty unless PROTOBUF_BYTES */
    size_t length;
};

/* A message in memory. Nested ones share `malformed`, so that one test covers them all. */
struct protobuf {
    const uint8_t *at;
    const uint8_t *end;
    bool *malformed;
};

/* Declares `field`, each field of the message that `parent` holds. */
#define PROTOBUF_EACH(field, parent, malformed)                                                                        \
    for (struct protobuf field##_in = protobuf_inside((parent), (malformed)); field##_in.at; field##_in.at = NULL)     \
        for (struct protobuf_field(field); protobuf_next(&field##_in, &(field));)

static inline struct protobuf protobuf_inside(const struct protobuf_field *field, bool *malformed)
{
    return (struct protobuf){field->bytes, field->bytes + field->length, malformed};
}

/* Accepts padding: a small value in more bytes than it needs. */
static inline bool protobuf_varint(struct protobuf *message, uint64_t *out)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 70 && message->at < message->end; shift += 7) {
        uint8_t byte = *message->at++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            *out = value;
            return true;
        }
    }
    return false;
}

bool protobuf_fixed(struct protobuf *message, struct protobuf_field *field);

/* False at the end, or after setting `*malformed`. */
static inline __attribute__((always_inline)) bool protobuf_next(struct protobuf *message, struct protobuf_field *field)
{
    if (message->at == message->end)
        return false;
    uint64_t tag = 0;
    bool sound = protobuf_varint(message, &tag) && tag >= 8 && tag <= UINT32_MAX;
    *field = (struct protobuf_field){(uint32_t)(tag >> 3), (enum protobuf_wire)(tag & 7), 0, message->at, 0};
    if (field->wire == PROTOBUF_VARINT) {
        sound = sound && protobuf_varint(message, &field->value);
    } else if (field->wire == PROTOBUF_BYTES) {
        uint64_t length = 0;
        sound = sound && protobuf_varint(message, &length) && length <= (uint64_t)(message->end - message->at);
        field->bytes = message->at;
        field->length = sound ? (size_t)length : 0;
        message->at += field->length;
    } else {
        sound = sound && protobuf_fixed(message, field);
    }
    if (!sound)
        *message->malformed = true;
    return sound;
}

enum protobuf_end { PROTOBUF_WHOLE, PROTOBUF_CUT, PROTOBUF_MALFORMED, PROTOBUF_TOO_LARGE, PROTOBUF_UNREADABLE };

/* A file that is one message, read a top-level field at a time. */
struct protobuf_file {
    enum protobuf_end end; /* why `protobuf_file_next` returned false; with PROTOBUF_UNREADABLE, see errno */
    uint64_t offset;       /* of the last field, or of the one that could not be read */

    int descriptor;
    uint8_t *window;
    size_t capacity;
    size_t start;
    size_t filled;
    uint64_t window_offset;
};

#define AUTO_PROTOBUF_FILE AUTO(protobuf_file_release) struct protobuf_file

bool protobuf_file_open(struct protobuf_file *file, const char *path, struct error *err);
/* The field's bytes are valid until the next call. */
bool protobuf_file_next(struct protobuf_file *file, struct protobuf_field *field);
void protobuf_file_release(struct protobuf_file *file);
