/* The simulator's files for each core: tables of instructions and lines, and the core's own trace. */
#pragma once

#include "backend/msprof/content.h"

/* Call it after the folder's own bin and trace are read: it fills in what they did not give. */
void simulation_read(struct content *content, const struct files *files);
