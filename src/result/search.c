#include "result/search.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/path.h"
#include "base/scratch.h"
#include "base/text.h"
#include "base/tree.h"
#include "format/csv.h"
#include "result/foreign.h"
#include "store/archive/archive.h"
#include "store/collection.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Deep enough for downloaded CI artifacts: <shard>/<configuration>/<case>. */
enum { FOLDER_DEPTH_LIMIT = 3, ARCHIVE_DEPTH_LIMIT = 2 };

struct search_place {
    const struct result_search *search;
    const char *archive;      /* the known name of the one being read, or NULL */
    const char *archive_root; /* where it was unpacked */
    int archive_depth;
};

size_t result_stem_length(const char *name)
{
    for (const char *const *suffix = archive_suffixes; *suffix; suffix++)
        if (text_ends_with(name, *suffix))
            return strlen(name) - strlen(*suffix);
    return strlen(name);
}

static char *known_name(const struct search_place *place, const char *path)
{
    const char *inside = place->archive ? path_below(place->archive_root, path) : NULL;
    if (!inside)
        return xstrdup(path);
    return *inside ? path_join(place->archive, inside) : xstrdup(place->archive);
}

static bool visit(const struct search_place *place, struct found_result found, struct error *err)
{
    AUTO_FREE char *name = known_name(place, found.path);
    found.name = name;
    return place->search->visit(&found, place->search->context, err);
}

static bool search_path(const struct search_place *place, const char *path, struct error *err);

/* `like.backend` has recognised the paths, or is NULL. */
static bool search_each(const struct search_place *place, struct found_result like, const struct strvec *paths,
                        struct error *err)
{
    VECTOR_EACH (path, paths) {
        like.path = *path;
        if (like.backend ? visit(place, like, err) : search_path(place, *path, err))
            continue;
        if (!place->search->pass_over || err->kind == ERROR_INTERRUPTED || err->kind == ERROR_USAGE)
            return false;
        AUTO_FREE char *name = known_name(place, *path);
        place->search->pass_over(name, err, place->search->context);
        *err = (struct error){0};
    }
    return true;
}

static bool fail_several(const struct search_place *place, const char *name, const struct strvec *paths,
                         struct error *err)
{
    AUTO_STRBUF names = {0};
    VECTOR_EACH (path, paths) {
        AUTO_FREE char *known = known_name(place, *path);
        strbuf_format(&names, "\n  %s", known);
    }
    return fail(err, ERROR_INPUT, "%s holds %zu results; name one of them%s:%s", name, paths->count,
                place->archive ? " after unpacking it" : "", strbuf_text(&names));
}

static bool search_archive(const struct search_place *place, const char *path, const char *name, struct error *err)
{
    if (place->archive_depth == ARCHIVE_DEPTH_LIMIT)
        return fail(err, ERROR_INPUT, "%s lies inside two other archives; unpack the outer one first", name);
    char *folder = scratch_new(err);
    if (!folder)
        return false;
    strvec_take(place->search->scratch_folders, folder);
    AUTO_FREE char *root = NULL;
    if (!archive_unpack(path, folder, &root, err))
        return place->archive ? fail_within(err, "%s", name) : false;
    return search_path(&(struct search_place){place->search, name, root, place->archive_depth + 1}, root, err);
}

static bool is_hidden(const struct tree_entry *entry)
{
    return entry->name[0] == '.' || archive_is_debris(entry->name);
}

/* An archive beside the collection of the same name is a copy of it. */
static enum tree_step find_case(const struct tree_entry *entry, void *cases)
{
    AUTO_FREE char *stem = xstrndup(entry->path, result_stem_length(entry->path));
    bool is_case = entry->kind == TREE_FOLDER
                       ? collection_exists(entry->path)
                       : entry->kind == TREE_FILE && !text_equal(stem, entry->path) && !collection_exists(stem);
    if (is_case && !is_hidden(entry))
        strvec_push(cases, entry->path);
    return is_case || is_hidden(entry) || entry->depth >= FOLDER_DEPTH_LIMIT ? TREE_SKIP : TREE_CONTINUE;
}

