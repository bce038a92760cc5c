#include "cmake_tree/nested.h"

#include "base/environment.h"
#include "base/file.h"
#include "base/lock.h"
#include "base/message.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "cmake_tree/cache.h"
#include "cmake_tree/step.h"
#include "collect/fingerprint.h"

#include <sched.h>
#include <stdlib.h>

static void add_options(const struct nested_spec *spec, struct strvec *options)
{
    VECTOR_EACH (variable, spec->variables)
        strvec_format(options, "-D%s", *variable);
    strvec_format(options, "-D_MSOPPROF_NESTED=%s", spec->with_lines ? "lines" : "plain");
    /* For projects that strip in a POST_BUILD command. */
    if (spec->with_lines)
        strvec_push(options, "-DCMAKE_STRIP=true");
}

struct nested_tree *nested_find(struct nested_set *set, const struct nested_spec *spec)
{
    AUTO_HASHER hasher = {0};
    VECTOR_EACH (variable, spec->variables)
        hasher_add_text(&hasher, *variable);
    AUTO_STRBUF root = {0};
    strbuf_format(&root, "%s/nested/%s", set->parent->folder, spec->with_lines ? "lines" : "plain");
    if (spec->variables->count)
        strbuf_format(&root, "-%.12s", hasher_finish(&hasher).hex);

    VECTOR_EACH (nested, &set->trees)
        if (text_equal((*nested)->root, root.data))
            return *nested;
    struct nested_tree *nested = xcalloc(1, sizeof(*nested));
    nested->root = strbuf_detach(&root);
    add_options(spec, &nested->options);
    *VECTOR_PUSH(&set->trees) = nested;
    return nested;
}

static bool open_again(const struct build_tree *parent, struct nested_tree *nested, struct error *err)
{
    /* With several configurations, the private folder has one more level. */
    const char *level = text_equal(path_name(parent->folder), BUILD_TREE_FOLDER) ? "." : path_name(parent->folder);
    AUTO_FREE char *folder = xasprintf("%s/%s/%s", nested->root, BUILD_TREE_FOLDER, level);
    build_tree_release(&nested->tree);
    if (build_tree_open(folder, &nested->tree, err))
        return true;
    build_tree_release(&nested->tree);
    return fail(err, ERROR_INPUT, "the project calls msopprof_collect() nowhere when it is configured as in %s",
                nested->root);
}

bool nested_open(const struct nested_set *set, struct nested_tree *nested, struct error *err)
{
    return nested->tree.folder || open_again(set->parent, nested, err);
}

static bool lock_tree(const struct nested_tree *nested, struct lock *lock, struct error *err)
{
    AUTO_FREE char *path = xasprintf("%s.lock", nested->root);
    return tree_create(nested->root, err) && lock_acquire(lock, path, LOCK_MODE_EXCLUSIVE, "the nested tree", err);
}

/* We are usually a child of the parent's Make, whose job server a nested Make would look for in vain. */
static bool run_cmake(const char *title, const struct strvec *argv, const char *log_path, struct error *err)
{
    AUTO_STRVEC environment = {0};
    environment_inherit(&environment);
    environment_set(&environment, "MAKEFLAGS", NULL);
    environment_set(&environment, "MFLAGS", NULL);
    environment_set(&environment, "MAKELEVEL", NULL);
    cpu_set_t cores;
    if (!getenv("CMAKE_BUILD_PARALLEL_LEVEL") && sched_getaffinity(0, sizeof(cores), &cores) == 0)
        strvec_format(&environment, "CMAKE_BUILD_PARALLEL_LEVEL=%d", CPU_COUNT(&cores));
    return step_run(&(struct step){.title = title, .argv = argv, .environment = &environment, .log_path = log_path},
                    err);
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

static bool configure(const struct build_tree *parent, const struct nested_tree *nested, struct error *err)
{
    AUTO_STRBUF cache = {0};
    AUTO_LOCK lock = {0};
    if (!cache_copy(parent, nested->root, &cache, err) || !lock_tree(nested, &lock, err))
        return false;
    AUTO_FREE char *cache_stamp_path = path_join(nested->root, "cache.stamp");
    AUTO_FREE char *parent_stamp_path = path_join(nested->root, "parent.stamp");
    AUTO_FREE char *configured_mark = path_join(parent->build_root, "CMakeFiles/cmake.check_cache");
    struct digest cache_stamp = hash_bytes(strbuf_text(&cache), cache.length);
    AUTO_HASHER hasher = {0};
    fingerprint_add_write_time(&hasher, configured_mark);
    struct digest parent_stamp = hasher_finish(&hasher);

    bool same_cache = fingerprint_is_saved(cache_stamp_path, &cache_stamp);
    if (same_cache && fingerprint_is_saved(parent_stamp_path, &parent_stamp))
        return true;
    message_note("configuring a nested tree in %s", nested->root);
    AUTO_STRVEC argv = {0};
    strvec_push_all(&argv, parent->cmake, "-S", parent->source_root, "-B", nested->root, "-G", parent->generator, NULL);
    strvec_extend(&argv, &nested->options);
    AUTO_FREE char *log_path = path_join(nested->root, "configure.log");
    return tree_remove(cache_stamp_path, err) && (same_cache || write_cache(nested, &cache, err)) &&
           run_cmake("configuring the nested tree", &argv, log_path, err) &&
           fingerprint_save(parent_stamp_path, &parent_stamp, err) &&
           fingerprint_save(cache_stamp_path, &cache_stamp, err);
}

bool nested_configure(const struct nested_set *set, struct nested_tree *nested, struct error *err)
{
    if (!nested->configured && configure(set->parent, nested, &nested->failure))
        open_again(set->parent, nested, &nested->failure);
    nested->configured = true;
    if (nested->failure.kind)
        *err = nested->failure;
    return !nested->failure.kind;
}

bool nested_build(struct nested_tree *nested, const struct strvec *targets, const char *log_path, struct error *err)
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
    AUTO_LOCK lock = {0};
    if (!lock_tree(nested, &lock, err) || !run_cmake("the nested build", &argv, log_path, err))
        return false;
    strvec_extend(&nested->built, &wanted);
    return true;
}

void nested_set_release(struct nested_set *set)
{
    VECTOR_EACH (slot, &set->trees) {
        struct nested_tree *nested = *slot;
        free(nested->root);
        strvec_release(&nested->options);
        strvec_release(&nested->built);
        build_tree_release(&nested->tree);
        free(nested);
    }
    free(set->trees.items);
    *set = (struct nested_set){0};
}
