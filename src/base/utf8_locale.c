#include "base/utf8_locale.h"

#include "base/memory.h"
#include "base/path.h"

#include <stdbool.h>
#include <stdlib.h>

/* glibc keeps even this locale in a file, so the release archive brings a copy for systems that have none. It has a
 * name of its own, because glibc remembers a name that it did not find. */
static locale_t load_own_copy(void)
{
    AUTO_FREE char *program = path_of_self();
    if (!program)
        return (locale_t)0;
    AUTO_FREE char *bin = path_parent(program);
    AUTO_FREE char *folder = path_join(bin, "../lib/msopprof-collect");
    AUTO_FREE char *earlier = NULL;
    string_replace(&earlier, getenv("LOCPATH"));
    setenv("LOCPATH", folder, 1);
    locale_t locale = newlocale(LC_CTYPE_MASK, "locale", (locale_t)0);
    if (earlier)
        setenv("LOCPATH", earlier, 1);
    else
        unsetenv("LOCPATH");
    return locale;
}

locale_t utf8_locale(void)
{
    static bool tried;
    static locale_t locale;
    if (!tried) {
        tried = true;
        locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
        locale = locale ? locale : load_own_copy();
    }
    return locale;
}
