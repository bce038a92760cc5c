/* From a preset or a list of features to blocks. */
#pragma once

#include "collect/request.h"
#include "store/context.h"

struct block_choice {
    struct strvec features;
    bool by_feature;
    bool timing_only; /* see struct job */
    block_set blocks;
    block_set named; /* asked for by --feature, not merely added to one */
    struct strvec requested_by[BLOCK_COUNT];
};

#define AUTO_CHOICE AUTO(choice_release) struct block_choice

bool choice_resolve(const struct feature_request *request, struct block_choice *out, struct error *err);
/* Adds those of the blocks that it lacks. */
void choice_add(struct block_choice *choice, block_set blocks, const char *requested_by);
/* Where lines come from a second build, some block must give the shipped program's figures. If that build failed,
 * Source is missed as if it had been named. */
void choice_follow_lines(struct block_choice *choice, const struct lines_build *lines);
/* What a collection records of the request. */
struct run_wishes choice_wishes(const struct block_choice *choice, const struct request *request);
void choice_release(struct block_choice *choice);
