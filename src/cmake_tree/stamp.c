#include "cmake_tree/stamp.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"

#include <string.h>
#include <sys/stat.h>

void stamp_add(struct hasher *hasher, const char *path)
{
    struct stat status;
    hasher_add_text(hasher, path);
    if (stat(path, &status) != 0)
        return;
    if (!S_ISDIR(status.st_mode)) {
        const int64_t facts[] = {(int64_t)status.st_ino, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
        hasher_add(hasher, facts, sizeof(facts));
        return;
    }
    AUTO_STRVEC names = {0};
    struct error ignored;
    tree_list_files(path, &names, &ignored);
    VECTOR_EACH (name, &names) {
        AUTO_FREE char *file = path_join(path, *name);
        stamp_add(hasher, file);
    }
}

struct digest stamp_of(const struct strvec *paths)
{
    AUTO_HASHER hasher = {0};
    VECTOR_EACH (path, paths)
        stamp_add(&hasher, *path);
    return hasher_finish(&hasher);
}

bool stamp_matches(const char *path, const struct digest *stamp)
{
    AUTO_STRBUF content = {0};
    struct error ignored;
    return file_read(path, sizeof(stamp->hex), &content, &ignored) && text_equal(strbuf_text(&content), stamp->hex);
}

bool stamp_write(const char *path, const struct digest *stamp, struct error *err)
{
    return file_write(path, stamp->hex, strlen(stamp->hex), err);
}
