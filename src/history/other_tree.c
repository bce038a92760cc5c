#include "history/other_tree.h"

#include "backend/backend.h"
#include "base/file.h"
#include "base/message.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "cmake_tree/cache.h"
#include "cmake_tree/configured_environment.h"
#include "cmake_tree/nested_stamps.h"
#include "collect/fingerprint.h"
#include "history/checkout.h"
#include "history/defaults.h"

#include <stdlib.h>
#include <string.h>

/* It is taken away while a command runs in the tree, so a kill leaves none, and half-written files are never used. */
#define TOOLS_STAMP "tools.stamp"
#define USER_INCLUDE "CMAKE_PROJECT_INCLUDE:"

void other_tree_init(struct other_tree *tree, struct project *ours, const struct repository *repository,
                     const char *purpose)
{
    *tree = (struct other_tree){.ours = ours, .repository = repository};
    tree->folder = xasprintf("%s/nested/%s", ours->tree.folder, purpose);
    tree->copy = path_join(tree->folder, "source");
    tree->build_root = path_join(tree->folder, "build");
}

struct moving other_tree_moving(const struct other_tree *tree)
{
    return (struct moving){tree->repository, &tree->ours->tree, tree->copy, tree->build_root};
}

char *other_tree_own_case(const struct other_tree *tree, const char *name)
{
    return xasprintf("%s/cases/%s.case", tree->folder, name);
}

static bool stamp_tools(const struct other_tree *tree, struct digest *out, struct error *err)
{
    AUTO_HASHER hasher = {0};
    if (!nested_stamps_add_tools(&hasher, &tree->ours->tree, &tree->ours->provenance, err))
        return false;
    *out = hasher_finish(&hasher);
    return true;
}

static bool mark_sound(const struct other_tree *tree, bool is_sound, struct error *err)
{
    AUTO_FREE char *path = path_join(tree->folder, TOOLS_STAMP);
    struct digest tools;
    return is_sound ? stamp_tools(tree, &tools, err) && fingerprint_save(path, &tools, err) : tree_remove(path, err);
}

static bool lock_and_check(struct other_tree *tree, struct error *err)
{
    AUTO_FREE char *lock_path = xasprintf("%s.lock", tree->folder);
    AUTO_FREE char *stamp_path = path_join(tree->folder, TOOLS_STAMP);
    struct digest tools;
    if (!tree->lock.held &&
        !(tree_create_parent(lock_path, err) &&
          lock_acquire(&tree->lock, lock_path, LOCK_MODE_EXCLUSIVE, "the other commit's tree", err)))
        return false;
    return stamp_tools(tree, &tools, err) && (fingerprint_is_saved(stamp_path, &tools) ||
                                              (tree_remove(tree->folder, err) && tree_create(tree->build_root, err)));
}

/* Another commit may ask for other versions of what the user's tree has downloaded. */
static bool is_of_download(const struct other_tree *tree, const char *line)
{
    AUTO_FREE char *setting = xasprintf("%.*s%s", (int)strcspn(line, ":"), line, line + strcspn(line, "="));
    return text_starts_with(line, "FETCHCONTENT_BASE_DIR:") ||
           (text_starts_with(line, "FETCHCONTENT_SOURCE_DIR_") && !strstr(line, "_DIR_MSOPPROF") &&
            (!strvec_contains(&tree->ours->cache, setting) || strstr(line, tree->ours->tree.build_root)));
}

static void add_cache_line(const struct other_tree *tree, const char *line, struct strbuf *out)
{
    const struct moving moving = other_tree_moving(tree);
    bool is_ours =
        text_starts_with(line, "MsOpProfCollect_DIR:") || text_ends_with(line, "/msopprof-collect/auto.cmake");
    AUTO_FREE char *moved = is_ours ? xstrdup(line) : moving_apply(&moving, line, MOVE_SOURCES);
    if (!is_of_download(tree, line))
        strbuf_format(out, "%s%s\n", text_starts_with(line, USER_INCLUDE) ? "_MSOPPROF_" : "", moved);
}

static void add_argument(struct strbuf *out, const char *text)
{
    strbuf_add(out, " \"");
    for (; text && *text; text++)
        strbuf_format(out, strchr("\\\"$", *text) ? "\\%c" : "%c", *text);
    strbuf_add_char(out, '"');
}

static bool add_case(const struct build_tree *ours, const char *name, struct strbuf *out, struct error *err)
{
    AUTO_CASE_FILE file = {0};
    if (!case_file_read(ours, name, &file, err))
        return false;
    AUTO_FREE char *needs = strvec_join(&file.needs, ";");
    strbuf_add(out, "_msopprof_lend_case(");
    add_argument(out, name);
    add_argument(out, file.target);
    add_argument(out, case_file_keyword(&file, "DEBUG_INFO"));
    add_argument(out, needs);
    strbuf_add(out, ")\n");
    return true;
}

