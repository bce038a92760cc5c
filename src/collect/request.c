#include "collect/request.h"

#include "base/text.h"

#include <assert.h>
#include <stdlib.h>

#define LONGEST_SECONDS 1000000000

static const struct option_row program_rows[] = {
    OPTION_TEXT("operator-path", struct program_request, operator_path, "DIR", "the operator's root folder (required)"),
    OPTION_TEXT("app", struct program_request, app, "FILE", "the program; by default the likeliest under the root"),
    OPTION_TEXT("app-cwd", struct program_request, app_cwd, "DIR", "its working folder; by default the root"),
    OPTION_LIST("app-arg", struct program_request, arguments, "WORD", "one of its arguments"),
    OPTION_LIST("input", struct program_request, inputs, "PATH", "a file or folder that the result depends on",
                .yields = true),
    OPTION_TEXT("debug-rebuild-command", struct program_request, debug_rebuild_command, "COMMAND",
                "run by bash when source is wanted and there is no line table"),
    OPTION_INTEGER("debug-rebuild-timeout", struct program_request, debug_rebuild_timeout_seconds, "SECONDS", 1,
                   LONGEST_SECONDS, "limit for that command", .fallback = "1800"),
    OPTION_LIST("build-config", struct program_request, build_config, "KEY=VALUE", "recorded with the provenance"),
    OPTION_LIST("validation-note", struct program_request, validation_notes, "TEXT", "recorded with the provenance"),
    DECLARATION_ROWS(struct program_request),
    {0},
};

static const struct option_row selection_rows[] = {
    OPTION_CHOICE("preset", struct feature_request, preset, "timing|fast|core|standard|complete|deep",
                  "a set of features", .fallback = "complete"),
    OPTION_LIST("feature", struct feature_request, features, "NAME", "collect this instead; see --list-features"),
    OPTION_CHOICE("source-stall", struct feature_request, source_stall, "auto|on|off",
                  "add warp stalls to source where there are any", .fallback = "auto"),
    {0},
};

const struct option_row capture_rows[] = {
    OPTION_TEXT("kernel-name", struct capture, kernel_name, "FILTER", "the kernel to capture; see the kernels command"),
    OPTION_TEXT("op-type", struct capture, op_type, "TYPE", "use this instead of the discovered type",
                .no_reuse_effect = true),
    OPTION_INTEGER("launch-count", struct capture, launch_count, "N|all", 1, 5000, "launches to capture",
                   .takes_all = true),
    OPTION_INTEGER("launch-skip-before-match", struct capture, launch_skip, "N", 0, 1000,
                   "launches to pass over first"),
    OPTION_INTEGER("warm-up", struct capture, warm_up, "N", 0, 500, "warm-up runs of the kernel"),
    OPTION_CHOICE("replay-mode", struct capture, replay_mode, "kernel|application|range|app-range",
                  "what is repeated for each group of counters"),
    {0},
};

const struct option_row profiler_rows[] = {
    OPTION_TEXT("backend", struct environment_request, backend_name, "NAME",
                "which profiler to drive; doctor lists them", .yields = true),
    OPTION_TEXT("profiler", struct environment_request, profiler, "PATH", "its program", .yields = true),
    OPTION_TEXT("device", struct environment_request, device, "N",
                "the only device that the program sees; a number or UUID", .yields = true),
    OPTION_TEXT("env-profile", struct environment_request, profile_path, "FILE", "a saved environment"),
    OPTION_CHOICE("env-profile-mode", struct environment_request, profile_mode, "auto|readonly|refresh|off",
                  "whether that file is used and written", .fallback = "auto"),
    OPTION_LIST("env-source", struct environment_request, source_commands, "COMMAND",
                "a bash command that sets up the environment"),
    OPTION_INTEGER("env-source-timeout", struct environment_request, source_timeout_seconds, "SECONDS", 1,
                   LONGEST_SECONDS, "limit for those commands", .fallback = "120"),
    OPTION_LIST("env-var", struct environment_request, variables, "KEY=VALUE", "set for the profiler and the program"),
    {0},
};

