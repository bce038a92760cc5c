#include "store/archive/libarchive.h"

#include <dlfcn.h>

struct libarchive libarchive;

#ifdef MSOPPROF_STATIC

#define LINKED(name) .name = archive_##name,

bool libarchive_load(UNUSED struct error *err)
{
    libarchive = (struct libarchive){LIBARCHIVE_FUNCTIONS(LINKED)};
    return true;
}

#else

#define ROW(name) {"archive_" #name, (void **)&libarchive.name},

bool libarchive_load(struct error *err)
{
    static const struct {
        const char *symbol;
        void **field;
    } rows[] = {LIBARCHIVE_FUNCTIONS(ROW)};
    if (*rows[ARRAY_SIZE(rows) - 1].field)
        return true;
    /* Every release of libarchive 3 has this name. */
    void *library = dlopen("libarchive.so.13", RTLD_NOW);
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
        if (!library || !(*rows[i].field = dlsym(library, rows[i].symbol)))
            return fail(err, ERROR_INPUT, "cannot load libarchive: %s; install version 3.3.3 or later", dlerror());
    return true;
}

#endif
