/* The sections of visualize_data.bin that map costs to code: lines (3), instructions (4) and stall totals (15). */
#pragma once

#include "backend/msprof/content.h"
#include "backend/msprof/scan.h"

void source_read_lines(struct content *content, struct json_scan *scan);
void source_read_instructions(struct content *content, struct json_scan *scan);
void source_read_stall_totals(struct content *content, const struct node *root);
