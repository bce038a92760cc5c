#include "result/collected.h"

#include "backend/driver.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "profile/summary.h"
#include "store/collection.h"
#include "store/describe.h"
#include "store/ledger.h"

/* NULL unless the collection has a sound summary of the passes that its manifest names. */
static struct profile *read_current_summary(const char *root, const json_t *manifest)
{
    struct error ignored = {0};
    const char *content_id = json_get_text(manifest, "content_id");
    AUTO_FREE char *path = tree_contained_path(root, COLLECTION_SUMMARY, &ignored);
    json_auto_t *summary = NULL;
    struct profile *profile = NULL;
    if (content_id && path && json_read_file(path, &summary, &ignored) &&
        text_equal(json_get_text(summary, "content_id"), content_id))
        summary_to_profile(summary, path, &profile, &ignored);
    return profile;
}

/* Where the files of one of the reference collector's blocks are. */
static const char *block_location(const json_t *entry)
{
    const char *folder = json_get_text(entry, "result_dir");
    const json_t *artifacts = json_object_get(entry, "artifacts");
    if (folder)
        return folder;
    const char *file = json_get_text(artifacts, "visualize_data");
    return file ? file : json_get_text(artifacts, "memory_info");
}

static json_t *find_pass(const json_t *passes, const char *location)
{
    size_t index = 0;
    json_t *pass = NULL;
    json_array_foreach (passes, index, pass)
        if (text_equal(json_get_text(pass, "location"), location))
            return pass;
    return NULL;
}

/* The reference collector lists no passes. Its blocks are taken with the fullest counters first. */
static json_t *passes_from_blocks(const json_t *manifest)
{
    static const enum block order[] = {
        BLOCK_RAW_DATA,        BLOCK_ROOFLINE,   BLOCK_MEMORY_DETAIL, BLOCK_DETAILS,
        BLOCK_SOURCE,          BLOCK_WARP_STALL, BLOCK_TIMELINE,      BLOCK_INSTRUCTION_TIMELINE,
        BLOCK_TIMELINE_DETAIL, BLOCK_DISCOVERY,  BLOCK_KERNEL_SCALE,  BLOCK_ONCHIP_MEMORY,
    };
    json_t *passes = json_array();
    for (size_t i = 0; i < ARRAY_SIZE(order); i++) {
        const char *id = block_rows[order[i]].id;
        const json_t *entry = json_object_get(json_object_get(manifest, "blocks"), id);
        const char *location = block_location(entry);
        if (!location || !status_is_usable(status_find(json_get_text(entry, "status"))))
            continue;
        json_t *pass = find_pass(passes, location);
        if (!pass) {
            pass = json_pack("{ss ss s[]}", "id", id, "location", location, "blocks");
            json_array_append_new(passes, pass);
        }
        json_array_append_new(json_object_get(pass, "blocks"), json_string(id));
    }
    return passes;
}

/* Readers follow links, so one in a pass's files could lead them out of the collection. */
static enum tree_step find_link(const struct tree_entry *entry, void *found)
{
    if (entry->kind != TREE_LINK)
        return TREE_CONTINUE;
    string_replace(found, entry->path);
    return TREE_STOP;
}

static char *locate_pass(const char *root, const json_t *pass, struct error *err)
{
    AUTO_FREE char *location = json_get_bytes(pass, "location");
    AUTO_FREE char *path = tree_contained_path(root, location ? location : "", err);
    AUTO_FREE char *link = NULL;
    if (!path || (path_is_folder(path) && !tree_walk(path, find_link, &link, err)))
        return NULL;
    if (!link)
        return STEAL(&path);
    error_set(err, ERROR_INPUT, "%s is a link, which a collection never holds; replace it with the file", link);
    return NULL;
}

