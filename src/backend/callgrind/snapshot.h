#pragma once

#include "backend/kit/snapshot.h"

bool callgrind_keep_sources(const struct job *job, const char *folder, struct error *err);
