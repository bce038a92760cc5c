#include "backend/msprof/symbol.h"

#include "base/mangling.h"
#include "base/strvec.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { FILTER_LIMIT_BYTES = 1022 };

char *symbol_plain_name(const char *symbol)
{
    bool is_template = false;
    char *name = mangling_decode(symbol, &is_template);
    return name ? name : xstrdup(symbol);
}

static void add_spellings(struct strbuf *out, const char *name)
{
    AUTO_STRVEC scopes = {0};
    strvec_split(&scopes, name, ":");
    if (scopes.count > 1) {
        strbuf_add_item(out, "|", "_ZN");
        VECTOR_EACH (scope, &scopes)
            strbuf_format(out, "%zu%s", strlen(*scope), *scope);
        return;
    }
    strbuf_add_item(out, "|", name);
    if (strchr(name, '*') || text_starts_with(name, "_Z"))
        return;
    /* A function at file scope; then one in a namespace, whose name ends the scopes or takes template arguments. */
    size_t length = strlen(name);
    strbuf_format(out, "|_Z%zu%s|_ZN*%zu%sE*|_ZN*%zu%sI*", length, name, length, name, length, name);
}

static char *spell_out(const char *filter)
{
    AUTO_STRVEC names = {0};
    AUTO_STRBUF wide = {0};
    strvec_split(&names, filter, "|");
    VECTOR_EACH (name, &names)
        add_spellings(&wide, *name);
    return strbuf_detach(&wide);
}

char *symbol_widen_filter(const char *filter)
{
    AUTO_FREE char *wide = spell_out(filter);
    return strlen(wide) <= FILTER_LIMIT_BYTES ? STEAL(&wide) : xstrdup(filter);
}

bool symbol_check_filter(const char *filter, struct error *err)
{
    AUTO_FREE char *wide = symbol_widen_filter(filter);
    if (!*wide || strlen(wide) > FILTER_LIMIT_BYTES)
        return fail(err, ERROR_INPUT, "--kernel-name must have a name, and at most %d bytes", FILTER_LIMIT_BYTES);
    for (const char *at = wide; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr("_*|", *at))
            return fail(err, ERROR_INPUT,
                        "--kernel-name %s: the profiler takes only letters, digits, _ and *, with | between names; "
                        "`msopprof-collect kernels` lists the names",
                        filter);
    return true;
}

bool symbol_matched_by_prefix(const char *filter, const char *name, const char *symbol)
{
    AUTO_STRVEC names = {0};
    strvec_split(&names, filter, "|");
    const char *colon = strrchr(name, ':');
    return !strchr(filter, '*') && !strvec_contains(&names, name) && !strvec_contains(&names, symbol) &&
           !(colon && strvec_contains(&names, colon + 1));
}
