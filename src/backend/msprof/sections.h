/* The small sections of visualize_data.bin that describe the cores. */
#pragma once

#include "backend/msprof/content.h"
#include "backend/msprof/scan.h"

void sections_read_basics(struct content *content, const struct node *root);
void sections_read_load_chart(struct content *content, const struct node *root);
void sections_read_load_table(struct content *content, const struct node *root);
void sections_read_occupancy(struct content *content, const struct node *root);
void sections_read_rooflines(struct content *content, const struct node *root);

/* Takes the object's "advice": a list, or one string of numbered lines. */
void sections_read_advice(struct content *content, const struct node *object);
/* Takes lines such as "\t1) text.". */
void sections_add_numbered_advice(struct content *content, const char *lines);
