#include "collect/dependencies.h"

#include "base/environment.h"
#include "base/json.h"
#include "base/message.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "collect/fingerprint.h"
#include "collect/toolkit/env_profile.h"

#include <stdlib.h>
#include <string.h>

/* Raise it when the same request would be run or judged otherwise, so that older records are not reused. */
#define REUSE_EPOCH "2"
/* In a record, in place of the content of a step's file. The names are in the fingerprint, as they may be secret. */
#define STEP_OUTPUT "output"

static bool add_contents(struct hasher *hasher, struct hash_cache *hashes, const struct strvec *paths,
                         struct error *err)
{
    VECTOR_EACH (path, paths)
        if (!fingerprint_add_content(hasher, hashes, *path, err))
            return false;
    hasher_add_text(hasher, NULL);
    return true;
}

struct input_listing {
    const char *output_root;
    struct strvec paths;
};

static enum tree_step list_input(const struct tree_entry *entry, void *context)
{
    struct input_listing *listing = context;
    if (entry->kind == TREE_FILE || entry->kind == TREE_LINK)
        strvec_push(&listing->paths, entry->path);
    bool is_no_input = text_equal(entry->path, listing->output_root) || text_equal(entry->name, ".git") ||
                       text_equal(entry->name, "__pycache__");
    return is_no_input ? TREE_SKIP : TREE_CONTINUE;
}

