#include "profile/kernel_name.h"

#include "base/strvec.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { SHORTEST_HASH = 16, SYMBOL_LIMIT_BYTES = 1024, DEMANGLING_BUDGET_BYTES = 1 << 22 };

/* From libsupc++, whose header is for C++ only. */
char *__cxa_demangle(const char *symbol, char *buffer, size_t *length, int *status); /* NOLINT */

/* The most that a symbol can grow to. A cap on its length is not enough: each back-reference ("S1_", "T_") can double
 * the text, so 300 bytes can stand for terabytes, and each pack expansion can repeat it once for every argument. */
static double worst_size(const char *symbol)
{
    double length = (double)strlen(symbol);
    double size = length;
    for (const char *at = symbol; *at; at++) {
        if ((*at == 'S' || *at == 'T') && at[1 + strspn(at + 1, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ")] == '_')
            size *= 2;
        if ((*at == 'D' || *at == 's') && at[1] == 'p')
            size *= length;
    }
    return size;
}

static char *demangle_within(const char *symbol, double *budget)
{
    if (!text_starts_with(symbol, "_Z") || strlen(symbol) > SYMBOL_LIMIT_BYTES)
        return NULL;
    double size = worst_size(symbol);
    if (size > *budget)
        return NULL;
    *budget -= size;
    int status = 0;
    return __cxa_demangle(symbol, NULL, NULL, &status);
}

char *kernel_name_demangle(const char *symbol)
{
    return demangle_within(symbol, &(double){DEMANGLING_BUDGET_BYTES});
}

/* A symbol's name is a symbol too, so it can be had when the rest cannot: a vendor's suffix, a type that the demangler
 * does not know, too many back-references. Failing the template arguments, it is the name before them. */
static char *demangle_name_alone(const char *symbol)
{
    double budget = DEMANGLING_BUDGET_BYTES;
    AUTO_FREE char *name = NULL;
    for (int length = 3, end = (int)strnlen(symbol, SYMBOL_LIMIT_BYTES); length <= end; length++) {
        bool arguments_follow = symbol[length] == 'I';
        if (name && (arguments_follow || symbol[length - 1] != 'E'))
            continue;
        AUTO_FREE char *start = xasprintf("%.*s%s", length, symbol, arguments_follow && symbol[2] == 'N' ? "E" : "");
        char *decoded = demangle_within(start, &budget);
        if (decoded && !arguments_follow)
            return decoded;
        if (decoded)
            name = decoded;
    }
    return STEAL(&name);
}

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
    /* In "operator==<int>" the last mark opens the template arguments. */
    if (at[length - 1] == '<' && !strchr("r<", at[length - 2]))
        return length - 1;
    return length + (at[length] == ' ');
}

/* The opening bracket of the parameters, or the end. */
static const char *find_parameters(const char *whole)
{
    const char *close = strrchr(whole, ')');
    /* In "gemm<(Mode)1>" and "ns::(anonymous namespace)::f" the name goes on. */
    if (close && strpbrk(close, ">:"))
        close = NULL;
    int depth = 0;
    for (size_t i = close ? (size_t)(close - whole) : 0; i > 0; i--) {
        depth += (whole[i] == ')') - (whole[i] == '(');
        if (depth == 0)
            return whole + i;
    }
    return whole + strlen(whole);
}

/* Takes ownership of `whole`. */
static struct kernel_signature split_signature(char *whole)
{
    const char *parameters = find_parameters(whole);
    /* A demangler gives a return type only to a template; some profilers write a kernel's anyway. */
    bool has_return_type =
        (parameters > whole && parameters[-1] == '>') || (*parameters && text_starts_with(whole, "void "));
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
        if (*at == ' ' && depth == 0 && has_return_type && !text_starts_with(at, " const::")) {
            start = at + 1;
            strbuf_truncate(&plain, 0);
        }
    }
    return (struct kernel_signature){whole, xstrdup(start), xstrndup(start, (size_t)(parameters - start)),
                                     strbuf_detach(&plain)};
}

struct kernel_signature kernel_signature_parse(const char *name)
{
    return split_signature(xstrndup(name, length_without_suffix(name)));
}

void kernel_signature_release(struct kernel_signature *signature)
{
    free(signature->whole);
    free(signature->call);
    free(signature->qualified);
    free(signature->plain);
}

char *kernel_name_readable(const char *name)
{
    if (!text_starts_with(name, "_Z"))
        return xstrdup(name);
    char *whole = kernel_name_demangle(name);
    if (!whole && !(whole = demangle_name_alone(name)))
        return xstrdup(name);
    AUTO_KERNEL_SIGNATURE signature = split_signature(whole);
    return xstrdup(*signature.qualified ? signature.qualified : name);
}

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

char *kernel_name_stable(const char *name)
{
    return strip(name, false);
}

char *kernel_name_qualified(const char *name)
{
    AUTO_FREE char *readable = kernel_name_readable(name);
    AUTO_KERNEL_SIGNATURE signature = split_signature(strip(readable, false));
    return xstrdup(*signature.qualified ? signature.qualified : signature.whole);
}

char *kernel_name_brief(const char *name)
{
    enum { BRIEF_BYTES = 120 };
    AUTO_FREE char *brief = strlen(name) <= BRIEF_BYTES ? xstrdup(name) : kernel_name_qualified(name);
    return xasprintf("%.*s%s", BRIEF_BYTES, brief, strlen(brief) > BRIEF_BYTES ? "..." : "");
}

char *kernel_name_bare(const char *name)
{
    AUTO_FREE char *readable = kernel_name_readable(name);
    AUTO_KERNEL_SIGNATURE signature = split_signature(strip(readable, true));
    return xstrdup(*signature.plain ? signature.plain : signature.whole);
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

static enum kernel_fit fit_spelling(const char *spelling, const char *wanted, bool may_drop_scopes)
{
    AUTO_FREE char *text = without_spaces(spelling);
    if (strcmp(text, wanted) == 0)
        return KERNEL_FIT_EXACT;
    enum kernel_fit fit = text_matches(text, wanted) ? KERNEL_FIT_GLOB : KERNEL_FIT_NONE;
    int depth = 0;
    for (const char *at = text; may_drop_scopes && *at; at++) {
        depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
        if (depth != 0 || !text_starts_with(at, "::"))
            continue;
        if (strcmp(at + 2, wanted) == 0)
            return KERNEL_FIT_UNQUALIFIED;
        if (text_matches(at + 2, wanted))
            fit = KERNEL_FIT_GLOB;
    }
    return fit;
}

enum kernel_fit kernel_name_fit(const char *name, const char *wanted)
{
    AUTO_KERNEL_SIGNATURE signature = kernel_signature_parse(name);
    AUTO_FREE char *compact = without_spaces(wanted);
    /* A glob without parameters must not find its text among them, or in the return type. */
    bool has_parameters = strchr(wanted, '(') || strchr(wanted, '.') || strchr(wanted, '@');
    const char *const spellings[] = {signature.plain, signature.qualified, signature.call, signature.whole, name};
    enum kernel_fit best = KERNEL_FIT_NONE;
    for (size_t i = 0; i < (has_parameters ? ARRAY_SIZE(spellings) : 2); i++) {
        enum kernel_fit fit = fit_spelling(spellings[i], compact, i < 3);
        best = fit > best ? fit : best;
    }
    return best;
}

static bool matches_with_or_without_scopes(const char *name, const char *const *globs)
{
    static const char anonymous[] = "(anonymous namespace)::";
    for (const char *found = NULL; (found = strstr(name, anonymous));)
        name = found + strlen(anonymous);
    const char *scope_end = strrchr(name, ':');
    return text_matches_any(name, globs) || (scope_end && text_matches_any(scope_end + 1, globs));
}

/* "Box" for "Box<int>::run": filters and limits may name a member of a template by its class. */
static char *before_arguments(const char *qualified)
{
    return xstrndup(qualified, strcspn(qualified, "<"));
}

bool kernel_name_passes(const char *name, const char *filter)
{
    if (text_equal(name, filter))
        return true;
    AUTO_STRVEC alternatives = {0};
    strvec_split(&alternatives, filter, "|");
    const char *const *globs = (const char *const *)alternatives.items;
    AUTO_FREE char *readable = kernel_name_readable(name);
    AUTO_KERNEL_SIGNATURE signature = split_signature(xstrdup(readable));
    AUTO_FREE char *head = before_arguments(signature.qualified);
    return strvec_contains(&alternatives, signature.qualified) ||
           matches_with_or_without_scopes(signature.plain, globs) || matches_with_or_without_scopes(head, globs) ||
           (text_starts_with(name, "_Z") && text_matches_any(name, globs));
}

bool kernel_is_selected(const struct kernel *kernel, const char *glob)
{
    const char *symbol = kernel->symbol ? kernel->symbol : kernel->name;
    /* A name such as `scale(float*, int[4])` must be usable as it is shown. */
    if (!glob || text_equal(kernel->name, glob) || text_matches(kernel->name, glob) || text_matches(symbol, glob))
        return true;
    AUTO_FREE char *stable = kernel_name_stable(kernel->name);
    AUTO_FREE char *qualified = kernel_name_qualified(kernel->name);
    AUTO_FREE char *bare = kernel_name_bare(kernel->name);
    AUTO_FREE char *head = before_arguments(qualified);
    /* A stored result may have the template arguments in its symbol only. */
    AUTO_FREE char *decoded = kernel_name_qualified(symbol);
    return text_matches(stable, glob) || text_matches(qualified, glob) || text_matches(bare, glob) ||
           text_matches(head, glob) || text_matches(decoded, glob);
}

bool kernel_name_shortens(const char *shortened, const char *name)
{
    AUTO_KERNEL_SIGNATURE part = kernel_signature_parse(shortened);
    AUTO_KERNEL_SIGNATURE whole = kernel_signature_parse(name);
    AUTO_STRVEC kept = {0};
    AUTO_STRVEC scopes = {0};
    strvec_split(&kept, part.plain, ":");
    strvec_split(&scopes, whole.plain, ":");
    if (!kept.count || kept.count >= scopes.count ||
        !text_equal(kept.items[kept.count - 1], scopes.items[scopes.count - 1]))
        return false;
    size_t found = 0;
    VECTOR_EACH (scope, &scopes)
        found += found < kept.count && text_equal(*scope, kept.items[found]);
    return found == kept.count;
}