/* The script that CMake reads after each project(). */
static bool make_script(const struct build_tree *ours, struct strbuf *out, struct error *err)
{
    AUTO_FREE char *self = path_of_self();
    AUTO_FREE char *module = path_join(ours->scripts_folder, "../OtherCommit.cmake");
    AUTO_FREE char *resolved = path_resolve(NULL, module);
    strbuf_add(out, "if(_MSOPPROF_CMAKE_PROJECT_INCLUDE)\n  include(\"${_MSOPPROF_CMAKE_PROJECT_INCLUDE}\")\nendif()\n"
                    "include_guard(GLOBAL)\ninclude(");
    add_argument(out, resolved);
    strbuf_add(out, ")\n_msopprof_lend_package(");
    add_argument(out, self);
    for (const struct backend *const *backend = backends; *backend; backend++)
        add_argument(out, (*backend)->name);
    strbuf_add(out, ")\n");
    AUTO_STRVEC names = {0};
    build_tree_list_cases(ours, &names);
    VECTOR_EACH (name, &names)
        if (!add_case(ours, *name, out, err))
            return false;
    return true;
}

/* The copy must hold the commit. Appends the variables that are left to its own defaults. */
static bool compare_defaults(struct other_tree *tree, const struct strvec *tracked, const struct defaults *ours,
                             struct strvec *left_out, struct error *err)
{
    AUTO_STRVEC files = {0};
    AUTO_STRVEC changes = {0};
    AUTO_DEFAULTS theirs = {0};
    /* The copy's own list leaves out its submodules. */
    strvec_extend(&files, tracked);
    if (!git_list_files(tree->copy, &files, err))
        return false;
    defaults_read(tree->copy, &files, &theirs);
    defaults_compare(ours, &theirs, &tree->ours->cache, left_out, &changes);
    VECTOR_EACH (change, &changes) {
        if (!strvec_contains(&tree->told, *change))
            message_warning("%s", *change);
        strvec_push_unique(&tree->told, *change);
    }
    return true;
}

/* Each commit starts from the user's cache alone, whatever the one before it added. */
static bool write_inputs(const struct other_tree *tree, const struct strbuf *cache, const struct strvec *left_out,
                         const struct strbuf *script, struct error *err)
{
    AUTO_FREE char *script_path = path_join(tree->folder, "cases.cmake");
    AUTO_FREE char *cache_path = path_join(tree->build_root, "CMakeCache.txt");
    AUTO_STRVEC lines = {0};
    AUTO_STRBUF moved = {0};
    strvec_split(&lines, strbuf_text(cache), "\n");
    VECTOR_EACH (line, &lines) {
        AUTO_FREE char *name = nested_variable_name(*line);
        if (!strvec_contains(left_out, name))
            add_cache_line(tree, *line, &moved);
    }
    strbuf_format(&moved, USER_INCLUDE "FILEPATH=%s\n", script_path);
    AUTO_WRITER writer = {0};
    if (!file_write(script_path, script->data, script->length, err) ||
        !file_writer_open(&writer, cache_path, 0600, err))
        return false;
    fputs(moved.data, writer.stream);
    /* Its own nested trees are configured in the user's environment too. */
    AUTO_FREE char *ours = path_join(tree->ours->tree.build_root, BUILD_TREE_FOLDER "/environment");
    AUTO_FREE char *theirs = path_join(tree->build_root, BUILD_TREE_FOLDER "/environment");
    return file_writer_commit(&writer, err) &&
           (!path_exists(ours) || (tree_create_parent(theirs, err) && file_link(ours, theirs, err)));
}

static bool run_cmake(const struct other_tree *tree, const struct strvec *argv, bool configures, struct error *err)
{
    AUTO_STRVEC environment = {0};
    (configures ? configured_environment_for_configure : configured_environment_for_build)(&tree->ours->tree,
                                                                                           &environment);
    git_leave_repository(&environment);
    AUTO_FREE char *log_path = path_join(tree->folder, configures ? "configure.log" : "build.log");
    AUTO_FREE char *title = xasprintf("%s %.10s", configures ? "configuring" : "building", tree->commit);
    const struct step step = {.title = title, .argv = argv, .environment = &environment, .log_path = log_path};
    if (!mark_sound(tree, false, err))
        return false;
    bool done = step_run(&step, err);
    return (done || err->kind != ERROR_INTERRUPTED) && mark_sound(tree, true, err) && done;
}

bool other_tree_join(struct other_tree *tree, struct error *err)
{
    /* With several configurations, the private folder has one more level. */
    const char *level = path_name(tree->ours->tree.folder);
    bool is_single = text_equal(level, BUILD_TREE_FOLDER);
    AUTO_FREE char *folder =
        xasprintf("%s/" BUILD_TREE_FOLDER "%s%s", tree->build_root, is_single ? "" : "/", is_single ? "" : level);
    project_release(&tree->project);
    tree->project = (struct project){.variants_built = tree->ours->variants_built};
    return project_open(folder, &tree->project, err);
}

