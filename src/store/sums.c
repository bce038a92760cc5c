#include "store/sums.h"

#include "base/file.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { DIGITS = 64, LIMIT_BYTES = 1 << 30 };

/* A line that starts with a backslash spells each of the first as a backslash and the second. */
static const char plain[] = "\\\n\r";
static const char escaped[] = "\\nr";

void sums_add_line(struct strbuf *out, const char *path, const char *hex)
{
    strbuf_format(out, "%s%s  ", strpbrk(path, plain) ? "\\" : "", hex);
    size_t ordinary_bytes = strcspn(path, plain);
    strbuf_add_bytes(out, path, ordinary_bytes);
    for (path += ordinary_bytes; *path; path++) {
        const char *special = strchr(plain, *path);
        if (special)
            strbuf_add_char(out, '\\');
        strbuf_add_bytes(out, special ? &escaped[special - plain] : path, 1);
    }
    strbuf_add_char(out, '\n');
}

static bool unescape(char *path)
{
    char *to = path;
    for (const char *from = path; *from; from++) {
        if (*from != '\\') {
            *to++ = *from;
            continue;
        }
        const char *special = *++from ? strchr(escaped, *from) : NULL;
        if (!special)
            return false;
        *to++ = plain[special - escaped];
    }
    *to = '\0';
    return true;
}

static bool parse_line(char *line, sums_visitor visit, void *context)
{
    bool has_escapes = *line == '\\';
    line += has_escapes;
    if (strspn(line, "0123456789abcdefABCDEF") != DIGITS ||
        !(text_starts_with(line + DIGITS, "  ") || text_starts_with(line + DIGITS, " *")))
        return false;
    char *path = line + DIGITS + 2;
    if (text_starts_with(path, "./"))
        path += 2;
    if (!*path || (has_escapes && !unescape(path)))
        return false;
    struct digest digest = {""};
    for (size_t i = 0; i < DIGITS; i++)
        digest.hex[i] = (char)tolower(line[i]);
    visit(path, &digest, context);
    return true;
}

bool sums_parse(struct strbuf *text, const char *name, sums_visitor visit, void *context, struct error *err)
{
    size_t at = text_starts_with(strbuf_text(text), "\xEF\xBB\xBF") ? 3 : 0;
    for (size_t number = 1; at < text->length; number++) {
        char *line = text->data + at;
        const char *end = memchr(line, '\n', text->length - at);
        size_t length = end ? (size_t)(end - line) : text->length - at;
        at += length + 1;
        length -= length && line[length - 1] == '\r';
        line[length] = '\0';
        if (length && (strlen(line) != length || !parse_line(line, visit, context)))
            return fail(err, ERROR_INPUT,
                        "%s:%zu: expected a SHA-256, two spaces and a path; restore the file, or "
                        "remove it to check by the manifest alone",
                        name, number);
    }
    return true;
}

bool sums_read(const char *path, sums_visitor visit, void *context, struct error *err)
{
    AUTO_STRBUF text = {0};
    return file_read(path, LIMIT_BYTES, &text, err) && sums_parse(&text, path, visit, context, err);
}
