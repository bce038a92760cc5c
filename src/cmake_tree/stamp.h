/* Tells cheaply whether files were written again, so that a build step can be skipped. Measurements go by content. */
#pragma once

#include "base/hash.h"
#include "base/strvec.h"

/* Adds the name, size and modification time of a file, of each file in a folder, or that there is no such thing. */
void stamp_add(struct hasher *hasher, const char *path);
struct digest stamp_of(const struct strvec *paths);
/* Whether the file `path` holds this stamp. */
bool stamp_matches(const char *path, const struct digest *stamp);
bool stamp_write(const char *path, const struct digest *stamp, struct error *err);
