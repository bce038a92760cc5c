#include "history/foreign.h"

#include "base/path.h"
#include "base/text.h"
#include "cmake_tree/product.h"

#include <string.h>

/* From the top of the user's checkout. NULL if it lies elsewhere, or in the other commit's tree. */
static char *place_in_checkout(const struct other_tree *tree, const char *path)
{
    AUTO_FREE char *real = *path == '/' && !path_below(tree->folder, path) ? path_resolve(NULL, path) : NULL;
    const char *relative = real ? path_below(tree->repository->top, real) : NULL;
    return relative ? xstrdup(relative) : NULL;
}

static bool check_source(const struct other_tree *tree, const char *path, struct error *err)
{
    AUTO_FREE char *relative = place_in_checkout(tree, path);
    return !relative || !repository_tracks(tree->repository, relative) ||
           fail(err, ERROR_ABORTED,
                "it is compiled with %s from your own checkout, so it would not be that commit's code; make the path "
                "relative to CMAKE_SOURCE_DIR",
                path);
}

static bool check_sources(struct other_tree *tree, const struct case_file *file, struct error *err)
{
    AUTO_PRODUCT product = {0};
    product_init(&product, &tree->project.tree, file->target, &file->needs);
    AUTO_STRVEC folders = {0};
    VECTOR_EACH (unit, &product.units) {
        if (unit->file && !check_source(tree, unit->file, err))
            return false;
        VECTOR_EACH (flag, &unit->flags)
            if (text_starts_with(*flag, "-I"))
                strvec_push_unique(&folders, *flag + strlen("-I"));
    }
    VECTOR_EACH (folder, &folders)
        if (!check_source(tree, *folder, err))
            return false;
    return true;
}

/* As an interpreter is given a script. */
static bool is_given_their_files(const struct other_tree *tree, const struct case_file *file)
{
    VECTOR_EACH (record, &file->records.list) {
        AUTO_FREE char *path = path_join(file->binary_directory, record->value);
        if (text_equal(record->key, "WORKING_DIRECTORY") || text_equal(record->key, "ARGS")
                ? strstr(path, tree->folder) && (path_exists(path) || strstr(record->value, tree->folder))
                : text_equal(record->key, "ENVIRONMENT") && strstr(record->value, tree->folder))
            return true;
    }
    return false;
}

/* One that some other means has built there is today's code, whatever data it is given. */
static bool is_built_in_checkout(const struct other_tree *tree, const char *program)
{
    AUTO_FREE char *relative = place_in_checkout(tree, program);
    AUTO_FREE char *folder = path_parent(program);
    AUTO_FREE char *python_environment = path_join(folder, "../pyvenv.cfg");
    return relative && !path_exists(python_environment);
}

static bool check_command(const struct other_tree *tree, const struct case_file *file, struct error *err)
{
    const char *command = case_file_keyword(file, "COMMAND");
    if (!command || file->needs.count)
        return true;
    AUTO_FREE char *program = path_join(file->source_directory, command);
    bool is_on_path = !strchr(command, '/') && !path_exists(program);
    if (!is_on_path && path_below(tree->folder, program))
        return true;
    return (!is_built_in_checkout(tree, program) && (file->setup.count || is_given_their_files(tree, file))) ||
           fail(err, ERROR_ABORTED,
                "COMMAND %s is neither in git nor built by the project, so it is the same for every commit; have a "
                "target build it, and name that in TARGET or DEPENDS",
                command);
}

bool foreign_check(struct other_tree *tree, const struct case_file *file, struct error *err)
{
    return check_sources(tree, file, err) && check_command(tree, file, err);
}
