/* Reads a file line by line in constant memory. */
#pragma once

#include "base/error.h"

#include <stdint.h>

enum { LINES_LIMIT_BYTES = 1 << 20, LINES_READ_BYTES = 128 << 10 };

struct line {
    char *text; /* without LF or CRLF; NUL-terminated and writable until the next line is read */
    size_t length;
    uint64_t offset;
    bool cut; /* it was longer than the limit, and the rest is dropped */
};

struct lines;

#define AUTO_LINES AUTO(lines_auto_close) struct lines *

bool lines_open(const char *path, struct lines **out, struct error *err);
void lines_auto_close(struct lines **lines);
/* False at the end or on an error: `lines_finish` tells which. */
bool lines_next(struct lines *lines, struct line *out);
/* The next line that holds the byte `mark`. It passes over the others at the speed of memchr. */
bool lines_next_with(struct lines *lines, char mark, struct line *out);
bool lines_finish(const struct lines *lines, struct error *err);
