/* SHA-256. */
#pragma once

#include "base/error.h"

struct digest {
    char hex[65];
};

/* The same in half the room, for long lists. */
struct packed_digest {
    unsigned char bytes[32];
};

/* Zeros, which match no content, unless it has 64 hexadecimal digits. */
struct packed_digest digest_pack(const struct digest *digest);
struct digest digest_unpack(const struct packed_digest *packed);

/* A zeroed one is ready. */
struct hasher {
    void *state;
};

#define AUTO_HASHER AUTO(hasher_release) struct hasher

void hasher_add(struct hasher *hasher, const void *bytes, size_t length);
/* Adds the terminator too, so that ("ab", "c") and ("a", "bc") differ. NULL differs from "". */
void hasher_add_text(struct hasher *hasher, const char *text);
/* Leaves the hasher ready for new input. */
struct digest hasher_finish(struct hasher *hasher);
void hasher_release(struct hasher *hasher);

struct digest hash_bytes(const void *bytes, size_t length);
bool hash_file(const char *path, struct digest *out, struct error *err);
