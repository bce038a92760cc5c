/* What a user asks of one case, as typed. Flags fill it; the last part is for callers in this program. */
#pragma once

#include "backend/backend.h"

struct program_request {
    char *operator_path;
    char *app;
    char *app_cwd;
    struct strvec arguments;
    struct strvec inputs;
    char *debug_rebuild_command;
    long debug_rebuild_timeout_seconds;
    struct strvec build_config;
    struct strvec validation_notes;
};

struct feature_request {
    char *preset;
    struct strvec features;
    char *source_stall;
};

struct environment_request {
    char *backend_name;
    char *profiler;
    long device;
    char *profile_path;
    char *profile_mode;
    struct strvec source_commands;
    long source_timeout_seconds;
    struct strvec variables;
};

struct run_request {
    char *output;
    long repeat;
    long retries;
    long timeout_seconds;
    struct strvec block_timeouts;
    char *preflight_mode;
    long preflight_timeout_seconds;
    long preflight_cache_seconds;
    long heartbeat_seconds;
    bool circuit_breaker;
    bool adaptive_timeout;
    bool reuse_existing;
    bool separate_passes;
    bool clean;
    bool strict;
    bool dry_run;
};

enum code_match { CODE_MATCH_UNKNOWN, CODE_MATCH_SAME, CODE_MATCH_DIFFERENT };

/* What a build system knows. All of it is optional and borrowed. */
struct case_request {
    const char *name;
    const char *group;
    const char *source_root; /* source files below these two are shown by their relative paths */
    const char *build_root;
    const struct strvec *environment;     /* NAME=VALUE for the program; may hold secrets, and is never recorded */
    const struct strvec *library_folders; /* searched before those of LD_LIBRARY_PATH */
    const char *setup_identity;           /* anything else that a measurement depends on, such as the setup commands */

    const char *lines_program;              /* the program built again with line tables */
    const struct strvec *lines_environment; /* NAME=VALUE that only it needs */
    const struct strvec *lines_library_folders;
    const char *lines_build_root;
    enum code_match code_match;

    /* If no pass is needed and the collection already says all that this run would, write nothing. */
    bool leave_unchanged;
    /* Find out only that, and set `up_to_date`: no lock on a device, no pass, no write. */
    bool check_only;
    /* Called once, under the locks, before the first pass; never when all is reused. `environment` is the program's.
     * Keys that it adds to `provenance` go under build_provenance. On failure the collection is left as it was. */
    bool (*prepare)(const struct strvec *environment, json_t *provenance, void *context, struct error *err);
    /* Called after the commit, under the output's lock, when report.html is missing or out of date. */
    bool (*write_report)(const char *collection_root, const char *report_path, void *context, struct error *err);
    void *context;
};

enum { REQUEST_GROUP_LIMIT = 16 };

struct request {
    struct program_request program;
    struct feature_request features;
    struct capture capture;
    struct environment_request environment;
    struct run_request run;
    struct case_request from_build;

    const struct backend *backend; /* these two are set by request_parse */
    const void *backend_options;
    struct option_group groups[REQUEST_GROUP_LIMIT]; /* ours, then each back end's */
};

#define AUTO_REQUEST AUTO(request_release) struct request

/* The request holds pointers into itself: do not copy it. */
void request_init(struct request *request);
/* Reads the flags of `collect`. `extra` is NULL or one more group, for a command's own flags. May be called again to
 * add flags. A flag of another back end is an error. */
bool request_parse(struct request *request, const struct strvec *words, const struct option_group *extra,
                   struct error *err);
void request_release(struct request *request);

/* For commands that take only some of the flags. */
extern const struct option_row capture_rows[];
extern const struct option_row profiler_rows[]; /* describes struct environment_request */
void request_list_groups(const struct request *request, const struct option_group *extra,
                         struct option_group out[REQUEST_GROUP_LIMIT]);
/* Appends each back end's rows to a list of groups. */
void request_add_backend_groups(const struct request *request, struct option_group groups[REQUEST_GROUP_LIMIT]);
/* The second half of request_parse. */
bool request_choose_backend(struct request *request, struct error *err);
const void *request_options_of(const struct request *request, const struct backend *backend);
