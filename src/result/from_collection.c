#include "result/from_collection.h"

#include "backend/driver.h"
#include "backend/kit/census.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "profile/rebuilt.h"
#include "profile/summary.h"
#include "store/collection.h"
#include "store/ledger.h"
#include "store/manifest.h"

/* NULL unless the collection has a sound summary of the passes that its manifest names. */
static struct profile *read_current_summary(const char *root, const json_t *manifest)
{
    struct error ignored = {0};
    const char *content_id = manifest_facts(manifest).content_id;
    AUTO_FREE char *path = tree_contained_path(root, COLLECTION_SUMMARY, &ignored);
    json_auto_t *summary = NULL;
    struct profile *profile = NULL;
    if (content_id && path && json_read_file(path, &summary, &ignored) &&
        text_equal(json_get_text(summary, "content_id"), content_id))
        summary_to_profile(summary, path, &profile, &ignored);
    return profile;
}

/* Readers follow links, so one in a pass's files could lead them out of the collection. */
static enum tree_step find_link(const struct tree_entry *entry, void *found)
{
    if (entry->kind != TREE_LINK)
        return TREE_CONTINUE;
    string_replace(found, entry->path);
    return TREE_STOP;
}

static char *locate_pass(const char *root, const struct listed_pass *pass, struct error *err)
{
    AUTO_FREE char *path = tree_contained_path(root, pass->location, err);
    AUTO_FREE char *link = NULL;
    if (!path || (path_is_folder(path) && !tree_walk(path, find_link, &link, err)))
        return NULL;
    if (!link)
        return STEAL(&path);
    error_set(err, ERROR_INPUT, "%s is a link, which a collection never holds; replace it with the file", link);
    return NULL;
}

/* Leaves *out NULL, with the reason in `why`, for a pass that cannot be read: the others may still be of use. */
static bool read_pass(const struct collection_passes *from, const struct backend *backend,
                      const struct listed_pass *pass, struct profile **out, struct error *why, struct error *err)
{
    struct pass_record *judged = from->judged ? record_list_find(from->judged, pass->id) : NULL;
    if (judged && (*out = STEAL(&judged->profile)))
        return true;
    AUTO_FREE char *path = locate_pass(from->root, pass, err);
    if (!path)
        return false;
    struct native native = {.path = path, .blocks = pass->blocks, .profiler = from->profiler};
    if (!path_exists(path))
        error_set(why, ERROR_INPUT, "it is missing, or was left out when the collection was packed");
    else if (!(*out = backend_read(backend, native, pass->findings, why)) && why->kind == ERROR_INTERRUPTED)
        return fail(err, ERROR_INTERRUPTED, "%s", why->message);
    return true;
}

/* What was learnt from logs and from the census, which the passes' files do not hold. */
static void recall_judgement(const json_t *manifest, struct profile *profile)
{
    AUTO_STRVEC doubts = {0};
    json_get_texts(manifest, "doubts", &doubts);
    VECTOR_EACH (doubt, &doubts)
        profile_doubt(profile, "%s", *doubt);
    census_load(profile, json_object_get(manifest, "census"));
    const char *reason = json_get_text(manifest, "no_census");
    if (reason)
        profile_warn(profile, "the launches were not counted, so the coverage is unknown: %s", reason);
}

struct profile *from_collection_merge(const struct collection_passes *from, struct error *unread, struct error *err)
{
    const struct backend *backend = backend_find(manifest_facts(from->manifest).backend, err);
    if (!backend) {
        err->kind = ERROR_INPUT;
        return NULL;
    }
    AUTO_LISTED_PASSES passes = {0};
    manifest_list_passes(from->manifest, &passes);
    AUTO_PROFILE profile = profile_new(backend->name);
    recall_judgement(from->manifest, profile);
    VECTOR_EACH (pass, &passes) {
        struct profile *part = NULL;
        struct error why = {0};
        if (!read_pass(from, backend, pass, &part, &why, err))
            return NULL;
        if (part && pass->rebuilt) {
            rebuilt_merge(profile, part, pass->code_differs);
            continue;
        }
        if (part) {
            profile_merge(profile, part, pass->repeat, pass->gives_samples ? MERGE_MEASUREMENT : MERGE_SUPPLEMENT);
            continue;
        }
        profile_warn(profile, "cannot read %s: %s", pass->location, why.message);
        if (pass->gives_samples)
            profile_doubt(profile, "the measurement in %s cannot be read; collect it again", pass->location);
        if (!unread->kind)
            *unread = why;
    }
    return STEAL(&profile);
}

bool from_collection_has_data(const struct profile *profile, const char *name, struct error *err)
{
    if (profile->kernels.count || profile->metrics.count || profile->sources.count)
        return true;
    const text_list *reasons = profile->warnings.count ? &profile->warnings : &profile->doubts;
    const char *reason = reasons->count ? reasons->items[0] : NULL;
    if (!reason)
        reason = json_string_value(json_object_iter_value(json_object_iter(profile->gaps)));
    return fail(err, ERROR_INPUT, "%s holds no usable data: %s", name, reason ? reason : "no pass has run");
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
    remains->doubts.count = 0;
    profile_merge(recorded, remains, 0, MERGE_SUPPLEMENT);
    return recorded;
}

struct profile *from_collection_read(const char *root, const char *name, const char *profiler, bool *summary_only,
                                     struct error *err)
{
    json_auto_t *manifest = NULL;
    if (!collection_read_manifest(root, &manifest, err))
        return NULL;
    AUTO_PROFILE profile = *summary_only ? read_current_summary(root, manifest) : NULL;
    *summary_only = profile != NULL;
    struct error unread = {0};
    const struct collection_passes passes = {.root = root, .manifest = manifest, .profiler = profiler};
    if (!profile && !(profile = from_collection_merge(&passes, &unread, err))) {
        error_prefix(err, "%s", name);
        return NULL;
    }

    bool complete = !unread.kind;
    if (!*summary_only && was_packed_without_source(root)) {
        profile_warn(profile, "it was packed without the files that hold source text, so some detail is missing");
        complete = false;
    }
    struct profile *recorded = complete ? NULL : read_current_summary(root, manifest);
    if (recorded) {
        *summary_only = !profile->kernels.count;
        profile = add_remains(recorded, profile);
    }
    manifest_describe(manifest, profile);
    return from_collection_has_data(profile, name, err) ? STEAL(&profile) : NULL;
}
