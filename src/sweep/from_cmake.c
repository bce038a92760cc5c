#include "sweep/from_cmake.h"

#include "base/message.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "cmake_tree/kept_build.h"
#include "cmake_tree/kernel_code.h"
#include "collect/choice.h"
#include "collect/collect.h"
#include "compare/rule.h"
#include "suite/keywords.h"
#include "sweep/recipe.h"

#include <string.h>

static bool read_number(const struct case_file *file, const char *keyword, long most, long *out, struct error *err)
{
    const char *text = case_file_keyword(file, keyword);
    return !text || (text_to_long(text, out) && *out >= 0 && *out <= most) ||
           fail(err, ERROR_INPUT, "%s is \"%s\"; write a whole number up to %ld", keyword, text, most);
}

static bool read_space(struct project_sweep *sweep, struct error *err)
{
    struct case_file *file = &sweep->file;
    const char *shapes = case_file_keyword(file, "PARAMETERS_FROM");
    AUTO_FREE char *shapes_file = shapes ? path_resolve(file->source_directory, shapes) : NULL;
    sweep->spec = (struct space_spec){
        .shapes_file = arena_copy(&file->records.arena, shapes_file),
        .where = case_file_keyword(file, "WHERE"),
        .flops = case_file_keyword(file, "FLOPS"),
        .bytes = case_file_keyword(file, "BYTES"),
        .from_cmake = true,
    };
    case_file_read_commands(&file->records, "PARAMETER", &sweep->spec.parameters);
    case_file_read_commands(&file->records, "TUNE", &sweep->spec.tuned);
    recipe_list_names(&file->records, &sweep->spec.used_names);
    return read_number(file, "BUDGET", SPACE_POINT_LIMIT, &sweep->spec.budget, err) &&
           space_read(&sweep->spec, &sweep->plan.space, err) && recipe_check(&file->records, &sweep->plan.space, err) &&
           space_find_shapes(&sweep->plan.space, err);
}

bool project_sweep_read(const struct build_tree *tree, const struct suite_settings *settings, const char *name,
                        struct project_sweep *out, struct error *err)
{
    const struct case_file *file = &out->file;
    AUTO_RULES rules = {0};
    AUTO_STRVEC sweeps = {0};
    long seed = 0;
    if (!case_file_read(tree, name, &out->file, err) || !read_number(file, "SEED", LONG_MAX - 1, &seed, err))
        return false;
    struct sweep_plan *plan = &out->plan;
    *plan = (struct sweep_plan){
        .name = file->name,
        .output = file->collection_root,
        .work_folder = file->work_folder,
        .seed = (uint64_t)seed,
        .settings = settings,
        .fresh = settings->fresh,
        .building.for_each_point = file->variant.count || case_file_keyword(file, "DEFINITIONS"),
        .group = case_file_keyword(file, "GROUP"),
        .reference = case_file_keyword(file, "REFERENCE"),
        .baseline = file->baseline,
        .accept_target = file->accept_target,
        .limits = file->limits,
    };
    plan->is_compared = plan->group || plan->reference || plan->baseline || plan->limits.count;
    build_tree_list_sweeps(tree, &sweeps);
    AUTO_FREE char *known = strvec_join(&sweeps, ", ");
    if (plan->reference && !strvec_contains(&sweeps, plan->reference))
        return fail(err, ERROR_INPUT, "REFERENCE: there is no sweep called %s; choose from %.600s", plan->reference,
                    known);
    if (plan->building.for_each_point && file->installed)
        return fail(err, ERROR_INPUT,
                    "a sweep cannot install what it builds for DEFINITIONS or VARIANT; remove INSTALLED");
    return (rule_parse_all(&file->limits, &rules, err) || fail_within(err, "LIMITS")) && read_space(out, err);
}

/* Points are only timed, so what else was asked for is for the full profiles. */
static void take_features(struct project_sweep *sweep, const struct request *request)
{
    const char *preset = request->features.preset;
    bool is_chosen =
        sweep->plan.settings->preset || case_file_keyword(&sweep->file, "PRESET") || !text_equal(preset, "standard");
    if (is_chosen && !text_equal(preset, "timing"))
        sweep->plan.preset = arena_copy(&sweep->file.records.arena, preset);
    strvec_extend(&sweep->plan.features, &request->features.features);
}

