#include "backend/kit/launcher.h"

#include "base/path.h"
#include "base/secret.h"
#include "base/text.h"

#include <string.h>
#include <unistd.h>

static bool survives(const char *word)
{
    return *word && !strchr(word, ' ');
}

static char *encode(const char *word)
{
    AUTO_STRBUF text = {0};
    for (const char *at = word; *at; at++) {
        if (*at == ' ' || *at == '%')
            strbuf_format(&text, "%%%02X", (unsigned)*at);
        else
            strbuf_add_char(&text, *at);
    }
    return *word ? strbuf_detach(&text) : xstrdup("%");
}

char *launcher_decode(const char *word)
{
    AUTO_STRBUF text = {0};
    for (const char *at = text_equal(word, "%") ? "" : word; *at; at++) {
        bool is_space = text_starts_with(at, "%20");
        strbuf_add_char(&text, (char)(is_space ? ' ' : *at));
        at += is_space || text_starts_with(at, "%25") ? 2 : 0;
    }
    return strbuf_detach(&text);
}

static void add_launcher(struct strvec *argv)
{
    AUTO_FREE char *self = path_of_self();
    /* We outlive the profiler, and the kernel gives us the second name whatever our path is. */
    strvec_take(argv, survives(self) ? STEAL(&self) : xasprintf("/proc/%ld/exe", (long)getpid()));
    strvec_push(argv, "launch");
}

void launcher_add_command(struct strvec *argv, const char *program, const struct strvec *arguments, bool diverts)
{
    AUTO_STRVEC words = {0};
    strvec_push(&words, program);
    if (arguments)
        strvec_extend(&words, arguments);
    bool needed = diverts;
    VECTOR_EACH (word, &words)
        needed |= !survives(*word);
    if (needed)
        add_launcher(argv);
    if (diverts)
        strvec_push(argv, LAUNCHER_DIVERT);
    VECTOR_EACH (word, &words) {
        strvec_take(argv, needed ? encode(*word) : xstrdup(*word));
        secret_learn_spelling(*word, argv->items[argv->count - 1]);
    }
}
