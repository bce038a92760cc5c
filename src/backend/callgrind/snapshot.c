#include "backend/callgrind/snapshot.h"

#include "backend/callgrind/dump_set.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"

#include <stdlib.h>
#include <string.h>

#define SNAPSHOT_FOLDER "sources"

struct file_cost {
    const char *path;
    uint64_t instructions;
};

static char *relative_copy_path(const char *source)
{
    return xasprintf(SNAPSHOT_FOLDER "/%.16s.txt", hash_bytes(source, strlen(source)).hex);
}

static int compare_costs(const void *left, const void *right)
{
    const struct file_cost *a = left;
    const struct file_cost *b = right;
    return (a->instructions < b->instructions) - (a->instructions > b->instructions);
}

/* Some compilers leave paths relative to a folder that the dump does not name. */
static bool read_source(const struct job *job, const char *source, struct strbuf *text)
{
    AUTO_FREE char *program_folder = path_parent(job->program.path);
    const char *const bases[] = {program_folder, job->program.working_folder, job->operator_root};
    for (size_t i = 0; i < ARRAY_SIZE(bases); i++) {
        struct error ignored;
        AUTO_FREE char *path = bases[i] ? path_join(bases[i], source) : NULL;
        strbuf_truncate(text, 0);
        if (path && file_read(path, SNAPSHOT_LIMIT_BYTES, text, &ignored))
            return true;
    }
    return false;
}

bool snapshot_take(const struct job *job, const char *folder, struct error *err)
{
    AUTO_DUMP_SET dumps = {0};
    dump_set_find(folder, &dumps);
    AUTO_COSTS costs = {.wants_lines = true};
    VECTOR_EACH (dump, &dumps) {
        /* Damage is for the judge to report. */
        struct error ignored;
        struct dump_outcome outcome;
        dump_read(dump->path, &costs, &outcome, &ignored);
    }
    size_t count = costs.names.keys.count;
    AUTO_FREE struct file_cost *files = xcalloc(count, sizeof(*files));
    VECTOR_EACH (line, &costs.lines) {
        struct file_cost *file = &files[intern_find_text(&costs.names, line->file)];
        file->path = line->file;
        file->instructions += line->instructions;
    }
    sort_array(files, count, sizeof(*files), compare_costs);

    AUTO_STRBUF text = {0};
    for (size_t i = 0, copied = 0; i < count && files[i].path && copied < SNAPSHOT_FILE_LIMIT; i++) {
        if (!read_source(job, files[i].path, &text))
            continue;
        AUTO_FREE char *relative = relative_copy_path(files[i].path);
        AUTO_FREE char *copy = path_join(folder, relative);
        if (!tree_create_parent(copy, err) || !file_write(copy, strbuf_text(&text), text.length, err))
            return false;
        copied++;
    }
    return true;
}

bool snapshot_exists(const char *folder)
{
    AUTO_FREE char *path = path_join(folder, SNAPSHOT_FOLDER);
    return path_is_folder(path);
}

char *snapshot_read(const char *folder, const char *source)
{
    struct error ignored;
    AUTO_FREE char *relative = relative_copy_path(source);
    AUTO_FREE char *path = tree_contained_path(folder, relative, &ignored);
    AUTO_STRBUF text = {0};
    return path && file_read(path, SNAPSHOT_LIMIT_BYTES, &text, &ignored) ? strbuf_detach(&text) : NULL;
}

enum file_class callgrind_classify(UNUSED const char *path, const char *relative)
{
    return text_matches(relative, "*/" SNAPSHOT_FOLDER "/*.txt") ? FILE_SOURCE : FILE_PLAIN;
}
