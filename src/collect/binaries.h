/* The code that a program runs, and whether its kernels have line tables. See also collect.h. */
#pragma once

#include "backend/backend.h"
#include "v2/context.h"

enum line_tables binaries_find_lines(const struct backend *backend, const struct strvec *binaries,
                                     struct lines_story *story);
void lines_story_release(struct lines_story *story);