static bool hash_inputs(struct dependencies *dependencies, struct error *err)
{
    const struct strvec *inputs = &dependencies->request->program.inputs;
    AUTO_HASHER hasher = {0};
    VECTOR_EACH (input, inputs) {
        AUTO_FREE char *root = path_resolve(dependencies->resolved->operator_root, *input);
        struct input_listing listing = {.output_root = dependencies->resolved->output_root};
        bool listed = !path_is_folder(root) || tree_walk(root, list_input, &listing, err);
        AUTO_STRVEC paths = listing.paths;
        strvec_sort(&paths);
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

/* A project that is moved whole keeps its fingerprint. */
static const char *portable(const struct request *request, const char *operator_root, const char *path)
{
    const char *relative = request->build.build_root ? path_below(request->build.build_root, path) : NULL;
    relative = relative ? relative : path_below(operator_root, path);
    return relative ? relative : path;
}

static void add_request(struct hasher *hasher, const struct request *request, const struct resolution *resolved)
{
    json_auto_t *facts = json_pack("[s s O I b]", REUSE_EPOCH, request->backend->name, resolved->profiler_options,
                                   (json_int_t)request->run.repeat, request->run.separate_passes);
    AUTO_FREE char *text = json_to_text(facts);
    hasher_add_text(hasher, text);
    hasher_add_text(hasher, resolved->toolkit.offer.help_text);
    fingerprint_add_texts(hasher, request->build.steps.words);
    hasher_add_text(hasher, portable(request, resolved->operator_root, resolved->job.program.working_folder));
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
        if (!add_contents(&hasher, hashes, &subject->lines_binaries, err))
            return false;
        dependencies->lines = hasher_finish(&hasher);
    }
    if (!hash_inputs(dependencies, err) || !add_contents(&hasher, hashes, &subject->binaries, err) ||
        !fingerprint_add_content(&hasher, hashes, toolkit->profiler, err) ||
        !add_contents(&hasher, hashes, &toolkit->companions, err))
        return false;
    hasher_add_text(&hasher, dependencies->inputs.hex);
    add_request(&hasher, dependencies->request, dependencies->resolved);
    VECTOR_EACH (file, &dependencies->step_files)
        hasher_add_text(&hasher, file->name);
    dependencies->fingerprint = hasher_finish(&hasher);
    return true;
}

static char *path_of(const struct dependencies *dependencies, const char *name)
{
    return path_join(dependencies->resolved->job.program.working_folder, name);
}

static struct file_stamp stamp_of(const struct dependencies *dependencies, const char *name)
{
    AUTO_FREE char *path = path_of(dependencies, name);
    struct file_stamp stamp;
    file_stamp_read(path, &stamp);
    return stamp;
}

/* "" for a file that is not there. */
static bool content_of(const struct dependencies *dependencies, const char *name, struct digest *out, struct error *err)
{
    AUTO_FREE char *path = path_of(dependencies, name);
    *out = (struct digest){""};
    return !path_is_file(path) || hash_cache_file(dependencies->hashes, path, out, err);
}

static void watch_data_file(struct dependencies *dependencies, const char *name, bool even_if_missing)
{
    const struct job *job = &dependencies->resolved->job;
    AUTO_FREE char *path = path_of(dependencies, name);
    struct file_stamp stamp;
    bool is_ours = path_below(job->output_root, path) && !path_below(job->output_root, job->program.path);
    if ((file_stamp_read(path, &stamp) || even_if_missing) && !is_ours)
        *VECTOR_PUSH(&dependencies->data_files) = (struct watched_file){.name = xstrdup(name), .stamp = stamp};
}

bool dependencies_find(struct dependencies *dependencies, struct error *err)
{
    const struct subject *subject = &dependencies->resolved->subject;
    const struct strvec *step_files = dependencies->request->build.steps.files;
    for (size_t i = 0; step_files && i < step_files->count; i++)
        VECTOR_PUSH(&dependencies->step_files)->name = xstrdup(step_files->items[i]);
    VECTOR_EACH (hint, &subject->executable.resource_hints)
        watch_data_file(dependencies, *hint, true);
    VECTOR_EACH (name, &subject->tree.data_names)
        if (!strvec_contains(&subject->executable.resource_hints, *name))
            watch_data_file(dependencies, *name, false);
    VECTOR_EACH (argument, &dependencies->request->program.arguments) {
        const char *equals = strchr(*argument, '=');
        watch_data_file(dependencies, *argument, false);
        if (equals)
            watch_data_file(dependencies, equals + 1, false);
    }
    return take_fingerprint(dependencies, err);
}

bool dependencies_run_steps(struct dependencies *dependencies, json_t *provenance, struct error *err)
{
    const struct case_steps *steps = &dependencies->request->build.steps;
    if (!steps->run)
        return true;
    VECTOR_EACH (file, &dependencies->step_files)
        file->stamp = stamp_of(dependencies, file->name);
    if (!steps->run(dependencies->resolved->job.environment, provenance, steps->context, err))
        return false;
    VECTOR_EACH (file, &dependencies->step_files) {
        struct file_stamp now = stamp_of(dependencies, file->name);
        /* A chmod or a new link moves only the change time, and leaves a script an input. */
        now.changed_ns = file->stamp.changed_ns;
        file->written = memcmp(&now, &file->stamp, sizeof(now)) != 0;
        if (!file->written && !content_of(dependencies, file->name, &file->content, err))
            return false;
    }
    return take_fingerprint(dependencies, err);
}

static bool record_data_file(const struct dependencies *dependencies, const char *name, struct record_subject *out,
                             struct error *err)
{
    struct data_file *file = VECTOR_PUSH(&out->data_files);
    file->name = xstrdup(name);
    return content_of(dependencies, name, &file->content, err);
}

bool dependencies_record(const struct dependencies *dependencies, const struct pass *pass, struct record_subject *out,
                         struct error *err)
{
    if (text_equal(stamp_binaries(&dependencies->resolved->subject).hex, dependencies->binary_stamps.hex))
        out->fingerprint = dependencies->fingerprint;
    else
        message_warning("the program or a library changed while it was profiled, so this pass will not be reused");
    out->lines_id = dependencies->lines;
    if (pass->role == PASS_COPY) {
        out->copied_file = xstrdup(pass->source_file);
        return record_data_file(dependencies, pass->source_file, out, err);
    }
    /* A step's file that has changed since the steps may have been edited; one that is new is the program's. */
    VECTOR_EACH (file, &dependencies->step_files) {
        AUTO_FREE char *path = path_of(dependencies, file->name);
        bool is_output = file->written || (!*file->content.hex && path_is_file(path));
        strvec_push(&out->step_files, is_output ? STEP_OUTPUT : file->content.hex);
    }
    /* A data file that the steps or the program have written since we began is an output. */
    VECTOR_EACH (file, &dependencies->data_files) {
        struct file_stamp now = stamp_of(dependencies, file->name);
        if (memcmp(&now, &file->stamp, sizeof(now)) == 0 && !record_data_file(dependencies, file->name, out, err))
            return false;
    }
    return true;
}

static bool still_has(const struct dependencies *dependencies, const char *name, const char *content)
{
    struct error ignored;
    struct digest now;
    return content_of(dependencies, name, &now, &ignored) && text_equal(now.hex, content);
}

static bool holds(const struct dependencies *dependencies, const struct record_subject *subject)
{
    size_t step_file_count = subject->copied_file ? 0 : dependencies->step_files.count;
    if (!text_equal(subject->fingerprint.hex, dependencies->fingerprint.hex) ||
        subject->step_files.count != step_file_count)
        return false;
    for (size_t i = 0; i < step_file_count; i++)
        if (!text_equal(subject->step_files.items[i], STEP_OUTPUT) &&
            !still_has(dependencies, dependencies->step_files.items[i].name, subject->step_files.items[i]))
            return false;
    VECTOR_EACH (file, &subject->data_files)
        if (!still_has(dependencies, file->name, file->content.hex))
            return false;
    return true;
}

void dependencies_list_holding(const struct dependencies *dependencies, const struct journal *journal, record_list *out)
{
    out->count = 0;
    VECTOR_EACH (record, &journal->records)
        if (holds(dependencies, &(*record)->subject) &&
            journal_record_is_intact(journal, dependencies->hashes, *record))
            *VECTOR_PUSH(out) = *record;
}

const char *dependencies_refuse_reuse(const struct dependencies *dependencies)
{
    const struct request *request = dependencies->request;
    if (!request->run.reuse_existing)
        return "--no-reuse-existing was given";
    if (request->build.steps.failed_last_time)
        return "its setup or its checks failed last time";
    if (!request->program.inputs.count && executable_is_interpreted(dependencies->resolved->job.program.path))
        return "a script or interpreter is reused only when its inputs are declared";
    return NULL;
}

static void release_files(watched_file_list *files)
{
    VECTOR_EACH (file, files)
        free(file->name);
    free(files->items);
}

void dependencies_release(struct dependencies *dependencies)
{
    release_files(&dependencies->data_files);
    release_files(&dependencies->step_files);
    *dependencies = (struct dependencies){0};
}
