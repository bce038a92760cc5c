/* A growing byte string. A zeroed one is empty; `data` is NULL or NUL-terminated. */
#pragma once

#include "base/memory.h"

#include <stdarg.h>

struct strbuf {
    char *data;
    size_t length;
    size_t capacity;
};

#define AUTO_STRBUF AUTO(strbuf_release) struct strbuf

/* Makes room for `extra` more bytes and the terminator. */
void strbuf_reserve(struct strbuf *buffer, size_t extra);
void strbuf_add_bytes(struct strbuf *buffer, const void *bytes, size_t length);
void strbuf_add(struct strbuf *buffer, const char *text);
void strbuf_add_char(struct strbuf *buffer, char character);
/* Adds `separator` first unless the buffer is empty. */
void strbuf_add_item(struct strbuf *buffer, const char *separator, const char *text);
void strbuf_format(struct strbuf *buffer, const char *format, ...) PRINTF_LIKE(2);
void strbuf_vformat(struct strbuf *buffer, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));
void strbuf_truncate(struct strbuf *buffer, size_t length);
NEVER_NULL const char *strbuf_text(const struct strbuf *buffer);
/* The caller frees the text; the buffer is left empty. */
NEVER_NULL char *strbuf_detach(struct strbuf *buffer);
void strbuf_release(struct strbuf *buffer);
