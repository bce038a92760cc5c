#include "base/tree.h"

#include "base/path.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEPTH_LIMIT = 128 };

struct walk {
    struct strbuf path;
    size_t root_length;
    tree_visitor visit;
    void *context;
};

static enum tree_kind kind_of(int folder, const struct dirent *item)
{
    unsigned type = item->d_type;
    struct stat status;
    if (type == DT_UNKNOWN && fstatat(folder, item->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
        type = IFTODT(status.st_mode);
    return type == DT_REG ? TREE_FILE : type == DT_DIR ? TREE_FOLDER : type == DT_LNK ? TREE_LINK : TREE_OTHER;
}

/* Closes `descriptor`. Returns false once the visitor has asked to stop. */
static bool walk_folder(struct walk *walk, int descriptor, unsigned depth)
{
    DIR *folder = fdopendir(descriptor);
    if (!folder) {
        close(descriptor);
        return true;
    }
    strbuf_add_char(&walk->path, '/');
    size_t length = walk->path.length;
    bool going = true;
    for (const struct dirent *item; going && (item = readdir(folder));) {
        if (strcmp(item->d_name, ".") == 0 || strcmp(item->d_name, "..") == 0)
            continue;
        strbuf_truncate(&walk->path, length);
        strbuf_add(&walk->path, item->d_name);
        struct tree_entry entry = {walk->path.data, walk->path.data + walk->root_length + 1,
                                   item->d_name,    kind_of(descriptor, item),
                                   descriptor,      depth};
        enum tree_step step = walk->visit(&entry, walk->context);
        going = step != TREE_STOP;
        if (step != TREE_CONTINUE || entry.kind != TREE_FOLDER || depth == DEPTH_LIMIT)
            continue;
        int inner = openat(descriptor, item->d_name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        going = inner < 0 || walk_folder(walk, inner, depth + 1);
    }
    closedir(folder);
    return going;
}

bool tree_walk(const char *root, tree_visitor visit, void *context, struct error *err)
{
    int descriptor = open(root, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return fail_errno(err, "cannot read the folder %s", root);
    struct walk walk = {.root_length = strlen(root), .visit = visit, .context = context};
    while (walk.root_length && root[walk.root_length - 1] == '/')
        walk.root_length--;
    strbuf_add_bytes(&walk.path, root, walk.root_length);
    walk_folder(&walk, descriptor, 1);
    strbuf_release(&walk.path);
    return true;
}

static enum tree_step add_file(const struct tree_entry *entry, void *list)
{
    if (entry->kind == TREE_FILE)
        strvec_push(list, entry->relative);
    return TREE_CONTINUE;
}

static enum tree_step add_name(const struct tree_entry *entry, void *list)
{
    strvec_push(list, entry->name);
    return TREE_SKIP;
}

static bool list_sorted(const char *root, tree_visitor add, struct strvec *out, struct error *err)
{
    bool listed = tree_walk(root, add, out, err);
    strvec_sort(out);
    return listed;
}

bool tree_list_files(const char *root, struct strvec *out, struct error *err)
{
    return list_sorted(root, add_file, out, err);
}

bool tree_list_names(const char *root, struct strvec *out, struct error *err)
{
    return list_sorted(root, add_name, out, err);
}

bool tree_create(const char *path, struct error *err)
{
    if (path_is_folder(path) || mkdir(path, 0755) == 0)
        return true;
    if (path_exists(path) && !path_is_folder(path))
        return fail(err, ERROR_INPUT, "%s is a file, but a folder is needed there; choose another path", path);
    if (!tree_create_parent(path, err))
        return false;
    return mkdir(path, 0755) == 0 || (errno == EEXIST && path_is_folder(path)) ||
           fail_errno(err, "cannot create the folder %s", path);
}

bool tree_create_parent(const char *path, struct error *err)
{
    AUTO_FREE char *parent = path_parent(path);
    return text_equal(parent, path) || tree_create(parent, err);
}

static int remove_entry(const char *path, UNUSED const struct stat *status, UNUSED int type, UNUSED struct FTW *place)
{
    return remove(path);
}

bool tree_remove(const char *path, struct error *err)
{
    return nftw(path, remove_entry, 32, FTW_DEPTH | FTW_PHYS | FTW_MOUNT) == 0 || errno == ENOENT ||
           fail_errno(err, "cannot remove %s", path);
}

char *tree_contained_path(const char *root, const char *relative, struct error *err)
{
    if (!path_is_contained(relative)) {
        error_set(err, ERROR_INPUT, "the path \"%s\" leads outside %s", relative, root);
        return NULL;
    }
    AUTO_FREE char *path = path_join(root, relative);
    for (char *at = path + strlen(path) - strlen(relative); *at; at += strspn(at, "/")) {
        at += strcspn(at, "/");
        char held = *at;
        *at = '\0';
        struct stat status;
        if (lstat(path, &status) == 0 && S_ISLNK(status.st_mode)) {
            error_set(err, ERROR_INPUT, "%s is a link, which is not followed; put the real file or folder there", path);
            return NULL;
        }
        *at = held;
    }
    return STEAL(&path);
}
