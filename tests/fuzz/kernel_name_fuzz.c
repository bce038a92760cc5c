#include "fuzz.h"
#include "profile/kernel_name.h"

#include <string.h>

/* The input is a name, and after a line's end a filter. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO_FREE char *text = xstrndup((const char *)data, size);
    char *filter = text;
    const char *name = strsep(&filter, "\n");
    AUTO_FREE char *readable = kernel_name_readable(name);
    FUZZ_REQUIRE(*readable || !*name);
    AUTO_KERNEL_SIGNATURE signature = kernel_signature_parse(name);
    FUZZ_REQUIRE(strstr(name, signature.whole) && strstr(signature.whole, signature.call));
    FUZZ_REQUIRE(strstr(signature.call, signature.qualified) && strlen(signature.plain) <= strlen(signature.qualified));
    if (filter) {
        kernel_name_fit(name, filter);
        kernel_name_passes(name, filter);
        kernel_is_selected(&(struct kernel){.name = readable, .symbol = name}, filter);
    }
    return 0;
}
