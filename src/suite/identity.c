#include "suite/identity.h"

#include "base/json.h"
#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define IDENTITY_STATE "identity.json"

static void add_file(struct identity *identity, const char *folder, const char *name)
{
    VECTOR_PUSH(&identity->files)->path = path_join(folder, name);
}

static void add_commands(struct identity *identity, struct hasher *hasher, const command_list *list, const char *folder)
{
    VECTOR_EACH (command, list) {
        AUTO_FREE char *program = path_find_program(command->items[0], getenv("PATH"));
        if (program && !strchr(command->items[0], '/'))
            add_file(identity, folder, program);
        VECTOR_EACH (word, command) {
            hasher_add_text(hasher, *word);
            add_file(identity, folder, *word);
            if (strchr(*word, '='))
                add_file(identity, folder, strchr(*word, '=') + 1);
        }
        hasher_add_text(hasher, NULL);
    }
    hasher_add_text(hasher, NULL);
}

static void list_files(const struct suite_case *which, const struct programs *programs, struct identity *out)
{
    AUTO_HASHER hasher = {0};
    add_commands(out, &hasher, &which->setup, programs->working_folder);
    add_commands(out, &hasher, &which->verify, programs->working_folder);
    hasher_add_text(&hasher, case_keyword(which, "PASS_REGEX"));
    out->commands = hasher_finish(&hasher);
    VECTOR_EACH (binary, &programs->shipped.binaries)
        if (!programs->shipped.target || !text_equal(*binary, programs->shipped.target->file))
            add_file(out, "", *binary);
}

static bool hash_inputs(const struct suite_case *which, const json_t *state, struct identity *out, struct error *err)
{
    AUTO(hash_cache_release) struct hash_cache cache = {0};
    AUTO_FREE char *cache_path = case_work_path(which, "hashes");
    AUTO_STRVEC written = {0};
    json_get_texts(state, "written", &written);
    hash_cache_load(&cache, cache_path);
    VECTOR_EACH (file, &out->files) {
        struct digest digest;
        if (!path_is_file(file->path) || strvec_contains(&written, file->path))
            continue;
        if (!hash_cache_file(&cache, file->path, &digest, err))
            return false;
        json_put_text(out->inputs, file->path, digest.hex);
    }
    hash_cache_save(&cache, cache_path);
    return true;
}

bool identity_find(const struct suite_case *which, const struct programs *programs, struct identity *out,
                   struct error *err)
{
    list_files(which, programs, out);
    out->inputs = json_object();
    AUTO_FREE char *path = case_work_path(which, IDENTITY_STATE);
    json_auto_t *state = NULL;
    struct error ignored;
    if (json_read_file(path, &state, &ignored) && !text_equal(json_get_text(state, "commands"), out->commands.hex))
        json_object_clear(state);
    if (!hash_inputs(which, state, out, err))
        return false;

    const char *remembered = json_get_text(state, "digest");
    if (remembered && json_equal(json_object_get(state, "inputs"), out->inputs)) {
        snprintf(out->digest.hex, sizeof(out->digest.hex), "%s", remembered);
        return true;
    }
    AUTO_HASHER hasher = {0};
    AUTO_FREE char *inputs = json_to_text(out->inputs);
    hasher_add_text(&hasher, out->commands.hex);
    hasher_add_text(&hasher, inputs);
    out->digest = hasher_finish(&hasher);
    return true;
}

void identity_before_steps(struct identity *identity)
{
    VECTOR_EACH (file, &identity->files)
        file->existed = file_stamp_read(file->path, &file->stamp);
}

void identity_after_steps(struct identity *identity)
{
    VECTOR_EACH (file, &identity->files) {
        struct file_stamp now;
        file_stamp_read(file->path, &now);
        /* A chmod or a new link moves only the change time, and leaves a script an input. */
        now.changed_ns = file->stamp.changed_ns;
        file->written = memcmp(&now, &file->stamp, sizeof(now)) != 0;
    }
}

bool identity_remember(const struct suite_case *which, struct identity *identity, struct error *err)
{
    AUTO_STRVEC written = {0};
    VECTOR_EACH (file, &identity->files) {
        /* A file that changed later, during the passes, may have been edited; one that is new is the program's. */
        if (file->written || (!file->existed && path_is_file(file->path))) {
            json_auto_t *key = json_text(file->path);
            json_object_del(identity->inputs, json_string_value(key));
            strvec_push(&written, file->path);
        }
    }
    AUTO_FREE char *path = case_work_path(which, IDENTITY_STATE);
    json_auto_t *state = json_pack("{ss ss sO so}", "digest", identity->digest.hex, "commands", identity->commands.hex,
                                   "inputs", identity->inputs, "written", json_texts(&written));
    return json_write_file(path, state, err);
}

void identity_release(struct identity *identity)
{
    VECTOR_EACH (file, &identity->files)
        free(file->path);
    free(identity->files.items);
    json_decref(identity->inputs);
    *identity = (struct identity){0};
}
