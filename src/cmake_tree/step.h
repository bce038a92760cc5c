/* A command that must succeed, with its output in a log. It does not run while host code is timed. */
#pragma once

#include "base/error.h"
#include "base/strbuf.h"
#include "base/strvec.h"

typedef VECTOR(struct strvec) command_list;

struct step {
    const char *title; /* "the nested build" */
    const struct strvec *argv;
    const struct strvec *environment; /* NULL: ours */
    const char *working_folder;       /* NULL: ours */
    const char *log_path;
    struct strbuf *printed; /* optional: see process_spec */
    double timeout_seconds; /* 0: none */
};

/* A failure is ERROR_ABORTED, and its message ends with the last lines of the log. */
bool step_run(const struct step *step, struct error *err);
/* Fails in that way for a step that ran; `what` follows its title. */
bool step_fail(const struct step *step, const char *what, struct error *err);
