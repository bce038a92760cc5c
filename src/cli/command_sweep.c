#include "base/message.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/sweeps.h"
#include "cmake_tree/case_file.h"
#include "sweep/export.h"
#include "sweep/recipe.h"
#include "sweep/sweep.h"
#include "sweep/worker.h"

#include <stdlib.h>
#include <string.h>

struct sweep_options {
    struct strvec parameters;
    char *shapes_file;
    struct strvec tuned;
    long budget;
    long seed;
    char *where;
    char *reference;
    char *format;
    char *worker;
};

static const struct option_row rows[] = {
    OPTION_LIST("parameter", struct sweep_options, parameters, "NAME=A,B",
                "measure each value, which @NAME@ stands for"),
    OPTION_TEXT("parameters-from", struct sweep_options, shapes_file, "FILE", "a CSV file with a row for each shape"),
    OPTION_LIST("tune", struct sweep_options, tuned, "NAME=A,B", "find the best value, for each shape"),
    OPTION_INTEGER("budget", struct sweep_options, budget, "N", 1, SPACE_POINT_LIMIT,
                   "search with N points a shape, and do not measure all"),
    OPTION_INTEGER("seed", struct sweep_options, seed, "N", 0, LONG_MAX - 1, "of the search", .fallback = "0"),
    OPTION_TEXT("where", struct sweep_options, where, "EXPR", "leave out the points for which this is 0"),
    OPTION_TEXT("reference", struct sweep_options, reference, "SWEEP", "give each shape's speed-up over this one"),
    OPTION_CHOICE("format", struct sweep_options, format, "text|json|csv|markdown", "JSON unless stdout is a terminal"),
    OPTION_TEXT("worker", struct sweep_options, worker, "FILE", "build or measure one point for another sweep"),
    {0},
};

/* Owns what the plan borrows. */
struct typed_sweep {
    struct space_spec spec;
    struct suite_settings settings;
    struct sweep_plan plan;
    char *output;
    char *work_folder;
};

static void typed_sweep_release(struct typed_sweep *sweep)
{
    space_release(&sweep->plan.space);
    records_release(&sweep->plan.recipe);
    case_file_release_commands(&sweep->spec.parameters);
    case_file_release_commands(&sweep->spec.tuned);
    strvec_release(&sweep->spec.used_names);
    suite_settings_release(&sweep->settings);
    free(sweep->output);
    free(sweep->work_folder);
}

/* A backslash before a comma keeps it in the value. */
static bool split_values(const char *flag, const struct strvec *settings, command_list *out, struct error *err)
{
    VECTOR_EACH (setting, settings) {
        const char *at = strchr(*setting, '=');
        if (!at)
            return fail(err, ERROR_USAGE, "%s takes NAME=A,B, not \"%s\"", flag, *setting);
        struct strvec *words = VECTOR_PUSH(out);
        strvec_take(words, xstrndup(*setting, (size_t)(at - *setting)));
        while (*at) {
            AUTO_STRBUF value = {0};
            for (at++; *at && *at != ','; at++) {
                at += text_starts_with(at, "\\,");
                strbuf_add_char(&value, *at);
            }
            strvec_take(words, strbuf_detach(&value));
        }
    }
    return true;
}

static void make_recipe(struct request *request, struct records *recipe)
{
    AUTO_FREE char *root = path_resolve(NULL, request->program.operator_path);
    records_add(recipe, "--operator-path", root);
    if (request->program.app_cwd && !strchr(request->program.app_cwd, '@')) {
        AUTO_FREE char *chosen = STEAL(&request->program.app_cwd);
        AUTO_FREE char *home = path_resolve(root, chosen);
        records_add(recipe, RECIPE_HOME, home);
    }
    records_add(recipe, RECIPE_HOME, root);
    records_add(recipe, "ARCHIVE", "none");
    recipe_add_request(recipe, request);
}

static bool make_plan(const struct sweep_options *options, struct request *request, struct typed_sweep *out,
                      struct error *err)
{
    struct sweep_plan *plan = &out->plan;
    if (!request->program.operator_path || !request->run.output || !*request->run.output)
        return fail(err, ERROR_USAGE, "--operator-path and --output are required; --help lists the options");
    out->output = path_resolve(NULL, request->run.output);
    out->work_folder = path_join(out->output, BUILD_TREE_FOLDER);
    out->spec = (struct space_spec){
        .shapes_file = options->shapes_file,
        .where = options->where,
        .flops = request->program.declared.flops,
        .bytes = request->program.declared.bytes,
        .budget = options->budget == OPTION_UNSET ? 0 : options->budget,
    };
    if (!suite_settings_read(&out->settings, err) ||
        !split_values("--parameter", &options->parameters, &out->spec.parameters, err) ||
        !split_values("--tune", &options->tuned, &out->spec.tuned, err))
        return false;
    *plan = (struct sweep_plan){
        .name = *path_name(out->output) ? path_name(out->output) : "sweep",
        .output = out->output,
        .work_folder = out->work_folder,
        .seed = (uint64_t)options->seed,
        .settings = &out->settings,
        .fresh = out->settings.fresh || !request->run.reuse_existing || request->run.clean,
        .preset = text_equal(request->features.preset, "timing") ? NULL : request->features.preset,
        .features = request->features.features,
        .is_compared = options->reference != NULL,
    };
    make_recipe(request, &plan->recipe);
    recipe_list_names(&plan->recipe, &out->spec.used_names);
    return space_read(&out->spec, &plan->space, err) && recipe_check(&plan->recipe, &plan->space, err) &&
           space_find_shapes(&plan->space, err);
}

static void describe_dry_run(const struct space *space)
{
    size_t budget = (size_t)space->spec->budget;
    printf("shapes: %zu\npoints: %s%zu\n", space->shapes.count, budget ? "at most " : "",
           budget ? budget * space->shapes.count : space->point_count);
}

static bool run(const struct arguments *arguments, struct error *err)
{
    const struct sweep_options *options = arguments->options;
    if (options->worker)
        return worker_run(options->worker, err);
    AUTO(typed_sweep_release) struct typed_sweep sweep = {0};
    AUTO_SWEEP_RESULT result = {0};
    AUTO_SWEEP_RESULT reference = {0};
    if (!make_plan(options, arguments->request, &sweep, err) ||
        (options->reference && !sweep_result_read(options->reference, &reference, err)))
        return false;
    if (arguments->request->run.dry_run) {
        describe_dry_run(&sweep.plan.space);
        return true;
    }
    if (!sweep_run(&sweep.plan, &result, err))
        return false;
    if (options->reference)
        sweep_result_refer(&result, &reference);
    const struct sweep_result *members[] = {&result, &reference};
    if (!sweep_write_files(sweep.output, &result, &(sweep_group){members, options->reference ? 2 : 1, 0}, err))
        return false;
    print_sweeps(arguments, &(sweep_group){members, 1, 0}, false);
    fflush(stdout);
    message_note("\nCharts and winners: %s/" SWEEP_PAGE, sweep.output);
    return sweep_check_solved(&result, err);
}

static void set_defaults(struct request *request)
{
    string_replace(&request->features.preset, "timing");
}

const struct command sweep_command = {
    .name = "sweep",
    .usage = "--operator-path DIR --output DIR --parameter NAME=A,B | --tune NAME=A,B [OPTION...]",
    .summary = "Measures a program over shapes, and finds the best values of its parameters.",
    COMMAND_OPTIONS(rows, struct sweep_options),
    .takes_request = true,
    .set_defaults = set_defaults,
    .run = run,
};
