#include "collect/toolkit/env_profile.h"

#include "base/clock.h"
#include "base/environment.h"
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/secret.h"
#include "base/text.h"
#include "base/tree.h"
#include "collect/toolkit/sourcing.h"
#include "v2/entry.h"

#include <string.h>
#include <sys/utsname.h>

const char *const env_profile_search_paths[] = {"PATH",  "LD_LIBRARY_PATH",   "LIBRARY_PATH",    "PYTHONPATH",
                                                "CPATH", "CMAKE_PREFIX_PATH", "PKG_CONFIG_PATH", NULL};

static json_t *tool_of(const json_t *profile, const struct backend *backend)
{
    return json_object_get(json_object_get(profile, "tools"), backend->name);
}

char *env_profile_profiler(const json_t *profile, const struct backend *backend)
{
    return json_get_bytes(tool_of(profile, backend), "path");
}

bool env_profile_lacks_secrets(const json_t *profile)
{
    return json_get_bool(json_object_get(profile, "source"), "sets_credentials");
}

static json_t *backend_options(const struct request *request, bool only_reuse_effects)
{
    return options_to_json(request->backend->option_rows, request->backend_options, only_reuse_effects);
}

bool env_profile_names_profiler(const struct request *request)
{
    json_auto_t *options = backend_options(request, false);
    const char *named = json_get_text(options, request->backend->name);
    return named && !text_equal(named, request->backend->name);
}

bool env_profile_saved_commands(const json_t *profile, const char *path, struct strvec *out, struct error *err)
{
    const json_t *source = json_object_get(profile, "source");
    json_get_texts(source, "commands", out);
    return !json_get_bool(source, "redacted") ||
           fail(err, ERROR_INPUT, "the source commands in %s held a credential and were not saved; give them again",
                path);
}

bool env_profile_offer(const json_t *profile, const struct request *request, struct offer *out)
{
    const json_t *cli = json_object_get(profile, "cli");
    json_auto_t *options = backend_options(request, true);
    json_t *saved = json_object_get(cli, "probe_options");
    if (json_get_bool(cli, "provisional") || !(saved ? json_equal(saved, options) : !json_object_size(options)))
        return false;
    json_get_texts(cli, "supported_metrics", &out->metrics);
    json_get_texts(cli, "supported_options", &out->options);
    out->help_text = json_get_bytes(cli, "help_text");
    return true;
}

static json_t *fingerprint_of(const char *path)
{
    struct file_stamp stamp;
    return path && file_stamp_read(path, &stamp) ? v2_file_fingerprint(&stamp) : json_null();
}

static void check_unchanged(const json_t *file, const char *what, struct strvec *reasons)
{
    AUTO_FREE char *path = json_get_bytes(file, "path");
    json_auto_t *now = fingerprint_of(path);
    if (!path)
        strvec_format(reasons, "it names no %s", what);
    else if (json_is_null(now))
        strvec_format(reasons, "the %s %s is missing", what, path);
    else if (!json_equal(now, json_object_get(file, "fingerprint")))
        strvec_format(reasons, "the %s %s has changed", what, path);
}

static void validate(const json_t *profile, const struct request *request, struct strvec *reasons)
{
    struct utsname host = {0};
    uname(&host);
    const json_t *saved_host = json_object_get(profile, "host");
    if (!text_equal(json_get_text(saved_host, "system"), host.sysname) ||
        !text_equal(json_get_text(saved_host, "machine"), host.machine))
        strvec_push(reasons, "it was made on another kind of machine");

    const json_t *source = json_object_get(profile, "source");
    AUTO_STRVEC given = {0};
    sourcing_redact(&request->environment.source_commands, &given);
    json_auto_t *given_json = json_texts(&given);
    if (given.count && !json_equal(given_json, json_object_get(source, "commands")))
        strvec_push(reasons, "it was made with other source commands");
    size_t index = 0;
    json_t *file = NULL;
    json_array_foreach (json_object_get(source, "files"), index, file)
        check_unchanged(file, "sourced file", reasons);
    check_unchanged(tool_of(profile, request->backend), "profiler", reasons);

    const json_t *cli = json_object_get(profile, "cli");
    if (!json_is_object(json_object_get(profile, "environment")) || !json_get_text(cli, "help_text") ||
        !json_is_array(json_object_get(cli, "supported_metrics")) ||
        !json_is_array(json_object_get(cli, "supported_options")))
        strvec_push(reasons, "it lacks the environment, the help text or the lists read from it");
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(profile, "environment"), name, value)
        if (!json_is_string(value) || !*name || strchr(name, '='))
            strvec_format(reasons, "its variable \"%s\" must have a plain name and a value in quotes", name);
}

json_t *env_profile_read(const char *path, const struct request *request, struct strvec *reasons)
{
    struct error why;
    json_auto_t *profile = NULL;
    if (!path)
        strvec_push(reasons, "no profile was named");
    else if (!json_read_file(path, &profile, &why))
        strvec_push(reasons, why.message);
    else if (!text_equal(json_get_text(profile, "schema"), ENV_PROFILE_SCHEMA))
        strvec_push(reasons, "its schema is not " ENV_PROFILE_SCHEMA);
    else {
        validate(profile, request, reasons);
        return STEAL(&profile);
    }
    return NULL;
}

