/* Allocation, ownership and growable arrays. Running out of memory is fatal, so no function here returns NULL. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, (format_index), (format_index) + 1)))
#define UNUSED __attribute__((unused))

/* Runs `release(&variable)` when the variable leaves its scope. */
#define AUTO(release) __attribute__((cleanup(release)))
#define AUTO_FREE AUTO(auto_free)
#define AUTO_CLOSE AUTO(auto_close)
#define AUTO_FCLOSE AUTO(auto_fclose)

/* Hands a pointer on, leaving NULL behind. */
#define STEAL(slot) ((__typeof__(*(slot)))steal_pointer(slot))

#define VECTOR(type)                                                                                                   \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        size_t count;                                                                                                  \
        size_t capacity;                                                                                               \
    }

/* Appends a zeroed element on the heap and yields its address, valid until the next push. Free `items` when done. */
#define VECTOR_PUSH(vector)                                                                                            \
    ((vector)->items = vector_grow((vector)->items, (vector)->count, &(vector)->capacity, sizeof(*(vector)->items)),   \
     &(vector)->items[(vector)->count++])

/* Declares `element`, a pointer to each item in turn. */
#define VECTOR_EACH(element, vector)                                                                                   \
    for (__typeof__(*(vector)->items) *(element) = (vector)->items;                                                    \
         (element) && (element) < (vector)->items + (vector)->count; (element)++)

#define VECTOR_SORT(vector, compare) sort_array((vector)->items, (vector)->count, sizeof(*(vector)->items), (compare))

#define NEVER_NULL __attribute__((returns_nonnull))

NEVER_NULL void *xmalloc(size_t size_bytes);
NEVER_NULL void *xcalloc(size_t count, size_t size_bytes);
NEVER_NULL void *xrealloc(void *block, size_t size_bytes);
NEVER_NULL char *xstrdup(const char *text);
NEVER_NULL char *xstrndup(const char *text, size_t length);
NEVER_NULL char *xasprintf(const char *format, ...) PRINTF_LIKE(1);

/* Frees `*slot` and stores a copy of `text`, which may be NULL. */
void string_replace(char **slot, const char *text);

/* qsort that accepts an empty array with no storage. */
void sort_array(void *items, size_t count, size_t size_bytes, int (*compare)(const void *, const void *));

NEVER_NULL void *vector_grow(void *items, size_t count, size_t *capacity, size_t size_bytes);
void *steal_pointer(void *slot);
void auto_free(void *slot);
void auto_close(const int *descriptor);
void auto_fclose(FILE **file);
