#include "base/arena.h"

#include "base/strbuf.h"

#include <stdlib.h>
#include <string.h>

/* Most arenas hold a few names, so the first chunk is small. */
enum { FIRST_CHUNK_BYTES = 896, CHUNK_BYTES = 16 * 1024, ALIGNMENT = 8 };

struct arena_chunk {
    struct arena_chunk *next;
    size_t used_bytes;
    size_t size_bytes;
    char data[];
};

void *arena_allocate(struct arena *arena, size_t size_bytes)
{
    size_bytes = (size_bytes + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    struct arena_chunk *chunk = arena->chunks;
    if (!chunk || chunk->size_bytes - chunk->used_bytes < size_bytes) {
        bool large = size_bytes > CHUNK_BYTES / 4;
        size_t usual_bytes = !chunk && size_bytes <= FIRST_CHUNK_BYTES ? FIRST_CHUNK_BYTES : CHUNK_BYTES;
        size_t chunk_bytes = large ? size_bytes : usual_bytes;
        /* A large block goes behind the head, which keeps serving small ones. */
        struct arena_chunk **place = large && chunk ? &chunk->next : &arena->chunks;
        chunk = xcalloc(1, sizeof(*chunk) + chunk_bytes);
        chunk->size_bytes = chunk_bytes;
        chunk->next = *place;
        *place = chunk;
    }
    chunk->used_bytes += size_bytes;
    return chunk->data + chunk->used_bytes - size_bytes;
}

const char *arena_copy_bytes(struct arena *arena, const char *bytes, size_t length)
{
    char *copy = arena_allocate(arena, length + 1);
    if (length)
        memcpy(copy, bytes, length);
    return copy;
}

const char *arena_copy(struct arena *arena, const char *text)
{
    return text ? arena_copy_bytes(arena, text, strlen(text)) : NULL;
}

const char *arena_format(struct arena *arena, const char *format, ...)
{
    AUTO_STRBUF text = {0};
    va_list arguments;
    va_start(arguments, format);
    strbuf_vformat(&text, format, arguments);
    va_end(arguments);
    return arena_copy_bytes(arena, text.data, text.length);
}

void *arena_grow(struct arena *arena, void *items, size_t count, size_t *capacity, size_t size_bytes)
{
    if (count < *capacity) {
        memset((char *)items + count * size_bytes, 0, size_bytes);
        return items;
    }
    /* The newest allocation grows where it is. */
    struct arena_chunk *head = arena->chunks;
    if (head && count && count == *capacity && (char *)items + count * size_bytes == head->data + head->used_bytes &&
        size_bytes % ALIGNMENT == 0 && head->size_bytes - head->used_bytes >= size_bytes) {
        head->used_bytes += size_bytes;
        *capacity = count + 1;
        return items;
    }
    *capacity = count ? count * 2 : 2;
    void *larger = arena_allocate(arena, *capacity * size_bytes);
    if (count)
        memcpy(larger, items, count * size_bytes);
    return larger;
}

void arena_absorb(struct arena *arena, struct arena *other)
{
    struct arena_chunk **end = &other->chunks;
    while (*end)
        end = &(*end)->next;
    *end = arena->chunks;
    arena->chunks = STEAL(&other->chunks);
}

void arena_release(struct arena *arena)
{
    while (arena->chunks) {
        struct arena_chunk *chunk = arena->chunks;
        arena->chunks = chunk->next;
        free(chunk);
    }
}
