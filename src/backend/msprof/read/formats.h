/* The reader of each kind of file that a launch has. Each adds to `data`, and records damage there. */
#pragma once

#include "backend/msprof/read/json_walk.h"
#include "backend/msprof/read/launch_data.h"
#include "format/csv.h"

/* counter_csv.c */
void counters_read(struct launch_data *data, const struct launch_files *files);
/* `csv_next_row`, which also stops, with an error, at a row that the end of the file has cut. */
bool counters_next_row(struct csv *csv);
/* If tables are wanted, adds the current row to the table of this title, after `core` unless that is NULL. */
void counters_keep_row(struct launch_data *data, const char *title, const char *core, const struct csv *csv);

/* trace_json.c. `core` is NULL, or names the simulated core whose own trace this is. */
void trace_read_file(struct launch_data *data, const char *path, const char *core);
void trace_read_section(struct launch_data *data, struct json_scan *scan);

/* simulator.c. Call it after the folder's own bin and trace are read: it fills in what they did not give. */
void simulation_read(struct launch_data *data, const struct launch_files *files);

/* bin.c. Section 2 repeats trace.json, so it is read only when that file is missing or damaged. */
void bin_read(struct launch_data *data, const char *path, bool has_trace_file);
/* Whether the file starts as one. */
bool bin_recognise(const char *path);
/* Whether it has a source snapshot, or cannot be shown to have none. */
bool bin_may_hold_source(const char *path);
/* If `from` is a whole file of the board's with source sections, writes the others to `to`. */
bool bin_copy_without_source(const char *from, const char *to, struct error *err);

/* bin_cores.c */
void bin_read_basics(struct launch_data *data, const struct json_node *root);
void bin_read_load_chart(struct launch_data *data, const struct json_node *root);
void bin_read_load_table(struct launch_data *data, const struct json_node *root);
void bin_read_occupancy(struct launch_data *data, const struct json_node *root);
void bin_read_rooflines(struct launch_data *data, const struct json_node *root);
/* Takes the object's "advice": a list, or one string of numbered lines. */
void bin_read_advice(struct launch_data *data, const struct json_node *object);

/* bin_memory.c */
void bin_read_memory_map(struct launch_data *data, const struct json_node *root);
void bin_read_memory_tables(struct launch_data *data, const struct json_node *root);
void bin_read_cache_lines(struct launch_data *data, struct json_scan *scan);
/* The tally for one of the profiler's path numbers, shared by paths with the same ends; NULL for an unknown one. */
struct path_tally *memory_map_path(struct launch_data *data, long number);
/* Turns the tallies into the detail's paths. */
void memory_map_add(struct launch_data *data, struct path_tally *path, struct core_traffic traffic);
void memory_map_finish(struct launch_data *data);

/* bin_code.c */
void bin_read_lines(struct launch_data *data, struct json_scan *scan);
void bin_read_instructions(struct launch_data *data, struct json_scan *scan);
void bin_read_stall_totals(struct launch_data *data, const struct json_node *root);

/* bin_sources.c. A zeroed one is empty. */
struct embedded_sources {
    struct intern paths;
    struct intern versions;
    VECTOR(size_t) version_counts; /* by path */
};

/* Counts the `length` bytes at `offset`, and keeps the first text of each path if source is wanted. */
void embedded_sources_add(struct embedded_sources *sources, struct launch_data *data, const char *path, int descriptor,
                          uint64_t offset, uint64_t length);
void embedded_sources_release(struct embedded_sources *sources);

/* soundness.c: once the board's files are read, sets the counters' state and the launch's doubt. */
void counters_check(struct launch_data *data);
