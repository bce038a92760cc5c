#include "base/intern.h"

#include <stdlib.h>
#include <string.h>

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15ULL;
    return hash ^ (hash >> 32);
}

static uint64_t hash_key(const char *bytes, size_t length)
{
    uint64_t hash = length;
    uint64_t word = 0;
    for (; length >= sizeof(word); bytes += sizeof(word), length -= sizeof(word)) {
        memcpy(&word, bytes, sizeof(word));
        hash = mix(hash, word);
    }
    for (word = 0; length; length--)
        word = word << 8 | (unsigned char)*bytes++;
    return mix(mix(hash, word), 1);
}

/* The slot that holds the key, or the free one where it belongs. */
static uint32_t *locate(const struct intern *table, const void *bytes, size_t length, uint64_t hash)
{
    for (size_t at = hash;; at++) {
        uint32_t *slot = &table->slots[at & (table->slot_count - 1)];
        if (!*slot)
            return slot;
        const struct intern_key *key = &table->keys.items[*slot - 1];
        if (key->hash == hash && key->length == length && (!length || memcmp(key->bytes, bytes, length) == 0))
            return slot;
    }
}

static void enlarge(struct intern *table)
{
    free(table->slots);
    table->slot_count = table->slot_count ? table->slot_count * 2 : 64;
    table->slots = xcalloc(table->slot_count, sizeof(*table->slots));
    for (size_t i = 0; i < table->keys.count; i++) {
        const struct intern_key *key = &table->keys.items[i];
        *locate(table, key->bytes, key->length, key->hash) = (uint32_t)(i + 1);
    }
}

size_t intern_add(struct intern *table, const void *bytes, size_t length)
{
    if (table->keys.count * 2 >= table->slot_count)
        enlarge(table);
    uint64_t hash = hash_key(bytes, length);
    uint32_t *slot = locate(table, bytes, length, hash);
    if (!*slot) {
        *VECTOR_PUSH(&table->keys) = (struct intern_key){arena_copy_bytes(&table->arena, bytes, length), length, hash};
        *slot = (uint32_t)table->keys.count;
    }
    return *slot - 1;
}

size_t intern_find(const struct intern *table, const void *bytes, size_t length)
{
    uint32_t found = table->slot_count ? *locate(table, bytes, length, hash_key(bytes, length)) : 0;
    return found ? found - 1 : INTERN_ABSENT;
}

size_t intern_add_text(struct intern *table, const char *text)
{
    return intern_add(table, text, strlen(text));
}

size_t intern_find_text(const struct intern *table, const char *text)
{
    return intern_find(table, text, strlen(text));
}

void intern_release(struct intern *table)
{
    free(table->keys.items);
    free(table->slots);
    arena_release(&table->arena);
    *table = (struct intern){0};
}
