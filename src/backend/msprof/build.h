#pragma once

#include "backend/backend.h"

extern const struct build_rules msprof_build_rules;
