#include "cmake_tree/provenance.h"

#include "base/environment.h"
#include "base/hash.h"
#include "base/json.h"
#include "base/path.h"
#include "base/process.h"
#include "base/secret.h"
#include "base/text.h"
#include "cmake_tree/cache.h"

#include <string.h>

enum { QUERY_TIMEOUT_SECONDS = 60 };

/* The lines that a program prints; none if it fails. Only an interruption is an error. */
static bool query(const struct strvec *argv, struct strvec *lines, struct error *err)
{
    const struct process_spec spec = {.argv = argv, .timeout_seconds = QUERY_TIMEOUT_SECONDS};
    struct process_result result;
    AUTO_STRBUF out = {0};
    struct error why = {0};
    if (process_capture(&spec, &result, &out, NULL, &why) && result.return_code == 0)
        strvec_split(lines, strbuf_text(&out), "\n");
    if (why.kind == ERROR_INTERRUPTED)
        *err = why;
    return why.kind != ERROR_INTERRUPTED;
}

/* Untracked files do not count as changes, or a build folder among the sources would. */
static bool read_git(const char *folder, json_t **out, struct error *err)
{
    static const char commit_key[] = "# branch.oid ";
    AUTO_STRVEC argv = {0};
    AUTO_STRVEC lines = {0};
    strvec_push_all(&argv, "git", "--no-optional-locks", "-C", folder, "status", "--porcelain=v2", "--branch",
                    "--untracked-files=no", NULL);
    if (!query(&argv, &lines, err))
        return false;
    const char *commit = NULL;
    bool dirty = false;
    VECTOR_EACH (line, &lines) {
        if (text_starts_with(*line, commit_key) && !strchr(*line, '('))
            commit = *line + strlen(commit_key);
        dirty = dirty || **line != '#';
    }
    *out = commit ? json_pack("{so sb}", "commit", json_text(commit), "dirty", dirty) : json_null();
    return true;
}

/* CMake knows no version for some languages, so the compiler is asked. It is on the first line with a dotted number. */
bool provenance_compiler_version(struct provenance_memory *memory, const char *compiler, json_t **out,
                                 struct error *err)
{
    if (!memory->versions)
        memory->versions = json_object();
    json_auto_t *key = json_text(compiler);
    if (!json_object_get(memory->versions, json_string_value(key))) {
        AUTO_STRVEC argv = {0};
        AUTO_STRVEC lines = {0};
        strvec_push_all(&argv, compiler, "--version", NULL);
        if (!query(&argv, &lines, err))
            return false;
        const char *version = NULL;
        VECTOR_EACH (line, &lines)
            if (!version && text_matches(*line, "*[0-9].[0-9]*"))
                version = *line;
        json_put_text(memory->versions, compiler, version || !lines.count ? version : lines.items[0]);
    }
    *out = json_copy(json_object_get(memory->versions, json_string_value(key)));
    return true;
}

static bool uses_language(const struct product *product, const char *name)
{
    VECTOR_EACH (unit, &product->units)
        if (text_equal(unit->language, name))
            return true;
    return false;
}

static bool add_compilers(struct provenance_memory *memory, const struct product *product, json_t *out,
                          struct error *err)
{
    json_t *compilers = json_array();
    json_put(out, "compilers", compilers);
    VECTOR_EACH (language, &product->tree->languages) {
        json_t *version = NULL;
        if (!uses_language(product, language->name))
            continue;
        if (!provenance_compiler_version(memory, language->compiler, &version, err))
            return false;
        json_array_append_new(compilers, json_pack("{so so so so}", "language", json_text(language->name), "path",
                                                   json_text(language->compiler), "id",
                                                   json_text(*language->compiler_id ? language->compiler_id : NULL),
                                                   "version", version));
    }
    return true;
}

void provenance_learn_secrets(const struct product *product)
{
    VECTOR_EACH (unit, &product->units) {
        AUTO_STRVEC words = {0};
        strvec_split_shell(&words, unit->command ? unit->command : "");
        secret_learn(&words);
        secret_learn(&unit->flags);
    }
}

