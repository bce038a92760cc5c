/* Memory that is released all at once. A zeroed arena is empty. */
#pragma once

#include "base/memory.h"

struct arena {
    struct arena_chunk *chunks;
};

/* VECTOR_PUSH for a vector whose storage lives in an arena. */
#define ARENA_PUSH(arena, vector)                                                                                      \
    ((vector)->items =                                                                                                 \
         arena_grow((arena), (vector)->items, (vector)->count, &(vector)->capacity, sizeof(*(vector)->items)),         \
     &(vector)->items[(vector)->count++])

/* Gives an empty vector room for exactly `count_` elements: growing leaves each outgrown copy in the arena. */
#define ARENA_RESERVE(arena, vector, count_)                                                                           \
    ((vector)->capacity = (count_),                                                                                    \
     (vector)->items = arena_allocate((arena), (vector)->capacity * sizeof(*(vector)->items)))

/* Zeroed and aligned for any of our types. */
NEVER_NULL void *arena_allocate(struct arena *arena, size_t size_bytes);
/* NULL stays NULL. */
const char *arena_copy(struct arena *arena, const char *text);
NEVER_NULL const char *arena_copy_bytes(struct arena *arena, const char *bytes, size_t length);
NEVER_NULL const char *arena_format(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);
NEVER_NULL void *arena_grow(struct arena *arena, void *items, size_t count, size_t *capacity, size_t size_bytes);
/* Moves everything in `other` to `arena`; pointers stay valid. */
void arena_absorb(struct arena *arena, struct arena *other);
void arena_release(struct arena *arena);
