/* Native files that the manifest names and the journal does not know: the reference collector's, or those of an
 * unpacked archive. */
#pragma once

#include "store/workspace.h"

/* Gives them records that are never reused, so that they are kept as `last_good` and later removed like any pass's.
 * The entries of workspace->manifest get those records' ids. */
bool adoption_take_over(struct workspace *workspace, struct error *err);
