/* What one launch's files hold, on the board or in the simulator. One set of readers fills it, both for the summary
 * and verdict, which check every file, and for a detail, which reads only what is wanted. */
#pragma once

#include "backend/msprof/layout.h"
#include "profile/detail.h"
#include "profile/feature.h"

#define COUNTER_BLOCKS                                                                                                 \
    (BLOCK_BIT(BLOCK_DETAILS) | BLOCK_BIT(BLOCK_ROOFLINE) | BLOCK_BIT(BLOCK_MEMORY_DETAIL) | BLOCK_BIT(BLOCK_RAW_DATA))
/* Those that are worthless when a replay round is lost. */
#define REPLAYED_BLOCKS (COUNTER_BLOCKS | BLOCK_BIT(BLOCK_KERNEL_SCALE))
#define SOURCE_BLOCKS (BLOCK_BIT(BLOCK_SOURCE) | BLOCK_BIT(BLOCK_WARP_STALL))
#define SIMULATED_BLOCKS (BLOCK_BIT(BLOCK_INSTRUCTION_TIMELINE) | BLOCK_BIT(BLOCK_TIMELINE_DETAIL))
#define TRACE_BLOCKS (BLOCK_BIT(BLOCK_TIMELINE) | SIMULATED_BLOCKS)
#define PROFILED_BLOCKS (BLOCK_ALL & ~BLOCK_BIT(BLOCK_ONCHIP_MEMORY))

enum { MEMORY_PATH_LIMIT = 56 };

enum simt { SIMT_UNKNOWN, SIMT_NO, SIMT_YES };

struct basics {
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
};

struct tally {
    double sum;
    double maximum;
    size_t count;
};

struct path_tally {
    struct tally bandwidth_gb_per_s;
    struct tally bytes;
    struct tally requests;
    struct tally peak_pct;
};

struct counter_evidence {
    unsigned files; /* a bit for each kind of CSV that has rows */
    bool lost;      /* every pipe reads zero: the profiler's way to write a lost round */
    size_t occupancy_cores;
    size_t compute_rows;
    size_t memory_rows;
    size_t rooflines;
    const char *bound; /* the roofline's verdict */
    double cache_accesses;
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
};

struct trace_evidence {
    size_t events;
    size_t pipe_spans;
    size_t instruction_spans;
    size_t other_spans; /* of communication kernels and user marks; warp lanes are not counted */
};

struct content {
    struct detail *detail; /* its arena holds every string and vector here */
    bool checks_all;
    block_set ignored_blocks; /* a section that serves only these is not read */
    bool simulated;
    bool well_framed;

    struct basics basics;
    struct counter_evidence counters;
    struct source_evidence source;
    struct trace_evidence trace;
    measure_list measures; /* their names are literals */
    text_list advice;
    const char *damage[BLOCK_COUNT]; /* the first cut or malformed file that each block depends on */
    struct intern core_keys;
};

#define AUTO_CONTENT AUTO(content_release) struct content

void content_init(struct content *content, struct detail *detail, bool checks_all);
void content_release(struct content *content);
/* Reads the board's files, or the simulator's if that is what they are. `files->simulator` is not entered. */
void content_read(struct content *content, const struct files *files);

/* The rest is for the readers. */
bool content_wants(const struct content *content, unsigned parts);
bool content_needs(const struct content *content, unsigned parts);
const char *content_copy(struct content *content, const char *text);
void content_damage(struct content *content, block_set blocks, const char *message);
/* The first reader to give a finite value wins. */
void content_measure(struct content *content, const char *name, const char *unit, double value);
void content_advise(struct content *content, const char *text, size_t length);
/* Finds or adds a row. `unit` is "cube", "Vector1", "veccore0" or the like. The pointer lasts until the next call. */
struct core_row *content_core(struct content *content, double block, const char *unit);
/* Finds or adds a table. The pointer lasts until the next call. */
struct table *content_table(struct content *content, const char *title);
/* Counts a row, and says whether there is room for its cells. */
bool table_begin_row(struct table *table);
void content_add_text(struct content *content, text_list *list, const char *text);

/* What a reader had added before its file turned out to be damaged is taken back with these. */
struct checkpoint {
    struct content content;
    struct detail detail;
};

void content_save(const struct content *content, struct checkpoint *out);
void content_restore(struct content *content, const struct checkpoint *checkpoint);

void tally_add(struct tally *tally, double value);
/* NAN for an empty tally. */
double tally_mean(const struct tally *tally);
double tally_sum(const struct tally *tally);
double tally_maximum(const struct tally *tally);
/* -1 unless it is a small whole number. */
long figure_to_long(double figure);
/* The length of PATH in "PATH:LINE". `*line` is -1 if there is none. */
size_t location_split(const char *location, long *line);