static const struct option_row run_rows[] = {
    OPTION_TEXT("output", struct run_request, output, "DIR", "where the collection is kept (required)"),
    OPTION_INTEGER("repeat", struct run_request, repeat, "N", 1, 1000, "measure N times and report the spread",
                   .fallback = "1", .yields = true),
    OPTION_INTEGER("retries", struct run_request, retries, "N", 0, 100, "repeat a pass that came back empty",
                   .fallback = "0", .yields = true),
    OPTION_FLAG("separate-passes", struct run_request, separate_passes, "never serve two blocks from one run",
                .yields = true),
    OPTION_CHOICE("count-launches", struct run_request, count_launches, "auto|on|off",
                  "count the launches that are not captured; auto: for a gated or grouped case", .fallback = "auto",
                  .yields = true),
    OPTION_FLAG("allow-program-failure", struct run_request, allow_program_failure,
                "keep the data of a program that fails, as partial", .yields = true),
    OPTION_INTEGER("timeout", struct run_request, timeout_seconds, "SECONDS", 1, LONGEST_SECONDS,
                   "ceiling for one profiler run (default: 1200, more for a simulator)"),
    OPTION_LIST("block-timeout", struct run_request, block_timeouts, "BLOCK=SECONDS",
                "one block's limit, with no ceiling"),
    OPTION_SWITCH("adaptive-timeout", struct run_request, adaptive_timeout, "scale limits by the first run's duration"),
    OPTION_SWITCH("circuit-breaker", struct run_request, circuit_breaker, "stop at the first timeout"),
    OPTION_CHOICE("preflight-mode", struct run_request, preflight_mode, "auto|on|off",
                  "a short run: after a failed first pass, before it, or never", .fallback = "auto"),
    OPTION_INTEGER("preflight-timeout", struct run_request, preflight_timeout_seconds, "SECONDS", 1, LONGEST_SECONDS,
                   "its limit, and the first pass's for reaching a kernel", .fallback = "60"),
    OPTION_INTEGER("preflight-cache-seconds", struct run_request, preflight_cache_seconds, "SECONDS", 0,
                   LONGEST_SECONDS, "how long its success is trusted", .fallback = "300"),
    OPTION_INTEGER("heartbeat-seconds", struct run_request, heartbeat_seconds, "SECONDS", 0, LONGEST_SECONDS,
                   "time between signs of life; 0 for none", .fallback = "30"),
    OPTION_SWITCH("reuse-existing", struct run_request, reuse_existing, "keep blocks for which nothing has changed"),
    OPTION_FLAG("clean", struct run_request, clean, "first delete what the collector wrote in the output"),
    OPTION_FLAG("strict", struct run_request, strict,
                "exit 2 if a block failed, is empty, or was named and is unavailable"),
    OPTION_FLAG("dry-run", struct run_request, dry_run, "print the passes and run none"),
    {0},
};

enum { OWN_GROUP_COUNT = 5 };

void request_init(struct request *request)
{
    *request = (struct request){.groups = {
                                    {"The program", program_rows, &request->program},
                                    {"What to collect", selection_rows, &request->features},
                                    {"Which launches", capture_rows, &request->capture},
                                    {"Profiler and environment", profiler_rows, &request->environment},
                                    {"The run", run_rows, &request->run},
                                }};
    struct option_group *group = &request->groups[OWN_GROUP_COUNT];
    static const struct option_row no_rows[] = {{0}};
    for (const struct backend *const *backend = backends; *backend; backend++) {
        assert(group + 2 < request->groups + REQUEST_GROUP_LIMIT);
        *group++ = (struct option_group){(*backend)->title, (*backend)->option_rows ? (*backend)->option_rows : no_rows,
                                         xcalloc(1, (*backend)->options_size_bytes)};
    }
    for (group = request->groups; group->rows; group++)
        options_init(group->rows, group->values);
}

const void *request_options_of(const struct request *request, const struct backend *backend)
{
    size_t index = 0;
    while (backends[index] != backend)
        index++;
    return request->groups[OWN_GROUP_COUNT + index].values;
}

bool request_choose_backend(struct request *request, struct error *err)
{
    request->backend = backend_find(request->environment.backend_name, err);
    if (!request->backend)
        return false;
    request->backend_options = request_options_of(request, request->backend);
    for (const struct backend *const *other = backends; *other; other++) {
        json_auto_t *given = options_to_json((*other)->option_rows, request_options_of(request, *other), false);
        if (*other == request->backend || !json_object_size(given))
            continue;
        AUTO_FREE char *flag = text_fold_name(json_object_iter_key(json_object_iter(given)), '-');
        return fail(err, ERROR_INPUT, "--%s belongs to the %s back end, not to %s; drop it, or pass --backend %s", flag,
                    (*other)->name, request->backend->name, (*other)->name);
    }
    return true;
}

void request_list_groups(const struct request *request, const struct option_group *extra,
                         struct option_group out[REQUEST_GROUP_LIMIT])
{
    size_t count = 0;
    for (; request->groups[count].rows; count++)
        out[count] = request->groups[count];
    if (extra)
        out[count++] = *extra;
    out[count] = (struct option_group){0};
}

void request_add_backend_groups(const struct request *request, struct option_group groups[REQUEST_GROUP_LIMIT])
{
    while (groups->rows)
        groups++;
    for (const struct option_group *group = &request->groups[OWN_GROUP_COUNT]; group->rows; group++)
        *groups++ = *group;
}

bool request_parse(struct request *request, const struct strvec *words, const struct option_group *extra,
                   struct error *err)
{
    struct option_group groups[REQUEST_GROUP_LIMIT];
    request_list_groups(request, extra, groups);
    return options_parse(groups, words, NULL, err) && request_choose_backend(request, err);
}

void request_release(struct request *request)
{
    for (size_t i = 0; request->groups[i].rows; i++) {
        options_release(request->groups[i].rows, request->groups[i].values);
        if (i >= OWN_GROUP_COUNT)
            free(request->groups[i].values);
    }
    *request = (struct request){0};
}
