#include "backend/callgrind/read/dump_words.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* Build systems name sources as /build/../src/a.c, which would not be seen to lie in the project. */
static void remove_dot_folders(char *path)
{
    char *out = path;
    for (const char *at = path; *at;) {
        size_t length = 1 + strcspn(at + 1, "/");
        if (length == 3 && text_starts_with(at, "/..")) {
            char *slash = memrchr(path, '/', (size_t)(out - path));
            out = slash ? slash : path;
        } else if (length > 2 || (length == 2 && at[1] != '.')) {
            out = (char *)memmove(out, at, length) + length;
        }
        at += length;
    }
    if (out > path)
        *out = '\0';
}

static struct dump_name define_name(struct dump_names *names, enum name_kind kind, char *text)
{
    char *quote = kind == NAME_FUNCTION ? strrchr(text, '\'') : NULL;
    bool recursive = quote && quote[1] && !quote[1 + strspn(quote + 1, "0123456789")];
    if (recursive)
        *quote = '\0';
    if (kind == NAME_FILE && *text == '/')
        remove_dot_folders(text);
    return (struct dump_name){(uint32_t)intern_add_text(names->texts, text), true, recursive};
}

bool dump_name_read(struct dump_names *names, enum name_kind kind, char *text, struct dump_name *out)
{
    const char *at = text + (*text == '(');
    uint64_t id;
    if (*text != '(' || !dump_read_number(&at, &id) || *at != ')') {
        *out = define_name(names, kind, text);
        return true;
    }
    struct dump_name_table *table = &names->tables[kind];
    text += dump_skip_blanks(at + 1) - text;
    if (*text && id >= table->count && id < DUMP_NAME_ID_LIMIT) {
        size_t count = (size_t)id + (size_t)id / 2 + 64;
        struct dump_name *items = xcalloc(count, sizeof(*items));
        if (table->count)
            memcpy(items, table->items, table->count * sizeof(*items));
        free(table->items);
        *table = (struct dump_name_table){items, count};
    }
    if (id >= table->count)
        return false;
    if (*text)
        table->items[id] = define_name(names, kind, text);
    *out = table->items[id];
    return out->defined;
}

void dump_names_release(struct dump_names *names)
{
    for (int kind = 0; kind < NAME_KIND_COUNT; kind++)
        free(names->tables[kind].items);
}
