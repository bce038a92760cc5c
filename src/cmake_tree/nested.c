#include "cmake_tree/nested.h"

#include "base/file.h"
#include "base/lock.h"
#include "base/message.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "cmake_tree/cache.h"
#include "cmake_tree/configured_environment.h"
#include "cmake_tree/guard.h"
#include "cmake_tree/nested_stamps.h"
#include "collect/fingerprint.h"

#include <stdlib.h>
#include <string.h>

/* It is taken away while a command runs in the tree, so a kill leaves none, and half-written files are never used. */
#define TOOLS_STAMP "tools.stamp"

char *nested_variable_name(const char *variable)
{
    return xstrndup(variable, strcspn(variable, ":="));
}

struct nested_tree *nested_find(struct nested_set *set, const struct nested_spec *spec)
{
    AUTO_HASHER hasher = {0};
    VECTOR_EACH (variable, spec->variables)
        hasher_add_text(&hasher, *variable);
    AUTO_STRBUF root = {0};
    strbuf_format(&root, "%s/nested/%s", set->parent->folder, spec->with_lines ? "lines" : "plain");
    if (spec->name)
        strbuf_format(&root, "-%s", spec->name);
    else if (spec->variables->count)
        strbuf_format(&root, "-%.12s", hasher_finish(&hasher).hex);

    VECTOR_EACH (nested, &set->trees)
        if (text_equal((*nested)->root, root.data))
            return *nested;
    struct nested_tree *nested = xcalloc(1, sizeof(*nested));
    nested->root = strbuf_detach(&root);
    nested->source_root = set->parent->source_root;
    strvec_extend(&nested->variables, spec->variables);
    nested->with_lines = spec->with_lines;
    *VECTOR_PUSH(&set->trees) = nested;
    return nested;
}

static bool open_tree(const struct build_tree *parent, const char *root, struct build_tree *out, struct error *err)
{
    /* With several configurations, the private folder has one more level. */
    const char *level = text_equal(path_name(parent->folder), BUILD_TREE_FOLDER) ? "." : path_name(parent->folder);
    AUTO_FREE char *folder = xasprintf("%s/%s/%s", root, BUILD_TREE_FOLDER, level);
    build_tree_release(out);
    if (build_tree_open(folder, out, err))
        return true;
    build_tree_release(out);
    return fail(err, ERROR_INPUT, "the project calls msopprof_collect() nowhere when it is configured as in %s", root);
}

bool nested_open(const struct nested_set *set, struct nested_tree *nested, struct error *err)
{
    return nested->tree.folder || open_tree(set->parent, nested->root, &nested->tree, err);
}

static bool lock_tree(const struct nested_tree *nested, struct lock *lock, struct error *err)
{
    AUTO_FREE char *path = xasprintf("%s.lock", nested->root);
    return tree_create_parent(path, err) && lock_acquire(lock, path, LOCK_MODE_EXCLUSIVE, "the nested tree", err);
}

/* A variant may choose compilers of its own. */
static bool stamp_tools(const struct nested_set *set, const struct nested_tree *nested, struct digest *out,
                        struct error *err)
{
    AUTO(build_tree_release) struct build_tree tree = {0};
    AUTO_HASHER hasher = {0};
    struct error ignored;
    if (!nested_stamps_add_tools(&hasher, set->parent, set->memory, err) ||
        (open_tree(set->parent, nested->root, &tree, &ignored) &&
         !nested_stamps_add_tools(&hasher, &tree, set->memory, err)))
        return false;
    *out = hasher_finish(&hasher);
    return true;
}

