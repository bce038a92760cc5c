#include "base/hash.h"

#include "base/file.h"

/* The EVP interface loads providers and a configuration file, which costs 2 ms and 3 MiB in every run. */
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void hasher_add(struct hasher *hasher, const void *bytes, size_t length)
{
    if (!hasher->state) {
        hasher->state = xmalloc(sizeof(SHA256_CTX));
        SHA256_Init(hasher->state);
    }
    SHA256_Update(hasher->state, bytes, length);
}

void hasher_add_text(struct hasher *hasher, const char *text)
{
    hasher_add(hasher, text ? "+" : "-", 1);
    if (text)
        hasher_add(hasher, text, strlen(text) + 1);
}

struct digest hasher_finish(struct hasher *hasher)
{
    struct packed_digest packed;
    hasher_add(hasher, "", 0);
    SHA256_Final(packed.bytes, hasher->state);
    hasher_release(hasher);
    return digest_unpack(&packed);
}

static const char digits[] = "0123456789abcdef";

struct packed_digest digest_pack(const struct digest *digest)
{
    struct packed_digest packed = {{0}};
    if (strspn(digest->hex, digits) != 2 * sizeof(packed.bytes))
        return packed;
    for (size_t i = 0; i < 2 * sizeof(packed.bytes); i++) {
        int value = digest->hex[i] <= '9' ? digest->hex[i] - '0' : digest->hex[i] - 'a' + 10;
        packed.bytes[i / 2] = (unsigned char)(packed.bytes[i / 2] << 4 | value);
    }
    return packed;
}

struct digest digest_unpack(const struct packed_digest *packed)
{
    struct digest digest = {""};
    for (size_t i = 0; i < sizeof(packed->bytes); i++) {
        digest.hex[2 * i] = digits[packed->bytes[i] >> 4];
        digest.hex[2 * i + 1] = digits[packed->bytes[i] & 15];
    }
    return digest;
}

void hasher_release(struct hasher *hasher)
{
    free(STEAL(&hasher->state));
}

struct digest hash_bytes(const void *bytes, size_t length)
{
    struct hasher hasher = {0};
    hasher_add(&hasher, bytes, length);
    return hasher_finish(&hasher);
}

bool hash_file(const char *path, struct digest *out, struct error *err)
{
    AUTO_CLOSE int descriptor = file_open(path, err);
    if (descriptor < 0)
        return false;
    AUTO_HASHER hasher = {0};
    char block[32 * 1024];
    for (ssize_t got; (got = read(descriptor, block, sizeof(block))) != 0;) {
        if (got < 0)
            return fail_errno(err, "cannot read %s", path);
        hasher_add(&hasher, block, (size_t)got);
    }
    *out = hasher_finish(&hasher);
    return true;
}
