#include "collect/dependencies.h"

#include "base/environment.h"
#include "base/json.h"
#include "base/message.h"
#include "base/path.h"
#include "base/text.h"
#include "collect/fingerprint.h"
#include "collect/toolkit/env_profile.h"

#include <stdlib.h>

/* Raise it when the same request would be run or judged otherwise, so that older records are not reused. */
#define REUSE_EPOCH "3"

static bool add_contents(struct hasher *hasher, struct hash_cache *hashes, const struct strvec *paths,
                         struct error *err)
{
    VECTOR_EACH (path, paths)
        if (!fingerprint_add_content(hasher, hashes, *path, err))
            return false;
    hasher_add_text(hasher, NULL);
    return true;
}

/* Users install their own kernels into the toolkit and /usr/local, so only the distribution's folders count. */
static bool is_of_system(const char *path)
{
    return text_matches_any(path, TEXT_LIST("/lib/*", "/lib64/*", "/usr/lib/*", "/usr/lib64/*")) &&
           path_is_contained(path + 1);
}

/* The program comes first in `binaries`. */
static bool add_binaries(struct hasher *hasher, struct hash_cache *hashes, const struct strvec *binaries,
                         struct error *err)
{
    VECTOR_EACH (path, binaries) {
        bool is_installed = path != binaries->items && is_of_system(*path);
        if (!(is_installed ? fingerprint_add_installed : fingerprint_add_content)(hasher, hashes, *path, err))
            return false;
    }
    hasher_add_text(hasher, NULL);
    return true;
}

static bool hash_inputs(struct dependencies *dependencies, struct error *err)
{
    const struct strvec *inputs = &dependencies->request->program.inputs;
    AUTO_HASHER hasher = {0};
    VECTOR_EACH (input, inputs) {
        AUTO_FREE char *root = path_resolve(dependencies->resolved->operator_root, *input);
        AUTO_STRVEC paths = {0};
        bool listed = !path_is_folder(root) || named_list_input(dependencies->resolved, root, &paths, err);
        VECTOR_EACH (path, &paths)
            hasher_add_text(&hasher, path_below(root, *path));
        if (!listed || !fingerprint_add_content(&hasher, dependencies->hashes, root, err) ||
            !add_contents(&hasher, dependencies->hashes, &paths, err))
            return false;
    }
    if (inputs->count)
        dependencies->inputs = hasher_finish(&hasher);
    return true;
}

static void add_variables(struct hasher *hasher, const struct request *request, const struct toolkit *toolkit)
{
    const struct strvec *from_build = request->build.environment;
    AUTO_STRVEC variables = {0};
    VECTOR_EACH (variable, &toolkit->environment) {
        AUTO_FREE char *name = environment_name(*variable);
        /* What the search paths lead to is counted by content. */
        bool chosen =
            !text_matches_any(name, env_profile_search_paths) &&
            (environment_get(&toolkit->chosen_variables, name) || (from_build && environment_get(from_build, name)));
        if (chosen || text_equal(name, "PYTHONPATH") || text_equal(name, request->backend->device_variable) ||
            text_matches_any(name, request->backend->reuse_variables) ||
            text_matches_any(name, request->backend->saved_variables))
            strvec_push(&variables, *variable);
    }
    strvec_sort(&variables);
    VECTOR_EACH (variable, &variables)
        hasher_add_text(hasher, *variable);
}

static void add_request(struct hasher *hasher, const struct request *request, const struct resolution *resolved)
{
    json_t *options = json_copy(resolved->profiler_options);
    for (const char *const *name = request->backend->pass_options; name && *name; name++)
        json_object_del(options, *name);
    json_auto_t *facts =
        json_pack("[s s o b]", REUSE_EPOCH, request->backend->name, options, request->run.separate_passes);
    AUTO_FREE char *text = json_to_text(facts);
    hasher_add_text(hasher, text);
    if (resolved->job.timing_only)
        hasher_add_text(hasher, "timing");
    hasher_add_text(hasher, resolved->toolkit.offer.help_text);
    fingerprint_add_texts(hasher, request->build.steps.words);
    hasher_add_text(hasher, named_portable_path(request, resolved, resolved->job.program.working_folder));
    fingerprint_add_texts(hasher, &request->program.arguments);
    add_variables(hasher, request, &resolved->toolkit);
}

static struct digest stamp_binaries(const struct subject *subject)
{
    AUTO_HASHER hasher = {0};
    VECTOR_EACH (path, &subject->binaries)
        fingerprint_add_stamp(&hasher, *path);
    VECTOR_EACH (path, &subject->lines_binaries)
        fingerprint_add_stamp(&hasher, *path);
    return hasher_finish(&hasher);
}

static bool take_fingerprint(struct dependencies *dependencies, struct error *err)
{
    const struct subject *subject = &dependencies->resolved->subject;
    const struct toolkit *toolkit = &dependencies->resolved->toolkit;
    struct hash_cache *hashes = dependencies->hashes;
    AUTO_HASHER hasher = {0};
    dependencies->binary_stamps = stamp_binaries(subject);
    if (subject->lines_binaries.count) {
        if (!add_binaries(&hasher, hashes, &subject->lines_binaries, err))
            return false;
        dependencies->lines = hasher_finish(&hasher);
    }
    if (!hash_inputs(dependencies, err) || !add_binaries(&hasher, hashes, &subject->binaries, err) ||
        !fingerprint_add_content(&hasher, hashes, toolkit->profiler, err) ||
        !add_contents(&hasher, hashes, &toolkit->companions, err))
        return false;
    hasher_add_text(&hasher, dependencies->inputs.hex);
    add_request(&hasher, dependencies->request, dependencies->resolved);
    dependencies->fingerprint = hasher_finish(&hasher);
    return true;
}

