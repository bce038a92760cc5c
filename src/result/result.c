#include "result/result.h"

#include "backend/backend.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "profile/summary.h"
#include "result/collected.h"
#include "store/collection.h"

#include <stdlib.h>
#include <sys/stat.h>

/* Takes the profile. */
static void add_result(struct result_list *list, const char *path, struct profile *profile, bool summary_only)
{
    char *label = json_get_bytes(profile->provenance, "name");
    if (!label) {
        AUTO_FREE char *whole = path_resolve(NULL, path);
        label = xstrdup(path_name(whole));
    }
    *VECTOR_PUSH(&list->results) = (struct result){label, profile, summary_only};
}

static bool open_collection(const char *root, const char *name, const struct result_options *options,
                            struct result_list *list, struct error *err)
{
    struct result result = {0};
    if (!collected_read(root, name, options, &result, err))
        return false;
    add_result(list, name, result.profile, result.summary_only);
    return true;
}

static bool open_summary(const char *path, struct result_list *list, struct error *err)
{
    json_auto_t *summary = NULL;
    struct profile *profile = NULL;
    if (!json_read_file(path, &summary, err) || !summary_to_profile(summary, path, &profile, err))
        return false;
    add_result(list, path, profile, true);
    return true;
}

static const struct backend *recognise(const char *path, struct strvec *found)
{
    for (const struct backend *const *backend = backends; *backend; backend++) {
        (*backend)->recognise(path, found);
        if (found->count)
            return *backend;
    }
    return NULL;
}

static bool open_native(const struct backend *backend, const char *path, const struct result_options *options,
                        struct result_list *list, struct error *err)
{
    struct native native = {.path = path, .blocks = BLOCK_ALL, .profiler = options->profiler};
    AUTO_PROFILE profile = profile_new(backend->name);
    if (!backend->read(&native, profile, err))
        return false;
    profile_finish(profile);
    add_result(list, path, STEAL(&profile), false);
    return true;
}

bool result_open(const char *path, const struct result_options *options, struct result_list *list, struct error *err)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return fail_errno(err, "cannot open %s", path);
    if (collection_exists(path))
        return open_collection(path, path, options, list, err);
    AUTO_STRVEC found = {0};
    const struct backend *backend = recognise(path, &found);
    VECTOR_EACH (native, &found)
        if (!open_native(backend, *native, options, list, err))
            return false;
    return backend || open_summary(path, list, err);
}

bool result_open_one(const char *path, const struct result_options *options, struct result_list *list,
                     struct error *err)
{
    size_t first = list->results.count;
    if (!result_open(path, options, list, err))
        return false;
    AUTO_STRBUF names = {0};
    for (size_t i = first; i < list->results.count; i++)
        strbuf_add_item(&names, ", ", list->results.items[i].label);
    return list->results.count == first + 1 ||
           fail(err, ERROR_INPUT, "%s holds several results; name one of them: %s", path, strbuf_text(&names));
}

void result_list_release(struct result_list *list)
{
    VECTOR_EACH (result, &list->results) {
        free(result->label);
        profile_free(result->profile);
    }
    VECTOR_EACH (folder, &list->scratch_folders)
        tree_release_scratch(folder);
    free(list->results.items);
    free(list->scratch_folders.items);
    *list = (struct result_list){0};
}