static bool report_undone(const struct nested_tree *nested, const struct strvec *undone, const char *what,
                          struct error *err)
{
    static const char *const never_compiled[] = {"compile_commands.json", "CMakeUserPresets.json", "*.log", NULL};
    if (!undone->count)
        return true;
    const char *name = undone->items[0];
    bool matters = false;
    VECTOR_EACH (file, undone)
        if (!matters && !text_matches_any(path_name(*file), never_compiled)) {
            name = *file;
            matters = true;
        }
    AUTO_FREE char *others = undone->count > 1 ? xasprintf(" and %zu more", undone->count - 1) : xstrdup("");
    if (matters && nested->variables.count)
        return fail(err, ERROR_INPUT,
                    "%s the VARIANT writes %s%s into your sources, which your own build shares. That was undone; "
                    "generate such files below CMAKE_BINARY_DIR\nWhat it wrote is in %s/" GUARD_KEPT_FOLDER,
                    what, name, others, nested->root);
    message_warning("%s the nested tree wrote %s%s into your sources. That was undone; what it wrote is in "
                    "%s/" GUARD_KEPT_FOLDER,
                    what, name, others, nested->root);
    return true;
}

typedef bool (*guarded_command)(const struct guard *guard, const struct step *step, struct error *err);

/* `what` is "configuring" or "building". A command that fails or is asked to stop leaves no broken file. */
static bool run_guarded(const struct nested_set *set, const struct nested_tree *nested, guarded_command run,
                        const struct step *step, const char *what, struct error *err)
{
    AUTO_FREE char *stamp_path = path_join(nested->root, TOOLS_STAMP);
    AUTO_STRVEC undone = {0};
    struct digest tools;
    if (!stamp_tools(set, nested, &tools, err) || !tree_remove(stamp_path, err))
        return false;
    bool succeeded = run(&(struct guard){set->parent, nested->source_root, nested->root, &undone}, step, err);
    if (!succeeded && err->kind == ERROR_INTERRUPTED && undone.count)
        return false;
    return report_undone(nested, &undone, what, err) && (!succeeded || stamp_tools(set, nested, &tools, err)) &&
           fingerprint_save(stamp_path, &tools, err) && succeeded;
}

/* Starting from a new cache also drops the entries that the parent no longer has. The objects stay. */
static bool write_cache(const struct nested_tree *nested, const struct strbuf *cache, struct error *err)
{
    AUTO_FREE char *path = path_join(nested->root, "CMakeCache.txt");
    AUTO_WRITER writer = {0};
    if (!file_writer_open(&writer, path, 0600, err))
        return false;
    fputs(strbuf_text(cache), writer.stream);
    return file_writer_commit(&writer, err);
}

static bool run_configure(const struct nested_set *set, const struct nested_tree *nested, struct error *err)
{
    const struct build_tree *parent = set->parent;
    AUTO_STRVEC argv = {0};
    strvec_push_all(&argv, parent->cmake, "-S", nested->source_root, "-B", nested->root, "-G", parent->generator, NULL);
    VECTOR_EACH (variable, &nested->variables) {
        /* CMake says that a variable was not used only if the cache did not have that value yet. */
        AUTO_FREE char *name = nested_variable_name(*variable);
        strvec_format(&argv, "-U%s", name);
        strvec_format(&argv, "-D%s", *variable);
    }
    strvec_format(&argv, "-D_MSOPPROF_NESTED=%s", nested->with_lines ? "lines" : "plain");
    /* For projects that strip in a POST_BUILD command. */
    if (nested->with_lines)
        strvec_push(&argv, "-DCMAKE_STRIP=true");
    AUTO_STRVEC environment = {0};
    configured_environment_for_configure(parent, &environment);
    AUTO_FREE char *log_path = path_join(nested->root, NESTED_CONFIGURE_LOG);
    const struct step step = {
        .title = "configuring the nested tree", .argv = &argv, .environment = &environment, .log_path = log_path};
    message_note("configuring a nested tree in %s", nested->root);
    return nested_stamps_ask_inputs(nested->root, err) &&
           run_guarded(set, nested, guard_configure, &step, "configuring", err);
}

static bool discard_if_unsound(const struct nested_set *set, const struct nested_tree *nested, struct error *err)
{
    AUTO_FREE char *path = path_join(nested->root, TOOLS_STAMP);
    struct digest tools;
    return stamp_tools(set, nested, &tools, err) &&
           (fingerprint_is_saved(path, &tools) || (tree_remove(nested->root, err) && tree_create(nested->root, err)));
}