static bool keep_own_cases(const struct other_tree *tree, struct error *err)
{
    AUTO_STRVEC names = {0};
    build_tree_list_cases(&tree->project.tree, &names);
    VECTOR_EACH (name, &names) {
        AUTO_FREE char *written = xasprintf("%s/%s.case", tree->project.tree.folder, *name);
        AUTO_FREE char *kept = other_tree_own_case(tree, *name);
        if (!tree_create_parent(kept, err) || !file_copy(written, kept, err))
            return false;
    }
    return true;
}

static bool configure(struct other_tree *tree, struct error *err)
{
    const struct build_tree *ours = &tree->ours->tree;
    AUTO_FREE char *source_root =
        *tree->repository->prefix ? path_join(tree->copy, tree->repository->prefix) : xstrdup(tree->copy);
    AUTO_STRVEC argv = {0};
    strvec_push_all(&argv, ours->cmake, "-S", source_root, "-B", tree->build_root, "-G", ours->generator,
                    "-D_MSOPPROF_NESTED=plain", "--no-warn-unused-cli", "-Wno-dev", NULL);
    return run_cmake(tree, &argv, true, err) && other_tree_join(tree, err) && keep_own_cases(tree, err);
}

/* A project may read it, so the other side must follow when the user configures in another. */
static void add_environment(const struct build_tree *ours, struct hasher *hasher)
{
    AUTO_FREE char *path = path_join(ours->build_root, BUILD_TREE_FOLDER "/environment");
    struct digest digest;
    struct error absent;
    if (hash_file(path, &digest, &absent))
        hasher_add_text(hasher, digest.hex);
}

bool other_tree_enter(struct other_tree *tree, const char *commit, struct error *err)
{
    AUTO_STRBUF cache = {0};
    AUTO_STRBUF script = {0};
    AUTO_STRVEC tracked = {0};
    AUTO_STRVEC left_out = {0};
    AUTO_DEFAULTS defaults = {0};
    strvec_release(&tree->built);
    string_replace(&tree->commit, commit);
    if (!lock_and_check(tree, err) || !cache_copy(&tree->ours->tree, tree->build_root, &cache, err) ||
        !make_script(&tree->ours->tree, &script, err) || !git_list_files(tree->repository->top, &tracked, err))
        return false;
    defaults_read(tree->repository->top, &tracked, &defaults);
    AUTO_HASHER hasher = {0};
    hasher_add_text(&hasher, commit);
    hasher_add_text(&hasher, cache.data);
    hasher_add_text(&hasher, script.data);
    add_environment(&tree->ours->tree, &hasher);
    fingerprint_add_texts(&hasher, &defaults.plain);
    fingerprint_add_texts(&hasher, &defaults.forced);
    struct digest stamp = hasher_finish(&hasher);
    AUTO_FREE char *stamp_path = path_join(tree->folder, "commit.stamp");
    if (fingerprint_is_saved(stamp_path, &stamp))
        return compare_defaults(tree, &tracked, &defaults, &left_out, err) && other_tree_join(tree, err);
    message_note("configuring %.10s in a private copy", commit);
    return tree_remove(stamp_path, err) && mark_sound(tree, false, err) &&
           checkout_update(tree->repository, commit, tree->copy, err) &&
           compare_defaults(tree, &tracked, &defaults, &left_out, err) &&
           write_inputs(tree, &cache, &left_out, &script, err) && configure(tree, err) &&
           fingerprint_save(stamp_path, &stamp, err);
}

bool other_tree_build(struct other_tree *tree, const struct strvec *targets, struct error *err)
{
    const struct build_tree *theirs = &tree->project.tree;
    AUTO_STRVEC wanted = {0};
    VECTOR_EACH (name, targets) {
        const struct build_target *target = build_tree_find(theirs, *name);
        if (target && !text_equal(target->type, "INTERFACE_LIBRARY") && !strvec_contains(&tree->built, *name))
            strvec_push_unique(&wanted, *name);
    }
    AUTO_STRVEC argv = {0};
    strvec_push_all(&argv, theirs->cmake, "--build", tree->build_root, NULL);
    if (theirs->configuration)
        strvec_push_all(&argv, "--config", theirs->configuration, NULL);
    strvec_push(&argv, "--target");
    strvec_extend(&argv, &wanted);
    if (wanted.count && !run_cmake(tree, &argv, false, err))
        return false;
    strvec_extend(&tree->built, &wanted);
    return true;
}

void other_tree_release(struct other_tree *tree)
{
    project_release(&tree->project);
    lock_release(&tree->lock);
    strvec_release(&tree->built);
    strvec_release(&tree->told);
    free(tree->folder);
    free(tree->copy);
    free(tree->build_root);
    free(tree->commit);
    *tree = (struct other_tree){0};
}
