#include "cmake_tree/stage.h"

#include "base/file.h"
#include "base/message.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "cmake_tree/step.h"
#include "collect/fingerprint.h"
#include "format/elf.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LIST_LIMIT_BYTES = 64 << 20 };

static void read_list(const char *folder, const char *name, struct strvec *out)
{
    AUTO_FREE char *path = path_join(folder, name);
    AUTO_STRBUF content = {0};
    struct error ignored;
    if (file_read(path, LIST_LIMIT_BYTES, &content, &ignored))
        strvec_split(out, strbuf_text(&content), "\n");
}

static void list_directories(const struct product *product, const char *directory, struct strvec *out)
{
    strvec_take(out, *directory ? path_join(product->tree->build_root, directory) : xstrdup(product->tree->build_root));
    VECTOR_EACH (member, &product->closure)
        if ((*member)->directory)
            strvec_push_unique(out, (*member)->directory);
}

static struct digest install_stamp(const struct product *product, const struct strvec *argv, const char *folder)
{
    AUTO_HASHER hasher = {0};
    AUTO_STRVEC paths = {0};
    strvec_extend(&paths, &product->binaries);
    read_list(folder, "sources", &paths);
    read_list(folder, "binaries", &paths);
    strvec_take(&paths, path_join(product->tree->build_root, "CMakeFiles/cmake.check_cache"));
    VECTOR_EACH (word, argv)
        hasher_add_text(&hasher, *word);
    hasher_add_text(&hasher, fingerprint_of_write_times(&paths).hex);
    return hasher_finish(&hasher);
}

/* Notes the program and the libraries now, before a setup step adds files of its own. */
static bool list_binaries(const struct product *product, const char *folder, const char *component, struct error *err)
{
    AUTO_FREE char *root = path_join(folder, "root");
    AUTO_STRVEC files = {0};
    AUTO_STRBUF list = {0};
    AUTO_STRBUF libraries = {0};
    if (!tree_create(root, err) || !tree_list_files(root, &files, err))
        return false;
    VECTOR_EACH (file, &files) {
        AUTO_FREE char *path = path_join(root, *file);
        if (text_matches(path_name(path), "*.so") || text_matches(path_name(path), "*.so.*"))
            strbuf_format(&libraries, "%s\n", path);
        else if (!list.length && text_equal(path_name(path), path_name(product->program)) && access(path, X_OK) == 0)
            strbuf_format(&list, "%s\n", path);
    }
    if (!list.length)
        return fail(err, ERROR_INPUT,
                    "INSTALLED: no rule%s%s installs %s; add install(TARGETS %s), or remove INSTALLED",
                    component ? " of the component " : "", component ? component : "", path_name(product->program),
                    product->target->name);
    strbuf_add(&list, strbuf_text(&libraries));
    AUTO_FREE char *path = path_join(folder, "binaries");
    return file_write(path, list.data, list.length, err);
}

static void add_install_command(const struct product *product, const char *folder, const char *directory,
                                const char *component, struct strvec *argv)
{
    const struct build_tree *tree = product->tree;
    AUTO_STRVEC directories = {0};
    list_directories(product, directory, &directories);
    AUTO_FREE char *joined = strvec_join(&directories, ";");
    strvec_push(argv, tree->cmake);
    strvec_format(argv, "-DROOT=%s", tree->build_root);
    strvec_format(argv, "-DDIRECTORIES=%s", joined);
    strvec_format(argv, "-DSTAGE=%s/root", folder);
    strvec_format(argv, "-DSOURCES=%s/sources", folder);
    strvec_format(argv, "-DCOMPONENT=%s", component ? component : "");
    if (tree->configuration)
        strvec_format(argv, "-DCMAKE_INSTALL_CONFIG_NAME=%s", tree->configuration);
    strvec_push(argv, "-P");
    strvec_take(argv, path_join(tree->scripts_folder, "Stage.cmake"));
}

static void point_at_install(struct product *product, const char *folder)
{
    AUTO_STRVEC binaries = {0};
    read_list(folder, "binaries", &binaries);
    read_list(folder, "sources", &product->installed_sources);
    strvec_release(&product->library_folders);
    VECTOR_EACH (binary, &binaries) {
        AUTO_FREE char *parent = path_parent(*binary);
        if (binary == binaries.items)
            string_replace(&product->program, *binary);
        else
            strvec_push_unique(&product->library_folders, parent);
    }
}

