/* A picture of where a kernel's cost goes, and of how much of it each finding would recover. Only HTML has it. */
#pragma once

#include "output/page/page.h"
#include "profile/profile.h"

/* A card of its own, or nothing if there is nothing to draw. It has at most `limit` findings. */
void view_recovery(struct page *page, const struct profile *profile, const struct kernel *kernel, size_t limit);
