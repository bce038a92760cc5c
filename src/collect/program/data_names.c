#include "collect/program/data_names.h"

#include "base/file.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

enum {
    HINT_LIMIT = 50,
    SCAN_LIMIT_BYTES = 64 << 20,
    STEP_BYTES = 128 << 10,
    PATH_LIMIT_BYTES = 1024,
    SUFFIX_LIMIT_BYTES = 8,
};

static bool is_path_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte == '.' || byte == '-' || byte == '/';
}

/* Where the path ends, if `dot` starts the suffix of a data file; else NULL. */
static const char *end_of_suffix(const char *dot)
{
    static const char *const suffixes[] = {"bin", "json", "csv", "txt", "npy", "data", "cfg"};
    for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++) {
        if ((dot[1] | ' ') != suffixes[i][0])
            continue;
        size_t length = strlen(suffixes[i]);
        if (strncasecmp(dot + 1, suffixes[i], length) == 0 && !is_path_byte(dot[1 + length]))
            return dot + 1 + length;
    }
    return NULL;
}

static void add_hint(const char *earliest, const char *end, struct strvec *hints)
{
    const char *word = end;
    while (word > earliest && is_path_byte(word[-1]))
        word--;
    const char *hint = memmem(word, (size_t)(end - word), "./", 2);
    if (!hint || hints->count >= HINT_LIMIT)
        return;
    hint -= hint > word && hint[-1] == '.';
    AUTO_FREE char *text = xstrndup(hint, (size_t)(end - hint));
    strvec_push_unique(hints, text);
}

void data_names_find(const char *program, struct strvec *hints)
{
    struct error ignored;
    AUTO_CLOSE int descriptor = file_open(program, &ignored);
    /* Suffixes are looked for in one step, behind which lies the end of the step before. */
    char window[PATH_LIMIT_BYTES + STEP_BYTES + SUFFIX_LIMIT_BYTES + 1];
    memset(window, 0, PATH_LIMIT_BYTES);
    char *step = window + PATH_LIMIT_BYTES;
    for (off_t offset = 0; descriptor >= 0 && offset < SCAN_LIMIT_BYTES; offset += STEP_BYTES) {
        ssize_t got = pread(descriptor, step, STEP_BYTES + SUFFIX_LIMIT_BYTES, offset);
        if (got <= 0)
            return;
        step[got] = '\0';
        const char *step_end = step + (got < STEP_BYTES ? got : STEP_BYTES);
        for (const char *dot = step; (dot = memchr(dot, '.', (size_t)(step_end - dot))); dot++) {
            const char *end = end_of_suffix(dot);
            if (end)
                add_hint(dot - PATH_LIMIT_BYTES, end, hints);
        }
        memcpy(window, window + STEP_BYTES, PATH_LIMIT_BYTES);
    }
}