/* The tree must be locked. It is never left to configure itself while it builds, which nothing would guard. */
static bool configure(const struct nested_set *set, const struct nested_tree *nested, struct error *err)
{
    AUTO_STRBUF cache = {0};
    if (!cache_copy(set->parent, nested->root, &cache, err) || !discard_if_unsound(set, nested, err))
        return false;
    AUTO_FREE char *cache_stamp_path = path_join(nested->root, "cache.stamp");
    AUTO_FREE char *inputs_stamp_path = path_join(nested->root, "inputs.stamp");
    AUTO_HASHER hasher = {0};
    hasher_add_text(&hasher, strbuf_text(&cache));
    fingerprint_add_texts(&hasher, &nested->variables);
    struct digest cache_stamp = hasher_finish(&hasher);
    struct digest inputs_stamp = nested_stamps_of_inputs(set->parent, nested->source_root, nested->root);
    bool same_cache = fingerprint_is_saved(cache_stamp_path, &cache_stamp);
    if (same_cache && fingerprint_is_saved(inputs_stamp_path, &inputs_stamp))
        return true;
    if (!tree_remove(cache_stamp_path, err) || !(same_cache || write_cache(nested, &cache, err)) ||
        !run_configure(set, nested, err))
        return false;
    inputs_stamp = nested_stamps_of_inputs(set->parent, nested->source_root, nested->root);
    return fingerprint_save(inputs_stamp_path, &inputs_stamp, err) &&
           fingerprint_save(cache_stamp_path, &cache_stamp, err);
}

bool nested_configure(const struct nested_set *set, struct nested_tree *nested, struct error *err)
{
    AUTO_LOCK lock = {0};
    if (!nested->configured && lock_tree(nested, &lock, &nested->failure) && configure(set, nested, &nested->failure))
        open_tree(set->parent, nested->root, &nested->tree, &nested->failure);
    nested->configured = true;
    if (nested->failure.kind)
        *err = nested->failure;
    return !nested->failure.kind;
}

bool nested_build(const struct nested_set *set, struct nested_tree *nested, const struct strvec *targets,
                  const char *log_path, struct error *err)
{
    AUTO_STRVEC wanted = {0};
    VECTOR_EACH (name, targets) {
        const struct build_target *target = build_tree_find(&nested->tree, *name);
        if (target && !text_equal(target->type, "INTERFACE_LIBRARY") && !strvec_contains(&nested->built, *name))
            strvec_push_unique(&wanted, *name);
    }
    if (!wanted.count)
        return true;
    AUTO_STRVEC argv = {0};
    strvec_push_all(&argv, nested->tree.cmake, "--build", nested->root, NULL);
    if (nested->tree.configuration)
        strvec_push_all(&argv, "--config", nested->tree.configuration, NULL);
    strvec_push(&argv, "--target");
    strvec_extend(&argv, &wanted);
    AUTO_STRVEC environment = {0};
    configured_environment_for_build(set->parent, &environment);
    const struct step step = {
        .title = "the nested build", .argv = &argv, .environment = &environment, .log_path = log_path};
    AUTO_LOCK lock = {0};
    AUTO_FREE char *stamp_path = path_join(nested->root, TOOLS_STAMP);
    if (!lock_tree(nested, &lock, err))
        return false;
    /* Another case's build, here or in another process, may have left the tree unsound since it was configured. */
    if (!path_exists(stamp_path)) {
        strvec_release(&nested->built);
        if (!configure(set, nested, err))
            return false;
    }
    if (!run_guarded(set, nested, guard_build, &step, "building", err))
        return false;
    strvec_extend(&nested->built, &wanted);
    return true;
}

void nested_set_release(struct nested_set *set)
{
    VECTOR_EACH (slot, &set->trees) {
        struct nested_tree *nested = *slot;
        free(nested->root);
        strvec_release(&nested->variables);
        strvec_release(&nested->built);
        build_tree_release(&nested->tree);
        free(nested);
    }
    free(set->trees.items);
    *set = (struct nested_set){0};
}
