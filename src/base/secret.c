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
#define QUOTING "\\\"'"

/* Shorter values ("1", "true", "default") would blank out unrelated text. */
enum { SHORTEST_SECRET = 8, LONGEST_COUNT = 12, SCRUB_STEP_BYTES = 128 * 1024 };

static struct strvec known_values;

/* How firmly a name says that its value is a credential. */
enum suspicion {
    SUSPICION_NONE,
    SUSPICION_FAINT,  /* NUM_TOKENS, AUTH_MODE: mostly a setting */
    SUSPICION_LIKELY, /* HF_TOKEN, but also BYTES_PER_TOKEN */
    SUSPICION_CERTAIN,
};

static enum suspicion suspicion_of(const char *name)
{
    /* A name must hold the word, and then match the glob if there is one. The first such row counts. */
    static const struct {
        const char *word;
        const char *glob;
        enum suspicion suspicion;
    } rows[] = {
        {"secret", NULL, SUSPICION_CERTAIN},       {"password", NULL, SUSPICION_CERTAIN},
        {"passwd", NULL, SUSPICION_CERTAIN},       {"credential", NULL, SUSPICION_CERTAIN},
        {"cookie", NULL, SUSPICION_CERTAIN},       {"apikey", NULL, SUSPICION_CERTAIN},
        {"api_key", NULL, SUSPICION_CERTAIN},      {"accesskey", NULL, SUSPICION_CERTAIN},
        {"access_key", NULL, SUSPICION_CERTAIN},   {"privatekey", NULL, SUSPICION_CERTAIN},
        {"private_key", NULL, SUSPICION_CERTAIN},  {"auth", "*authori[sz]ation", SUSPICION_CERTAIN},
        {"token", "*token", SUSPICION_LIKELY},     {"auth", "*auth", SUSPICION_LIKELY},
        {"token", "*token[!i]*", SUSPICION_FAINT}, {"token", "*tokeni[!sz]*", SUSPICION_FAINT},
        {"auth", "*auth[!o]*", SUSPICION_FAINT},   {"auth", "*authori[sz]*", SUSPICION_FAINT},
        {"private", NULL, SUSPICION_FAINT},
    };
    AUTO_FREE char *folded = text_fold_name(name, '_');
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
        if (strstr(folded, rows[i].word) && (!rows[i].glob || text_matches(folded, rows[i].glob)))
            return rows[i].suspicion;
    return SUSPICION_NONE;
}

/* 4096, 1k, 2.5M, 8x128 or 128,256: a kernel's shape, which the record must keep. */
static bool is_quantity(const char *text, size_t digit_limit)
{
    for (;; text++) {
        size_t digits = strspn(text, "0123456789");
        if (!digits || digits > digit_limit)
            return false;
        text += digits;
        text += MIN(strspn(text, "kKmMgGiBuUlL"), 3);
        if (!*text || !strchr(".,:x*", *text))
            return !*text;
    }
}

bool secret_is_credential(const char *name, const char *value)
{
    static const char *const switches[] = {"", "[01]", "on", "off", "true", "false", "yes", "no", NULL};
    enum suspicion suspicion = suspicion_of(name);
    if (suspicion == SUSPICION_NONE || !value)
        return suspicion >= SUSPICION_LIKELY;
    AUTO_FREE char *folded = text_fold_name(value, '_');
    if (text_matches_any(folded, switches))
        return false;
    if (suspicion == SUSPICION_FAINT)
        return strlen(value) >= SHORTEST_SECRET && !is_quantity(value, LONGEST_COUNT);
    return suspicion == SUSPICION_CERTAIN || !is_quantity(value, SHORTEST_SECRET - 1);
}

/* Without the quotes around it, however often they are escaped. */
static char *unquoted(const char *value, size_t length)
{
    size_t start = MIN(strspn(value, QUOTING), length);
    while (length > start && strchr(QUOTING, value[length - 1]))
        length--;
    return xstrndup(value + start, length - start);
}