void env_profile_list_saved(const struct backend *backend, const struct toolkit *toolkit, struct strvec *names)
{
    VECTOR_EACH (variable, &toolkit->environment) {
        AUTO_FREE char *name = environment_name(*variable);
        bool chosen = environment_get(&toolkit->chosen_variables, name) != NULL;
        if (!chosen && !text_matches_any(name, env_profile_search_paths) &&
            !text_matches_any(name, backend->saved_variables))
            continue;
        /* A value can hold a credential too, as a proxy's URL does. */
        AUTO_FREE char *redacted = secret_redact(*variable);
        if (!secret_is_credential(name, environment_get(&toolkit->environment, name)) &&
            text_equal(redacted, *variable))
            strvec_push(names, name);
    }
    strvec_sort(names);
}

static json_t *describe_source(const struct strvec *commands, const char *folder, const struct toolkit *toolkit)
{
    AUTO_STRVEC safe = {0};
    AUTO_STRVEC paths = {0};
    bool redacted = sourcing_redact(commands, &safe);
    sourcing_list_files(commands, folder, &paths);
    json_t *files = json_array();
    VECTOR_EACH (path, &paths)
        json_array_append_new(files,
                              json_pack("{soso}", "path", json_text(*path), "fingerprint", fingerprint_of(*path)));
    bool left_out = false;
    VECTOR_EACH (variable, &toolkit->chosen_variables) {
        AUTO_FREE char *name = environment_name(*variable);
        left_out |= !strvec_contains(&toolkit->origin.saved_names, name);
    }
    return json_pack("{so so so sb sb}", "commands", json_texts(&safe), "cwd", json_text(folder), "files", files,
                     "redacted", redacted, "sets_credentials", left_out);
}

static json_t *describe_cli(const struct request *request, const struct offer *offer)
{
    const char *help = offer->help_text ? offer->help_text : "";
    return json_pack("{ss so so so so sb}", "help_sha256", hash_bytes(help, strlen(help)).hex, "help_text",
                     json_text(help), "supported_metrics", json_texts(&offer->metrics), "supported_options",
                     json_texts(&offer->options), "probe_options", backend_options(request, true), "provisional",
                     offer->provisional);
}

/* A damaged profile may be replaced; it still opens with its schema. */
static bool may_replace(const char *path)
{
    struct error ignored;
    json_auto_t *document = NULL;
    AUTO_STRBUF content = {0};
    if (!path_exists(path))
        return true;
    if (json_read_file(path, &document, &ignored)) {
        const char *schema = json_get_text(document, "schema");
        return schema && text_starts_with(schema, "msopprof-environment/");
    }
    return file_read(path, 1 << 20, &content, &ignored) &&
           (!content.length || text_matches(content.data, "{*\"schema\":*\"msopprof-environment/*"));
}

bool env_profile_write(const char *path, const struct request *request, const char *folder,
                       const struct strvec *commands, const struct toolkit *toolkit, struct error *err)
{
    if (!may_replace(path))
        return fail(err, ERROR_INPUT, "%s is not an environment profile, so it is left alone; name a new file", path);
    struct utsname host = {0};
    uname(&host);
    json_t *environment = json_object();
    VECTOR_EACH (name, &toolkit->origin.saved_names)
        json_put_text(environment, *name, environment_get(&toolkit->environment, *name));
    const char *requested = request->environment.profiler ? request->environment.profiler : request->backend->name;

    json_auto_t *profile = json_pack(
        "{ss ss so so ss s{ssssss} so so s{s{sososo}} so s{s[ss] s[ss] s[ss]}}", "schema", ENV_PROFILE_SCHEMA,
        "created_at", clock_now().text, "profile_path", json_text(path), "path_base", json_text(folder), "scope",
        "this machine and toolkit", "host", "system", host.sysname, "machine", host.machine, "python", "not used",
        "source", describe_source(commands, folder, toolkit), "environment", environment, "tools",
        request->backend->name, "requested", json_text(requested), "path", json_text(toolkit->profiler), "fingerprint",
        fingerprint_of(toolkit->profiler), "cli", describe_cli(request, &toolkit->offer), "reuse_contract",
        "skip_when_valid", "source commands", "help probe", "always_recheck", "the program", "the device",
        "lightweight_validation", "sourced files' size and mtime", "the profiler's size and mtime");
    AUTO_WRITER writer = {0};
    if (!tree_create_parent(path, err) || !file_writer_open(&writer, path, 0600, err))
        return false;
    json_print(writer.stream, profile);
    return file_writer_commit(&writer, err);
}

static json_t *list_or_empty(const json_t *object, const char *key)
{
    json_t *list = json_object_get(object, key);
    return json_is_array(list) ? json_incref(list) : json_array();
}

json_t *env_profile_summary(const char *path, const json_t *profile, const struct backend *backend,
                            const struct strvec *reasons)
{
    json_t *names = json_array();
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(profile, "environment"), name, value)
        json_array_append_new(names, json_string(name));
    const json_t *source = json_object_get(profile, "source");
    const json_t *cli = json_object_get(profile, "cli");
    json_t *summary = json_object();
    json_put_text(summary, "schema", json_get_text(profile, "schema"));
    json_put_text(summary, "created_at", json_get_text(profile, "created_at"));
    json_put_text(summary, "profile_path", path);
    json_put(summary, "valid", json_boolean(!reasons->count));
    json_put(summary, "validation_reasons", json_texts(reasons));
    json_put(summary, "source_commands", list_or_empty(source, "commands"));
    json_put(summary, "source_files", list_or_empty(source, "files"));
    json_put(summary, "environment_keys", names);
    json_put_text(summary, backend->name, json_get_text(tool_of(profile, backend), "path"));
    json_put(summary, "supported_metrics", list_or_empty(cli, "supported_metrics"));
    json_put(summary, "supported_options", list_or_empty(cli, "supported_options"));
    return summary;
}
