#include "store/archive/libarchive.h"

struct libarchive libarchive;

#define FUNCTION(name) LIBRARY_FUNCTION(archive_##name, libarchive.name)

bool libarchive_load(struct error *err)
{
    static const struct library_function functions[] = {LIBARCHIVE_FUNCTIONS(FUNCTION){0}};
    /* Every release of libarchive 3 has this name. */
    return shared_library_load("libarchive.so.13", functions, "3.3.3", err);
}
