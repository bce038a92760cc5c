/* The sections of visualize_data.bin that describe memory: paths, tables and cache lines. */
#pragma once

#include "backend/msprof/content.h"
#include "backend/msprof/scan.h"

void memory_map_read(struct content *content, const struct node *root);
void memory_map_read_tables(struct content *content, const struct node *root);
void memory_map_read_cache_lines(struct content *content, struct json_scan *scan);

/* The tally for one of the profiler's path numbers, shared by paths with the same ends; NULL for an unknown one. */
struct path_tally *memory_map_path(struct content *content, long number);
/* Turns the tallies into the detail's paths. */
void memory_map_finish(struct content *content);
