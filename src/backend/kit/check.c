#include "backend/kit/check.h"

#include "base/strbuf.h"

#include <stdlib.h>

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

bool check_profiler(const struct profiler_check *check, const struct job *job, const char *requested,
                    struct checked_profiler *out, check_list *checks)
{
    AUTO_STRVEC companions = {0};
    struct error why = {0};
    if (!check->locate(job, requested, &out->path, &companions, &why)) {
        check_add(checks, check->name, CHECK_FAILED, "missing", check->missing_fix, "%s", why.message);
        return false;
    }
    out->job = *job;
    out->job.profiler = out->path;
    if (!check->probe(&out->job, &out->offer, &why)) {
        check_add(checks, check->name, CHECK_FAILED, check->broken_status, check->broken_fix, "%s", why.message);
        return false;
    }
    out->job.offer = &out->offer;
    return true;
}

void checked_profiler_release(struct checked_profiler *profiler)
{
    free(profiler->path);
    offer_release(&profiler->offer);
}
