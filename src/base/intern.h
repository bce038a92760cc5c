/* Numbers distinct byte strings 0, 1, 2... in order of first sight: a hash map to array indexes. Zeroed is empty. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

struct intern_key {
    const char *bytes; /* NUL-terminated, and stable until the table is released */
    size_t length;
    uint64_t hash;
};

struct intern {
    VECTOR(struct intern_key) keys;
    uint32_t *slots; /* index + 1, or 0 when free */
    size_t slot_count;
    struct arena arena;
};

#define AUTO_INTERN AUTO(intern_release) struct intern
#define INTERN_ABSENT SIZE_MAX

/* A result equal to the previous `keys.count` means the key is new. */
size_t intern_add(struct intern *table, const void *bytes, size_t length);
size_t intern_find(const struct intern *table, const void *bytes, size_t length);
size_t intern_add_text(struct intern *table, const char *text);
size_t intern_find_text(const struct intern *table, const char *text);
void intern_release(struct intern *table);
