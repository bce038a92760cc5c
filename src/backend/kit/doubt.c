#include "backend/kit/doubt.h"

#include "backend/job.h"

void doubt_program_failure(const struct pass *pass, const char *what, struct verdict *verdict, struct profile *profile)
{
    AUTO_FREE char *reason =
        xasprintf("%s, so it may not have done all its work; to gate on it, make it pass under the profiler", what);
    BLOCK_EACH (block, pass->blocks)
        if (verdict->blocks[block].status == STATUS_OK)
            verdict_set(verdict, BLOCK_BIT(block), STATUS_PARTIAL, "%s", reason);
    if (pass->gives_samples || (pass->blocks & ~LINE_BLOCKS))
        profile_doubt(profile, "%s", reason);
}
