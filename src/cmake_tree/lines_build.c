#include "cmake_tree/lines_build.h"

#include "base/json.h"
#include "base/message.h"
#include "base/path.h"
#include "base/text.h"
#include "cmake_tree/symbols.h"
#include "collect/fingerprint.h"

#include <string.h>

#define STATE_FILE "lines.json"
#define SYMBOLS_FOLDER "symbols"

static struct nested_tree *find_tree(struct project *project, const struct case_file *file)
{
    return nested_find(&project->nested, &(struct nested_spec){.variables = &file->variant, .with_lines = true});
}

static const struct case_file *as_built(const struct case_file *file, const struct programs *programs)
{
    return file->variant.count ? &programs->variant_case : file;
}

static struct digest stamp_of(const struct programs *programs, const struct nested_tree *nested,
                              const struct backend *backend)
{
    AUTO_HASHER hasher = {0};
    hasher_add_text(&hasher, nested->root);
    hasher_add_text(&hasher, backend->name);
    hasher_add_text(&hasher, fingerprint_of_write_times(&programs->shipped.binaries).hex);
    return hasher_finish(&hasher);
}

static void forget(struct programs *programs)
{
    product_release(&programs->lines);
    string_replace(&programs->lines_failure, NULL);
    string_replace(&programs->symbols_root, NULL);
}

/* One line for the Source block: the failure's own first, and the first of its log that tells of an error. */
static void note_failure(struct programs *programs, const struct error *why)
{
    AUTO_STRVEC lines = {0};
    strvec_split(&lines, why->message, "\n");
    AUTO_STRBUF reason = {0};
    strbuf_format(&reason, "the program could not be built with line tables: %s", lines.count ? lines.items[0] : "");
    size_t at = 2;
    while (at < lines.count && !text_matches(lines.items[at], "*[Ee]rror[: ]*"))
        at++;
    if (at < lines.count) {
        /* CMake gives the place on one line and the cause on the next. */
        const char *error = text_trim(lines.items[at]);
        const char *cause = text_ends_with(error, ":") && at + 1 < lines.count ? text_trim(lines.items[at + 1]) : "";
        strbuf_format(&reason, " (%.300s%s%.200s)", error, *cause ? " " : "", cause);
    }
    forget(programs);
    programs->lines_failure = strbuf_detach(&reason);
}

static bool make_ready(const struct case_file *file, struct programs *programs, struct error *err)
{
    AUTO_FREE char *symbols = path_join(file->work_folder, SYMBOLS_FOLDER);
    string_replace(&programs->symbols_root, path_is_folder(symbols) ? symbols : NULL);
    return programs_stage(file, programs, &programs->lines, "stage-lines", err);
}

static bool take_failure(struct programs *programs, const struct error *why, struct error *err)
{
    if (why->kind == ERROR_INTERRUPTED || programs->own_was_replaced) {
        *err = *why;
        return false;
    }
    if (strchr(why->message, '\n'))
        message_warning("%s", why->message);
    note_failure(programs, why);
    return true;
}

bool lines_build_recall(struct project *project, const struct case_file *file, struct programs *programs,
                        const struct backend *backend, struct error *err)
{
    struct nested_tree *nested = find_tree(project, file);
    AUTO_FREE char *path = path_join(file->work_folder, STATE_FILE);
    json_auto_t *state = NULL;
    struct error why = {0};
    if (!json_read_file(path, &state, &why) ||
        !text_equal(json_get_text(state, "stamp"), stamp_of(programs, nested, backend).hex))
        return true;
    programs->lines_failure = json_get_bytes(state, "failure");
    if (programs->lines_failure || !nested_open(&project->nested, nested, &why))
        return true;
    const struct case_file *built = as_built(file, programs);
    const struct build_target *target = build_tree_find(&nested->tree, built->target);
    if (!target || !target->file || !path_is_file(target->file))
        return true;
    product_locate(&programs->lines, &nested->tree, built->target, &built->needs);
    programs->same_code = (enum same_code)json_get_long(state, "code_match", SAME_CODE_UNKNOWN);
    return make_ready(file, programs, &why) || take_failure(programs, &why, err);
}

static bool build(struct project *project, const struct case_file *file, struct programs *programs,
                  const struct backend *backend, struct error *err)
{
    struct nested_tree *nested = find_tree(project, file);
    const struct case_file *built = as_built(file, programs);
    if (!nested_configure(&project->nested, nested, err))
        return false;
    if (!build_tree_find(&nested->tree, built->target))
        return fail(err, ERROR_ABORTED,
                    "configured again in %s, the project has no case for %s; use DEBUG_INFO in-place or off",
                    nested->root, built->target);
    if (!strvec_contains(&nested->built, built->target))
        message_note("building %s again, with line tables", built->target);
    if (!programs_build_nested(project, file, programs, nested, built, "lines.log", err))
        return false;
    product_init(&programs->lines, &nested->tree, built->target, &built->needs);
    const char *const *device_sections = backend->build->device_sections;
    programs->same_code = same_code_check(&programs->shipped, &programs->lines, device_sections);
    AUTO_FREE char *symbols = path_join(file->work_folder, SYMBOLS_FOLDER);
    return (device_sections || symbols_lend(&programs->shipped, &programs->lines, symbols, err)) &&
           make_ready(file, programs, err);
}

bool lines_build_update(struct project *project, const struct case_file *file, struct programs *programs,
                        const struct backend *backend, struct error *err)
{
    struct digest stamp = stamp_of(programs, find_tree(project, file), backend);
    struct error why = {0};
    forget(programs);
    if (!build(project, file, programs, backend, &why) && !take_failure(programs, &why, err))
        return false;
    AUTO_FREE char *path = path_join(file->work_folder, STATE_FILE);
    json_auto_t *state = json_pack("{ss si so}", "stamp", stamp.hex, "code_match", (int)programs->same_code, "failure",
                                   json_text(programs->lines_failure));
    return json_write_file(path, state, err);
}
