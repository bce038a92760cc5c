#include "backend/callgrind/dump_set.h"

#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"

#include <stdlib.h>
#include <string.h>

static void add_if_dump(const char *path, dump_set *out)
{
    struct dump_header header;
    if (dump_read_header(path, &header))
        *VECTOR_PUSH(out) = (struct dump_file){xstrdup(path), header};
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
        dump_header_release(&dump->header);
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
