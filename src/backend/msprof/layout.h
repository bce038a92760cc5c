/* Where the profiler puts things. One launch lies in OPPROF_*, in OPPROF_* /KERNEL/N or in OPPROF_* /deviceD/KERNEL/N,
 * and once there are several, CSV names carry a time stamp. */
#pragma once

#include "base/arena.h"
#include "base/strvec.h"

#define LAYOUT_MEMORY_INFO_GLOB "memory_info*.json"

enum csv_kind {
    CSV_PIPE_UTILIZATION,
    CSV_ARITHMETIC,
    CSV_L2_CACHE,
    CSV_MEMORY,
    CSV_MEMORY_L0,
    CSV_MEMORY_UB,
    CSV_CONFLICTS,
    CSV_COUNTER_COUNT,
    CSV_BASIC_INFO = CSV_COUNTER_COUNT,
    CSV_SIMULATED_INSTRUCTIONS,
    CSV_SIMULATED_LINES,
    CSV_OTHER,
};

/* The names of the counter files and of their metrics, then "OpBasicInfo". */
extern const char *const csv_kind_names[CSV_BASIC_INFO + 1];

struct csv_file {
    enum csv_kind kind;
    const char *path;
    const char *plain_name; /* without the stamp */
};

/* The files of one folder. A path is NULL when there is no such file. */
struct files {
    struct arena arena;
    const char *bin;
    const char *trace;
    bool trace_is_simulated; /* by the folder's name, which is all that tells when the trace is alone */
    const char *facts;       /* dump/op_basic_info.txt */
    const char *simulator;   /* the folder */
    VECTOR(struct csv_file) csvs;
    VECTOR(const char *) cores; /* in a simulator's folder, one folder for each core */
};

#define AUTO_FILES AUTO(files_release) struct files

/* `path` may also be a single file. */
void files_find(const char *path, struct files *out);
void files_release(struct files *files);

/* What a launch's path says about it. */
struct place {
    long device; /* -1 if it does not say */
    long index;
    char symbol[256]; /* likewise "" */
};

/* Appends the launches of one result, by device, kernel and number. */
void layout_list_launches(const char *root, struct strvec *out);
struct place layout_place(const char *root, const char *launch_path);
/* Appends each result at or below `path`. */
void layout_find_results(const char *path, struct strvec *out);
