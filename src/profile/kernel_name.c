#include "profile/kernel_name.h"

#include "base/mangling.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { SHORTEST_HASH = 16 };

/* The length of the "_<hexadecimal digits>" at `text`, or 0. */
static size_t hash_length(const char *text)
{
    size_t digits = *text == '_' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    bool has_letter = digits && strspn(text + 1, "0123456789") < digits;
    return digits >= SHORTEST_HASH && has_letter && !isalnum((unsigned char)text[digits + 1]) ? digits + 1 : 0;
}

static bool starts_clone_suffix(const char *text)
{
    static const char *const suffixes[] = {" [clone ", ".constprop.", ".isra.", ".part.", ".lto_priv.", ".llvm."};
    for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++)
        if (text_starts_with(text, suffixes[i]))
            return true;
    return text_equal(text, ".kd");
}

static char *strip(const char *name, bool end_at_hash)
{
    AUTO_STRBUF out = {0};
    while (*name && !starts_clone_suffix(name)) {
        size_t hash = out.length ? hash_length(name) : 0;
        if (hash && end_at_hash)
            break;
        if (!hash)
            strbuf_add_char(&out, *name);
        name += hash ? hash : 1;
    }
    return strbuf_detach(&out);
}

static char *cut_signature(const char *name, bool keep_arguments)
{
    AUTO_STRBUF out = {0};
    size_t depth = 0;
    for (const char *at = name; *at; at++) {
        if (!depth && text_starts_with(at, MANGLING_ANONYMOUS)) {
            strbuf_add(&out, MANGLING_ANONYMOUS);
            at += strlen(MANGLING_ANONYMOUS) - 1;
            continue;
        }
        if (!depth && *at == '(' && out.length)
            break;
        depth += *at == '<';
        if (!depth && *at == ' ' && strpbrk(at, "(<"))
            strbuf_truncate(&out, 0);
        else if (!depth || keep_arguments)
            strbuf_add_char(&out, *at);
        depth -= depth && *at == '>';
    }
    return out.length ? strbuf_detach(&out) : xstrdup(name);
}

char *kernel_name_stable(const char *name)
{
    return strip(name, false);
}

char *kernel_name_qualified(const char *name)
{
    bool is_template = false;
    AUTO_FREE char *decoded = mangling_decode(name, &is_template);
    AUTO_FREE char *stable = strip(decoded && !is_template ? decoded : name, false);
    return cut_signature(stable, true);
}

char *kernel_name_bare(const char *name)
{
    bool is_template = false;
    AUTO_FREE char *decoded = mangling_decode(name, &is_template);
    AUTO_FREE char *stable = strip(decoded ? decoded : name, true);
    return cut_signature(stable, false);
}

bool kernel_is_selected(const struct kernel *kernel, const char *glob)
{
    if (kernel_matches(kernel, glob))
        return true;
    AUTO_FREE char *stable = kernel_name_stable(kernel->name);
    AUTO_FREE char *qualified = kernel_name_qualified(kernel->name);
    AUTO_FREE char *bare = kernel_name_bare(kernel->name);
    return text_matches(stable, glob) || text_matches(qualified, glob) || text_matches(bare, glob);
}
