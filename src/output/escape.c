#include "output/escape.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

static char *printable(const char *text, bool keep_newlines)
{
    AUTO_STRBUF safe = {0};
    text_add_printable(&safe, text ? text : "", keep_newlines);
    return strbuf_detach(&safe);
}

static bool is_markup(const char *start, const char *at)
{
    unsigned char before = at > start ? (unsigned char)at[-1] : ' ';
    unsigned char after = (unsigned char)at[1];
    if (strchr("\\`*[]<>|~&$#", *at) || (at == start && ispunct((unsigned char)*at)))
        return true;
    if (*at == '_')
        return !isalnum(before) || !isalnum(after);
    if (*at == ':')
        return after == '/';
    return *at == '.' && at - start >= 3 && strncasecmp(at - 3, "www", 3) == 0;
}

void escape_markdown(struct strbuf *out, const char *text)
{
    AUTO_FREE char *safe = printable(text, false);
    const char *start = safe + strspn(safe, " ");
    for (const char *at = start; *at; at++) {
        if (is_markup(start, at))
            strbuf_add_char(out, '\\');
        strbuf_add_char(out, *at);
        /* Forges find mentions and references in the rendered text, where a backslash no longer is. */
        if ((*at == '@' || *at == '#') && isalnum((unsigned char)at[1]))
            strbuf_add(out, "<!-- -->");
    }
}

void escape_markdown_code(struct strbuf *out, const char *text)
{
    AUTO_FREE char *safe = printable(text, false);
    /* Renderers disagree on how a bar or a backtick is written inside code. */
    if (!*safe || strpbrk(safe, "`|"))
        escape_markdown(out, text);
    else
        strbuf_format(out, "`%s`", safe);
}

void escape_xml(struct strbuf *out, const char *text)
{
    AUTO_FREE char *safe = printable(text, true);
    for (const char *at = safe; *at; at++) {
        if (strchr("&<>\"'", *at)) {
            strbuf_format(out, "&#%d;", *at);
        } else if (text_starts_with(at, "\xEF\xBF\xBE") || text_starts_with(at, "\xEF\xBF\xBF")) {
            /* XML has no way to write U+FFFE and U+FFFF. */
            strbuf_add(out, "\xEF\xBF\xBD");
            at += 2;
        } else {
            strbuf_add_char(out, *at);
        }
    }
}

void escape_csv(struct strbuf *out, const char *text)
{
    AUTO_FREE char *safe = printable(text, false);
    char first = safe[strspn(safe, " ")];
    bool formula = first && strchr("=+-@", first);
    bool quoted = strpbrk(safe, ",;\"") != NULL;
    strbuf_add(out, quoted ? "\"" : "");
    strbuf_add(out, formula ? "'" : "");
    for (const char *at = safe; *at; at++) {
        if (*at == '"')
            strbuf_add_char(out, '"');
        strbuf_add_char(out, *at);
    }
    strbuf_add(out, quoted ? "\"" : "");
}
