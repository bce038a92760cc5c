/* How the CMake package builds host code for callgrind. */
#pragma once

#include "backend/backend.h"

extern const struct build_rules callgrind_build_rules;
