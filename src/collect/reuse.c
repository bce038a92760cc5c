#include "collect/reuse.h"

#include "base/environment.h"
#include "base/json.h"
#include "base/message.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "collect/env_profile.h"
#include "store/journal.h"

#include <stdlib.h>
#include <string.h>

/* Raise it when the same request would be run or judged otherwise, so that older records are not reused. */
#define REUSE_EPOCH "1"

/* A project that is moved whole keeps its fingerprint. */
static const char *portable(const struct collector *collector, const char *path)
{
    const char *build_root = collector->request->from_build.build_root;
    const char *relative = build_root ? path_below(build_root, path) : NULL;
    relative = relative ? relative : path_below(collector->subject.operator_root, path);
    return relative ? relative : path;
}

static bool add_file(struct collector *collector, struct hasher *hasher, const char *path, struct error *err)
{
    struct digest digest = {"missing"};
    if (path_is_file(path) && !hash_cache_file(&collector->workspace.hashes, path, &digest, err))
        return false;
    hasher_add_text(hasher, digest.hex);
    return true;
}

static bool add_files(struct collector *collector, struct hasher *hasher, const struct strvec *paths, struct error *err)
{
    VECTOR_EACH (path, paths)
        if (!add_file(collector, hasher, *path, err))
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

static bool hash_inputs(struct collector *collector, struct error *err)
{
    AUTO_HASHER hasher = {0};
    VECTOR_EACH (input, &collector->request->program.inputs) {
        AUTO_FREE char *root = path_resolve(collector->subject.operator_root, *input);
        struct input_listing listing = {.output_root = collector->output_root};
        bool listed = !path_is_folder(root) || tree_walk(root, list_input, &listing, err);
        AUTO_STRVEC paths = listing.paths;
        strvec_sort(&paths);
        VECTOR_EACH (path, &paths)
            hasher_add_text(&hasher, path_below(root, *path));
        if (!listed || !add_file(collector, &hasher, root, err) || !add_files(collector, &hasher, &paths, err))
            return false;
    }
    if (collector->request->program.inputs.count)
        collector->identity.inputs = hasher_finish(&hasher);
    return true;
}

static void add_variables(const struct collector *collector, struct hasher *hasher)
{
    const struct request *request = collector->request;
    const struct strvec *from_build = request->from_build.environment;
    AUTO_STRVEC variables = {0};
    VECTOR_EACH (variable, &collector->toolset.environment) {
        AUTO_FREE char *name = environment_name(*variable);
        /* What the search paths lead to is counted by content. */
        bool chosen = !text_matches_any(name, env_profile_search_paths) &&
                      (environment_get(&collector->toolset.chosen_variables, name) ||
                       (from_build && environment_get(from_build, name)));
        if (chosen || text_equal(name, "PYTHONPATH") || text_equal(name, request->backend->device_variable) ||
            text_matches_any(name, request->backend->reuse_variables) ||
            text_matches_any(name, request->backend->saved_variables))
            strvec_push(&variables, *variable);
    }
    strvec_sort(&variables);
    VECTOR_EACH (variable, &variables)
        hasher_add_text(hasher, *variable);
}

static void add_request(const struct collector *collector, struct hasher *hasher)
{
    const struct request *request = collector->request;
    json_auto_t *facts =
        json_pack("[s s O I b]", REUSE_EPOCH, request->backend->name, collector->account.context.profiler_options,
                  (json_int_t)request->run.repeat, request->run.separate_passes);
    AUTO_FREE char *text = json_to_text(facts);
    hasher_add_text(hasher, text);
    hasher_add_text(hasher, collector->toolset.offer.help_text);
    hasher_add_text(hasher, request->from_build.setup_identity);
    hasher_add_text(hasher, portable(collector, collector->subject.executable.working_folder));
    VECTOR_EACH (argument, &request->program.arguments)
        hasher_add_text(hasher, *argument);
    hasher_add_text(hasher, NULL);
    add_variables(collector, hasher);
}

static char *data_path(const struct collector *collector, const char *name)
{
    return path_join(collector->subject.executable.working_folder, name);
}

static void watch_data_file(struct collector *collector, const char *name, bool even_if_missing)
{
    AUTO_FREE char *path = data_path(collector, name);
    struct file_stamp stamp;
    bool is_ours =
        path_below(collector->output_root, path) && !path_below(collector->output_root, collector->job.program.path);
    if ((file_stamp_read(path, &stamp) || even_if_missing) && !is_ours)
        *VECTOR_PUSH(&collector->identity.data_files) = (struct data_file){xstrdup(name), stamp};
}

static void watch_data_files(struct collector *collector)
{
    VECTOR_EACH (hint, &collector->subject.executable.resource_hints)
        watch_data_file(collector, *hint, true);
    VECTOR_EACH (name, &collector->subject.tree.data_names)
        if (!strvec_contains(&collector->subject.executable.resource_hints, *name))
            watch_data_file(collector, *name, false);
    VECTOR_EACH (argument, &collector->request->program.arguments) {
        const char *equals = strchr(*argument, '=');
        watch_data_file(collector, *argument, false);
        if (equals)
            watch_data_file(collector, equals + 1, false);
    }
}

/* Changes whenever one of the binaries is written or replaced. */
static struct digest stamp_binaries(const struct subject *subject)
{
    struct hasher hasher = {0};
    const struct strvec *const lists[] = {&subject->binaries, &subject->lines_binaries};
    for (size_t i = 0; i < ARRAY_SIZE(lists); i++) {
        VECTOR_EACH (path, lists[i]) {
            struct file_stamp stamp;
            file_stamp_read(*path, &stamp);
            hasher_add(&hasher, &stamp, sizeof(stamp));
        }
    }
    return hasher_finish(&hasher);
}

bool reuse_take_fingerprint(struct collector *collector, struct error *err)
{
    struct identity *identity = &collector->identity;
    AUTO_HASHER hasher = {0};
    identity->stamps = stamp_binaries(&collector->subject);
    if (collector->subject.lines_binaries.count) {
        if (!add_files(collector, &hasher, &collector->subject.lines_binaries, err))
            return false;
        identity->lines = hasher_finish(&hasher);
    }
    if (!hash_inputs(collector, err) || !add_files(collector, &hasher, &collector->subject.binaries, err) ||
        !add_file(collector, &hasher, collector->toolset.profiler, err) ||
        !add_files(collector, &hasher, &collector->toolset.companions, err))
        return false;
    hasher_add_text(&hasher, identity->inputs.hex);
    add_request(collector, &hasher);
    identity->fingerprint = hasher_finish(&hasher);
    return true;
}

bool reuse_identify(struct collector *collector, struct error *err)
{
    const struct request *request = collector->request;
    if (!reuse_take_fingerprint(collector, err))
        return false;
    watch_data_files(collector);
    if (!request->run.reuse_existing)
        collector->account.no_reuse_reason = "--no-reuse-existing was given";
    else if (!request->program.inputs.count && executable_is_interpreted(collector->subject.executable.path))
        collector->account.no_reuse_reason = "a script or interpreter is reused only when its inputs are declared";
    return true;
}

/* The digest, or null for a file that is not there. NULL if it cannot be read. */
static json_t *content_of(struct collector *collector, const char *path, struct error *err)
{
    struct digest digest;
    if (!path_is_file(path))
        return json_null();
    return hash_cache_file(&collector->workspace.hashes, path, &digest, err) ? json_string(digest.hex) : NULL;
}

static bool put_data_file(struct collector *collector, json_t *files, const char *name, struct error *err)
{
    AUTO_FREE char *path = data_path(collector, name);
    json_t *content = content_of(collector, path, err);
    if (content)
        json_put(files, name, content);
    return content != NULL;
}

bool reuse_stamp(struct collector *collector, const struct pass *pass, json_t *record, struct error *err)
{
    json_t *files = json_object();
    json_put(record, "data_files", files);
    bool undisturbed = text_equal(stamp_binaries(&collector->subject).hex, collector->identity.stamps.hex);
    if (!undisturbed && collector->identity.stamps.hex[0])
        message_warning("the program or a library changed while it was profiled, so this pass will not be reused");
    json_put_text(record, "fingerprint", undisturbed ? collector->identity.fingerprint.hex : "unknown");
    json_put_text(record, "lines_id", collector->identity.lines.hex);
    json_put_shared(record, "provenance", collector->progress.provenance);
    if (pass->role == PASS_COPY) {
        json_put_text(record, "source_file", pass->source_file);
        return put_data_file(collector, files, pass->source_file, err);
    }
    /* A file that the setup or the program has written since we began is an output, and does not count. */
    VECTOR_EACH (file, &collector->identity.data_files) {
        AUTO_FREE char *path = data_path(collector, file->name);
        struct file_stamp now;
        file_stamp_read(path, &now);
        if (memcmp(&now, &file->stamp, sizeof(now)) == 0 && !put_data_file(collector, files, file->name, err))
            return false;
    }
    return true;
}

bool reuse_is_copy_of(const json_t *record, const struct pass *pass)
{
    AUTO_FREE char *copied = json_get_bytes(record, "source_file");
    return text_equal(copied, pass->source_file);
}

bool reuse_holds(struct collector *collector, json_t *record)
{
    if (!text_equal(json_get_text(record, "fingerprint"), collector->identity.fingerprint.hex))
        return false;
    const char *key = NULL;
    json_t *then = NULL;
    json_object_foreach (json_object_get(record, "data_files"), key, then) {
        struct error ignored;
        AUTO_FREE char *name = json_bytes(key);
        AUTO_FREE char *path = data_path(collector, name);
        json_auto_t *now = content_of(collector, path, &ignored);
        if (!json_equal(now, then))
            return false;
    }
    return journal_record_is_intact(&collector->workspace, record);
}

/* Such a block will not be measured again, so a part of it is better than none. */
static bool is_only_kept(const struct collector *collector, enum block block)
{
    return block != BLOCK_DISCOVERY && !(collector->choice.blocks & BLOCK_BIT(block));
}

static bool gave_block(struct collector *collector, json_t *record, enum block block, long repeat)
{
    /* Lines can move while the code stays the same. A run that builds no line tables cannot tell, and keeps them. */
    bool maps_lines = LINE_BLOCKS & collector->choice.blocks & BLOCK_BIT(block);
    bool is_enough = record_is_reusable(record, block) ||
                     (is_only_kept(collector, block) && status_is_usable(record_status(record, block)));
    return is_enough && json_get_long(record, "repeat", 0) == repeat &&
           (!maps_lines || text_equal(json_get_text(record, "lines_id"), collector->identity.lines.hex)) &&
           reuse_holds(collector, record);
}

static json_t *find_newest(struct collector *collector, const char *metric, block_set served, block_set needed,
                           long repeat)
{
    for (size_t i = json_array_size(collector->workspace.records); i--;) {
        json_t *record = json_array_get(collector->workspace.records, i);
        bool fits = !served || (record_blocks(record) == served && text_equal(json_get_text(record, "metric"), metric));
        BLOCK_EACH (block, needed)
            fits = fits && gave_block(collector, record, block, repeat);
        if (fits)
            return record;
    }
    return NULL;
}

json_t *reuse_find_block(struct collector *collector, enum block block)
{
    json_t *first = find_newest(collector, NULL, 0, BLOCK_BIT(block), 0);
    if (!first)
        return NULL;
    json_auto_t *samples = json_pack("[O]", first);
    for (long repeat = 1; json_get_bool(first, "gives_samples") && repeat < collector->request->run.repeat; repeat++) {
        json_t *next =
            find_newest(collector, json_get_text(first, "metric"), record_blocks(first), BLOCK_BIT(block), repeat);
        if (next)
            json_array_append(samples, next);
        else if (!is_only_kept(collector, block))
            return NULL;
    }
    return STEAL(&samples);
}

json_t *reuse_find_pass(struct collector *collector, const struct pass *pass, long repeat)
{
    return find_newest(collector, pass->metric, pass->blocks, pass->blocks, repeat);
}