/* A pass that cannot be read becomes a warning, since the others may still be of use. */
static bool merge_pass(const char *root, const json_t *pass, const struct backend *backend, const char *profiler,
                       struct profile *into, size_t *read_count, struct error *err)
{
    AUTO_FREE char *path = locate_pass(root, pass, err);
    if (!path)
        return false;
    struct native native = {.path = path, .blocks = collection_pass_blocks(pass), .profiler = profiler};
    AUTO_PROFILE part = NULL;
    struct error why = {0};
    if (!path_exists(path) || !(part = backend_read(backend, native, json_object_get(pass, "findings"), &why))) {
        if (why.kind == ERROR_INTERRUPTED) {
            *err = why;
            return false;
        }
        profile_warn(into, "cannot read %s: %s", json_get_text(pass, "location"),
                     why.kind ? why.message : "it is missing, or was left out when the collection was packed");
        return true;
    }
    long repeat = json_get_long(pass, "repeat", 0);
    profile_merge(into, STEAL(&part), repeat > 0 ? repeat : 0,
                  json_get_bool(pass, "gives_samples") ? MERGE_MEASUREMENT : MERGE_SUPPLEMENT);
    (*read_count)++;
    return true;
}

static bool read_passes(const char *root, const json_t *manifest, const char *profiler, struct profile **out,
                        bool *complete, struct error *err)
{
    const struct backend *backend = backend_find(json_get_text(manifest, "backend"), err);
    if (!backend) {
        err->kind = ERROR_INPUT;
        return false;
    }
    json_t *listed = json_object_get(manifest, "passes");
    json_auto_t *passes = json_is_array(listed) ? json_incref(listed) : passes_from_blocks(manifest);
    AUTO_PROFILE profile = profile_new(backend->name);
    size_t read_count = 0;
    size_t index = 0;
    json_t *pass = NULL;
    json_array_foreach (passes, index, pass)
        if (!merge_pass(root, pass, backend, profiler, profile, &read_count, err))
            return false;
    *complete = read_count == json_array_size(passes);
    *out = STEAL(&profile);
    return true;
}

static bool fail_unusable(const struct profile *profile, const char *name, struct error *err)
{
    const char *reason = profile->warnings.count ? profile->warnings.items[0] : NULL;
    if (!reason)
        reason = json_string_value(json_object_iter_value(json_object_iter(profile->gaps)));
    return fail(err, ERROR_INPUT, "%s holds no usable data: %s", name, reason ? reason : "no pass has run");
}

static bool is_empty(const struct profile *profile)
{
    return !profile->kernels.count && !profile->metrics.count && !profile->sources.count;
}

static bool was_packed_without_source(const char *root)
{
    struct error ignored = {0};
    AUTO_FREE char *path = tree_contained_path(root, LEDGER_LEFT_OUT, &ignored);
    json_auto_t *list = NULL;
    if (!path || !json_read_file(path, &list, &ignored))
        return false;
    const char *file = NULL;
    json_t *record = NULL;
    json_object_foreach (json_object_get(list, "files"), file, record)
        if (text_equal(json_get_text(record, "reason"), "source"))
            return true;
    return false;
}

/* The summary was made when every file was there, so its figures stand; `remains` gives what detail it still can. */
static struct profile *add_remains(struct profile *recorded, struct profile *remains)
{
    for (size_t i = 0; i < remains->kernels.count; i++) {
        struct kernel *kernel = remains->kernels.items[i];
        while (kernel->launches.count && kernel->launches.items[kernel->launches.count - 1].repeat > 0)
            kernel->launches.count--;
    }
    profile_merge(recorded, remains, 0, MERGE_SUPPLEMENT);
    return recorded;
}

bool collected_read(const char *root, const char *name, const struct result_options *options, struct result *out,
                    struct error *err)
{
    json_auto_t *manifest = NULL;
    if (!collection_read_manifest(root, &manifest, err))
        return false;
    AUTO_PROFILE profile = options->prefer_summary ? read_current_summary(root, manifest) : NULL;
    bool complete = true;
    out->summary_only = profile != NULL;
    if (!profile && !read_passes(root, manifest, options->profiler, &profile, &complete, err))
        return fail_within(err, "%s", name);

    if (!out->summary_only && was_packed_without_source(root)) {
        profile_warn(profile, "it was packed without the files that hold source text, so some detail is missing");
        complete = false;
    }
    struct profile *recorded = complete ? NULL : read_current_summary(root, manifest);
    if (recorded) {
        out->summary_only = !profile->kernels.count;
        profile = add_remains(recorded, profile);
    }
    collection_describe(manifest, profile);
    if (is_empty(profile))
        return fail_unusable(profile, name, err);
    out->profile = STEAL(&profile);
    return true;
}
