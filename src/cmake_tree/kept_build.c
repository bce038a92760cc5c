#include "cmake_tree/kept_build.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "cmake_tree/backup.h"
#include "cmake_tree/definitions.h"
#include "cmake_tree/programs.h"
#include "collect/fingerprint.h"
#include "format/elf.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* The project's folder, and the include folders outside it that are not the system's. */
static void list_source_folders(const struct build_tree *tree, const struct product *own, struct strvec *out)
{
    strvec_push(out, tree->source_root);
    VECTOR_EACH (unit, &own->units) {
        VECTOR_EACH (flag, &unit->flags) {
            if (!text_starts_with(*flag, "-I") || text_equal(*flag, "-I"))
                continue;
            AUTO_FREE char *folder = path_resolve(unit->directory, *flag + strlen("-I"));
            if (!path_below(tree->source_root, folder) && !path_below(tree->build_root, folder))
                strvec_push_unique(out, folder);
        }
    }
}

/* The user's own build is linked again when anything that it reads changes. The sources add what only other values
 * would make it read. */
struct source_stamps kept_build_stamps(struct project *project, const struct case_file *file)
{
    static const char *const never_compiled[] = {"*.json", "*.csv", "*.md", "*.log", "*.html", "*~", "*.swp", NULL};
    static const char *const surely_code[] = {
        "*.[ch]", "*.cc",    "*.[ch]pp",         "*.cxx", "*.cu", "*.cuh", "*.hip", "*.asc",
        "*.cce",  "*.cmake", "*/CMakeLists.txt", NULL};
    AUTO_PRODUCT own = {0};
    AUTO_STRVEC folders = {0};
    AUTO_STRVEC sources = {0};
    AUTO_STRVEC paths = {0};
    AUTO_STRVEC code = {0};
    product_init(&own, &project->tree, file->target, &file->needs);
    list_source_folders(&project->tree, &own, &folders);
    VECTOR_EACH (folder, &folders)
        backup_list_sources(*folder, &sources);
    strvec_sort(&sources);
    VECTOR_EACH (source, &sources) {
        if (text_matches_any(*source, never_compiled) || path_below(project->tree.build_root, *source))
            continue;
        strvec_push(&paths, *source);
        if (text_matches_any(*source, surely_code))
            strvec_push(&code, *source);
    }
    strvec_extend(&paths, &own.binaries);
    strvec_take(&paths, path_join(project->tree.build_root, "CMakeFiles/cmake.check_cache"));
    return (struct source_stamps){fingerprint_of_write_times(&paths), fingerprint_of_write_times(&code)};
}

/* Without debug information and library paths, which name the tree that made it. */
static bool hash_binaries(const struct product *product, struct digest *out, struct error *err)
{
    AUTO_HASHER hasher = {0};
    VECTOR_EACH (binary, &product->binaries) {
        AUTO_ELF_FACTS facts = {0};
        if (!elf_inspect(*binary, NULL, true, &facts, err) ||
            (!facts.is_elf && !hash_file(*binary, &facts.content, err)))
            return false;
        hasher_add_text(&hasher, path_name(*binary));
        hasher_add_text(&hasher, facts.content.hex);
    }
    *out = hasher_finish(&hasher);
    return true;
}

/* The loader asks for a versioned library by a shorter name than its file has. */
static bool copy_binary(const char *source, const char *folder, struct error *err)
{
    AUTO_FREE char *copy = path_join(folder, path_name(source));
    if (path_exists(copy))
        return fail(err, ERROR_INPUT, "two of the program's binaries are called %s; rename one", path_name(source));
    if (!file_copy(source, copy, err) ||
        (chmod(copy, 0755) != 0 && !fail_errno(err, "cannot make %s executable", copy)))
        return false;
    while (strstr(path_name(copy), ".so.")) {
        *strrchr(copy, '.') = '\0';
        if (symlink(path_name(source), copy) != 0 && errno != EEXIST)
            return fail_errno(err, "cannot link %s", copy);
    }
    return true;
}

/* The first copy stays, so that what was measured with it still holds. */
static bool copy_binaries(const struct product *product, const char *folder, const char *aside, struct error *err)
{
    if (path_is_folder(folder))
        return true;
    if (!tree_remove(aside, err) || !tree_create(aside, err))
        return false;
    VECTOR_EACH (binary, &product->binaries)
        if (!copy_binary(*binary, aside, err))
            return false;
    return (rename(aside, folder) == 0 || path_is_folder(folder) || fail_errno(err, "cannot create %s", folder)) &&
           tree_remove(aside, err);
}

static bool keep(const struct programs *programs, const struct kept_build_spec *spec, struct records *out,
                 struct error *err)
{
    const struct product *built = &programs->shipped;
    struct digest content;
    if (!hash_binaries(built, &content, err))
        return false;
    /* Lines move without a change of code. */
    AUTO_FREE char *folder = xasprintf("%s/%.20s%.8s", spec->store, content.hex, spec->with_lines ? spec->stamp : "");
    AUTO_FREE char *aside = xasprintf("%s/new-%s", spec->store, spec->tree_name);
    records_add(out, "folder", folder);
    VECTOR_EACH (own, &programs->own.closure) {
        const struct build_target *twin =
            *own == programs->own.target ? built->target : build_tree_find(built->tree, (*own)->name);
        if (!twin || !build_target_is_binary(*own) || !strvec_contains(&built->binaries, twin->file))
            continue;
        AUTO_FREE char *copy = path_join(folder, path_name(twin->file));
        records_add(out, "from", (*own)->file);
        records_add(out, "to", copy);
    }
    return copy_binaries(built, folder, aside, err);
}

static struct digest stamp_of_users(const struct kept_build_spec *spec)
{
    AUTO_HASHER hasher = {0};
    hasher_add_text(&hasher, spec->stamp);
    fingerprint_add_texts(&hasher, &spec->variant);
    return hasher_finish(&hasher);
}

bool kept_build_make(struct project *project, const struct case_file *file, const struct kept_build_spec *spec,
                     struct records *out, struct error *err)
{
    struct nested_tree *nested =
        nested_find(&project->nested, &(struct nested_spec){&spec->variant, spec->with_lines, spec->tree_name});
    AUTO_PROGRAMS programs = {0};
    struct case_file *as_built = &programs.variant_case;
    if (!definitions_prepare(nested, err) || !nested_configure(&project->nested, nested, err))
        return false;
    if (!case_file_read(&nested->tree, file->name, as_built, err) || !as_built->target ||
        !build_tree_find(&nested->tree, as_built->target))
        return fail(err, ERROR_ABORTED, "with these values the project does not define %s", file->name);

    AUTO_FREE char *log_name = xasprintf("%s.log", spec->tree_name);
    product_init(&programs.own, &project->tree, file->target, &file->needs);
    product_init(&programs.shipped, &nested->tree, as_built->target, &as_built->needs);
    if (!definitions_apply(nested, &programs.shipped, &spec->definitions, stamp_of_users(spec).hex, err) ||
        !programs_build_nested(project, file, &programs, nested, as_built, log_name, err))
        return false;
    product_release(&programs.shipped);
    product_init(&programs.shipped, &nested->tree, as_built->target, &as_built->needs);
    return keep(&programs, spec, out, err);
}
