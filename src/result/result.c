#include "result/result.h"

#include "backend/driver.h"
#include "base/encoding.h"
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/scratch.h"
#include "base/text.h"
#include "base/tree.h"
#include "profile/summary.h"
#include "result/from_collection.h"
#include "store/archive/archive.h"
#include "store/collection.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Deep enough for downloaded CI artifacts: <shard>/<configuration>/<case>. */
enum { CASE_SEARCH_DEPTH = 3 };

enum opening_mode { OPEN_ONE, OPEN_READABLE };

struct opening {
    const struct result_options *options;
    struct result_list *list;
    enum opening_mode mode;
    const char *archive;      /* the one being read, or NULL */
    const char *archive_root; /* where it was unpacked */
    const char *searched;     /* the path in which native output was recognised */
};

static const char *const archive_suffixes[] = {".tar.zst", ".tar.gz", ".tgz", ".tar", ".zip"};

static size_t stem_length(const char *name)
{
    for (size_t i = 0; i < ARRAY_SIZE(archive_suffixes); i++)
        if (text_ends_with(name, archive_suffixes[i]))
            return strlen(name) - strlen(archive_suffixes[i]);
    return strlen(name);
}

/* The path as the user knows it: never that of a scratch folder. */
static char *known_name(const struct opening *opening, const char *path)
{
    const char *inside = opening->archive ? path_below(opening->archive_root, path) : NULL;
    if (!inside)
        return xstrdup(path);
    return *inside ? path_join(opening->archive, inside) : xstrdup(opening->archive);
}

static char *label_of(const char *name)
{
    AUTO_FREE char *whole = path_resolve(NULL, name);
    AUTO_FREE char *parent = path_parent(whole);
    const char *label = path_name(text_equal(path_name(whole), COLLECTION_SUMMARY) ? parent : whole);
    return xstrndup(label, stem_length(label));
}

/* Takes the profile. */
static bool add_result(const struct opening *opening, const char *name, struct profile *profile, bool summary_only,
                       struct error *err)
{
    if (!declaration_conclude(profile, opening->options->declared, err)) {
        profile_free(profile);
        return false;
    }
    char *label = json_get_bytes(profile->provenance, "name");
    *VECTOR_PUSH(&opening->list->results) = (struct result){label ? label : label_of(name), profile, summary_only};
    return true;
}

static bool open_collection(const struct opening *opening, const char *root, const char *name, struct error *err)
{
    bool summary_only = opening->options->prefer_summary;
    struct profile *profile = from_collection_read(root, name, opening->options->profiler, &summary_only, err);
    return profile && add_result(opening, name, profile, summary_only, err);
}

static bool open_summary(const struct opening *opening, const char *path, const char *name, struct error *err)
{
    json_auto_t *summary = NULL;
    struct profile *profile = NULL;
    if (!json_read_file(path, &summary, err) || !summary_to_profile(summary, name, &profile, err))
        return false;
    return add_result(opening, name, profile, true, err);
}

static bool open_native(const struct opening *opening, const struct backend *backend, const char *path,
                        struct error *err)
{
    struct native native = {
        .path = path, .blocks = BLOCK_ALL, .profiler = opening->options->profiler, .found_in = opening->searched};
    AUTO_PROFILE profile = backend_read(backend, native, NULL, err);
    if (!profile)
        return false;
    AUTO_FREE char *name = known_name(opening, path);
    return add_result(opening, name, STEAL(&profile), false, err);
}

static bool open_path(const struct opening *opening, const char *path, struct error *err);

/* `backend` has recognised the paths, or is NULL. */
static bool open_each(const struct opening *opening, const struct backend *backend, const struct strvec *paths,
                      struct error *err)
{
    VECTOR_EACH (path, paths) {
        if (backend ? open_native(opening, backend, *path, err) : open_path(opening, *path, err))
            continue;
        if (opening->mode != OPEN_READABLE || err->kind == ERROR_INTERRUPTED || err->kind == ERROR_USAGE)
            return false;
        AUTO_FREE char *name = known_name(opening, *path);
        *VECTOR_PUSH(&opening->list->failures) = (struct result_failure){label_of(name), xstrdup(err->message)};
        *err = (struct error){0};
    }
    return true;
}

static bool fail_several(const struct opening *opening, const char *name, const struct strvec *paths, struct error *err)
{
    AUTO_STRBUF names = {0};
    VECTOR_EACH (path, paths) {
        AUTO_FREE char *known = known_name(opening, *path);
        strbuf_format(&names, "\n  %s", known);
    }
    return fail(err, ERROR_INPUT, "%s holds %zu results; name one of them%s:%s", name, paths->count,
                opening->archive ? " after unpacking it" : "", strbuf_text(&names));
}

static bool open_archive(const struct opening *opening, const char *path, struct error *err)
{
    char *folder = scratch_new(err);
    if (!folder)
        return false;
    *VECTOR_PUSH(&opening->list->scratch_folders) = folder;
    AUTO_FREE char *root = NULL;
    if (!archive_unpack(path, folder, &root, err))
        return false;
    struct opening inside = {opening->options, opening->list, opening->mode, .archive = path, .archive_root = root};
    return open_path(&inside, root, err);
}

