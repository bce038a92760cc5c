#include "base/memory.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void *checked(void *block)
{
    if (!block) {
        fputs("ERROR: out of memory\n", stderr);
        _exit(1);
    }
    return block;
}

void *xmalloc(size_t size_bytes)
{
    return checked(malloc(size_bytes ? size_bytes : 1));
}

void *xcalloc(size_t count, size_t size_bytes)
{
    return checked(calloc(count ? count : 1, size_bytes ? size_bytes : 1));
}

void *xrealloc(void *block, size_t size_bytes)
{
    return checked(realloc(block, size_bytes ? size_bytes : 1));
}

char *xstrdup(const char *text)
{
    return checked(strdup(text));
}

char *xstrndup(const char *text, size_t length)
{
    return checked(strndup(text, length));
}

char *xasprintf(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return checked(length < 0 ? NULL : text);
}

void string_replace(char **slot, const char *text)
{
    char *copy = text ? xstrdup(text) : NULL;
    free(*slot);
    *slot = copy;
}

void sort_array(void *items, size_t count, size_t size_bytes, int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, size_bytes, compare);
}

void *vector_grow(void *items, size_t count, size_t *capacity, size_t size_bytes)
{
    if (count == *capacity) {
        *capacity = count ? count * 2 : 8;
        items = checked(reallocarray(items, *capacity, size_bytes));
    }
    memset((char *)items + count * size_bytes, 0, size_bytes);
    return items;
}

void *steal_pointer(void *slot)
{
    void *pointer = NULL;
    memcpy(&pointer, slot, sizeof(pointer));
    memset(slot, 0, sizeof(pointer));
    return pointer;
}

void auto_free(void *slot)
{
    free(steal_pointer(slot));
}

void auto_close(const int *descriptor)
{
    int saved = errno;
    if (*descriptor >= 0)
        close(*descriptor);
    errno = saved;
}

void auto_fclose(FILE **file)
{
    if (*file)
        fclose(*file);
}
