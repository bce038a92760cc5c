/* A case, as it passes from building to measuring: what to run, what comes before, and how it is judged. from_cmake.h
 * makes one from a call of msopprof_collect(); any other code may fill one in. Everything is borrowed, and what is
 * optional may stay zeroed. */
#pragma once

#include "cmake_tree/step.h"
#include "collect/request.h"

/* What comes before a measurement. All of it is optional. */
struct routine {
    command_list setup;
    const char *pass_regex;
    command_list verify;
};

/* The part that is known once the program is built. */
struct case_program {
    /* Parsed, with --app, --app-cwd and --output. `build` may be filled in but for its name, group and steps. */
    struct request *request;
    const char *lock_folder; /* shared by the cases that may share a working folder */

    /* The rest is optional. */
    struct strvec modules; /* further files that the program may load */
    bool (*after_setup)(void *context, struct error *err);
    /* Adds how it was built to `provenance`. `environment` is the program's. */
    bool (*describe)(const struct strvec *environment, json_t *provenance, void *context, struct error *err);
    void *context;
};

/* What the gate and the history say of a case, for a run that prints JSON. It owns its texts; zeroed, it is empty. */
struct case_news {
    const char *verdict; /* of a gate that did not fail */
    struct strvec gate_lines;
    char *change;        /* since the last run, in words */
    double change_pct;   /* with `change`; NAN if the two cannot be compared */
    char *previous_path; /* of the result before this one */
};

/* Paths are absolute. */
struct suite_case {
    const char *name;
    const char *collection_root;
    const char *work_folder; /* private, and existing once the case is measured: logs and how it last ended */
    struct case_program program;

    /* The rest is optional. */
    const char *group;
    const char *index_page; /* the page that lists it, from the folder that holds its collection */
    struct routine routine;
    const char *archive_format; /* a suffix, or "none"; by default tar.zst */
    const char *baseline;
    struct strvec limits;
    const char *accept_target;  /* the build target that writes the baseline */
    struct strbuf *passed_line; /* gets what a gate that passes would print */
    struct strbuf *unchecked;   /* gets the limits that the gate leaves unchecked, and why */
    struct case_news *news;

    /* For the pool, which has to know them before the program is built. */
    const char *file;           /* what a worker is given to find the case again */
    const char *working_folder; /* NULL if it is the case's own */
    const char *device;         /* the one that it insists on */
};
