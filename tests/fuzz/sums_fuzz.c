#include "base/text.h"
#include "fuzz.h"
#include "store/sums.h"

#include <string.h>

static void keep_path(const char *path, const struct digest *digest, void *kept)
{
    FUZZ_REQUIRE(*path && strspn(digest->hex, "0123456789abcdef") == 64);
    string_replace(kept, path);
}

/* The input is read as a list, then written as one file's name, which must come back the same. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error err;
    AUTO_FREE char *kept = NULL;
    AUTO_STRBUF text = {0};
    strbuf_add_bytes(&text, data, size);
    AUTO_FREE char *name = xasprintf("x%s", strbuf_text(&text));
    sums_parse(&text, "input", keep_path, &kept, &err);

    strbuf_truncate(&text, 0);
    struct digest digest = hash_bytes(data, size);
    sums_add_line(&text, name, digest.hex);
    FUZZ_REQUIRE(sums_parse(&text, "written", keep_path, &kept, &err) && text_equal(kept, name));
    return 0;
}
