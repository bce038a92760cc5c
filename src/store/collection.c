#include "store/collection.h"

#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "profile/feature.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool collection_exists(const char *root)
{
    AUTO_FREE char *path = path_join(root, COLLECTION_MANIFEST);
    return path_is_file(path);
}

bool collection_read_manifest(const char *root, json_t **out, struct error *err)
{
    AUTO_FREE char *path = tree_contained_path(root, COLLECTION_MANIFEST, err);
    json_auto_t *manifest = NULL;
    if (!path || !json_read_file(path, &manifest, err))
        return false;
    const char *schema = json_get_text(manifest, "schema");
    if (!text_equal(schema, COLLECTION_SCHEMA) && !text_equal(schema, "msopprof-collection/v1"))
        return fail(err, ERROR_INPUT,
                    "%s has the schema \"%s\", not " COLLECTION_SCHEMA "; a newer release may read it", path,
                    schema ? schema : "");
    if (!json_is_object(json_object_get(manifest, "blocks")))
        return fail(err, ERROR_INPUT, "%s has no \"blocks\" object; collect again to replace it", path);
    *out = STEAL(&manifest);
    return true;
}

static void add_if_present(const char *root, const char *relative, struct strvec *out)
{
    struct error ignored;
    struct stat status;
    AUTO_FREE char *path = path_join(root, relative);
    bool is_file = lstat(path, &status) == 0 && S_ISREG(status.st_mode);
    AUTO_FREE char *contained = is_file ? tree_contained_path(root, relative, &ignored) : NULL;
    if (contained)
        strvec_push(out, relative);
}

/* Logs, commands, states and diagnostics are named after a block or a step, perhaps with an attempt or a repeat. */
static bool is_step_name(const char *name)
{
    AUTO_FREE char *step = xstrndup(name, strcspn(name, "./"));
    static const char *const endings[] = {"_attempt_", "_repeat_", "_standard_counter_bundle"};
    for (size_t i = 0; i < ARRAY_SIZE(endings); i++) {
        char *ending = strstr(step, endings[i]);
        if (ending)
            *ending = '\0';
    }
    return block_find(step) != BLOCK_COUNT || text_equal(step, "preflight") || text_equal(step, "preflight_canary") ||
           text_equal(step, "debug_rebuild") || text_equal(step, "launch_census");
}

static bool is_record(const char *relative)
{
    static const char *const fixed[] = {"collection_plan.json",
                                        "environment.json",
                                        "environment_profile_status.json",
                                        "executable_selection.json",
                                        "*_op_help.txt",
                                        "output_permission_fixes.json",
                                        "preflight.json",
                                        "timeout_profile.json",
                                        "timing_summary.json",
                                        NULL};
    static const char *const per_step[] = {"logs/*.stdout.log",
                                           "logs/*.stderr.log",
                                           "logs/*.progress.log",
                                           "commands/*.json",
                                           "state/*.json",
                                           "diagnostics/*/*.json",
                                           "diagnostics/*/*.log",
                                           "diagnostics/*/proc_locks.txt",
                                           NULL};
    const char *slash = strchr(relative, '/');
    return slash ? text_matches_any(relative, per_step) && is_step_name(slash + 1) : text_matches_any(relative, fixed);
}

static enum tree_step add_record(const struct tree_entry *entry, void *out)
{
    if (entry->kind == TREE_FILE && is_record(entry->relative))
        strvec_format(out, COLLECTION_INTERNAL "/%s", entry->relative);
    bool holds_native = text_equal(entry->relative, "passes") || text_equal(entry->relative, "preflight_output");
    return holds_native ? TREE_SKIP : TREE_CONTINUE;
}

