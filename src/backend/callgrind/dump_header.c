#include "backend/callgrind/dump.h"

#include "base/file.h"
#include "base/text.h"
#include "format/lines.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HEADER_LINE_LIMIT = 200 };

/* Valgrind before 3.13 wrote no format line. */
static bool has_signature(const char *path)
{
    struct error ignored;
    char start[64] = {0};
    AUTO_CLOSE int descriptor = file_open(path, &ignored);
    if (descriptor < 0 || read(descriptor, start, sizeof(start) - 1) <= 0)
        return false;
    const char *text = start + (text_starts_with(start, "\xEF\xBB\xBF") ? 3 : 0);
    return text_starts_with(text, "# callgrind format") ||
           (text_starts_with(text, "version: ") && strstr(text, "\ncreator: callgrind"));
}

static void read_description(struct dump_header *header, char *text)
{
    char *cache = strstr(text, " cache:");
    if (text_starts_with(text, "Trigger:")) {
        string_replace(&header->trigger, text_trim(text + strlen("Trigger:")));
    } else if (cache && *text_trim(cache + strlen(" cache:"))) {
        *cache = '\0';
        AUTO_FREE char *before = header->caches;
        header->caches = xasprintf("%s%s%s %s", before ? before : "", before ? "; " : "", text,
                                   text_trim(cache + strlen(" cache:")));
    }
}

static void read_field(struct dump_header *header, const char *key, char *value)
{
    if (text_equal(key, "creator"))
        string_replace(&header->creator, value);
    else if (text_equal(key, "cmd"))
        string_replace(&header->command, value);
    else if (text_equal(key, "desc"))
        read_description(header, value);
    else if (text_equal(key, "pid"))
        text_to_long(value, &header->pid);
    else if (text_equal(key, "part"))
        text_to_long(value, &header->part);
    else if (text_equal(key, "thread"))
        text_to_long(value, &header->thread);
}

bool dump_read_header(const char *path, struct dump_header *out)
{
    struct error ignored;
    AUTO_LINES lines = NULL;
    *out = (struct dump_header){0};
    if (!has_signature(path) || !lines_open(path, &lines, &ignored))
        return false;
    struct line line;
    for (int i = 0; i < HEADER_LINE_LIMIT && lines_next(lines, &line) && !text_starts_with(line.text, "events:"); i++) {
        char *colon = strchr(line.text, ':');
        if (colon) {
            *colon = '\0';
            read_field(out, line.text, text_trim(colon + 1));
        }
    }
    return true;
}

void dump_header_release(struct dump_header *header)
{
    free(header->creator);
    free(header->command);
    free(header->trigger);
    free(header->caches);
    *header = (struct dump_header){0};
}
