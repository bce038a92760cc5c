/* The bulky part of a launch. */
#pragma once

#include "profile/detail.h"

/* `path` is the run's folder, `key` the names of the launch's dumps with a slash between them, and `number` whether its
 * source lines are to be read. */
bool callgrind_load_detail(const struct detail_source *source, struct detail *out, struct error *err);
