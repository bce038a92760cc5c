#include "sweep/trial.h"

#include "base/json.h"
#include "base/message.h"
#include "base/path.h"
#include "base/secret.h"
#include "base/text.h"
#include "base/tree.h"
#include "cmake_tree/case_file.h"
#include "output/export/baseline.h"
#include "suite/measure.h"
#include "sweep/recipe.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Owns what its case borrows. */
struct trial {
    const struct records *task;
    struct request request;
    struct suite_case which;
    char *own_folder; /* the working folder, unless the user chose one */
    char *lock_folder;
    struct strvec environment;
    struct strvec library_folders;
    struct strvec lines_folders;
    struct strvec devices;
    struct strvec outputs;
    struct identity identity;
    struct strbuf warnings;
};

static void trial_release(struct trial *trial)
{
    message_hold(NULL);
    identity_release(&trial->identity);
    request_release(&trial->request);
    case_file_release_commands(&trial->which.routine.setup);
    case_file_release_commands(&trial->which.routine.verify);
    strvec_release(&trial->which.program.modules);
    free(trial->own_folder);
    free(trial->lock_folder);
    strvec_release(&trial->environment);
    strvec_release(&trial->library_folders);
    strvec_release(&trial->lines_folders);
    strvec_release(&trial->devices);
    strvec_release(&trial->outputs);
    strbuf_release(&trial->warnings);
}

/* Only the path itself is linked, so that points do not share what they write beside it. */
static bool link_path(const struct trial *trial, const char *name, struct error *err)
{
    if (!path_is_contained(name) || text_equal(name, ".") || text_equal(name, "./"))
        return true;
    VECTOR_EACH (home, &trial->task->list) {
        AUTO_FREE char *source = text_equal(home->key, RECIPE_HOME) ? path_join(home->value, name) : NULL;
        if (!source || !path_exists(source))
            continue;
        AUTO_FREE char *link = path_join(trial->own_folder, name);
        while (text_ends_with(link, "/"))
            link[strlen(link) - 1] = '\0';
        return path_exists(link) || (tree_create_parent(link, err) && (symlink(source, link) == 0 || errno == EEXIST ||
                                                                       fail_errno(err, "cannot link %s", link)));
    }
    return true;
}

/* A relative path means what it would for a single case. */
static bool link_named_paths(const struct trial *trial, struct error *err)
{
    const char *root = trial->request.program.operator_path;
    VECTOR_EACH (record, &trial->task->list) {
        AUTO_STRVEC names = {0};
        const char *below = path_below(root, record->value);
        if (text_equal(record->key, "--input")) {
            strvec_push(&names, below ? below : record->value);
        } else if (text_matches_any(record->key,
                                    TEXT_LIST("--app-arg", "--env-var", "ENVIRONMENT", "SETUP", "VERIFY"))) {
            strvec_push(&names, record->value);
            strvec_split(&names, record->value, " \t=,:;<'\"");
        }
        VECTOR_EACH (name, &names)
            if (!link_path(trial, *name, err))
                return false;
    }
    return true;
}

static bool make_working_folder(struct trial *trial, struct error *err)
{
    struct program_request *program = &trial->request.program;
    if (program->app_cwd) {
        AUTO_FREE char *chosen = path_resolve(program->operator_path, program->app_cwd);
        string_replace(&program->app_cwd, chosen);
        return tree_create(trial->which.work_folder, err) && tree_create(chosen, err);
    }
    trial->own_folder = path_join(trial->which.work_folder, "run");
    string_replace(&program->app_cwd, trial->own_folder);
    return tree_create(trial->own_folder, err) && link_named_paths(trial, err);
}

static void describe_build(struct trial *trial)
{
    const struct records *task = trial->task;
    const char *lines = records_get(task, TASK_LINES);
    records_get_all(task, "ENVIRONMENT", &trial->environment);
    records_get_all(task, RECIPE_LIBRARIES, &trial->library_folders);
    if (lines)
        strvec_take(&trial->lines_folders, path_parent(lines));
    trial->request.build = (struct case_build){
        .source_root = records_get(task, RECIPE_SOURCE_ROOT),
        .build_root = records_get(task, RECIPE_BUILD_ROOT),
        .environment = &trial->environment,
        .library_folders = &trial->library_folders,
        .lines = {.program = lines,
                  .failure = records_get(task, TASK_LINES_FAILURE),
                  .library_folders = lines ? &trial->lines_folders : NULL,
                  .build_root = lines ? records_get(task, RECIPE_BUILD_ROOT) : NULL},
    };
}

