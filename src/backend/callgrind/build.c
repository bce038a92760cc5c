#include "backend/callgrind/build.h"

/* With no language of its own, this back end takes every target that no other claims. */
const struct build_rules callgrind_build_rules = {0};