/* An archive beside the collection of the same name is a copy of it. */
static enum tree_step find_case(const struct tree_entry *entry, void *cases)
{
    AUTO_FREE char *stem = xstrndup(entry->path, stem_length(entry->path));
    bool is_case = entry->kind == TREE_FOLDER
                       ? collection_exists(entry->path)
                       : entry->kind == TREE_FILE && !text_equal(stem, entry->path) && !collection_exists(stem);
    if (is_case && entry->name[0] != '.')
        strvec_push(cases, entry->path);
    return is_case || entry->name[0] == '.' || entry->depth >= CASE_SEARCH_DEPTH ? TREE_SKIP : TREE_CONTINUE;
}

static const struct backend *find_native(const char *path, struct strvec *found)
{
    for (const struct backend *const *backend = backends; *backend; backend++) {
        (*backend)->recognise(path, found);
        if (found->count)
            return *backend;
    }
    return NULL;
}

/* Collections come before native output, which they hold; archives after it, since they may be anything. */
static const struct backend *find_results(const struct opening *opening, const char *path, struct strvec *found)
{
    AUTO_STRVEC cases = {0};
    struct error ignored = {0};
    if (path_is_folder(path))
        tree_walk(path, find_case, &cases, &ignored);
    strvec_sort(&cases);
    bool has_collection = false;
    VECTOR_EACH (entry, &cases)
        has_collection |= path_is_folder(*entry);
    const struct backend *backend = has_collection ? NULL : find_native(path, found);
    VECTOR_EACH (entry, &cases)
        if (!backend && (!opening->archive || path_is_folder(*entry)))
            strvec_push(found, *entry);
    return backend;
}

static bool may_be_json(const char *path)
{
    struct error ignored = {0};
    AUTO_CLOSE int descriptor = file_open(path, &ignored);
    char start[64] = {0};
    if (descriptor < 0 || text_ends_with(path, ".json") || read(descriptor, start, sizeof(start) - 1) <= 0)
        return true;
    const struct encoding *encoding = encoding_of(start, sizeof(start));
    const char *text = start + encoding->mark_length;
    return encoding->name || text[strspn(text, " \t\r\n")] == '{';
}

static bool fail_unknown(const char *name, struct error *err)
{
    AUTO_STRBUF names = {0};
    for (const struct backend *const *backend = backends; *backend; backend++)
        strbuf_add_item(&names, ", ", (*backend)->name);
    return fail(err, ERROR_INPUT,
                "%s is not a result; name a collection, its archive, a summary.json, or a profiler's output (%s)", name,
                strbuf_text(&names));
}

static bool open_path(const struct opening *opening, const char *path, struct error *err)
{
    AUTO_FREE char *name = known_name(opening, path);
    struct stat status;
    if (stat(path, &status) != 0)
        return fail_errno(err, "cannot open %s", name);
    if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
        return fail(err, ERROR_INPUT, "%s is a pipe or a device; save the result as a file first", name);
    AUTO_FREE char *root = text_equal(path_name(path), COLLECTION_MANIFEST) ? path_parent(path) : xstrdup(path);
    if (collection_exists(root))
        return open_collection(opening, root, text_equal(root, path) ? name : root, err);

    AUTO_STRVEC found = {0};
    const struct backend *backend = find_results(opening, path, &found);
    if (found.count > 1 && opening->mode == OPEN_ONE)
        return fail_several(opening, name, &found, err);
    struct opening here = *opening;
    here.searched = path;
    if (found.count)
        return open_each(&here, backend, &found, err);
    if (S_ISREG(status.st_mode) && !opening->archive && archive_recognise(path))
        return open_archive(opening, path, err);
    if (S_ISREG(status.st_mode) && may_be_json(path))
        return open_summary(opening, path, name, err);
    return fail_unknown(name, err);
}

bool result_open_one(const char *path, const struct result_options *options, struct result_list *list,
                     struct error *err)
{
    return open_path(&(struct opening){options, list, .mode = OPEN_ONE}, path, err);
}

bool result_open_all(const struct strvec *paths, const struct result_options *options, struct result_list *list,
                     struct error *err)
{
    if (!open_each(&(struct opening){options, list, .mode = OPEN_READABLE}, NULL, paths, err))
        return false;
    AUTO_STRBUF reasons = {0};
    VECTOR_EACH (failure, &list->failures)
        strbuf_add_item(&reasons, "\n", failure->reason);
    return list->results.count || fail(err, ERROR_INPUT, "%s", strbuf_text(&reasons));
}

void result_list_release(struct result_list *list)
{
    VECTOR_EACH (result, &list->results) {
        free(result->label);
        profile_free(result->profile);
    }
    VECTOR_EACH (failure, &list->failures) {
        free(failure->label);
        free(failure->reason);
    }
    VECTOR_EACH (folder, &list->scratch_folders)
        scratch_release(folder);
    free(list->results.items);
    free(list->failures.items);
    free(list->scratch_folders.items);
    *list = (struct result_list){0};
}

bool result_can_have(const struct result *result, const char *feature)
{
    struct error ignored = {0};
    const struct backend *backend = backend_find(result->profile->backend, &ignored);
    return !backend || !text_matches_any(feature, backend->absent_features);
}

const char *result_explain_absence(const struct result *result, const char *feature)
{
    struct error ignored = {0};
    const struct backend *backend = backend_find(result->profile->backend, &ignored);
    return backend && backend->explain_absence ? backend->explain_absence(result->profile, feature) : NULL;
}
