#include "backend/callgrind/signature.h"

#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* An OpenMP body (f._omp_fn.0) is a function of its own: it runs on other threads than f. */
static size_t length_without_suffix(const char *name)
{
    if (strstr(name, "._omp_fn."))
        return strlen(name);
    const char *clone = strstr(name, " [clone ");
    if (clone)
        return (size_t)(clone - name);
    size_t length = strcspn(name, strchr(name, '(') ? "@" : "@.");
    return length ? length : strlen(name);
}

/* The length of "operator<<" or the like at `at`, whose marks are no brackets; else 0. */
static size_t operator_length(const char *start, const char *at)
{
    size_t length = strlen("operator");
    if (!text_starts_with(at, "operator") || (at > start && at[-1] != ':' && at[-1] != ' '))
        return 0;
    if (text_starts_with(at + length, "()"))
        return length + 2;
    length += strspn(at + length, "+-*/%^&|~!=<>,[]");
    return length + (at[length] == ' ');
}

/* The opening bracket of the parameters, or the end. */
static const char *find_parameters(const char *whole)
{
    const char *close = strrchr(whole, ')');
    int depth = 0;
    for (size_t i = close ? (size_t)(close - whole) : 0; i > 0; i--) {
        depth += (whole[i] == ')') - (whole[i] == '(');
        if (depth == 0)
            return whole + i;
    }
    return whole + strlen(whole);
}

struct signature signature_parse(const char *name)
{
    char *whole = xstrndup(name, length_without_suffix(name));
    const char *parameters = find_parameters(whole);
    const char *start = whole;
    AUTO_STRBUF plain = {0};
    int depth = 0;
    int template_depth = 0;
    for (const char *at = whole; at < parameters; at++) {
        size_t length = depth ? 0 : operator_length(whole, at);
        if (length && at + length <= parameters) {
            strbuf_add_bytes(&plain, at, length);
            at += length - 1;
            continue;
        }
        bool opens_hidden = *at == '<' || text_starts_with(at, "[abi:");
        if (opens_hidden && !template_depth)
            template_depth = depth + 1;
        depth += (strchr("<([{", *at) != NULL) - (depth > 0 && strchr(">)]}", *at));
        if (!template_depth)
            strbuf_add_char(&plain, *at);
        if (depth < template_depth)
            template_depth = 0;
        /* Only a template's name starts with its return type. */
        if (*at == ' ' && depth == 0 && parameters[-1] == '>' && !text_starts_with(at, " const::")) {
            start = at + 1;
            strbuf_truncate(&plain, 0);
        }
    }
    return (struct signature){whole, xstrdup(start), xstrndup(start, (size_t)(parameters - start)),
                              strbuf_detach(&plain)};
}

void signature_release(struct signature *signature)
{
    free(signature->whole);
    free(signature->call);
    free(signature->qualified);
    free(signature->plain);
}

static char *without_spaces(const char *text)
{
    char *copy = xstrdup(text);
    char *out = copy;
    for (; *text; text++)
        if (!isspace((unsigned char)*text))
            *out++ = *text;
    *out = '\0';
    return copy;
}

static enum fit fit_spelling(const char *spelling, const char *wanted, bool may_drop_scopes)
{
    AUTO_FREE char *text = without_spaces(spelling);
    if (strcmp(text, wanted) == 0)
        return FIT_EXACT;
    enum fit fit = text_matches(text, wanted) ? FIT_GLOB : FIT_NONE;
    int depth = 0;
    for (const char *at = text; may_drop_scopes && *at; at++) {
        depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
        if (depth != 0 || !text_starts_with(at, "::"))
            continue;
        if (strcmp(at + 2, wanted) == 0)
            return FIT_UNQUALIFIED;
        if (text_matches(at + 2, wanted))
            fit = FIT_GLOB;
    }
    return fit;
}

enum fit signature_fit(const char *name, const char *wanted)
{
    AUTO_SIGNATURE signature = signature_parse(name);
    AUTO_FREE char *compact = without_spaces(wanted);
    /* A glob without parameters must not find its text among them, or in the return type. */
    bool has_parameters = strchr(wanted, '(') || strchr(wanted, '.') || strchr(wanted, '@');
    const char *const spellings[] = {signature.plain, signature.qualified, signature.call, signature.whole, name};
    enum fit best = FIT_NONE;
    for (size_t i = 0; i < (has_parameters ? ARRAY_SIZE(spellings) : 2); i++) {
        enum fit fit = fit_spelling(spellings[i], compact, i < 3);
        best = fit > best ? fit : best;
    }
    return best;
}
