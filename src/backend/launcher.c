#include "backend/launcher.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>
#include <sys/stat.h>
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
        strbuf_add_char(&text, is_space ? ' ' : *at);
        at += is_space || text_starts_with(at, "%25") ? 2 : 0;
    }
    return strbuf_detach(&text);
}

static bool add_launcher(struct strvec *argv, const char *aside_folder, struct error *err)
{
    AUTO_FREE char *self = path_of_self();
    if (survives(self)) {
        strvec_push(argv, self);
    } else if (aside_folder && survives(aside_folder)) {
        AUTO_FREE char *copy = path_join(aside_folder, "launcher");
        if (!file_copy(self, copy, err))
            return false;
        if (chmod(copy, 0700) != 0)
            return fail_errno(err, "cannot make %s executable", copy);
        strvec_push(argv, copy);
    } else {
        /* We outlive the profiler, and the kernel gives us this name whatever our path is. */
        strvec_format(argv, "/proc/%ld/exe", (long)getpid());
    }
    strvec_push(argv, "launch");
    return true;
}

bool launcher_add_command(struct strvec *argv, const char *program, const struct strvec *arguments,
                          const char *aside_folder, struct error *err)
{
    AUTO_STRVEC words = {0};
    strvec_push(&words, program);
    if (arguments)
        strvec_extend(&words, arguments);
    bool needed = false;
    VECTOR_EACH (word, &words)
        needed |= !survives(*word);
    if (needed && !add_launcher(argv, aside_folder, err))
        return false;
    VECTOR_EACH (word, &words)
        strvec_take(argv, needed ? encode(*word) : xstrdup(*word));
    return true;
}
