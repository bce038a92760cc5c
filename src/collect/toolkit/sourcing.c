#include "collect/toolkit/sourcing.h"

#include "base/environment.h"
#include "base/path.h"
#include "base/process.h"
#include "base/secret.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { COMPLAINT_BYTES = 300 };

static void learn_secrets(const struct strvec *commands)
{
    AUTO_STRVEC words = {0};
    VECTOR_EACH (command, commands) {
        AUTO_FREE char *bare = xstrdup(*command);
        char *end = bare;
        for (const char *at = *command; *at; at++)
            if (*at != '"' && *at != '\'')
                *end++ = *at;
        *end = '\0';
        strvec_split(&words, bare, " \t\n;&|");
    }
    secret_learn(&words);
}

static bool is_shell_bookkeeping(const char *variable)
{
    return text_matches_any(variable, (const char *const[]){"_=*", "PWD=*", "OLDPWD=*", "SHLVL=*", NULL});
}

bool sourcing_run(const struct strvec *commands, const char *folder, long timeout_seconds, struct strvec *changes,
                  struct error *err)
{
    learn_secrets(commands);
    AUTO_FREE char *body = strvec_join(commands, "\n");
    /* No login shell, which would reset PATH. The script travels in a variable, where `ps` does not show it. */
    AUTO_STRVEC argv = {0};
    strvec_push_all(&argv, "bash", "-c",
                    "set -e; { eval \"unset MSOPPROF_SCRIPT\n$MSOPPROF_SCRIPT\"; } >/dev/null; exec /usr/bin/env -0",
                    NULL);
    AUTO_STRVEC before = {0};
    environment_inherit(&before);
    environment_set(&before, "MSOPPROF_SCRIPT", body);
    struct process_spec spec = {
        .argv = &argv, .environment = &before, .working_folder = folder, .timeout_seconds = (double)timeout_seconds};
    struct process_result result;
    AUTO_STRBUF out = {0};
    AUTO_STRBUF errors = {0};
    if (!process_capture(&spec, &result, &out, &errors, err))
        return false;
    if (result.return_code || !out.length) {
        AUTO_FREE char *end = process_describe_end(&result);
        strbuf_reserve(&errors, 0);
        const char *complaint = text_trim(errors.data);
        const char *last_line = strrchr(complaint, '\n');
        return fail(err, ERROR_INPUT,
                    "the commands that set up the environment %s%s%.*s; try them in bash under `set -e`",
                    result.return_code ? end : "left the shell", *complaint ? ": " : "", COMPLAINT_BYTES,
                    last_line ? last_line + 1 : complaint);
    }
    for (const char *variable = out.data; variable < out.data + out.length; variable += strlen(variable) + 1)
        if (strchr(variable, '=') && !is_shell_bookkeeping(variable) && !strvec_contains(&before, variable))
            strvec_push(changes, variable);
    secret_learn(changes);
    return true;
}

/* A word such as "token" outside a path means that a credential may be near, in a form that no pattern knows. */
static bool mentions_secret(const char *command)
{
    AUTO_STRVEC words = {0};
    strvec_split(&words, command, " \t\n;&|");
    VECTOR_EACH (word, &words) {
        AUTO_FREE char *name = environment_name(*word);
        const char *equals = strchr(*word, '=');
        if (!strchr(name, '/') && secret_is_credential(name, equals ? equals + 1 : NULL))
            return true;
    }
    return false;
}

bool sourcing_redact(const struct strvec *commands, struct strvec *out)
{
    learn_secrets(commands);
    bool changed = false;
    VECTOR_EACH (command, commands) {
        AUTO_FREE char *first_word = xstrndup(*command, strcspn(*command, " \t="));
        strvec_take(out, mentions_secret(*command) ? xasprintf("%s <redacted>", first_word) : secret_redact(*command));
        changed |= !text_equal(out->items[out->count - 1], *command);
    }
    return changed;
}

/* Reads one shell word, expanding $NAME and ${NAME} but running nothing. Returns what follows it. */
static const char *read_word(const char *text, struct strbuf *word)
{
    for (char quote = 0; *text && (quote || !strchr(" \t\n;&|()", *text));) {
        if (quote ? *text == quote : *text == '"' || *text == '\'') {
            quote = (char)(quote ? 0 : *text);
            text++;
        } else if (*text == '$' && quote != '\'') {
            const char *name = text + (text[1] == '{' ? 2 : 1);
            for (text = name; isalnum((unsigned char)*text) || *text == '_';)
                text++;
            AUTO_FREE char *variable = xstrndup(name, (size_t)(text - name));
            const char *value = getenv(variable);
            strbuf_add(word, value ? value : "");
            text += *text == '}';
        } else {
            text += *text == '\\' && !quote && text[1];
            strbuf_add_char(word, *text++);
        }
    }
    return text;
}

void sourcing_list_files(const struct strvec *commands, const char *folder, struct strvec *out)
{
    VECTOR_EACH (command, commands) {
        bool is_file = false;
        for (const char *text = *command; *(text += strspn(text, " \t\n;&|()"));) {
            AUTO_STRBUF word = {0};
            text = read_word(text, &word);
            AUTO_FREE char *path = is_file ? path_resolve(folder, strbuf_text(&word)) : NULL;
            if (path && path_is_file(path))
                strvec_push_unique(out, path);
            is_file = text_equal(word.data, "source") || text_equal(word.data, ".");
        }
    }
}
