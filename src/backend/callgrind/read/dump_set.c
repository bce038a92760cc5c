#include "backend/callgrind/read/dump_set.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SIGNATURE_BYTES = 64, HEADER_CHUNK_BYTES = 4096, HEADER_LIMIT_BYTES = 4 << 20, HEADER_LINE_LIMIT = 200 };

static bool read_more(int descriptor, size_t size_bytes, struct strbuf *text)
{
    char chunk[HEADER_CHUNK_BYTES];
    ssize_t got = read(descriptor, chunk, size_bytes);
    if (got > 0)
        strbuf_add_bytes(text, chunk, (size_t)got);
    return got > 0;
}

/* Valgrind before 3.13 wrote no format line. */
static bool has_signature(const char *text)
{
    text += text_starts_with(text, "\xEF\xBB\xBF") ? 3 : 0;
    return text_starts_with(text, "# callgrind format") ||
           (text_starts_with(text, "version: ") && strstr(text, "\ncreator: callgrind"));
}

/* The text above the `events:` line. False for any file that does not start as callgrind's do. */
static bool read_header_text(const char *path, struct strbuf *text)
{
    static const char end_mark[] = "\nevents:";
    struct error ignored;
    AUTO_CLOSE int descriptor = file_open(path, &ignored);
    if (descriptor < 0 || !read_more(descriptor, SIGNATURE_BYTES, text) || !has_signature(text->data))
        return false;
    size_t searched = 0;
    do {
        const char *end = strstr(text->data + searched, end_mark);
        if (end) {
            strbuf_truncate(text, (size_t)(end - text->data));
            break;
        }
        searched = text->length - strlen(end_mark);
    } while (text->length < HEADER_LIMIT_BYTES && read_more(descriptor, HEADER_CHUNK_BYTES, text));
    return true;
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

static void add_if_dump(const char *path, dump_set *out)
{
    AUTO_STRBUF text = {0};
    if (!read_header_text(path, &text))
        return;
    struct dump_file *dump = VECTOR_PUSH(out);
    dump->path = xstrdup(path);
    char *rest = text.data;
    for (int i = 0; rest && i < HEADER_LINE_LIMIT; i++) {
        char *value = strsep(&rest, "\n");
        const char *key = strsep(&value, ":");
        if (value)
            read_field(&dump->header, key, text_trim(value));
    }
}

static enum tree_step visit(const struct tree_entry *entry, void *dumps)
{
    if (entry->kind == TREE_FILE || entry->kind == TREE_LINK)
        add_if_dump(entry->path, dumps);
    return TREE_SKIP;
}

static int compare_dumps(const void *left, const void *right)
{
    const struct dump_file *a = left;
    const struct dump_file *b = right;
    if (a->header.pid != b->header.pid)
        return a->header.pid < b->header.pid ? -1 : 1;
    if (a->header.part != b->header.part)
        return a->header.part < b->header.part ? -1 : 1;
    return strcmp(a->path, b->path);
}

void dump_set_find(const char *path, dump_set *out)
{
    struct error ignored;
    if (path_is_folder(path))
        tree_walk(path, visit, out, &ignored);
    else
        add_if_dump(path, out);
    VECTOR_SORT(out, compare_dumps);
}

void dump_set_release(dump_set *dumps)
{
    VECTOR_EACH (dump, dumps) {
        free(dump->path);
        free(dump->header.creator);
        free(dump->header.command);
        free(dump->header.trigger);
        free(dump->header.caches);
    }
    free(dumps->items);
    *dumps = (dump_set){0};
}

static const char *trigger_after(const struct dump_file *dump, const char *prefix)
{
    const char *trigger = dump->header.trigger;
    return trigger && text_starts_with(trigger, prefix) ? trigger + strlen(prefix) : NULL;
}

const char *dump_returned_function(const struct dump_file *dump)
{
    return trigger_after(dump, "--dump-after=");
}

const char *dump_region(const struct dump_file *dump)
{
    return trigger_after(dump, "Client Request: ");
}

/* Runs in containers often have the same pid, so that alone does not make two files one run. */
static bool continues(const struct dump_header *earlier, const struct dump_header *later)
{
    return earlier->pid == later->pid && (earlier->part != later->part || earlier->thread != later->thread);
}

void callgrind_recognise(const char *path, struct strvec *results)
{
    AUTO_DUMP_SET dumps = {0};
    dump_set_find(path, &dumps);
    for (size_t i = 1; i < dumps.count; i++) {
        if (continues(&dumps.items[i - 1].header, &dumps.items[i].header)) {
            strvec_push(results, path);
            return;
        }
    }
    VECTOR_EACH (dump, &dumps)
        strvec_push(results, dump->path);
}
