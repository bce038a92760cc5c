/* Which files a tree's own commands write. A file that has changed for another reason may be an edit of the user's. */
#pragma once

#include "base/strvec.h"

/* Appends those of `paths` that a command which writes files names in the output of `cmake --trace-expand`. */
void writers_find_in_trace(const char *trace_path, const struct strvec *paths, struct strvec *out);
/* Appends, once each, the outputs of the custom commands of the tree at `build_root` that lie outside it and below
 * `source_root`. */
void writers_list_outputs(const char *build_root, const char *source_root, struct strvec *out);
