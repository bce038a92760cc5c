#include "collect/toolkit/offer_cache.h"

#include "base/environment.h"
#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "base/tree.h"
#include "collect/fingerprint.h"

#define OFFER_CACHE COLLECTION_INTERNAL "/offer_cache"

static json_t *offer_to_json(const struct offer *offer, const char *key)
{
    return json_pack("{ss so so so sb}", "key", key, "metrics", json_texts(&offer->metrics), "options",
                     json_texts(&offer->options), "help_text", json_text(offer->help_text), "provisional",
                     offer->provisional);
}

static void offer_from_json(const json_t *saved, struct offer *offer)
{
    json_get_texts(saved, "metrics", &offer->metrics);
    json_get_texts(saved, "options", &offer->options);
    offer->help_text = json_get_bytes(saved, "help_text");
    offer->provisional = json_get_bool(saved, "provisional");
}

/* An answer holds for these very files, on this boot of this machine. One that depends on the device may depend on
 * any variable too. */
static struct digest question_key(const struct request *request, const struct toolkit *toolkit)
{
    const struct backend *backend = request->backend;
    json_auto_t *options = options_to_json(backend->option_rows, request->backend_options, false);
    AUTO_FREE char *options_text = json_to_text(options);
    AUTO_STRBUF boot = {0};
    struct error ignored;
    file_read("/proc/sys/kernel/random/boot_id", 64, &boot, &ignored);
    struct hasher hasher = {0};
    hasher_add_text(&hasher, MSOPPROF_VERSION);
    hasher_add_text(&hasher, backend->name);
    hasher_add_text(&hasher, boot.data);
    hasher_add_text(&hasher, options_text);
    fingerprint_add_stamp(&hasher, toolkit->profiler);
    VECTOR_EACH (companion, &toolkit->companions)
        fingerprint_add_stamp(&hasher, *companion);
    VECTOR_EACH (variable, &toolkit->environment) {
        AUTO_FREE char *name = environment_name(*variable);
        if (!backend->offer_is_stable || text_matches_any(name, backend->reuse_variables) ||
            text_matches_any(name, backend->saved_variables))
            hasher_add_text(&hasher, *variable);
    }
    return hasher_finish(&hasher);
}

static json_t *read_remembered(const char *output_root, const char *key)
{
    struct error ignored;
    json_auto_t *saved = NULL;
    AUTO_FREE char *path = tree_contained_path(output_root, OFFER_CACHE, &ignored);
    bool fits = path && json_read_file(path, &saved, &ignored) && text_equal(json_get_text(saved, "key"), key);
    return fits ? STEAL(&saved) : NULL;
}

bool offer_cache_get(const struct request *request, const char *output_root, struct toolkit *toolkit, struct error *err)
{
    /* Hundreds of cases in one process would otherwise ask the same question hundreds of times. */
    static json_t *answers;
    answers = answers ? answers : json_object();
    struct digest key = question_key(request, toolkit);
    json_auto_t *known = json_incref(json_object_get(answers, key.hex));
    if (!known && output_root && request->backend->offer_is_stable && request->run.reuse_existing &&
        !request->run.clean)
        known = read_remembered(output_root, key.hex);
    if (known) {
        offer_from_json(known, &toolkit->offer);
        return true;
    }
    struct job job = toolkit_job(toolkit, request);
    toolkit->origin.probed = true;
    return request->backend->probe(&job, &toolkit->offer, err) &&
           json_object_set_new(answers, key.hex, offer_to_json(&toolkit->offer, key.hex)) == 0;
}

void offer_cache_save(const struct request *request, const struct toolkit *toolkit, const struct workspace *workspace)
{
    if (!request->backend->offer_is_stable || toolkit->origin.status == ENVIRONMENT_REUSED)
        return;
    struct error ignored;
    json_auto_t *saved = offer_to_json(&toolkit->offer, question_key(request, toolkit).hex);
    workspace_write_json(workspace, OFFER_CACHE, saved, &ignored);
}
