#include "cmake_tree/programs.h"

#include "base/environment.h"
#include "base/json.h"
#include "base/message.h"
#include "base/path.h"
#include "base/text.h"
#include "cmake_tree/same_code.h"
#include "cmake_tree/stage.h"
#include "cmake_tree/symbols.h"
#include "collect/fingerprint.h"

#include <stdlib.h>
#include <string.h>

#define LINES_STATE "lines.json"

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
static bool build_guarded(const struct case_file *file, const struct programs *programs, struct nested_tree *nested,
                          const struct case_file *as_built, const char *log_name, struct error *err)
{
    AUTO_STRVEC targets = {0};
    strvec_push(&targets, as_built->target);
    strvec_extend(&targets, &as_built->needs);
    AUTO_FREE char *log_path = path_join(file->work_folder, log_name);
    struct digest before = fingerprint_of_write_times(&programs->own.binaries);
    if (!nested_build(nested, &targets, log_path, err))
        return false;
    return text_equal(before.hex, fingerprint_of_write_times(&programs->own.binaries).hex) ||
           fail(err, ERROR_ABORTED,
                "the program or one of its libraries changed in your own tree during the nested build. If a custom "
                "command copies there, make its path relative to CMAKE_BINARY_DIR; then delete %s and build again",
                programs->own.program);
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
    if (!project->variants_built && !path_exists(build_tree_find(&nested->tree, variant->target)->file))
        message_note("building the variant of %s", variant->target);
    if (!project->variants_built && !build_guarded(file, out, nested, variant, "variant.log", err))
        return false;
    product_init(&out->shipped, &nested->tree, variant->target, &variant->needs);
    out->settings = &variant->settings;
    return true;
}

static bool is_staged(const struct case_file *file, const struct programs *programs, const struct product *product)
{
    return file->installed || (file->setup.count && product->tree != programs->own.tree);
}

static bool stage(const struct case_file *file, const struct programs *programs, struct product *product,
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

bool programs_find(struct project *project, const struct case_file *file, struct programs *out, struct error *err)
{
    out->settings = &file->settings;
    if (file->working_folder && !path_is_folder(file->working_folder))
        return fail(err, ERROR_INPUT,
                    "the WORKING_DIRECTORY %s does not exist; correct it, or create it with file(MAKE_DIRECTORY)",
                    file->working_folder);
    if (!find_own(project, file, &out->own, err) ||
        !(file->variant.count ? find_variant(project, file, out, err) : find_own(project, file, &out->shipped, err)) ||
        !stage(file, out, &out->shipped, "stage", err))
        return false;
    out->home_folder = path_parent(file->installed ? out->shipped.program : out->own.program);
    out->working_folder = xstrdup(file->working_folder ? file->working_folder : out->home_folder);
    return true;
}

static struct nested_tree *find_lines_tree(struct project *project, const struct case_file *file)
{
    return nested_find(&project->nested, &(struct nested_spec){.variables = &file->variant, .with_lines = true});
}

static struct digest lines_stamp(const struct programs *programs, const struct nested_tree *nested,
                                 const struct backend *backend)
{
    AUTO_HASHER hasher = {0};
    hasher_add_text(&hasher, nested->root);
    hasher_add_text(&hasher, backend->name);
    hasher_add_text(&hasher, fingerprint_of_write_times(&programs->shipped.binaries).hex);
    return hasher_finish(&hasher);
}

static json_t *read_current_state(struct project *project, const struct case_file *file,
                                  const struct programs *programs, const struct backend *backend)
{
    struct nested_tree *nested = find_lines_tree(project, file);
    AUTO_FREE char *path = path_join(file->work_folder, LINES_STATE);
    json_auto_t *state = NULL;
    struct error ignored;
    if (!json_read_file(path, &state, &ignored) ||
        !text_equal(json_get_text(state, "stamp"), lines_stamp(programs, nested, backend).hex) ||
        !nested_open(&project->nested, nested, &ignored))
        return NULL;
    const struct build_target *target = build_tree_find(&nested->tree, programs->shipped.target->name);
    return target && target->file && path_is_file(target->file) ? STEAL(&state) : NULL;
}

bool programs_lines_are_current(struct project *project, const struct case_file *file, const struct programs *programs,
                                const struct backend *backend)
{
    json_auto_t *state = read_current_state(project, file, programs, backend);
    return state != NULL;
}

static bool build_lines(struct project *project, const struct case_file *file, const struct case_file *as_built,
                        struct programs *programs, const struct backend *backend, struct error *err)
{
    struct nested_tree *nested = find_lines_tree(project, file);
    struct digest stamp = lines_stamp(programs, nested, backend);
    if (!nested_configure(&project->nested, nested, err))
        return false;
    if (!build_tree_find(&nested->tree, as_built->target))
        return fail(err, ERROR_ABORTED,
                    "configured again in %s, the project has no case for %s; use DEBUG_INFO in-place or off",
                    nested->root, as_built->target);
    if (!strvec_contains(&nested->built, as_built->target))
        message_note("building %s again, with line tables", as_built->target);
    if (!build_guarded(file, programs, nested, as_built, "lines.log", err))
        return false;
    product_init(&programs->lines, &nested->tree, as_built->target, &as_built->needs);

    enum same_code same = same_code_check(&programs->shipped, &programs->lines, backend->build->device_sections);
    AUTO_FREE char *symbols = path_join(file->work_folder, "symbols");
    if (!backend->build->device_sections && !symbols_lend(&programs->shipped, &programs->lines, symbols, err))
        return false;
    programs->code_match = same == SAME_CODE_YES  ? CODE_MATCH_SAME
                           : same == SAME_CODE_NO ? CODE_MATCH_DIFFERENT
                                                  : CODE_MATCH_UNKNOWN;
    AUTO_FREE char *path = path_join(file->work_folder, LINES_STATE);
    json_auto_t *state = json_pack("{ss si}", "stamp", stamp.hex, "code_match", (int)programs->code_match);
    return json_write_file(path, state, err);
}

bool programs_add_lines(struct project *project, const struct case_file *file, struct programs *programs,
                        const struct backend *backend, struct error *err)
{
    const struct case_file *as_built = file->variant.count ? &programs->variant_case : file;
    json_auto_t *state = read_current_state(project, file, programs, backend);
    if (state) {
        product_init(&programs->lines, &find_lines_tree(project, file)->tree, as_built->target, &as_built->needs);
        programs->code_match = (enum code_match)json_get_long(state, "code_match", CODE_MATCH_UNKNOWN);
    } else if (!build_lines(project, file, as_built, programs, backend, err)) {
        return false;
    }
    AUTO_FREE char *symbols = path_join(file->work_folder, "symbols");
    string_replace(&programs->symbols_root, path_is_folder(symbols) ? symbols : NULL);
    return stage(file, programs, &programs->lines, "stage-lines", err);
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
    *programs = (struct programs){0};
}
