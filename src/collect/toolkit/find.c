#include "collect/toolkit/find.h"

#include "base/environment.h"
#include "base/json.h"
#include "base/message.h"
#include "base/path.h"
#include "base/secret.h"
#include "base/text.h"
#include "collect/toolkit/devices.h"
#include "collect/toolkit/env_profile.h"
#include "collect/toolkit/offer_cache.h"
#include "collect/toolkit/sourcing.h"

#include <stdlib.h>
#include <string.h>

static bool read_given_variables(const struct environment_request *request, struct strvec *out, struct error *err)
{
    VECTOR_EACH (setting, &request->variables) {
        AUTO_FREE char *padded = environment_name(*setting);
        const char *name = text_trim(padded);
        const char *equals = strchr(*setting, '=');
        if (!equals || !*name)
            return fail(err, ERROR_INPUT, "--env-var takes KEY=VALUE, not \"%s\"", *setting);
        if (secret_is_credential(name, equals + 1))
            return fail(err, ERROR_INPUT,
                        "--env-var %s looks like a credential, which would be saved; export it instead", name);
        environment_set(out, name, equals + 1);
    }
    return true;
}

static bool build_environment(const struct request *request, const struct strvec *given, struct toolkit *out,
                              struct error *err)
{
    environment_apply(&out->chosen_variables, given);
    secret_learn_arguments(&request->program.arguments);
    environment_inherit(&out->environment);
    environment_apply(&out->environment, &out->chosen_variables);
    if (request->build.environment) {
        secret_learn(request->build.environment);
        environment_apply(&out->environment, request->build.environment);
    }
    environment_prepend_all(&out->environment, "LD_LIBRARY_PATH", request->build.library_folders);
    if (!devices_confine(request, &out->environment, err))
        return false;
    /* A profile must keep a chosen inner mask, which now lives in the outer one. */
    const char *mask = request->backend->device_variable;
    for (const char *const *inner = request->backend->inner_device_variables; inner && *inner; inner++)
        if (environment_get(&out->chosen_variables, *inner))
            environment_set(&out->chosen_variables, mask, environment_get(&out->environment, mask));
    env_profile_list_saved(request->backend, out, &out->origin.saved_names);
    return true;
}

static void use_profile(const struct request *request, const json_t *profile, struct toolkit *out)
{
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(profile, "environment"), name, value) {
        /* The caller's choice of device is newer than the profile's. */
        if (devices_is_mask(request->backend, name) && devices_are_given(request->backend))
            continue;
        AUTO_FREE char *bytes = json_bytes(json_string_value(value));
        environment_set(&out->chosen_variables, name, bytes);
    }
    json_get_texts(json_object_get(profile, "source"), "commands", &out->origin.source_commands);
    if (env_profile_lacks_secrets(profile))
        message_warning("the profile's source commands set credentials, which it does not hold; pass them again with "
                        "--env-source if the program needs those");
    out->origin.status = ENVIRONMENT_REUSED;
}

static bool run_source_commands(const struct request *request, const char *folder, const json_t *profile,
                                struct strvec *commands, struct toolkit *out, struct error *err)
{
    strvec_extend(commands, &request->environment.source_commands);
    if (!commands->count && !env_profile_saved_commands(profile, out->origin.profile_path, commands, err))
        return false;
    sourcing_redact(commands, &out->origin.source_commands);
    out->origin.sourced = commands->count > 0;
    out->origin.status = ENVIRONMENT_PROBED;
    return !commands->count ||
           sourcing_run(commands, folder, request->environment.source_timeout_seconds, &out->chosen_variables, err);
}

/* `commands` gets the source commands that ran. */
static bool resolve_environment(const struct request *request, const char *folder, json_t **profile,
                                struct strvec *commands, struct toolkit *out, struct error *err)
{
    const struct environment_request *wish = &request->environment;
    struct environment_origin *origin = &out->origin;
    bool read_only = text_equal(wish->profile_mode, "readonly");
    AUTO_STRVEC given = {0};
    if (!read_given_variables(wish, &given, err))
        return false;
    if (!wish->profile_path && (read_only || text_equal(wish->profile_mode, "refresh")))
        return fail(err, ERROR_INPUT, "--env-profile-mode %s needs --env-profile FILE", wish->profile_mode);

    origin->profile_mode = wish->profile_mode;
    origin->profile_path = wish->profile_path ? path_resolve(folder, wish->profile_path) : NULL;
    *profile = env_profile_read(origin->profile_path, request, &origin->invalid_reasons);
    if (read_only && origin->invalid_reasons.count)
        return fail(err, ERROR_INPUT, "the environment profile %s cannot be used: %s; make it again with `env init`",
                    origin->profile_path, origin->invalid_reasons.items[0]);
    bool can_supply_secrets = env_profile_lacks_secrets(*profile) && wish->source_commands.count;
    bool reuse = !origin->invalid_reasons.count &&
                 (read_only || (text_equal(wish->profile_mode, "auto") && !can_supply_secrets));
    if (reuse)
        use_profile(request, *profile, out);
    else if (!run_source_commands(request, folder, *profile, commands, out, err))
        return false;
    return build_environment(request, &given, out, err);
}

bool toolkit_find_environment(const struct request *request, const char *folder, struct toolkit *out, struct error *err)
{
    json_auto_t *profile = NULL;
    AUTO_STRVEC commands = {0};
    return resolve_environment(request, folder, &profile, &commands, out, err);
}

static bool locate(const struct request *request, const char *requested, struct toolkit *toolkit, struct error *err)
{
    struct job job = toolkit_job(toolkit, request);
    return request->backend->locate(&job, requested, &toolkit->profiler, &toolkit->companions, err);
}

bool toolkit_find(const struct request *request, const char *folder, const char *output_root, struct toolkit *out,
                  struct error *err)
{
    json_auto_t *profile = NULL;
    AUTO_STRVEC commands = {0};
    struct environment_origin *origin = &out->origin;
    if (!resolve_environment(request, folder, &profile, &commands, out, err))
        return false;

    bool reused = origin->status == ENVIRONMENT_REUSED;
    AUTO_FREE char *saved_profiler = env_profile_profiler(profile, request->backend);
    bool from_profile = reused && !request->environment.profiler && !env_profile_names_profiler(request);
    if (!locate(request, from_profile ? saved_profiler : request->environment.profiler, out, err))
        return false;
    if (reused && !text_equal(out->profiler, saved_profiler)) {
        strvec_format(&origin->invalid_reasons, "it was made for the profiler %s", saved_profiler);
        if (text_equal(origin->profile_mode, "readonly"))
            return fail(err, ERROR_INPUT, "the environment profile %s was made for the profiler %s, not %s",
                        origin->profile_path, saved_profiler, out->profiler);
        reused = false;
        if (!env_profile_saved_commands(profile, origin->profile_path, &commands, err))
            return false;
    }
    if (reused)
        return env_profile_offer(profile, request, &out->offer) || offer_cache_get(request, output_root, out, err);
    if (!offer_cache_get(request, output_root, out, err))
        return false;
    if (!origin->profile_path || text_equal(origin->profile_mode, "off"))
        return true;
    origin->status = path_exists(origin->profile_path) ? ENVIRONMENT_REFRESHED : ENVIRONMENT_CREATED;
    return env_profile_write(origin->profile_path, request, folder, &commands, out, err);
}