static void learn_variable(const char *variable)
{
    const char *equals = strchr(variable, '=');
    if (!equals || strlen(equals + 1) < SHORTEST_SECRET)
        return;
    AUTO_FREE char *name = xstrndup(variable, (size_t)(equals - variable));
    AUTO_FREE char *value = unquoted(equals + 1, strlen(equals + 1));
    /* SSH_AUTH_SOCK and the like say where a secret is. */
    if (strlen(value) >= SHORTEST_SECRET && secret_is_credential(name, value) &&
        !(*value == '/' && access(value, F_OK) == 0))
        strvec_push_unique(&known_values, value);
}

static void learn_own_environment(void)
{
    static bool learnt;
    for (char **variable = environ; !learnt && *variable; variable++)
        learn_variable(*variable);
    learnt = true;
}

static bool is_value_of(const char *flag, const char *word)
{
    return text_starts_with(flag, "--") && !strchr(flag, '=') && *word != '-';
}

void secret_learn(const struct strvec *environment)
{
    VECTOR_EACH (variable, environment)
        learn_variable(*variable);
}

void secret_learn_arguments(const struct strvec *words)
{
    secret_learn(words);
    for (size_t i = 1; i < words->count; i++) {
        const char *flag = words->items[i - 1];
        AUTO_FREE char *joined = xasprintf("%s=%s", flag, words->items[i]);
        if (is_value_of(flag, words->items[i]))
            learn_variable(joined);
    }
}

void secret_learn_spelling(const char *text, const char *spelling)
{
    learn_own_environment();
    bool holds_one = false;
    VECTOR_EACH (secret, &known_values)
        holds_one |= strstr(text, *secret) && !strstr(spelling, *secret);
    if (holds_one)
        strvec_push_unique(&known_values, spelling);
}

static bool is_name_char(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character == '-';
}

/* The length of the string at `text`, whose quotes may be escaped as in -DNAME=\"a b\"; 0 if there is none. */
static size_t quoted_length(const char *text)
{
    size_t escapes = strspn(text, "\\");
    char quote = text[escapes];
    if (quote != '"' && quote != '\'')
        return 0;
    for (size_t at = escapes + 1; text[at]; at++) {
        size_t run = strspn(text + at, "\\");
        at += run;
        bool closes = run == escapes || (!escapes && (quote == '\'' || run % 2 == 0));
        if (text[at] == quote && closes)
            return at + 1;
        if (!text[at])
            break;
    }
    return escapes + 1 + strcspn(text + escapes + 1, "\n");
}

/* The length of the shell word at `text`. A quote after its start closes something that began before it. */
static size_t word_length(const char *text)
{
    size_t length = 0;
    while (quoted_length(text + length) && (!length || !strchr(" \t\n", text[length + 1])))
        length += quoted_length(text + length);
    while (text[length] && !strchr(" \t\n;&|'\"", text[length]))
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length;
}

/* Where the value that a name introduces begins, or NULL. */
static const char *value_after(const char *name, const char *rest)
{
    if (suspicion_of(name) == SUSPICION_NONE)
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

/* The length of the value, if it is a credential; else 0. */
static size_t credential_length(const char *name, const char *value)
{
    size_t length = word_length(value);
    AUTO_FREE char *bare = unquoted(value, length);
    return secret_is_credential(name, bare) ? length : 0;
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
            value_length = value ? credential_length(name, value) : 0;
        }
        bool hide = value_length && *value != '$';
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

/* No shell splits a command's word, so the value of --name=VALUE runs to its end. */
static char *redact_word(const char *word)
{
    size_t length = 0;
    while (is_name_char(word[length]))
        length++;
    AUTO_FREE char *name = xstrndup(word, length);
    if (*word == '-' && word[length] == '=' && secret_is_credential(name, word + length + 1))
        return xasprintf("%s=" REDACTED, name);
    return secret_redact(word);
}

void secret_redact_list(const struct strvec *words, struct strvec *out)
{
    const char *previous = "";
    VECTOR_EACH (word, words) {
        bool is_value = is_value_of(previous, *word) && secret_is_credential(previous, *word);
        strvec_take(out, is_value ? xstrdup(REDACTED) : redact_word(*word));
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
