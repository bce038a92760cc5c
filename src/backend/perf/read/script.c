/* Without stacks, a sample is one line. With them, its frames follow it, each on a line that starts with a tab:
 *
 *     NAME PID/TID SECONDS: ADDRESS SYMBOL+0xOFFSET (OBJECT)
 *
 * A process's name and an object's path may hold spaces and brackets. */
#include "backend/perf/read/script.h"

#include "base/text.h"
#include "format/lines.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LOST_MARK "PERF_RECORD_LOST lost "

static const char DIGITS[] = "0123456789";

/* Returns what follows "PID/TID SECONDS:", if that stands at `at`. */
static char *read_stamp(char *at, struct script_sample *sample)
{
    if (!isdigit((unsigned char)*at))
        return NULL;
    sample->process = strtol(at, &at, 10);
    if (*at != '/' || !strspn(at + 1, DIGITS))
        return NULL;
    sample->thread = strtol(at + 1, &at, 10);
    if (*at != ' ')
        return NULL;
    sample->seconds = strtod(at, &at);
    return *at == ':' && isfinite(sample->seconds) ? at + 1 : NULL;
}

/* Cuts the text after the process's name. */
static char *read_head(char *text, struct script_sample *sample)
{
    for (char *space = strchr(text, ' '); space; space = strchr(space + 1, ' ')) {
        char *rest = read_stamp(space + 1, sample);
        if (rest) {
            *space = '\0';
            return rest;
        }
    }
    return NULL;
}

static uint32_t find_function(struct script *script, const char *symbol, const char *object)
{
    const size_t key[] = {intern_add_text(&script->names, symbol), intern_add_text(&script->names, object)};
    size_t index = intern_add(&script->function_keys, key, sizeof(key));
    if (index == script->functions.count)
        *VECTOR_PUSH(&script->functions) =
            (struct script_function){script->names.keys.items[key[0]].bytes, script->names.keys.items[key[1]].bytes};
    return (uint32_t)index;
}

/* `sample` joins the list with its first frame. */
static void read_frame(struct script *script, char *text, struct script_sample *sample)
{
    char *symbol = NULL;
    uint64_t address = strtoull(text, &symbol, 16);
    char *object = symbol > text && *symbol == ' ' ? strstr(++symbol, " (") : NULL;
    if (!object || !text_ends_with(object, ")"))
        return;
    object[strlen(object) - 1] = '\0';
    *object = '\0';
    char *plus = strrchr(symbol, '+');
    uint64_t offset = 0;
    if (plus && text_starts_with(plus, "+0x")) {
        offset = strtoull(plus + 1, NULL, 16);
        *plus = '\0';
    }
    if (!sample->frame_count++) {
        sample->address = address;
        sample->offset = offset;
        sample->first_frame = script->frames.count;
        (void)VECTOR_PUSH(&script->samples);
    }
    uint32_t function = find_function(script, symbol, object + 2);
    *VECTOR_PUSH(&script->frames) = function;
    script->samples.items[script->samples.count - 1] = *sample;
}

bool script_read(const char *path, const char *left_out, struct script *out, struct error *err)
{
    AUTO_LINES lines = NULL;
    if (!lines_open(path, &lines, err))
        return false;
    struct script_sample sample = {0};
    bool is_open = false;
    for (struct line line; lines_next(lines, &line);) {
        if (*line.text == '\t') {
            if (is_open)
                read_frame(out, line.text, &sample);
            continue;
        }
        sample = (struct script_sample){0};
        char *rest = read_head(line.text, &sample);
        const char *lost = rest ? strstr(rest, LOST_MARK) : NULL;
        is_open = rest && !lost && !text_equal(text_trim(line.text), left_out);
        if (lost)
            out->lost += (double)strtoull(lost + strlen(LOST_MARK), NULL, 10);
        else if (is_open)
            read_frame(out, rest, &sample);
    }
    return lines_finish(lines, err);
}

uint32_t script_leaf(const struct script *script, const struct script_sample *sample)
{
    return script->frames.items[sample->first_frame];
}

void script_release(struct script *script)
{
    intern_release(&script->names);
    intern_release(&script->function_keys);
    free(script->functions.items);
    free(script->frames.items);
    free(script->samples.items);
    *script = (struct script){0};
}
