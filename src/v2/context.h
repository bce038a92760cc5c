/* The contract's descriptions of the environment, the executable and the build. */
#pragma once

#include "base/strvec.h"
#include "store/hash_cache.h"

#include <jansson.h>

/* How the environment came about. */
struct environment_story {
    const char *status; /* probed, created, refreshed or reused */
    char *profile_path;
    const char *profile_mode;
    struct strvec invalid_reasons; /* empty for a valid profile */
    bool sourced;
    bool probed;
    struct strvec saved_names;
    struct strvec source_commands; /* without their secrets */
};

struct candidate {
    char *path; /* as found: it may be a link */
    char *relative_path;
    long score; /* -1 for one that the user named */
    struct strvec reasons;
    struct file_stamp stamp;
};

/* How the program was chosen. */
struct executable_story {
    VECTOR(struct candidate) candidates; /* the best first */
    bool named;
    bool ambiguous;
    char *path;
    char *working_folder;
    struct strvec resource_hints; /* relative paths that the program holds */
    char *test_warning;
};

struct inspected_binary {
    char *path;
    bool has_lines;
    bool has_info;
    bool unreadable;
};

/* Where line tables were looked for. */
struct lines_story {
    VECTOR(struct inspected_binary) inspected; /* the program first */
    const char *reason;                        /* why none was found, or NULL */
};

json_t *context_environment(const struct environment_story *story, const char *profiler);
json_t *context_executable(const struct executable_story *story);
json_t *context_debug_symbols(const struct lines_story *story, const char *scope_root);
/* `build_config` holds KEY=VALUE. */
json_t *context_provenance(const struct strvec *cmake_caches, const struct strvec *build_config,
                           const struct strvec *notes, json_t *executable);
