/* Where the profiler puts things. One launch lies in OPPROF_*, in OPPROF_* /KERNEL/N or in OPPROF_* /deviceD/KERNEL/N,
 * and once there are several, CSV names carry a time stamp. */
#pragma once

#include "base/arena.h"
#include "base/strvec.h"

#define MEMORY_INFO_GLOB "memory_info*.json"
/* Ours: a board's visualize_data.bin less its source text, line map and instruction map. */
#define SOURCELESS_BIN "visualize_data.no_source.bin"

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

/* The length of a CSV file's name without stamp and suffix; 0 for any other name. */
size_t csv_stem_length(const char *name);
enum csv_kind csv_kind_of(const char *name);
/* For a file that was renamed. */
enum csv_kind csv_kind_by_header(const char *path);

struct csv_file {
    enum csv_kind kind;
    const char *path;
    const char *plain_name; /* without the stamp */
};

/* The files of one folder. A path is NULL when there is no such file. */
struct launch_files {
    struct arena arena;
    const char *bin; /* the profiler's, else the next */
    const char *sourceless_bin;
    const char *trace;
    bool trace_is_simulated; /* by the folder's name, which is all that tells when the trace is alone */
    const char *facts;       /* dump/op_basic_info.txt */
    const char *simulator;   /* the folder */
    VECTOR(struct csv_file) csvs;
    VECTOR(const char *) cores; /* in a simulator's folder, one folder for each core */
};

#define AUTO_LAUNCH_FILES AUTO(launch_files_release) struct launch_files

/* `path` may also be a single file. */
void launch_files_find(const char *path, struct launch_files *out);
void launch_files_release(struct launch_files *files);

/* What a launch's path says about it. */
struct launch_place {
    long device; /* -1 if it does not say */
    long index;
    char symbol[256]; /* likewise "" */
};

bool folder_is_launch(const char *folder);
/* Appends the launches of one result, by device, kernel and number. */
void folder_list_launches(const char *root, struct strvec *out);
struct launch_place launch_place_of(const char *root, const char *launch_path);
