#include "backend/kit/user_lines.h"

#include "backend/kit/tool.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Each call reads the object's debug information anew, and a command line has room for far more than this. */
enum { ADDRESSES_PER_CALL = 20000, TIMEOUT_SECONDS = 300 };

bool source_is_system(const char *path)
{
    static const char *const globs[] = {
        "/usr/include/*",           "/usr/local/include/*", "/usr/*-linux-*/include/*", "*/lib*/gcc*/*/include*",
        "*/lib*/clang/*/include/*", "*/include/c++/*",      "*/sysroot/usr/include/*",  NULL};
    return text_matches_any(path, globs);
}

/* "FILE:LINE", which " (discriminator N)" may follow. Frames come innermost first. */
static void take_frame(char *text, struct code_place *place, struct arena *arena)
{
    char *colon = strrchr(text, ':');
    long line = colon ? strtol(colon + 1, NULL, 10) : 0;
    if (line <= 0 || line > INT32_MAX)
        return;
    *colon = '\0';
    if (text_equal(text, "??") || (place->file && (!source_is_system(place->file) || source_is_system(text))))
        return;
    place->file = arena_copy(arena, text);
    place->line = line;
}

void user_lines_parse(char *printed, struct code_place *places, size_t count, struct arena *arena)
{
    size_t started = 0;
    for (char *text; (text = strsep(&printed, "\n"));) {
        if (text_starts_with(text, "0x") && !strchr(text, ':')) {
            if (started == count || strtoull(text, NULL, 16) != places[started++].address)
                return;
        } else if (started) {
            take_frame(text, &places[started - 1], arena);
        }
    }
}

bool user_lines_find(const struct strvec *environment, const char *object, struct code_place *places, size_t count,
                     struct arena *arena, struct error *err)
{
    AUTO_FREE char *program = NULL;
    if (!tool_locate(environment, NULL, "addr2line", "install binutils", &program, err))
        return fail(err, ERROR_INPUT,
                    "addr2line, which finds the lines of addresses, is not on PATH; install binutils");
    for (size_t first = 0; first < count; first += ADDRESSES_PER_CALL) {
        size_t batch = count - first < ADDRESSES_PER_CALL ? count - first : ADDRESSES_PER_CALL;
        AUTO_STRVEC argv = {0};
        strvec_push_all(&argv, program, "--addresses", "--inlines", "-e", object, NULL);
        for (size_t i = first; i < first + batch; i++)
            strvec_format(&argv, "0x%" PRIx64, places[i].address);
        AUTO_TOOL_ANSWER answer = {0};
        const struct process_spec spec = {
            .argv = &argv, .environment = environment, .timeout_seconds = TIMEOUT_SECONDS};
        if (!tool_ask(spec, NULL, &answer, err))
            return false;
        if (!answer.succeeded)
            return fail(err, ERROR_INPUT, "addr2line %s (%.*s); install a later binutils", answer.ending,
                        (int)strcspn(answer.errors, "\n"), answer.errors);
        user_lines_parse(answer.output, places + first, batch, arena);
    }
    return true;
}
