#include "backend/backend.h"

#include "base/environment.h"
#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>

#define BACKEND(name) extern const struct backend name##_backend;
#include "backends.inc"
#undef BACKEND

const struct backend *const backends[] = {
#define BACKEND(name) &name##_backend,
#include "backends.inc"
    NULL,
};

const struct backend *backend_find(const char *name, struct error *err)
{
    AUTO_STRBUF known = {0};
    for (const struct backend *const *backend = backends; *backend; backend++) {
        if (name ? text_equal((*backend)->name, name) : (*backend)->is_default)
            return *backend;
        strbuf_add_item(&known, ", ", (*backend)->name);
    }
    error_set(err, ERROR_USAGE, "unknown back end \"%s\"; choose from %s", name ? name : "", strbuf_text(&known));
    return NULL;
}

bool backend_locate_program(const struct job *job, const char *requested, const char *program, const char *remedy,
                            char **path, struct error *err)
{
    *path = path_find_program(requested ? requested : program, environment_get(job->environment, "PATH"));
    if (*path)
        return true;
    if (!requested)
        return fail(err, ERROR_INPUT, "%s is not on PATH; %s, or name it with --profiler", program, remedy);
    AUTO_FREE char *file = path_resolve(NULL, requested);
    *path = path_find_program(file, NULL);
    return *path || fail(err, ERROR_INPUT, "the profiler %s %s; correct the path, or %s", requested,
                         path_exists(file) ? "is not an executable file" : "does not exist", remedy);
}

const char *backend_last_flag(const struct strvec *flags, const char *const *globs)
{
    for (size_t i = flags->count; i > 0; i--)
        if (text_matches_any(flags->items[i - 1], globs))
            return flags->items[i - 1];
    return NULL;
}

bool backend_flags_give_lines(const struct strvec *flags)
{
    static const char *const levels[] = {"-g", "-g[0-3]", "-ggdb*", "-gdwarf", "-gdwarf-[2-5]", "-gline-tables-only",
                                         NULL};
    const char *last = backend_last_flag(flags, levels);
    return last && !text_ends_with(last, "0");
}

void check_add(check_list *checks, const char *name, enum check_state state, const char *status, const char *fix,
               const char *detail_format, ...)
{
    AUTO_STRBUF detail = {0};
    va_list arguments;
    va_start(arguments, detail_format);
    strbuf_vformat(&detail, detail_format, arguments);
    va_end(arguments);
    *VECTOR_PUSH(checks) =
        (struct check){xstrdup(name), state, xstrdup(status), strbuf_detach(&detail), fix ? xstrdup(fix) : NULL};
}

void check_list_release(check_list *checks)
{
    VECTOR_EACH (check, checks) {
        free(check->name);
        free(check->status);
        free(check->detail);
        free(check->fix);
    }
    free(checks->items);
    *checks = (check_list){0};
}
