/* What a user asks of one case, as typed. Flags fill it; the last part is for callers in this program. */
#pragma once

#include "backend/backend.h"
#include "result/declaration.h"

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
    struct declaration declared;
};

struct feature_request {
    char *preset;
    struct strvec features;
    char *source_stall;
};

struct environment_request {
    char *backend_name;
    char *profiler;
    char *device;
    const struct strvec *device_pool; /* borrowed: the devices that it was drawn from, or NULL */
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
    char *count_launches;
    char *preflight_mode;
    long preflight_timeout_seconds;
    long preflight_cache_seconds;
    long heartbeat_seconds;
    bool circuit_breaker;
    bool adaptive_timeout;
    bool reuse_existing;
    bool separate_passes;
    bool allow_program_failure;
    bool clean;
    bool strict;
    bool dry_run;
    bool goes_on; /* no flag: this process has just measured it, so what may be unknown of its inputs cannot matter */
};

/* The program built again with line tables. It gives lines, and never a figure. */
struct lines_build {
    const char *program;              /* NULL if there is none */
    const char *failure;              /* why there is none, if one was tried: the reason that Source gives */
    const struct strvec *environment; /* NAME=VALUE that only it needs */
    const struct strvec *library_folders;
    const char *build_root;
    const char *symbols_root; /* see struct job */
};

/* What must be done before a measurement. */
struct case_steps {
    /* Called once, under the locks, before the first pass; never when all is reused. `environment` is the program's.
     * Keys that it adds to `provenance` go under build_provenance. On failure the collection is left as it was. */
    bool (*run)(const struct strvec *environment, json_t *provenance, void *context, struct error *err);
    void *context;
    const struct strvec *words; /* all that says what they do */
    const struct strvec *files; /* that they may read or write, from the program's working folder */
    const char *shared_folder;  /* where the cases of one build tree note the files that they write */
    bool failed_last_time;      /* so what was measured before that is in doubt */
};

/* What is known of a case beyond its flags. All of it is optional and borrowed. */
struct case_build {
    const char *name; /* a named case gets a report, and is not written again while it is up to date */
    const char *group;
    const char *index_link;  /* from its report to the page that lists it */
    bool is_judged;          /* gated or ranked, so it must know all that it launches */
    const char *source_root; /* source files below these two are shown by their relative paths */
    const char *build_root;
    const struct strvec *environment;     /* NAME=VALUE for the program; may hold secrets, and is never recorded */
    const struct strvec *library_folders; /* searched before those of LD_LIBRARY_PATH */
    const struct strvec *warnings;        /* about how it was built; they join the profile's */
    struct lines_build lines;
    struct case_steps steps;
};

enum { REQUEST_GROUP_LIMIT = 16 };

struct request {
    struct program_request program;
    struct feature_request features;
    struct capture capture;
    struct environment_request environment;
    struct run_request run;
    struct case_build build;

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
