/* The bulky part of the model, for one launch or for the whole program. It is loaded on demand and then released.
 *
 * The rules of profile.h hold, with the detail's own arena. Spans and instructions can number millions, so they go to
 * visitors and are not kept. */
#pragma once

#include "profile/profile.h"

enum detail_part {
    DETAIL_FACTS = 1 << 0,
    DETAIL_CORES = 1 << 1,
    DETAIL_MEMORY_PATHS = 1 << 2,
    DETAIL_ROOFLINES = 1 << 3, /* `rooflines` and `verdict` */
    DETAIL_HEAT_MAPS = 1 << 4,
    DETAIL_BUFFERS = 1 << 5,
    DETAIL_SOURCE = 1 << 6, /* `files` and `lines` */
    DETAIL_INSTRUCTIONS = 1 << 7,
    DETAIL_STALLS = 1 << 8,
    DETAIL_TIMELINE = 1 << 9,              /* spans of pipes, kernels, copies or calls */
    DETAIL_INSTRUCTION_TIMELINE = 1 << 10, /* spans of single instructions */
    DETAIL_TABLES = 1 << 11,
    DETAIL_SERIES = 1 << 12,
    DETAIL_ALL = (1 << 13) - 1,
};

struct fact {
    const char *label;
    const char *text; /* with its unit */
};

struct core_row {
    long block;       /* the block or core number */
    const char *unit; /* "cube0", "vector1" */
    double time_us;
    double cycles;
    double throughput_bytes;
    double cache_hit_pct;
    measure_list pipes; /* `pipe_<unit>_pct` */
};

/* What one core moved along a path. A block may have several. */
struct core_traffic {
    long block;
    double bandwidth_gb_per_s;
    double bytes;
    double peak_pct;
};

typedef VECTOR(struct core_traffic) core_traffic_list;

struct memory_path {
    const char *from; /* "GM", "L2", "UB"... */
    const char *to;
    double bandwidth_gb_per_s;
    double bytes;
    double requests;
    double peak_pct;
    /* If there are any, the bandwidth and its share of the peak are their means. Bytes and requests are always sums. */
    core_traffic_list cores;
};

/* One measured point with its two ceilings. Rows with the same `chart` are drawn together. */
struct roofline {
    const char *chart;
    const char *bandwidth_name;
    const char *compute_name;
    double bandwidth_bytes_per_s;
    double peak_ops_per_s;
    double intensity_ops_per_byte;
    double achieved_ops_per_s;
};

struct heat_map {
    const char *title;
    const char *unit;
    text_list row_labels; /* both lists are empty for a plain run of cells, such as cache sets */
    text_list column_labels;
    VECTOR(double) values; /* row by row */
};

struct buffer {
    const char *scope; /* "ub" */
    const char *name;
    const char *location; /* "file:line" */
    double offset_bytes;
    double size_bytes;
    double first_step;
    double last_step;
};

struct stall {
    const char *reason;
    double samples;
};

typedef VECTOR(struct stall) stall_list;

struct source_file {
    const char *path; /* as the profiler gave it, and as `lines` and instructions spell it */
    const char *text; /* as it was when measured */
};

struct source_line {
    const char *file;
    long line;
    double cost;           /* in the profile's `line_cost_unit` */
    measure_list measures; /* whatever else is known: "registers", "instructions", "l1_read_misses"... */
    stall_list stalls;
};

/* The strings of these two are borrowed for the length of the call. */
struct instruction {
    const char *address;
    const char *text;
    const char *pipe;
    const char *file;
    long line;
    double cost;
    double executed;
    double registers;
    double stall_samples;
    const char *top_stall;
};

struct span {
    enum detail_part part; /* which of the two timelines */
    const char *group;     /* "core0.veccore0", "GPU 0" */
    const char *lane;      /* "MTE2", "queue 1" */
    const char *name;
    const char *note; /* a source line, a grid size; may be NULL */
    double start_us;  /* from any origin; spans come in no set order */
    double duration_us;
};

struct table {
    const char *title;
    text_list columns; /* units are part of the names */
    text_list cells;   /* row by row, as the profiler wrote them */
    size_t total_rows; /* more than are kept when the table was cut at DETAIL_TABLE_ROW_LIMIT */
};

enum { DETAIL_TABLE_ROW_LIMIT = 5000 };

/* A counter sampled over the launch. */
struct series {
    const char *name;
    const char *unit;
    VECTOR(double) times_us;
    VECTOR(double) values;
    bool is_level; /* each value holds until the next, and the times are on the clock of the timeline's spans */
};

struct detail {
    unsigned wanted;       /* detail_part bits. Spans and instructions need their visitor */
    bool only_source_text; /* of DETAIL_SOURCE, `lines` will not be looked at, so a loader may leave them out */
    void (*visit_span)(const struct span *span, void *context);
    void (*visit_instruction)(const struct instruction *instruction, void *context);
    void *context;

    struct arena arena;
    VECTOR(struct fact) facts;
    VECTOR(struct core_row) cores;
    VECTOR(struct memory_path) memory_paths;
    VECTOR(struct roofline) rooflines;
    VECTOR(struct heat_map) heat_maps;
    VECTOR(struct buffer) buffers;
    VECTOR(struct source_file) files;
    VECTOR(struct source_line) lines;
    stall_list stalls;
    VECTOR(struct table) tables;
    VECTOR(struct series) series;
    const char *verdict; /* the profiler's own, on this launch's rooflines */
    text_list remarks;   /* its advice on this launch. Every source that is read may add some */
    text_list notes;     /* what was cut or could not be read */
    unsigned found;      /* the parts that have content */
};

#define AUTO_DETAIL AUTO(detail_release) struct detail

/* Loads each part of `out->wanted` from the first source that has it. A source that fails becomes a note. */
void detail_load(const detail_source_list *sources, struct detail *out);
/* Loaders hand spans and instructions over through these, which drop the unwanted ones. */
void detail_emit_span(struct detail *detail, const struct span *span);
void detail_emit_instruction(struct detail *detail, const struct instruction *instruction);
/* Both copy their texts. The column names end with NULL, and the table is valid until the next one is added. */
struct table *detail_add_table(struct detail *detail, const char *title, ...) __attribute__((sentinel));
void detail_add_cell(struct detail *detail, struct table *table, const char *text);
/* Copies the text, unless it is there already. */
void detail_remark(struct detail *detail, const char *text);
void detail_note(struct detail *detail, const char *format, ...) PRINTF_LIKE(2);
void detail_release(struct detail *detail);