bool stage_install(struct product *product, const char *folder, const char *directory, const char *component,
                   struct error *err)
{
    AUTO_STRVEC argv = {0};
    add_install_command(product, folder, directory, component, &argv);
    AUTO_FREE char *stamp_path = path_join(folder, "stamp");
    struct digest stamp = install_stamp(product, &argv, folder);
    if (!fingerprint_is_saved(stamp_path, &stamp)) {
        message_note("installing %s", product->target->name);
        AUTO_FREE char *log_path = path_join(folder, "install.log");
        if (!tree_remove(folder, err) ||
            !step_run(&(struct step){.title = "the staged install", .argv = &argv, .log_path = log_path}, err) ||
            !list_binaries(product, folder, component, err))
            return false;
        stamp = install_stamp(product, &argv, folder);
        if (!fingerprint_save(stamp_path, &stamp, err))
            return false;
    }
    point_at_install(product, folder);
    return true;
}

static bool link_unless_taken(const char *source, const char *link, struct error *err)
{
    return symlink(source, link) == 0 || errno == EEXIST || fail_errno(err, "cannot link %s to %s", link, source);
}

bool stage_copy(struct product *product, const char *folder, struct error *err)
{
    AUTO_FREE char *copy = xasprintf("%s/root/%s", folder, path_name(product->program));
    AUTO_FREE char *stamp_path = path_join(folder, "stamp");
    struct digest stamp = fingerprint_of_write_times(&product->binaries);
    if (!fingerprint_is_saved(stamp_path, &stamp) || !path_exists(copy)) {
        if (!tree_remove(folder, err) || !tree_create_parent(copy, err) || !file_copy(product->program, copy, err))
            return false;
        if (chmod(copy, 0755) != 0)
            return fail_errno(err, "cannot make %s executable", copy);
        /* Its own libraries and modules must be found before those that a later `stage_mirror` brings. */
        VECTOR_EACH (binary, &product->binaries) {
            AUTO_FREE char *link = xasprintf("%s/root/%s", folder, path_name(*binary));
            if (!link_unless_taken(*binary, link, err))
                return false;
        }
        if (!fingerprint_save(stamp_path, &stamp, err))
            return false;
    }
    string_replace(&product->program, copy);
    return true;
}

static bool copy_without_dwarf(const char *source, const char *folder, const char *name, struct error *err)
{
    AUTO_FREE char *copy = path_join(folder, name);
    return file_copy(source, copy, err) &&
           (chmod(copy, 0755) == 0 || fail_errno(err, "cannot make %s executable", copy)) &&
           elf_hide_debug_info(copy, err);
}

/* The loader asks for a versioned library by a shorter name than its file has. */
static bool copy_library_without_dwarf(const char *source, const char *folder, struct error *err)
{
    AUTO_FREE char *name = xstrdup(path_name(source));
    if (!copy_without_dwarf(source, folder, name, err))
        return false;
    while (strstr(name, ".so.")) {
        *strrchr(name, '.') = '\0';
        AUTO_FREE char *link = path_join(folder, name);
        if (!link_unless_taken(path_name(source), link, err))
            return false;
    }
    return true;
}

bool stage_without_dwarf(const struct product *product, const char *folder, char **program, struct error *err)
{
    *program = path_join(folder, path_name(product->program));
    AUTO_FREE char *stamp_path = xasprintf("%s.stamp", folder);
    AUTO_STRVEC sources = {0};
    strvec_push(&sources, product->program);
    strvec_extend(&sources, &product->binaries);
    struct digest stamp = fingerprint_of_write_times(&sources);
    if (fingerprint_is_saved(stamp_path, &stamp) && path_exists(*program))
        return true;
    if (!tree_remove(stamp_path, err) || !tree_remove(folder, err) || !tree_create(folder, err))
        return false;
    VECTOR_EACH (binary, &product->binaries)
        if (!text_equal(*binary, product->target->file) && !copy_library_without_dwarf(*binary, folder, err))
            return false;
    return copy_without_dwarf(product->program, folder, path_name(*program), err) &&
           fingerprint_save(stamp_path, &stamp, err);
}

bool stage_mirror(const char *from, const char *program, struct error *err)
{
    AUTO_FREE char *folder = path_parent(program);
    AUTO_STRVEC names = {0};
    if (!tree_list_names(from, &names, err))
        return false;
    VECTOR_EACH (name, &names) {
        AUTO_FREE char *source = path_join(from, *name);
        AUTO_FREE char *link = path_join(folder, *name);
        if (!path_below(source, folder) && !link_unless_taken(source, link, err))
            return false;
    }
    return true;
}