static bool needs_lines_build(const struct project_sweep *sweep, const struct product *product,
                              const struct backend *backend)
{
    const char *debug_info = case_file_keyword(&sweep->file, "DEBUG_INFO");
    const struct feature_request features = {(char *)(sweep->plan.preset ? sweep->plan.preset : "standard"),
                                             sweep->plan.features, "auto"};
    AUTO_CHOICE choice = {0};
    struct error told_later;
    return product->target && !sweep->file.installed && choice_resolve(&features, &choice, &told_later) &&
           (choice.blocks & BLOCK_BIT(BLOCK_SOURCE)) && (!debug_info || text_equal(debug_info, "auto")) &&
           kernel_code_lacks_lines(product, backend);
}

static void make_recipe(struct project_sweep *sweep, const struct programs *programs, struct request *request)
{
    const struct case_file *file = &sweep->file;
    const struct product *product = &programs->shipped;
    struct records *recipe = &sweep->plan.recipe;
    const char *folder = case_file_keyword(file, "WORKING_DIRECTORY");
    bool has_own_folders = folder && strchr(folder, '@');
    string_replace(&request->program.app_cwd, has_own_folders ? file->working_folder : NULL);
    records_add(recipe, "--operator-path", file->source_directory);
    records_add(recipe, RECIPE_HOME, programs->working_folder);
    records_add(recipe, RECIPE_HOME, file->source_directory);
    records_add(recipe, RECIPE_SOURCE_ROOT, product->tree->source_root);
    records_add(recipe, RECIPE_BUILD_ROOT, product->tree->build_root);
    recipe_add_request(recipe, request);
    AUTO_STRVEC environment = {0};
    keywords_environment(file, programs, product, &environment);
    records_add_all(recipe, "ENVIRONMENT", &environment);
    VECTOR_EACH (record, &file->records.list)
        if (text_matches_any(record->key,
                             TEXT_LIST("SETUP*", "VERIFY*", "PASS_REGEX", "ARCHIVE", "DEFINITIONS", "VARIANT")))
            records_add(recipe, record->key, record->value);
    records_add_all(recipe, RECIPE_LIBRARIES, &product->library_folders);
    VECTOR_EACH (binary, &product->binaries)
        if (!product->target || !text_equal(*binary, product->target->file))
            records_add(recipe, RECIPE_MODULE, *binary);
}

bool project_sweep_prepare(struct project *project, struct project_sweep *sweep, struct error *err)
{
    /* The program as the user's own tree has it. The points make their folders and their variants. */
    struct case_file plain = sweep->file;
    const char *folder = case_file_keyword(&plain, "WORKING_DIRECTORY");
    plain.variant = (struct strvec){0};
    plain.working_folder = folder && strchr(folder, '@') ? plain.binary_directory : plain.working_folder;
    AUTO_PROGRAMS programs = {0};
    AUTO_REQUEST request;
    request_init(&request);
    if (!tree_create(plain.work_folder, err) || !programs_find(project, &plain, &programs, err) ||
        !keywords_parse(sweep->plan.settings, &plain, &programs, NULL, &request, err) ||
        !kernel_code_check(&programs.shipped, request.backend, &programs.warnings, err))
        return false;
    struct sweep_building *building = &sweep->plan.building;
    if (building->for_each_point && !programs.own.target)
        return fail(err, ERROR_INPUT,
                    "%s is an imported target, which the project cannot build; remove DEFINITIONS and VARIANT",
                    plain.target);
    if (building->for_each_point && !sweep->plan.settings->launcher.count && !collect_check_machine(&request, err))
        return false;
    VECTOR_EACH (warning, &programs.warnings)
        message_warning("%s", *warning);
    provenance_learn_secrets(&programs.shipped);
    take_features(sweep, &request);
    make_recipe(sweep, &programs, &request);
    building->adds_lines = needs_lines_build(sweep, &programs.shipped, request.backend);
    if (building->for_each_point || building->adds_lines) {
        building->case_path = plain.path;
        building->tree_folder = project->tree.folder;
        struct source_stamps stamps = kept_build_stamps(project, &plain);
        building->stamp = stamps.all;
        sweep->code_stamp = stamps.code;
    }
    return true;
}

void project_sweep_check_sources(struct project *project, const struct project_sweep *sweep,
                                 struct sweep_result *result)
{
    if (sweep->plan.building.for_each_point &&
        !text_equal(kept_build_stamps(project, &sweep->file).code.hex, sweep->code_stamp.hex))
        *ARENA_PUSH(&result->arena, &result->warnings) =
            "the sources changed during the sweep, so its points may come from different code; run it again";
}

void project_sweep_release(struct project_sweep *sweep)
{
    space_release(&sweep->plan.space);
    records_release(&sweep->plan.recipe);
    strvec_release(&sweep->plan.features);
    case_file_release_commands(&sweep->spec.parameters);
    case_file_release_commands(&sweep->spec.tuned);
    strvec_release(&sweep->spec.used_names);
    case_file_release(&sweep->file);
}
