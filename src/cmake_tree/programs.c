#include "cmake_tree/programs.h"

#include "base/environment.h"
#include "base/message.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "cmake_tree/stage.h"
#include "cmake_tree/variant.h"
#include "collect/fingerprint.h"

#include <stdlib.h>
#include <string.h>

/* A name is looked up on the PATH, as a shell would, and then among the sources. */
static bool find_command(const struct case_file *file, char **out, struct error *err)
{
    const char *command = case_file_keyword(file, "COMMAND");
    AUTO_STRVEC environment = {0};
    records_get_all(&file->records, "ENVIRONMENT", &environment);
    const char *search_path = environment_get(&environment, "PATH");
    if (!strchr(command, '/'))
        *out = path_find_program(command, search_path ? search_path : getenv("PATH"));
    AUTO_FREE char *in_source = path_join(file->source_directory, command);
    if (!*out)
        *out = path_find_program(in_source, NULL);
    return *out || fail(err, ERROR_INPUT, "COMMAND %s is not an executable file%s; install it, or correct the name",
                        command, strchr(command, '/') ? "" : " on PATH");
}

static bool find_own(struct project *project, const struct case_file *file, struct product *out, struct error *err)
{
    product_init(out, &project->tree, file->target, &file->needs);
    if (!file->target)
        return find_command(file, &out->program, err);
    string_replace(&out->program, case_file_keyword(file, "program"));
    if (!out->target && (file->installed || file->variant.count))
        return fail(err, ERROR_INPUT, "%s is an imported target, which the project cannot build or install; remove %s",
                    file->target, file->installed ? "INSTALLED" : "VARIANT");
    return file->variant.count || path_is_file(out->program) ||
           fail(err, ERROR_INPUT, "%s does not exist; build the target %s first", out->program, file->target);
}

/* A project's own commands can copy over anything, and nothing but a look afterwards would tell. */
bool programs_build_nested(struct project *project, const struct case_file *file, struct programs *programs,
                           struct nested_tree *nested, const struct case_file *as_built, const char *log_name,
                           struct error *err)
{
    AUTO_STRVEC targets = {0};
    strvec_push(&targets, as_built->target);
    strvec_extend(&targets, &as_built->needs);
    AUTO_FREE char *log_path = path_join(file->work_folder, log_name);
    struct digest before = fingerprint_of_write_times(&programs->own.binaries);
    bool built = nested_build(&project->nested, nested, &targets, log_path, err);
    programs->own_was_replaced = !text_equal(before.hex, fingerprint_of_write_times(&programs->own.binaries).hex);
    if (!programs->own_was_replaced)
        return built;
    return fail(err, ERROR_ABORTED,
                "the program or one of its libraries changed in your own tree during the nested build. If a custom "
                "command copies there, make its path relative to CMAKE_BINARY_DIR; then delete %s and build again",
                programs->own.program);
}

static bool check_first_build(struct build_tree *tree, const struct programs *programs, struct error *err)
{
    const struct case_file *variant = &programs->variant_case;
    AUTO_FREE char *folder = xstrdup(tree->build_root);
    struct programs unbuilt = {.own = programs->own, .settings = &variant->settings, .working_folder = folder};
    product_init(&unbuilt.shipped, tree, variant->target, &variant->needs);
    bool passed = programs->first_build.check(&unbuilt, programs->first_build.context, err);
    product_release(&unbuilt.shipped);
    return passed;
}

/* The user's tree cannot tell when a variant is out of date, since it may compile other sources. So its own build is
 * asked each time. The variant may also give the target another name. */
static bool find_variant(struct project *project, const struct case_file *file, struct programs *out, struct error *err)
{
    struct nested_tree *nested = nested_find(&project->nested, &(struct nested_spec){.variables = &file->variant});
    if (!(project->variants_built ? nested_open : nested_configure)(&project->nested, nested, err))
        return false;
    AUTO_STRVEC names = {0};
    build_tree_list_cases(&nested->tree, &names);
    struct case_file *variant = &out->variant_case;
    if (!strvec_contains(&names, file->name) || !case_file_read(&nested->tree, file->name, variant, err) ||
        !variant->target || !build_tree_find(&nested->tree, variant->target))
        return fail(err, ERROR_INPUT,
                    "with the VARIANT values the project does not define this case; call msopprof_collect(%s) for "
                    "them too",
                    file->name);
    bool is_first = !project->variants_built && !path_exists(build_tree_find(&nested->tree, variant->target)->file);
    if (is_first && out->first_build.check && !check_first_build(&nested->tree, out, err))
        return false;
    if (is_first)
        message_note("building the variant of %s", variant->target);
    if (!project->variants_built && !programs_build_nested(project, file, out, nested, variant, "variant.log", err))
        return false;
    product_init(&out->shipped, &nested->tree, variant->target, &variant->needs);
    out->settings = &variant->settings;
    variant_check(nested, &out->own, &out->shipped, &out->warnings);
    return true;
}

static bool is_staged(const struct case_file *file, const struct programs *programs, const struct product *product)
{
    return file->installed || (file->setup.count && product->tree != programs->own.tree);
}

bool programs_stage(const struct case_file *file, const struct programs *programs, struct product *product,
                    const char *name, struct error *err)
{
    if (!is_staged(file, programs, product))
        return true;
    AUTO_FREE char *folder = path_join(file->work_folder, name);
    if (!file->installed)
        return stage_copy(product, folder, err);
    const char *directory = path_below(programs->own.tree->build_root, file->binary_directory);
    return stage_install(product, folder, directory ? directory : "", case_file_keyword(file, "COMPONENT"), err);
}

/* One that is missing elsewhere is more likely misspelt. */
static bool make_working_folder(const struct build_tree *tree, const char *folder, struct error *err)
{
    if (!folder || path_is_folder(folder))
        return true;
    AUTO_FREE char *build_root = path_resolve(NULL, tree->build_root);
    if (path_below(build_root, folder))
        return tree_create(folder, err) || fail_within(err, "WORKING_DIRECTORY");
    return fail(err, ERROR_INPUT,
                "the WORKING_DIRECTORY %s does not exist; correct it, or create it with file(MAKE_DIRECTORY)", folder);
}

bool programs_find(struct project *project, const struct case_file *file, struct programs *out, struct error *err)
{
    out->settings = &file->settings;
    if (!make_working_folder(&project->tree, file->working_folder, err))
        return false;
    if (!find_own(project, file, &out->own, err) ||
        !(file->variant.count ? find_variant(project, file, out, err) : find_own(project, file, &out->shipped, err)) ||
        !programs_stage(file, out, &out->shipped, "stage", err))
        return false;
    out->home_folder = path_parent(file->installed ? out->shipped.program : out->own.program);
    out->working_folder = xstrdup(file->working_folder ? file->working_folder : out->home_folder);
    return true;
}

bool programs_share_home(const struct case_file *file, const struct programs *programs, struct error *err)
{
    const struct product *const products[] = {&programs->shipped, &programs->lines};
    for (size_t i = file->installed ? 1 : 0; i < ARRAY_SIZE(products); i++)
        if (products[i]->tree && is_staged(file, programs, products[i]) &&
            !stage_mirror(programs->home_folder, products[i]->program, err))
            return false;
    return true;
}

void programs_release(struct programs *programs)
{
    product_release(&programs->own);
    product_release(&programs->shipped);
    product_release(&programs->lines);
    case_file_release(&programs->variant_case);
    free(programs->working_folder);
    free(programs->home_folder);
    free(programs->symbols_root);
    free(programs->lines_failure);
    strvec_release(&programs->warnings);
    *programs = (struct programs){0};
}
