#include "base/mangling.h"

#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

char *mangling_decode(const char *symbol, bool *is_template)
{
    if (!text_starts_with(symbol, "_Z"))
        return NULL;
    bool nested = symbol[2] == 'N';
    const char *at = symbol + 2 + strspn(symbol + 2, "NKL");
    AUTO_STRBUF out = {0};
    while (isdigit((unsigned char)*at) && (nested || !out.length)) {
        char *word = NULL;
        size_t length = strtoul(at, &word, 10);
        if (!length || strnlen(word, length) < length)
            return NULL;
        AUTO_FREE char *part = xstrndup(word, length);
        strbuf_add_item(&out, "::", text_starts_with(part, "_GLOBAL__N") ? MANGLING_ANONYMOUS : part);
        at = word + length + (nested && word[length] == 'L');
    }
    *is_template = *at == 'I';
    return out.length ? strbuf_detach(&out) : NULL;
}
