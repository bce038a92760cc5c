/* Keeps the most costly of a stream of instructions, in bounded memory. A zeroed one is empty. */
#pragma once

#include "profile/detail.h"

struct instruction_keeper {
    VECTOR(struct kept_instruction) kept;
    size_t seen_count;
    bool has_floor;
    double floor; /* what a later instruction must beat, once some have been dropped */
};

#define AUTO_INSTRUCTIONS AUTO(instruction_keeper_release) struct instruction_keeper

void instruction_keeper_add(struct instruction_keeper *keeper, const struct instruction *instruction);
/* Lists them in the order in which they came. NULL if there were none. `profile` is for shortening paths. */
json_t *instruction_keeper_document(struct instruction_keeper *keeper, const struct profile *profile);
void instruction_keeper_release(struct instruction_keeper *keeper);