static void add_commands(const struct product *product, json_t *out)
{
    json_t *commands = json_array();
    json_t *sub_builds = json_array();
    VECTOR_EACH (unit, &product->units) {
        json_t *entry = json_object();
        json_put_text(entry, "target", unit->target->name);
        json_put_text(entry, "language", unit->language);
        if (unit->command) {
            json_put_text(entry, "file", unit->file);
            json_put_text(entry, "directory", unit->directory);
            json_put_text(entry, "command", unit->command);
        } else {
            json_put(entry, "flags", json_texts(&unit->flags));
        }
        json_array_append_new(unit->command ? commands : sub_builds, entry);
    }
    json_put(out, "compile_commands", commands);
    json_put(out, "sub_builds", sub_builds);
}

json_t *provenance_variables(const struct strvec *variables)
{
    json_t *object = json_object();
    VECTOR_EACH (variable, variables) {
        AUTO_FREE char *name = environment_name(*variable);
        AUTO_FREE char *value = secret_redact(environment_get(variables, name));
        json_put_text(object, name,
                      secret_is_credential(name, environment_get(variables, name)) ? "<redacted>" : value);
    }
    return object;
}

static bool add_cache(const struct build_tree *tree, json_t *out, struct error *err)
{
    static const char *const kept[] = {"SCENARIO_NUM=*", "CMAKE_*_ARCHITECTURES=*", "CMAKE_BUILD_TYPE=*",
                                       "CMAKE_*_FLAGS=*", NULL};
    AUTO_STRVEC entries = {0};
    AUTO_STRVEC chosen = {0};
    if (!cache_read(tree, &entries, err))
        return false;
    VECTOR_EACH (entry, &entries)
        if (text_matches_any(*entry, kept))
            strvec_push(&chosen, *entry);
    json_put(out, "cmake_caches",
             json_pack("[{so so}]", "path", json_textf("%s/CMakeCache.txt", tree->build_root), "values",
                       provenance_variables(&chosen)));
    return true;
}

static json_t *describe_file(struct provenance_memory *memory, const char *path)
{
    struct digest digest;
    struct error ignored;
    bool hashed = hash_cache_file(&memory->hashes, path, &digest, &ignored);
    return json_pack("{so so}", "path", json_text(path), "sha256", json_text(hashed ? digest.hex : NULL));
}

bool provenance_git(struct provenance_memory *memory, const struct build_tree *tree, json_t **out, struct error *err)
{
    if (!memory->git && !read_git(tree->source_root, &memory->git, err))
        return false;
    *out = memory->git;
    return true;
}

bool provenance_describe(struct provenance_memory *memory, const struct product *product, const struct strvec *settings,
                         const struct strvec *binaries, json_t *out, struct error *err)
{
    const struct build_tree *tree = product->tree;
    json_t *git = NULL;
    if (!provenance_git(memory, tree, &git, err) || !add_cache(tree, out, err) ||
        !add_compilers(memory, product, out, err))
        return false;
    json_put(out, "git", json_deep_copy(git));
    json_put_text(out, "cmake_version", records_get(&tree->records, "cmake_version"));
    json_put_text(out, "generator", tree->generator);
    json_put_text(out, "configuration", tree->configuration);
    json_put_text(out, "toolchain_file", records_get(&tree->records, "toolchain_file"));
    json_put_text(out, "target", product->target ? product->target->name : NULL);
    json_put(out, "settings", provenance_variables(settings));
    add_commands(product, out);
    json_t *files = json_array();
    VECTOR_EACH (binary, binaries)
        json_array_append_new(files, describe_file(memory, *binary));
    json_put(out, "binaries", files);
    secret_redact_json(out);
    return true;
}

void provenance_memory_release(struct provenance_memory *memory)
{
    json_decref(memory->git);
    json_decref(memory->versions);
    hash_cache_release(&memory->hashes);
    *memory = (struct provenance_memory){0};
}
