#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/command.h"
#include "collect/toolkit/env_profile.h"
#include "collect/toolkit/find.h"
#include "v2/context.h"

struct env_options {
    char *profile;
    char *base_folder;
};

static const struct option_row rows[] = {
    OPTION_TEXT("profile", struct env_options, profile, "FILE", "the environment profile (required)"),
    OPTION_TEXT("base-dir", struct env_options, base_folder, "DIR", "where commands run and relative paths start",
                .fallback = "."),
    {0},
};

static const struct option_row environment_rows[] = {
    OPTION_LIST("source", struct environment_request, source_commands, "COMMAND",
                "a bash command that sets up the environment"),
    OPTION_LIST("env-var", struct environment_request, variables, "KEY=VALUE", "set after them"),
    OPTION_INTEGER("timeout", struct environment_request, source_timeout_seconds, "SECONDS", 1, 1000000000,
                   "limit for those commands", .fallback = "120"),
    OPTION_TEXT("backend", struct environment_request, backend_name, "NAME", "whose profiler to record",
                .yields = true),
    OPTION_TEXT("profiler", struct environment_request, profiler, "PATH", "its program", .yields = true),
    {0},
};

static json_t *summarise(const struct request *request, const char *path, struct strvec *reasons)
{
    json_auto_t *profile = env_profile_read(path, request, reasons);
    return env_profile_summary(path, profile, request->backend, reasons);
}

static bool initialise(struct request *request, const char *folder, const char *path, struct error *err)
{
    string_replace(&request->environment.profile_path, path);
    string_replace(&request->environment.profile_mode, "refresh");
    AUTO_TOOLKIT toolkit = {0};
    if (!toolkit_find(request, folder, NULL, &toolkit, err))
        return false;
    AUTO_STRVEC reasons = {0};
    json_auto_t *answer = json_pack("{soso}", "result", v2_environment(&toolkit.origin, toolkit.profiler), "profile",
                                    summarise(request, path, &reasons));
    json_print(stdout, answer);
    return true;
}

static bool run(const struct arguments *arguments, struct error *err)
{
    const struct env_options *options = arguments->options;
    const char *verb = arguments->operands.count == 1 ? arguments->operands.items[0] : "";
    if (!text_matches_any(verb, (const char *const[]){"init", "validate", "show", NULL}) || !options->profile)
        return fail(err, ERROR_USAGE, "usage: msopprof-collect env %s", arguments->command->usage);

    AUTO_FREE char *folder = path_resolve(NULL, options->base_folder);
    AUTO_FREE char *path = path_resolve(folder, options->profile);
    if (text_equal(verb, "init"))
        return initialise(arguments->request, folder, path, err);
    AUTO_STRVEC reasons = {0};
    json_auto_t *summary = summarise(arguments->request, path, &reasons);
    json_print(stdout, summary);
    return !reasons.count ||
           fail(err, ERROR_USAGE, "the profile is not valid: %s; make it again with `env init`", reasons.items[0]);
}

const struct command env_command = {
    .name = "env",
    .usage = "init|validate|show --profile FILE [OPTION...]",
    .summary = "Saves a toolkit's environment for later runs, or checks a saved one.",
    .words = WORDS_OPERANDS,
    COMMAND_OPTIONS(rows, struct env_options),
    .environment = {"For init", environment_rows, NULL},
    .run = run,
};
