#include "format/lines.h"

#include "base/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The longest whole line with its CR, one more read, and a terminator. Pages that stay untouched cost nothing. */
enum { WINDOW_BYTES = LINES_LIMIT_BYTES + 1 + LINES_READ_BYTES + 1 };

struct lines {
    char *window;
    char *at;
    char *end;
    uint64_t end_offset;
    bool dropping; /* the rest of a cut line is still to be passed */
    bool ended;
    int descriptor;
    int error_number;
    char *path;
};

bool lines_open(const char *path, struct lines **out, struct error *err)
{
    int descriptor = file_open(path, err);
    if (descriptor < 0)
        return false;
    struct lines *lines = xcalloc(1, sizeof(*lines));
    lines->at = lines->end = lines->window = xmalloc(WINDOW_BYTES);
    lines->descriptor = descriptor;
    lines->path = xstrdup(path);
    *out = lines;
    return true;
}

void lines_auto_close(struct lines **lines)
{
    if (!*lines)
        return;
    close((*lines)->descriptor);
    free((*lines)->window);
    free((*lines)->path);
    free(STEAL(lines));
}

static size_t held_bytes(const struct lines *lines)
{
    return (size_t)(lines->end - lines->at);
}

static bool refill(struct lines *lines)
{
    if (lines->ended)
        return false;
    size_t kept = held_bytes(lines);
    lines->at = memmove(lines->window, lines->at, kept);
    lines->end = lines->at + kept;
    ssize_t count = TEMP_FAILURE_RETRY(read(lines->descriptor, lines->end, LINES_READ_BYTES));
    if (count <= 0) {
        lines->error_number = count < 0 ? errno : 0;
        lines->ended = true;
        return false;
    }
    lines->end += count;
    lines->end_offset += (uint64_t)count;
    return true;
}

static void drop_rest_of_line(struct lines *lines)
{
    do {
        char *newline = memchr(lines->at, '\n', held_bytes(lines));
        lines->at = newline ? newline + 1 : lines->end;
        lines->dropping = !newline;
    } while (lines->dropping && refill(lines));
}

bool lines_next(struct lines *lines, struct line *out)
{
    if (lines->dropping)
        drop_rest_of_line(lines);
    char *newline = memchr(lines->at, '\n', held_bytes(lines));
    while (!newline && held_bytes(lines) <= LINES_LIMIT_BYTES + 1) {
        size_t searched = held_bytes(lines);
        if (!refill(lines))
            break;
        newline = memchr(lines->at + searched, '\n', held_bytes(lines) - searched);
    }
    if (lines->error_number || held_bytes(lines) == 0)
        return false;
    size_t length = newline ? (size_t)(newline - lines->at) : held_bytes(lines);
    if (length > 0 && lines->at[length - 1] == '\r')
        length--;
    out->cut = length > LINES_LIMIT_BYTES;
    out->length = out->cut ? LINES_LIMIT_BYTES : length;
    out->offset = lines->end_offset - held_bytes(lines);
    out->text = lines->at;
    out->text[out->length] = '\0';
    lines->dropping = !newline;
    lines->at = newline ? newline + 1 : lines->end;
    return true;
}

bool lines_next_with(struct lines *lines, char mark, struct line *out)
{
    for (;;) {
        if (lines->dropping)
            drop_rest_of_line(lines);
        if (held_bytes(lines) && *lines->at == mark)
            return lines_next(lines, out);
        const char *found = memchr(lines->at, mark, held_bytes(lines));
        char *newline = memrchr(lines->at, '\n', found ? (size_t)(found - lines->at) : held_bytes(lines));
        if (newline)
            lines->at = newline + 1;
        if (!lines_next(lines, out))
            return false;
        if (memchr(out->text, mark, out->length))
            return true;
    }
}

bool lines_finish(const struct lines *lines, struct error *err)
{
    errno = lines->error_number;
    return lines->error_number == 0 || fail_errno(err, "cannot read %s", lines->path);
}
