#include "base/shared_library.h"

#include <dlfcn.h>

#ifdef MSOPPROF_STATIC

bool shared_library_load(UNUSED const char *file, const struct library_function *functions, UNUSED const char *oldest,
                         UNUSED struct error *err)
{
    for (; functions->symbol; functions++)
        *functions->field = functions->linked;
    return true;
}

#else

bool shared_library_load(const char *file, const struct library_function *functions, const char *oldest,
                         struct error *err)
{
    void *library = NULL;
    for (; functions->symbol; functions++) {
        if (*functions->field)
            continue;
        library = library ? library : dlopen(file, RTLD_NOW);
        if (!library || !(*functions->field = dlsym(library, functions->symbol)))
            return fail(err, ERROR_INPUT, "cannot load %s: %s; install version %s or later", file, dlerror(), oldest);
    }
    return true;
}

#endif
