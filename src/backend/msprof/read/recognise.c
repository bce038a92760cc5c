/* Tells the profiler's output from other files, and its kinds of file from one another. */
#include "backend/msprof/msprof.h"

#include "backend/msprof/read/formats.h"
#include "backend/msprof/read/log.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"

/* How far below a user's folder runs are looked for. */
enum { RUN_DEPTH = 3 };

static bool is_result_file(const char *path)
{
    const char *name = path_name(path);
    if (csv_stem_length(name))
        return csv_kind_of(name) != CSV_OTHER || csv_kind_by_header(path) != CSV_OTHER;
    return text_matches(name, MEMORY_INFO_GLOB) || text_equal(name, "visualize_data.bin") || bin_recognise(path) ||
           msprof_log_recognise(path);
}

static enum tree_step add_run(const struct tree_entry *entry, void *runs)
{
    if (entry->kind != TREE_FOLDER || !text_starts_with(entry->name, "OPPROF_"))
        return entry->depth < RUN_DEPTH ? TREE_CONTINUE : TREE_SKIP;
    strvec_push(runs, entry->path);
    return TREE_SKIP;
}

static enum tree_step add_loose_file(const struct tree_entry *entry, void *results)
{
    static const char *const globs[] = {MEMORY_INFO_GLOB, "*.bin", NULL};
    bool may_be_one = text_matches_any(entry->name, globs) || text_matches_any(entry->name, msprof_log_globs);
    if (entry->kind == TREE_FILE && may_be_one && is_result_file(entry->path))
        strvec_push(results, entry->path);
    return TREE_SKIP;
}

static void find_in_folder(const char *folder, struct strvec *out)
{
    struct error ignored = {0};
    AUTO_STRVEC launches = {0};
    if (!text_starts_with(path_name(folder), "OPPROF_") && !folder_is_launch(folder)) {
        tree_walk(folder, add_run, out, &ignored);
        if (out->count)
            return;
        folder_list_launches(folder, &launches);
        if (!launches.count) {
            tree_walk(folder, add_loose_file, out, &ignored);
            return;
        }
    }
    strvec_push(out, folder);
}

void msprof_recognise(const char *path, struct strvec *results)
{
    AUTO_STRVEC found = {0};
    if (path_is_folder(path))
        find_in_folder(path, &found);
    else if (path_is_file(path) && is_result_file(path))
        strvec_push(&found, path);
    strvec_sort(&found);
    strvec_extend(results, &found);
}

enum file_class msprof_classify(const char *path, const char *relative)
{
    static const char *const dumps[] = {"*/dump/*", "*/tmp_dump/*", "*.o", "*.dump", NULL};
    /* The one small file in dump/ that a later reading uses. */
    if (text_ends_with(relative, "/dump/op_basic_info.txt"))
        return FILE_PLAIN;
    if (text_matches_any(relative, dumps))
        return FILE_DUMP;
    return text_ends_with(relative, ".bin") && bin_may_hold_source(path) ? FILE_SOURCE : FILE_PLAIN;
}