static bool trial_open(struct trial *trial, struct error *err)
{
    const struct records *task = trial->task;
    struct request *request = &trial->request;
    struct suite_case *which = &trial->which;
    AUTO_STRVEC flags = {0};
    message_hold(&trial->warnings);
    recipe_list_flags(task, &flags);
    request_init(request);
    if (!request_parse(request, &flags, NULL, err))
        return false;
    if (request->backend->device_variable && !request->environment.device)
        string_replace(&request->environment.device, records_get(task, TASK_DEVICE));
    if (records_get(task, TASK_JUDGED) && text_equal(request->run.count_launches, "auto"))
        string_replace(&request->run.count_launches, "on");
    records_get_all(task, TASK_POOL, &trial->devices);
    records_get_all(task, TASK_OUTPUT, &trial->outputs);
    request->environment.device_pool = &trial->devices;
    describe_build(trial);

    which->name = records_get(task, TASK_KEPT);
    which->collection_root = request->run.output;
    which->work_folder = records_get(task, TASK_FOLDER);
    which->archive_format = records_get(task, "ARCHIVE");
    which->routine.pass_regex = records_get(task, "PASS_REGEX");
    case_file_read_commands(task, "SETUP", &which->routine.setup);
    case_file_read_commands(task, "VERIFY", &which->routine.verify);
    records_get_all(task, RECIPE_MODULE, &which->program.modules);
    /* Only a folder that the user chose can be shared. */
    trial->lock_folder = request->program.app_cwd ? path_parent(which->work_folder) : xstrdup(which->work_folder);
    which->program.request = request;
    which->program.lock_folder = trial->lock_folder;
    return (which->name || tree_remove(which->work_folder, err)) && make_working_folder(trial, err);
}

static bool is_output(const struct named_file *file, void *context)
{
    const struct trial *trial = context;
    bool is_result =
        path_below(records_get(trial->task, TASK_RESULTS), file->path) &&
        text_matches_any(path_name(file->path), TEXT_LIST("sweep.json", "sweep.csv", "sweep.html", "best.h",
                                                          "best.cmake", "index.*", "*.tar.*", "*.zip"));
    return is_result || strvec_contains(&trial->outputs, file->key);
}

static bool identify(struct trial *trial, bool *holds, struct error *err)
{
    if (!measure_identify(&trial->which, &trial->identity, err))
        return false;
    const char *earlier = records_get(trial->task, TASK_IDENTITY);
    *holds = earlier && text_equal(identity_digest(&trial->identity, is_output, trial).hex, earlier);
    return true;
}

/* The logs of a point that failed are kept, since its reason names them. */
static bool tidy(const struct trial *trial, bool keep_logs, struct error *err)
{
    const char *folder = keep_logs ? trial->own_folder : trial->which.work_folder;
    return !folder || tree_remove(folder, err);
}

bool trial_holds(const struct records *task, struct hash_cache *hashes, bool *holds, struct error *err)
{
    AUTO(trial_release) struct trial trial = {.task = task, .identity.hashes = hashes};
    return trial_open(&trial, err) && identify(&trial, holds, err) && tidy(&trial, false, err);
}

static void keep_figure(const struct profile *profile, struct measurement *out)
{
    double value = metric_spread(profile_total(profile)).median;
    if (!(value > 0))
        return;
    json_auto_t *summary = baseline_from_profile(profile, NULL);
    out->value = value;
    out->summary = json_dumps(summary, JSON_COMPACT);
    if (!profile_is_sound(profile))
        out->reason = xasprintf("in doubt: %s", profile->doubts.items[0]);
}

static void keep_reason(const struct trial *trial, const struct error *why, struct measurement *out)
{
    const char *warnings = strbuf_text(&trial->warnings);
    if (why->kind)
        out->reason = secret_redact(why->message);
    else if (isnan(out->value) && !trial->which.name)
        out->reason = secret_redact(*warnings ? warnings : "the profiler gave no figure for it");
    else if (*warnings)
        out->warnings = secret_redact(warnings);
}

static void keep_identity(struct trial *trial, struct measurement *out)
{
    identity_update(&trial->identity, &out->created, &out->changed);
    strvec_extend(&trial->outputs, &out->created);
    strvec_extend(&trial->outputs, &out->changed);
    out->identity = identity_digest(&trial->identity, is_output, trial);
    out->is_provisional = dependencies_refuse_reuse(&trial->identity.dependencies) != NULL;
}

bool trial_measure(const struct records *task, struct hash_cache *hashes, bool *holds, struct measurement *out,
                   struct error *err)
{
    AUTO(trial_release) struct trial trial = {.task = task, .identity.hashes = hashes};
    bool is_kept = records_get(task, TASK_KEPT) != NULL;
    *holds = false;
    if (!trial_open(&trial, err) || (!is_kept && !identify(&trial, holds, err)))
        return false;
    if (*holds)
        return tidy(&trial, false, err);

    AUTO_OUTCOME outcome = {0};
    struct error why = {0};
    if (is_kept ? measure_case(&trial.which, &outcome, &why)
                : measure_figures(&trial.which, &trial.identity, &outcome.profile, &why))
        why.kind = ERROR_NONE;
    if (why.kind == ERROR_INTERRUPTED)
        return fail(err, why.kind, "%s", why.message);
    measurement_release(out);
    out->value = NAN;
    string_replace(&out->device, records_get(task, TASK_DEVICE));
    if (!is_kept && !why.kind && outcome.profile)
        keep_figure(outcome.profile, out);
    keep_reason(&trial, &why, out);
    if (is_kept)
        return true;
    keep_identity(&trial, out);
    return tidy(&trial, why.kind != ERROR_NONE, err);
}
