#include "result/result_pack.h"

#include "backend/backend.h"
#include "base/json.h"
#include "base/text.h"
#include "store/collection.h"

struct choice {
    const struct backend *backend;
    const struct pack_options *options;
};

static enum file_class classify(const struct backend *backend, const char *path, const char *relative)
{
    /* The second is the reference renderer's. */
    if (text_equal(relative, COLLECTION_REPORT) || text_equal(relative, "report_payload.json"))
        return FILE_SOURCE;
    return backend->classify ? backend->classify(path, relative) : FILE_PLAIN;
}

static const char *reason_to_omit(const char *path, const char *relative, const void *context)
{
    const struct choice *choice = context;
    enum file_class class = classify(choice->backend, path, relative);
    if (class == FILE_DUMP && !choice->options->with_dumps)
        return "dump";
    return class == FILE_SOURCE && choice->options->without_source ? "source" : NULL;
}

static const struct backend *backend_of(const char *root, struct error *err)
{
    json_auto_t *manifest = NULL;
    if (!collection_read_manifest(root, &manifest, err))
        return NULL;
    const struct backend *backend = backend_find(json_get_text(manifest, "backend"), err);
    /* The name came from a file, so it is no syntax error. */
    if (!backend)
        err->kind = ERROR_INPUT;
    return backend;
}

bool result_pack(const char *root, const char *archive_path, const struct pack_options *options,
                 struct pack_outcome *outcome, struct error *err)
{
    if (!collection_exists(root))
        return fail(err, ERROR_INPUT,
                    "%s is not a collection, since it has no " COLLECTION_MANIFEST
                    "; `import` makes one of a profiler's own output",
                    root);
    struct choice choice = {backend_of(root, err), options};
    return choice.backend &&
           pack_collection(root, archive_path, &(struct pack_filter){reason_to_omit, &choice}, outcome, err);
}
