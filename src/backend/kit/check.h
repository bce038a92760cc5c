/* The lines of `doctor`. */
#pragma once

#include "backend/job.h"
#include "base/error.h"

enum check_state { CHECK_OK, CHECK_NOTE, CHECK_FAILED };

struct check {
    char *name; /* "driver" */
    enum check_state state;
    char *status; /* one word for programs: "available", "missing", "permission_required"... */
    char *detail;
    char *fix;
};

typedef VECTOR(struct check) check_list;

/* `fix` may be NULL. */
void check_add(check_list *checks, const char *name, enum check_state state, const char *status, const char *fix,
               const char *detail_format, ...) PRINTF_LIKE(6);
#define check_available(checks, name, ...) check_add((checks), (name), CHECK_OK, "available", NULL, __VA_ARGS__)
void check_list_release(check_list *checks);

/* Every back end's first check: the profiler is there, and answers. */
struct profiler_check {
    const char *name;
    bool (*locate)(const struct job *job, const char *requested, char **path, struct strvec *companions,
                   struct error *err);
    const char *missing_fix;
    bool (*probe)(const struct job *job, struct offer *out, struct error *err);
    const char *broken_status;
    const char *broken_fix;
};

/* `job` is the doctor's, with `profiler` and `offer` set to the other two. A zeroed one may be released. */
struct checked_profiler {
    struct job job;
    char *path;
    struct offer offer;
};

#define AUTO_CHECKED_PROFILER AUTO(checked_profiler_release) struct checked_profiler

/* Adds the failed check and returns false, or fills `out`, and leaves it to the caller to say what was found. */
bool check_profiler(const struct profiler_check *check, const struct job *job, const char *requested,
                    struct checked_profiler *out, check_list *checks);
void checked_profiler_release(struct checked_profiler *profiler);