void collection_list_records(const char *root, struct strvec *out)
{
    struct error ignored;
    AUTO_FREE char *internal = tree_contained_path(root, COLLECTION_INTERNAL, &ignored);
    if (internal)
        tree_walk(internal, add_record, out, &ignored);
    add_if_present(root, COLLECTION_CATALOG, out);
    BLOCK_EACH (block, BLOCK_ALL) {
        AUTO_FREE char *reference = path_join(block_rows[block].folder, "block_reference.json");
        add_if_present(root, reference, out);
    }
}

/* The reference collector keeps no list of files, so its result folders stand for one. */
static bool add_result_folder(const char *root, const json_t *entry, struct strvec *out, struct error *err)
{
    AUTO_FREE char *relative = json_get_bytes(entry, "result_dir");
    AUTO_FREE char *folder = relative ? tree_contained_path(root, relative, err) : NULL;
    AUTO_STRVEC names = {0};
    if (relative && (!folder || (path_is_folder(folder) && !tree_list_files(folder, &names, err))))
        return false;
    AUTO_FREE char *memory_info = json_get_bytes(json_object_get(entry, "artifacts"), "memory_info");
    if (memory_info) {
        add_if_present(root, memory_info, out);
        return true;
    }
    /* Anything but a run's own folder may hold files that are not the collector's. */
    if (!relative || !strchr(relative, '/'))
        return true;
    VECTOR_EACH (name, &names)
        strvec_take(out, path_join(relative, *name));
    return true;
}

bool collection_list_native_files(const char *root, const json_t *manifest, struct strvec *out, struct error *err)
{
    const char *key = NULL;
    json_t *value = NULL;
    json_t *files = json_object_get(manifest, "files");
    json_object_foreach (files, key, value) {
        if (!path_is_contained(key))
            return fail(err, ERROR_INPUT, "the manifest of %s names \"%s\", which is outside it", root, key);
        strvec_take(out, json_bytes(key));
    }
    if (files)
        return true;
    json_object_foreach (json_object_get(manifest, "blocks"), key, value)
        if (!add_result_folder(root, value, out, err))
            return false;
    return add_result_folder(root, json_object_get(manifest, "preflight"), out, err);
}

void collection_list_results(const char *root, bool has_summary, bool has_report, struct strvec *out)
{
    add_if_present(root, COLLECTION_MANIFEST, out);
    if (has_summary)
        add_if_present(root, COLLECTION_SUMMARY, out);
    if (has_report)
        add_if_present(root, COLLECTION_REPORT, out);
}

bool collection_list_files(const char *root, const json_t *manifest, struct strvec *out, struct error *err)
{
    AUTO_STRVEC all = {0};
    if (!collection_list_native_files(root, manifest, &all, err))
        return false;
    collection_list_records(root, &all);
    collection_list_results(root, json_object_get(manifest, "files") != NULL, json_get_bool(manifest, "report"), &all);
    strvec_sort(&all);
    for (size_t i = 0; i < all.count; i++)
        if (i + 1 == all.count || strcmp(all.items[i], all.items[i + 1]) != 0)
            strvec_take(out, STEAL(&all.items[i]));
    return true;
}

bool collection_sums_cover(const char *path)
{
    enum { SUMMED_LOG_LIMIT_BYTES = 64 << 20 };
    struct file_stamp stamp;
    return !text_ends_with(path, ".log") || !file_stamp_read(path, &stamp) ||
           stamp.size_bytes <= SUMMED_LOG_LIMIT_BYTES;
}

bool collection_remove_file(const char *root, const char *relative, struct error *err)
{
    struct error ignored;
    AUTO_FREE char *path = tree_contained_path(root, relative, &ignored);
    if (!path)
        return true;
    if (unlink(path) != 0 && errno != ENOENT && errno != ENOTDIR && errno != EISDIR)
        return fail_errno(err, "cannot remove %s", path);
    const char *first_slash = strchr(path + strlen(path) - strlen(relative), '/');
    for (char *slash; first_slash && (slash = strrchr(path, '/')) > first_slash;) {
        *slash = '\0';
        if (rmdir(path) != 0 && errno != ENOENT)
            break;
    }
    return true;
}
