/* From a preset or a list of features to blocks. */
#pragma once

#include "collect/request.h"

struct choice {
    struct strvec features;
    bool by_feature;
    block_set blocks;
    block_set named; /* asked for by --feature, not merely added to one */
    struct strvec requested_by[BLOCK_COUNT];
};

bool choice_resolve(const struct feature_request *request, struct choice *out, struct error *err);
void choice_release(struct choice *choice);
