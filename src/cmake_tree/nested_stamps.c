#include "cmake_tree/nested_stamps.h"

#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "collect/fingerprint.h"

#define FILE_API ".cmake/api/v1"
#define INPUTS_OBJECT "cmakeFiles-v1"

/* Without the inode, which changes when a file that another nested tree wrote is put back. */
static void add_write_time(struct hasher *hasher, const char *path)
{
    struct file_stamp stamp;
    file_stamp_read(path, &stamp);
    const uint64_t facts[] = {stamp.size_bytes, (uint64_t)stamp.modified_ns};
    hasher_add_text(hasher, path);
    hasher_add(hasher, facts, sizeof(facts));
}

bool nested_stamps_add_tools(struct hasher *hasher, const struct build_tree *tree, struct provenance_memory *memory,
                             struct error *err)
{
    const char *const facts[] = {tree->build_root, tree->source_root, tree->cmake, tree->generator};
    for (size_t i = 0; i < ARRAY_SIZE(facts); i++)
        hasher_add_text(hasher, facts[i]);
    VECTOR_EACH (language, &tree->languages) {
        /* The file may be a wrapper, such as ccache, that stays the same when the compiler behind it changes. */
        json_auto_t *version = NULL;
        if (*language->compiler && !provenance_compiler_version(memory, language->compiler, &version, err))
            return false;
        hasher_add_text(hasher, json_string_value(version));
        add_write_time(hasher, language->compiler);
    }
    return true;
}

bool nested_stamps_ask_inputs(const char *root, struct error *err)
{
    AUTO_FREE char *path = path_join(root, FILE_API "/query/" INPUTS_OBJECT);
    return tree_create_parent(path, err) && file_write(path, "", 0, err);
}

static void add_inputs(struct hasher *hasher, const char *source_root, const char *reply_path)
{
    json_auto_t *reply = NULL;
    struct error ignored;
    json_read_file(reply_path, &reply, &ignored);
    size_t index = 0;
    json_t *input = NULL;
    json_array_foreach (json_object_get(reply, "inputs"), index, input) {
        AUTO_FREE char *name = json_get_bytes(input, "path");
        AUTO_FREE char *path = name ? path_join(source_root, name) : NULL;
        if (path && !json_get_bool(input, "isGenerated"))
            add_write_time(hasher, path);
    }
}

struct digest nested_stamps_of_inputs(const struct build_tree *parent, const char *source_root, const char *root)
{
    AUTO_HASHER hasher = {0};
    AUTO_FREE char *configured_mark = path_join(parent->build_root, "CMakeFiles/cmake.check_cache");
    fingerprint_add_write_time(&hasher, configured_mark);
    AUTO_FREE char *folder = path_join(root, FILE_API "/reply");
    AUTO_STRVEC names = {0};
    struct error ignored;
    tree_list_names(folder, &names, &ignored);
    VECTOR_EACH (name, &names) {
        AUTO_FREE char *path = path_join(folder, *name);
        if (text_starts_with(*name, INPUTS_OBJECT))
            add_inputs(&hasher, source_root, path);
    }
    return hasher_finish(&hasher);
}
