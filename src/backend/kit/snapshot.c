#include "backend/kit/snapshot.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"

#include <string.h>

#define SNAPSHOT_FOLDER "sources"

static char *relative_copy_path(const char *source)
{
    return xasprintf(SNAPSHOT_FOLDER "/%.16s.txt", hash_bytes(source, strlen(source)).hex);
}

/* Some compilers leave paths relative to a folder that the profiler does not name. */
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

bool snapshot_take(const struct job *job, const struct strvec *sources, const char *folder, struct error *err)
{
    AUTO_STRBUF text = {0};
    for (size_t i = 0, copied = 0; i < sources->count && copied < SNAPSHOT_FILE_LIMIT; i++) {
        if (!read_source(job, sources->items[i], &text))
            continue;
        AUTO_FREE char *relative = relative_copy_path(sources->items[i]);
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

void snapshot_load(const char *folder, const char *source, struct detail *out)
{
    struct error ignored;
    AUTO_FREE char *relative = relative_copy_path(source);
    AUTO_FREE char *path = tree_contained_path(folder, relative, &ignored);
    AUTO_STRBUF text = {0};
    if (path && file_read(path, SNAPSHOT_LIMIT_BYTES, &text, &ignored))
        *ARENA_PUSH(&out->arena, &out->files) =
            (struct source_file){arena_copy(&out->arena, source), arena_copy(&out->arena, strbuf_text(&text))};
}

enum file_class snapshot_classify(UNUSED const char *path, const char *relative)
{
    return text_matches(relative, "*/" SNAPSHOT_FOLDER "/*.txt") ? FILE_SOURCE : FILE_PLAIN;
}
