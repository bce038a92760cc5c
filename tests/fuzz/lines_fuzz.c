#include "format/lines.h"
#include "fuzz.h"

#include <string.h>

/* The file is the input, after one line so long that the first read ends in the input's middle. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size > LINES_READ_BYTES)
        return 0;
    size_t padding = LINES_READ_BYTES - size / 2;
    size_t length = padding + size;
    AUTO_FREE char *file = memset(xmalloc(length), 'x', padding);
    file[padding - 1] = '\n';
    memcpy(file + padding, data, size);

    struct error err;
    const char *path = fuzz_file("input.log", file, length);
    AUTO_LINES all = NULL;
    AUTO_LINES marked = NULL;
    FUZZ_REQUIRE(lines_open(path, &all, &err) && lines_open(path, &marked, &err));
    struct line line;
    struct line found;
    size_t offset = 0;
    while (lines_next(all, &line)) {
        FUZZ_REQUIRE(line.offset == offset && memcmp(line.text, file + offset, line.length) == 0);
        offset += line.length;
        offset += offset < length && file[offset] == '\r';
        FUZZ_REQUIRE(offset == length || file[offset++] == '\n');
        if (memchr(line.text, '[', line.length))
            FUZZ_REQUIRE(lines_next_with(marked, '[', &found) && found.offset == line.offset);
    }
    FUZZ_REQUIRE(offset == length && !lines_next_with(marked, '[', &found));
    return 0;
}