bool dependencies_find(struct dependencies *dependencies, struct error *err)
{
    struct watch *watch = &dependencies->watch;
    *watch = (struct watch){
        .request = dependencies->request, .resolved = dependencies->resolved, .hashes = dependencies->hashes};
    watch_look(watch);
    if (watch->named.unlisted_folder)
        dependencies->refusal =
            xasprintf("%s has too many files to follow; name a folder further down, or declare this "
                      "one as an input",
                      watch->named.unlisted_folder);
    return take_fingerprint(dependencies, err);
}

bool dependencies_run_steps(struct dependencies *dependencies, const struct journal *journal, json_t *provenance,
                            struct error *err)
{
    const struct case_steps *steps = &dependencies->request->build.steps;
    if (dependencies->refusal)
        message_note("nothing is reused, because %s", dependencies->refusal);
    watch_begin(&dependencies->watch, journal);
    if (!steps->run)
        return true;
    if (!steps->run(dependencies->resolved->job.environment, provenance, steps->context, err))
        return false;
    watch_update(&dependencies->watch, WRITER_STEPS);
    return take_fingerprint(dependencies, err);
}

/* "" for a file that cannot be read. */
static struct digest content_of(const struct dependencies *dependencies, const char *name)
{
    AUTO_FREE char *path = path_join(dependencies->resolved->job.program.working_folder, name);
    struct error ignored;
    struct digest content;
    return hash_cache_file(dependencies->hashes, path, &content, &ignored) ? content : (struct digest){""};
}

void dependencies_record(struct dependencies *dependencies, const struct journal *journal, const struct pass *pass,
                         struct record_subject *out)
{
    if (text_equal(stamp_binaries(&dependencies->resolved->subject).hex, dependencies->binary_stamps.hex))
        out->fingerprint = dependencies->fingerprint;
    else
        message_warning("the program or a library changed while it was profiled, so this pass will not be reused");
    out->lines_id = dependencies->lines;
    if (pass->role == PASS_COPY) {
        out->copied_file = xstrdup(pass->source_file);
        out->named_inputs = content_of(dependencies, pass->source_file);
        return;
    }
    watch_update(&dependencies->watch, WRITER_PROGRAM);
    out->named_inputs = watch_digest(&dependencies->watch, journal, &dependencies->fingerprint, &out->outputs);
}

static bool holds(const struct dependencies *dependencies, const struct record_subject *subject, struct digest named)
{
    if (!text_equal(subject->fingerprint.hex, dependencies->fingerprint.hex))
        return false;
    struct digest now = subject->copied_file ? content_of(dependencies, subject->copied_file) : named;
    return *now.hex && text_equal(subject->named_inputs.hex, now.hex);
}

/* The same work has failed since, so the next run must not pass on the strength of the older one. */
static bool is_overtaken(const struct pass_record *record, const record_list *later)
{
    VECTOR_EACH (newer, later) {
        if ((*newer)->blocks == BLOCK_BIT(BLOCK_DISCOVERY) && !record_usable_blocks(*newer) &&
            !record_is_reusable(*newer, BLOCK_DISCOVERY))
            return true;
        block_set shared = (*newer)->repeat == record->repeat ? (*newer)->blocks & record->blocks : 0;
        BLOCK_EACH (block, shared)
            if (record_is_reusable(record, block) && !record_is_reusable(*newer, block))
                return true;
    }
    return false;
}

void dependencies_list_holding(const struct dependencies *dependencies, const struct journal *journal, record_list *out)
{
    AUTO_RECORDS same = {0};
    out->count = 0;
    if (!journal->records.count)
        return;
    struct digest named = watch_digest(&dependencies->watch, journal, &dependencies->fingerprint, NULL);
    VECTOR_EACH (record, &journal->records)
        if (holds(dependencies, &(*record)->subject, named))
            *VECTOR_PUSH(&same) = *record;
    for (size_t i = 0; i < same.count; i++) {
        const record_list later = {same.items + i + 1, same.count - i - 1, 0};
        if (!is_overtaken(same.items[i], &later) &&
            journal_record_is_intact(journal, dependencies->hashes, same.items[i]))
            *VECTOR_PUSH(out) = same.items[i];
    }
}

const char *dependencies_refuse_reuse(const struct dependencies *dependencies)
{
    const struct request *request = dependencies->request;
    if (!request->run.reuse_existing)
        return "--no-reuse-existing was given";
    if (request->build.steps.failed_last_time)
        return "its setup or its checks failed last time";
    if (request->run.goes_on)
        return NULL;
    if (!request->program.inputs.count && executable_is_interpreted(dependencies->resolved->job.program.path))
        return "a script or interpreter is reused only when its inputs are declared";
    return dependencies->refusal;
}

void dependencies_release(struct dependencies *dependencies)
{
    watch_release(&dependencies->watch);
    free(dependencies->refusal);
    *dependencies = (struct dependencies){0};
}
