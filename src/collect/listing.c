#include "collect/listing.h"

#include "base/json.h"
#include "base/scratch.h"
#include "collect/reuse.h"
#include "collect/runner.h"
#include "collect/schedule.h"
#include "store/journal.h"

bool listing_find_kernels(const struct request *request, struct profile **out, struct error *err)
{
    AUTO_SCRATCH char *scratch = scratch_new(err);
    if (!scratch)
        return false;
    AUTO_COLLECTOR collector;
    collector_init(&collector, request, scratch);
    AUTO_PLAN plan = {0};
    if (!collector_resolve(&collector, err))
        return false;
    collector.job.requested = 0;
    if (!request->backend->plan(&collector.job, BLOCK_BIT(BLOCK_DISCOVERY), &plan, err))
        return false;
    if (!plan.passes.count)
        return fail(err, ERROR_INPUT, "%s cannot list kernels: %s", collector.toolset.profiler,
                    plan.unavailable[BLOCK_DISCOVERY] ? plan.unavailable[BLOCK_DISCOVERY] : "it has no such mode");

    struct pass *pass = plan.passes.items;
    pass->role = PASS_DISCOVERY;
    json_t *record = NULL;
    AUTO_VERDICT verdict = {0};
    if (!workspace_open(&collector.workspace, scratch, err) || !workspace_prepare(&collector.workspace, err) ||
        !schedule_start_profiling(&collector, err) ||
        !runner_run(&collector, pass, "discovery", 0, &record, &verdict, err))
        return false;
    const char *reason = verdict.blocks[block_next(pass->blocks, 0)].reason;
    if (!record_usable_blocks(record))
        return fail(err, ERROR_ABORTED, "no kernel was seen: %s", reason ? reason : "the profiler gave no data");
    *out = STEAL(&collector.progress.judged.items[0].profile);
    return true;
}
