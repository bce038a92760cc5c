#include "result/result.h"

#include "backend/driver.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "profile/summary.h"
#include "result/from_collection.h"
#include "result/search.h"
#include "store/collection.h"

#include <stdlib.h>
#include <string.h>

struct opening {
    const struct result_options *options;
    struct result_list *list;
    struct strvec *folders; /* optional: for each result, the folder around native output, or "" */
};

static char *label_of(const char *name)
{
    AUTO_FREE char *whole = path_resolve(NULL, name);
    AUTO_FREE char *parent = path_parent(whole);
    const char *label = path_name(text_equal(path_name(whole), COLLECTION_SUMMARY) ? parent : whole);
    return xstrndup(label, result_stem_length(label));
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
    if (!label)
        label = json_get_bytes(profile->provenance, "label");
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

static bool open_found(const struct found_result *found, void *context, struct error *err)
{
    const struct opening *opening = context;
    if (found->kind == FOUND_COLLECTION)
        return open_collection(opening, found->path, found->name, err);
    if (found->kind == FOUND_SUMMARY)
        return open_summary(opening, found->path, found->name, err);
    struct native native = {
        .path = found->path, .blocks = BLOCK_ALL, .profiler = opening->options->profiler, .found_in = found->found_in};
    struct profile *profile = backend_read(found->backend, native, NULL, err);
    /* A pass that ends has its files moved out of there. */
    AUTO_FREE char *real = path_resolve(NULL, found->path);
    if (profile && text_matches(real, "*/" COLLECTION_JOURNAL "/*/run*"))
        profile_doubt(profile, "this is the partial data of a pass that was stopped; run again and let it finish");
    return profile && add_result(opening, found->name, profile, false, err);
}

static bool open_among_others(const struct found_result *found, void *context, struct error *err)
{
    const struct opening *opening = context;
    if (!open_found(found, context, err))
        return false;
    AUTO_FREE char *whole = path_resolve(NULL, found->name);
    AUTO_FREE char *parent = path_parent(whole);
    strvec_push(opening->folders, found->kind == FOUND_NATIVE ? path_name(parent) : "");
    return true;
}

/* A profiler may give every run's output the same name. */
static void tell_labels_apart(struct result_list *list, const struct strvec *folders)
{
    struct result *results = list->results.items;
    AUTO_FREE bool *is_shared = xcalloc(list->results.count, sizeof(*is_shared));
    for (size_t i = 0; i < list->results.count; i++)
        for (size_t j = 0; j < list->results.count && *folders->items[i] && !is_shared[i]; j++)
            is_shared[i] =
                text_equal(results[i].label, results[j].label) && !text_equal(folders->items[i], folders->items[j]);
    for (size_t i = 0; i < list->results.count; i++) {
        AUTO_FREE char *longer = is_shared[i] ? path_join(folders->items[i], results[i].label) : NULL;
        if (longer)
            string_replace(&results[i].label, longer);
    }
}

static void add_failure(const char *name, const struct error *why, void *context)
{
    const struct opening *opening = context;
    *VECTOR_PUSH(&opening->list->failures) = (struct result_failure){label_of(name), xstrdup(why->message)};
}

bool result_open_one(const char *path, const struct result_options *options, struct result_list *list,
                     struct error *err)
{
    AUTO_STRVEC paths = {0};
    strvec_push(&paths, path);
    struct opening opening = {options, list, NULL};
    return result_search(&(struct result_search){open_found, NULL, &opening, &list->scratch_folders}, &paths, err);
}

bool result_open_all(const struct strvec *paths, const struct result_options *options, struct result_list *list,
                     struct error *err)
{
    AUTO_STRVEC folders = {0};
    while (folders.count < list->results.count)
        strvec_push(&folders, "");
    struct opening opening = {options, list, &folders};
    if (!result_search(&(struct result_search){open_among_others, add_failure, &opening, &list->scratch_folders}, paths,
                       err))
        return false;
    tell_labels_apart(list, &folders);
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
    result_search_release(&list->scratch_folders);
    free(list->results.items);
    free(list->failures.items);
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