static const struct backend *find_native(const char *path, struct strvec *found)
{
    for (const struct backend *const *backend = backends; *backend; backend++) {
        (*backend)->recognise(path, found);
        if (found->count)
            return *backend;
    }
    return NULL;
}

/* Folders under any name, and lone tables. */
static enum tree_step find_loose(const struct tree_entry *entry, void *paths)
{
    AUTO_STRVEC natives = {0};
    if (is_hidden(entry))
        return TREE_SKIP;
    if (entry->kind == TREE_FOLDER || (entry->kind == TREE_FILE && text_matches(entry->name, CSV_GLOB)))
        find_native(entry->path, &natives);
    if (natives.count)
        strvec_push(paths, entry->path);
    return natives.count || entry->depth >= FOLDER_DEPTH_LIMIT ? TREE_SKIP : TREE_CONTINUE;
}

/* Collections come before native output, which they hold; archives after it, since they may be anything. */
static const struct backend *find_results(const char *path, struct strvec *found)
{
    AUTO_STRVEC cases = {0};
    struct error ignored = {0};
    if (path_is_folder(path))
        tree_walk(path, find_case, &cases, &ignored);
    bool has_collection = false;
    VECTOR_EACH (entry, &cases)
        has_collection |= path_is_folder(*entry);
    const struct backend *backend = has_collection ? NULL : find_native(path, found);
    if (backend)
        return backend;
    if (!has_collection && path_is_folder(path))
        tree_walk(path, find_loose, found, &ignored);
    if (!found->count)
        strvec_extend(found, &cases);
    strvec_sort(found);
    return NULL;
}

static bool may_be_json(const char *path)
{
    struct error ignored = {0};
    AUTO_CLOSE int descriptor = file_open(path, &ignored);
    char start[64] = {0};
    if (descriptor < 0 || text_ends_with(path, ".json") || read(descriptor, start, sizeof(start) - 1) <= 0)
        return true;
    const struct encoding *encoding = encoding_of(start, sizeof(start));
    const char *text = start + encoding->mark_length;
    return encoding->unit_bytes || text[strspn(text, " \t\r\n")] == '{';
}

static bool search_path(const struct search_place *place, const char *path, struct error *err)
{
    AUTO_FREE char *name = known_name(place, path);
    struct stat status;
    if (stat(path, &status) != 0)
        return fail_errno(err, "cannot open %s", name);
    if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
        return fail(err, ERROR_INPUT, "%s is a pipe or a device; save the result as a file first", name);
    AUTO_FREE char *root = text_equal(path_name(path), COLLECTION_MANIFEST) ? path_parent(path) : xstrdup(path);
    if (collection_exists(root))
        return visit(place, (struct found_result){.kind = FOUND_COLLECTION, .path = root}, err);

    AUTO_STRVEC found = {0};
    const struct backend *backend = find_results(path, &found);
    if (found.count > 1 && !place->search->pass_over)
        return fail_several(place, name, &found, err);
    if (found.count)
        return search_each(place, (struct found_result){FOUND_NATIVE, .backend = backend, .found_in = path}, &found,
                           err);
    if (S_ISREG(status.st_mode) && archive_recognise(path))
        return search_archive(place, path, name, err);
    if (S_ISREG(status.st_mode) && !foreign_is_known(path) && may_be_json(path))
        return visit(place, (struct found_result){.kind = FOUND_SUMMARY, .path = path}, err);
    return foreign_explain(path, name, err);
}

bool result_search(const struct result_search *search, const struct strvec *paths, struct error *err)
{
    return search_each(&(struct search_place){.search = search}, (struct found_result){0}, paths, err);
}

void result_search_release(struct strvec *scratch_folders)
{
    VECTOR_EACH (folder, scratch_folders)
        scratch_release(folder);
    strvec_release(scratch_folders);
}
