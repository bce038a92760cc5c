#include "base/dialect.h"

#include "base/intern.h"
#include "base/strvec.h"
#include "base/text.h"

#include <string.h>

static struct intern flags;
static struct strvec words; /* numbered as `flags` */

void dialect_add(const char *flag, const char *word)
{
    if (intern_add_text(&flags, flag) == words.count)
        strvec_push(&words, word);
}

/* The word for the flag that starts at `at`, with the flag's length; NULL to leave it. */
static const char *find_word(const char *text, const char *at, size_t *length)
{
    if (!text_starts_with(at, "--") || (at > text && !strchr(" (", at[-1])))
        return NULL;
    *length = strspn(at, "abcdefghijklmnopqrstuvwxyz0123456789-");
    AUTO_FREE char *flag = xstrndup(at + 2, *length - 2);
    size_t index = intern_find_text(&flags, flag);
    /* Our messages put a space before a value, so this is part of a command. */
    if (index == INTERN_ABSENT || at[*length] == '=' || at[*length] == '_')
        return NULL;
    const char *word = words.items[index];
    AUTO_FREE char *so_far = xstrndup(text, (size_t)(at - text) + *length);
    bool is_gloss = at > text && at[-1] == '(' && strstr(so_far, word);
    return is_gloss || text_ends_with(so_far, word) ? NULL : word;
}

char *dialect_apply(const char *text)
{
    if (!text || !words.count)
        return text ? xstrdup(text) : NULL;
    AUTO_STRBUF out = {0};
    const char *at = text;
    for (char quote = 0; *at && *at != '\n';) {
        size_t length = 0;
        const char *word = quote ? NULL : find_word(text, at, &length);
        if (word) {
            strbuf_add(&out, word);
            at += length;
            continue;
        }
        if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '"' || *at == '`'))
            quote = *at;
        strbuf_add_char(&out, *at++);
    }
    strbuf_add(&out, at);
    return strbuf_detach(&out);
}
