/* What one launch's files hold, on the board or in the simulator. One set of readers fills it, both for the summary
 * and verdict, which check every file, and for a detail, which reads only what is wanted. */
#pragma once

#include "backend/msprof/msprof.h"
#include "backend/msprof/read/folders.h"
#include "profile/detail.h"

enum { MEMORY_PATH_LIMIT = 56 };

enum simt { SIMT_UNKNOWN, SIMT_NO, SIMT_YES };

struct launch_basics {
    const char *name;
    const char *symbol;
    const char *type;
    const char *chip;
    double duration_us;
    double block_dim;
    double mix_block_dim;
    double device;
    double clock_mhz;
    double rated_clock_mhz;
    enum simt simt;
    bool communicates; /* an LCCL or MC2 kernel */
};

struct figure_tally {
    double sum;
    double maximum;
    size_t count;
};

struct path_tally {
    struct figure_tally bandwidth_gb_per_s;
    struct figure_tally bytes;
    struct figure_tally requests;
    struct figure_tally peak_pct;
    core_traffic_list cores;
};

enum counter_state {
    COUNTERS_SOUND,
    COUNTERS_LOST,  /* every pipe reads zero: the profiler's way to write a lost round */
    COUNTERS_BLANK, /* they all read NA */
    COUNTERS_SHORT, /* some blocks have no row */
};

struct counter_evidence {
    enum counter_state state;
    unsigned files;       /* a bit for each kind of CSV that has rows */
    unsigned blank_files; /* of those, the ones with no counter in them */
    unsigned rowless_files;
    size_t block_counts[CSV_COUNTER_COUNT]; /* 0 if the rows have no block_id */
    size_t occupancy_cores;
    size_t compute_rows;
    size_t memory_rows;
    size_t rooflines;
    const char *bound; /* the roofline's verdict */
    bool has_cache_accesses;
    struct path_tally paths[MEMORY_PATH_LIMIT];
};

struct source_evidence {
    size_t snapshots;
    size_t paths;
    size_t versions;
    size_t conflicting_paths;
    size_t toolchain_paths;
    size_t lines;
    size_t instructions;
    size_t instructions_with_registers;
    double stall_samples;
    bool costs_are_cycles;
    uint64_t unmapped_address; /* the lowest that a line has, while no instruction is as low; else 0 */
};

struct trace_evidence {
    size_t events;
    size_t pipe_spans;
    size_t instruction_spans;
    size_t other_spans; /* of communication kernels and user marks; warp lanes are not counted */
};

struct launch_data {
    struct detail *detail; /* its arena holds every string and vector here */
    bool checks_all;
    block_set ignored_blocks; /* a section that serves only these is not read */
    bool simulated;
    bool well_framed;

    struct launch_basics basics;
    struct counter_evidence counters;
    struct source_evidence source;
    struct trace_evidence trace;
    measure_list measures; /* their names are literals, and they have no unit yet */
    text_list advice;
    const char *damage[BLOCK_COUNT]; /* the first cut or malformed file that each block depends on */
    const char *doubt;               /* why its counters do not cover the launch, and the way out; or NULL */
    bool lacks_core_times;           /* the slowest core may be missing from `detail->cores` */
    struct intern core_keys;
};

#define AUTO_LAUNCH_DATA AUTO(launch_data_release) struct launch_data

void launch_data_init(struct launch_data *data, struct detail *detail, bool checks_all);
void launch_data_release(struct launch_data *data);

/* The rest is for the readers. */
bool launch_data_wants(const struct launch_data *data, unsigned parts);
bool launch_data_needs(const struct launch_data *data, unsigned parts);
const char *launch_data_copy(struct launch_data *data, const char *text);
void launch_data_damage(struct launch_data *data, block_set blocks, const char *message);
/* The first reader to give a finite value wins. */
void launch_data_measure(struct launch_data *data, const char *name, double value);
void launch_data_advise(struct launch_data *data, const char *text, size_t length);
/* Takes lines such as "\t1) text.". */
void launch_data_advise_numbered(struct launch_data *data, const char *lines);
/* Finds or adds a row. `unit` is "cube", "Vector1", "veccore0" or the like. The pointer lasts until the next call. */
struct core_row *launch_data_core(struct launch_data *data, double block, const char *unit);
void launch_data_forget_cores(struct launch_data *data);
/* Finds or adds a table. The pointer lasts until the next call. */
struct table *launch_data_table(struct launch_data *data, const char *title);
/* Counts a row, and says whether there is room for its cells. */
bool table_begin_row(struct table *table);
void launch_data_add_text(struct launch_data *data, text_list *list, const char *text);

/* What a reader had added before its file turned out to be damaged is taken back with these. */
struct launch_checkpoint {
    struct launch_data data;
    struct detail detail;
};

void launch_data_save(const struct launch_data *data, struct launch_checkpoint *out);
void launch_data_restore(struct launch_data *data, const struct launch_checkpoint *checkpoint);

/* Whether the line map starts before the instruction map, which a space in the output path brings about. */
bool launch_data_lost_instructions(const struct launch_data *data);
#define LOST_INSTRUCTIONS                                                                                              \
    "the profiler dropped instructions and their lines, as it does when its output path has a space; collect again"

/* The sum of two figures, of which either may be NAN. */
double figure_add(double left, double right);
void figure_tally_add(struct figure_tally *tally, double value);
/* NAN for an empty tally. */
double figure_tally_mean(const struct figure_tally *tally);
double figure_tally_sum(const struct figure_tally *tally);
double figure_tally_maximum(const struct figure_tally *tally);
/* -1 unless it is a small whole number. */
long figure_to_long(double figure);
/* The length of PATH in "PATH:LINE". `*line` is -1 if there is none. */
size_t location_split(const char *location, long *line);
