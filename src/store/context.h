/* What a collection records of its run beside the passes: what was asked, and how the environment and the program were
 * found. src/collect fills these, and src/v2 writes them down. */
#pragma once

#include "backend/backend.h"
#include "store/hash_cache.h"
#include "store/record.h"

enum environment_status {
    ENVIRONMENT_PROBED,  /* no profile was used or written */
    ENVIRONMENT_CREATED, /* these three speak of the profile */
    ENVIRONMENT_REFRESHED,
    ENVIRONMENT_REUSED,
};

/* How the environment came about. */
struct environment_origin {
    enum environment_status status;
    char *profile_path;
    const char *profile_mode;
    struct strvec invalid_reasons; /* empty for a valid profile */
    bool sourced;
    bool probed;
    struct strvec saved_names;
    struct strvec source_commands; /* without their secrets */
};

struct executable_candidate {
    char *path; /* as found: it may be a link */
    char *relative_path;
    long score; /* -1 for one that the user named */
    struct strvec reasons;
    struct file_stamp stamp;
};

/* The program, and how it was chosen. */
struct executable {
    VECTOR(struct executable_candidate) candidates; /* the best first */
    bool named;
    bool ambiguous;
    char *path;
    struct file_stamp stamp;
    char *working_folder;
    struct strvec resource_hints; /* relative paths that the program holds */
    struct strvec missing_hints;  /* those that led nowhere when it was chosen */
    struct strvec cmake_caches;
    char *test_warning;
};

struct inspected_binary {
    char *path;
    bool has_lines;
    bool has_info;
    bool unreadable;
};

/* Where line tables were looked for. */
struct line_search {
    VECTOR(struct inspected_binary) inspected; /* the program first */
    const char *reason;                        /* why none was found, or NULL */
};

struct run_timing {
    double started_seconds; /* by clock_seconds */
    double started_epoch_seconds;
    double environment_seconds;
    double executable_seconds;
};

/* What was asked. Borrowed. */
struct run_wishes {
    const char *preset;
    bool by_feature;
    const struct strvec *features;
    const char *kernel_name;
    const struct strvec *build_config; /* KEY=VALUE */
    const struct strvec *validation_notes;
    const char *rebuild_command;
    long preflight_cache_seconds;
    bool dry_run;
    bool reuse_requested;
};

/* Everything is borrowed. */
struct run_context {
    const struct backend *backend;
    const struct offer *offer;
    struct run_wishes wishes;
    struct capabilities capabilities;
    struct run_timing timing;

    /* NULL for imported output, which has no run to describe. */
    const char *operator_root;
    const char *profiler;
    json_t *profiler_options; /* those that were given, as `options_to_json` has them */
    const struct environment_origin *environment;
    const struct executable *executable;
    const struct line_search *lines;
    const struct record_command *rebuild; /* also NULL unless the rebuild command ran */
};
