#include "base/secret.h"

#include "base/encoding.h"
#include "base/text.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define REDACTED "<redacted>"

/* Shorter values ("1", "true", "default") would blank out unrelated text. */
enum { SHORTEST_SECRET = 8, SCRUB_STEP_BYTES = 128 * 1024 };

static struct strvec known_values;

bool secret_is_name(const char *name)
{
    static const char *const words[] = {"TOKEN",   "SECRET",    "PASSWORD",   "PASSWD",    "CREDENTIAL",
                                        "PRIVATE", "COOKIE",    "AUTH",       "APIKEY",    "API_KEY",
                                        "API-KEY", "ACCESSKEY", "ACCESS_KEY", "ACCESS-KEY"};
    for (size_t i = 0; i < ARRAY_SIZE(words); i++)
        if (strcasestr(name, words[i]))
            return true;
    return false;
}

static void learn_variable(const char *variable)
{
    const char *equals = strchr(variable, '=');
    if (!equals || strlen(equals + 1) < SHORTEST_SECRET)
        return;
    AUTO_FREE char *name = xstrndup(variable, (size_t)(equals - variable));
    /* SSH_AUTH_SOCK and the like say where a secret is; GIT_AUTHOR_NAME only looks like one. */
    bool is_place = equals[1] == '/' && access(equals + 1, F_OK) == 0;
    if (secret_is_name(name) && !is_place && !text_starts_with(name, "GIT_AUTHOR_"))
        strvec_push_unique(&known_values, equals + 1);
}

static void learn_own_environment(void)
{
    static bool learnt;
    for (char **variable = environ; !learnt && *variable; variable++)
        learn_variable(*variable);
    learnt = true;
}

void secret_learn(const struct strvec *environment)
{
    VECTOR_EACH (variable, environment)
        learn_variable(*variable);
}

static bool is_name_char(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character == '-';
}

/* The length of the shell word at `text`. */
static size_t word_length(const char *text)
{
    const char *close = *text == '\'' || *text == '"' ? strchr(text + 1, *text) : NULL;
    return close ? (size_t)(close + 1 - text) : strcspn(text, " \t\n;&|'\"");
}

/* Where the value that a secret name introduces begins, or NULL. */
static const char *value_after(const char *name, const char *rest)
{
    if (!secret_is_name(name))
        return NULL;
    if (*rest == '=')
        return rest + 1;
    if (*rest == ' ' && text_starts_with(name, "--") && rest[1] != '-')
        return rest + 1;
    bool is_header = strcasecmp(name, "Authorization") == 0 || strchr(name, '-');
    if (!is_header || !text_starts_with(rest, ": "))
        return NULL;
    rest += 2;
    return text_starts_with(rest, "Bearer ") || text_starts_with(rest, "Basic ") ? strchr(rest, ' ') + 1 : rest;
}

/* A count such as --max-tokens 4096 is a kernel's shape, which the record must keep. */
static bool is_small_number(const char *value, size_t length)
{
    return length < SHORTEST_SECRET && strspn(value, "0123456789") >= length;
}

static void redact_patterns(struct strbuf *out, const char *text)
{
    while (*text) {
        const char *value = NULL;
        size_t value_length = 0;
        size_t step = 1;
        if (text_starts_with(text, "://")) {
            const char *at = memrchr(text + 3, '@', strcspn(text + 3, "/ \t\n'\""));
            value = at ? text + 3 : NULL;
            value_length = at ? (size_t)(at - value) : 0;
        } else if (is_name_char(*text)) {
            while (is_name_char(text[step]))
                step++;
            AUTO_FREE char *name = text[step] && strchr("=: ", text[step]) ? xstrndup(text, step) : NULL;
            value = name ? value_after(name, text + step) : NULL;
            value_length = value ? word_length(value) : 0;
        }
        bool hide = value_length && *value != '$' && !is_small_number(value, value_length);
        strbuf_add_bytes(out, text, hide ? (size_t)(value - text) : step);
        if (hide)
            strbuf_add(out, REDACTED);
        text = hide ? value + value_length : text + step;
    }
}

char *secret_redact(const char *text)
{
    learn_own_environment();
    AUTO_FREE char *current = xstrdup(text);
    AUTO_STRBUF out = {0};
    VECTOR_EACH (secret, &known_values) {
        const char *rest = current;
        for (const char *found; (found = strstr(rest, *secret)); rest = found + strlen(*secret))
            strbuf_format(&out, "%.*s" REDACTED, (int)(found - rest), rest);
        strbuf_add(&out, rest);
        free(current);
        current = strbuf_detach(&out);
    }
    redact_patterns(&out, current);
    return strbuf_detach(&out);
}

void secret_redact_list(const struct strvec *words, struct strvec *out)
{
    const char *previous = "";
    VECTOR_EACH (word, words) {
        bool is_value = text_starts_with(previous, "--") && !strchr(previous, '=') && secret_is_name(previous) &&
                        **word != '-' && !is_small_number(*word, strlen(*word));
        strvec_take(out, is_value ? xstrdup(REDACTED) : secret_redact(*word));
        previous = *word;
    }
}

static bool blank_out(char *bytes, size_t length, const char *secret)
{
    bool changed = false;
    size_t secret_length = strlen(secret);
    for (char *at = bytes; (at = memmem(at, (size_t)(bytes + length - at), secret, secret_length)); changed = true)
        memset(at, '*', secret_length);
    return changed;
}

/* With no `overwrite`, the first secret found is the error. */
static bool search_log(const char *path, bool overwrite, struct error *err)
{
    learn_own_environment();
    size_t overlap_bytes = 0;
    VECTOR_EACH (secret, &known_values)
        overlap_bytes = MAX(overlap_bytes, strlen(*secret));
    AUTO_CLOSE int log = overlap_bytes ? open(path, (overwrite ? O_RDWR : O_RDONLY) | O_CLOEXEC) : -1;
    AUTO_FREE char *window = log < 0 ? NULL : xmalloc(SCRUB_STEP_BYTES + overlap_bytes);
    ssize_t got = 0;
    for (off_t offset = 0; window && (got = pread(log, window, SCRUB_STEP_BYTES + overlap_bytes, offset)) > 0;
         offset += SCRUB_STEP_BYTES) {
        bool changed = false;
        VECTOR_EACH (secret, &known_values)
            changed |= blank_out(window, (size_t)got, *secret);
        if (changed && !overwrite)
            return fail(err, ERROR_INPUT, "%s holds a credential", path);
        if (changed && pwrite(log, window, (size_t)got, offset) != got)
            return fail_errno(err, "cannot remove a credential from %s", path);
    }
    return got == 0 || fail_errno(err, "cannot read %s", path);
}

bool secret_scrub_log(const char *path, struct error *err)
{
    return search_log(path, true, err);
}

bool secret_log_is_clean(const char *path)
{
    struct error ignored;
    return search_log(path, false, &ignored);
}

json_t *secret_redact_json(json_t *value)
{
    const char *key = NULL;
    size_t index = 0;
    json_t *member = NULL;
    if (json_is_string(value)) {
        AUTO_FREE char *redacted = secret_redact(json_string_value(value));
        json_string_set(value, redacted);
    }
    json_object_foreach (value, key, member)
        secret_redact_json(member);
    json_array_foreach (value, index, member)
        secret_redact_json(member);
    return value;
}
