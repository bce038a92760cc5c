#include "base/path.h"

#include "base/strvec.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *path_join(const char *folder, const char *name)
{
    if (*name == '/' || !*folder)
        return xstrdup(name);
    if (!*name)
        return xstrdup(folder);
    char *path = xmalloc(strlen(folder) + strlen(name) + 2);
    stpcpy(stpcpy(stpcpy(path, folder), text_ends_with(folder, "/") ? "" : "/"), name);
    return path;
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_parent(const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return xstrdup(".");
    return xstrndup(path, slash == path ? 1 : (size_t)(slash - path));
}

static char *make_absolute(const char *base, const char *path)
{
    const char *home = getenv("HOME");
    if (home && path[0] == '~' && (!path[1] || path[1] == '/'))
        return xasprintf("%s%s", home, path + 1);
    AUTO_FREE char *based = path_join(base ? base : "", path);
    AUTO_FREE char *here = *based == '/' ? NULL : getcwd(NULL, 0);
    return path_join(here ? here : "/", based);
}

char *path_resolve(const char *base, const char *path)
{
    AUTO_FREE char *absolute = make_absolute(base, path);
    char *resolved = realpath(absolute, NULL);
    if (resolved)
        return resolved;

    AUTO_STRVEC components = {0};
    strvec_split(&components, absolute, "/");
    resolved = xstrdup("/");
    VECTOR_EACH (component, &components) {
        if (text_equal(*component, "."))
            continue;
        char *next = text_equal(*component, "..") ? path_parent(resolved) : path_join(resolved, *component);
        free(resolved);
        resolved = realpath(next, NULL);
        if (resolved)
            free(next);
        else
            resolved = next;
    }
    return resolved;
}

const char *path_below(const char *root, const char *path)
{
    size_t length = strlen(root);
    while (length && root[length - 1] == '/')
        length--;
    if (strncmp(root, path, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + strspn(path + length, "/");
}

bool path_is_contained(const char *relative)
{
    return *relative && *relative != '/' && !text_equal(relative, "..") && !text_starts_with(relative, "../") &&
           !text_ends_with(relative, "/..") && !strstr(relative, "/../");
}

bool path_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool path_is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool path_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static char *program_at(const char *folder, const char *name)
{
    AUTO_FREE char *joined = path_join(folder, name);
    AUTO_FREE char *path = make_absolute(NULL, joined);
    return path_is_file(path) && access(path, X_OK) == 0 ? STEAL(&path) : NULL;
}

char *path_find_program(const char *name, const char *search_path)
{
    if (strchr(name, '/'))
        return program_at("", name);
    AUTO_STRVEC folders = {0};
    strvec_split(&folders, search_path ? search_path : "/usr/local/bin:/usr/bin:/bin", ":");
    VECTOR_EACH (folder, &folders) {
        char *path = program_at(*folder, name);
        if (path)
            return path;
    }
    return NULL;
}

char *path_of_self(void)
{
    return path_resolve(NULL, "/proc/self/exe");
}
