#include "lib/unit.h"

#include "base/file.h"
#include "base/path.h"
#include "base/scratch.h"
#include "base/tree.h"

#include <stdlib.h>

static char *scratch;
static struct strvec paths;

static void remove_scratch(void)
{
    scratch_release(&scratch);
    strvec_release(&paths);
}

const char *unit_path(const char *name)
{
    struct error err;
    if (!scratch) {
        scratch = scratch_new(&err);
        assert_non_null(scratch);
        atexit(remove_scratch);
    }
    strvec_take(&paths, path_join(scratch, name));
    return paths.items[paths.count - 1];
}

const char *unit_file(const char *name, const void *bytes, size_t length)
{
    struct error err;
    const char *path = unit_path(name);
    assert_true(tree_create_parent(path, &err) && file_write(path, bytes, length, &err));
    return path;
}

const char *unit_text_file(const char *name, const char *text)
{
    return unit_file(name, text, strlen(text));
}

void unit_assert_contains(const char *text, const char *part, const char *file, int line)
{
    if (text && strstr(text, part))
        return;
    print_error("\"%s\" does not contain \"%s\"\n", text ? text : "(null)", part);
    _fail(file, line);
}
