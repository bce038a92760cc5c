#include "cmake_tree/symbols.h"

#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "format/elf.h"

#include <errno.h>
#include <unistd.h>

static bool can_lend(const char *shipped, const char *rebuilt)
{
    AUTO_ELF_FACTS own = {0};
    AUTO_ELF_FACTS twin = {0};
    struct error ignored;
    return elf_inspect(shipped, NULL, true, &own, &ignored) && own.is_elf && !own.images_with_symbols &&
           elf_inspect(rebuilt, NULL, true, &twin, &ignored) && text_equal(own.code.hex, twin.code.hex);
}

static bool lend(const char *shipped, const char *rebuilt, const char *folder, struct error *err)
{
    if (!can_lend(shipped, rebuilt))
        return true;
    AUTO_FREE char *real = path_resolve(NULL, shipped);
    AUTO_FREE char *link = xasprintf("%s%s", folder, real);
    return tree_create_parent(link, err) &&
           (symlink(rebuilt, link) == 0 || errno == EEXIST || fail_errno(err, "cannot link %s to %s", link, rebuilt));
}

bool symbols_lend(const struct product *shipped, const struct product *rebuilt, const char *folder, struct error *err)
{
    if (!tree_remove(folder, err) || !lend(shipped->program, rebuilt->target->file, folder, err))
        return false;
    VECTOR_EACH (binary, &rebuilt->binaries)
        VECTOR_EACH (library_folder, &shipped->library_folders) {
            AUTO_FREE char *library = path_join(*library_folder, path_name(*binary));
            if (!lend(library, *binary, folder, err))
                return false;
        }
    return true;
}
