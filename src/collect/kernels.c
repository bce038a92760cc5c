#include "collect/kernels.h"

#include "base/scratch.h"
#include "collect/pass.h"
#include "collect/resolve.h"

bool kernels_list(const struct request *request, struct profile **out, struct error *err)
{
    AUTO_SCRATCH char *scratch = scratch_new(err);
    AUTO_RESOLUTION resolved = {0};
    AUTO_PLAN plan = {0};
    if (!scratch || !resolve(request, scratch, &resolved, err))
        return false;
    resolved.job.requested = 0;
    if (!request->backend->plan(&resolved.job, BLOCK_BIT(BLOCK_DISCOVERY), &plan, err))
        return false;
    if (!plan.passes.count)
        return fail(err, ERROR_INPUT, "%s cannot list kernels: %s", resolved.job.profiler,
                    plan.unavailable[BLOCK_DISCOVERY] ? plan.unavailable[BLOCK_DISCOVERY] : "it has no such mode");

    struct pass *pass = plan.passes.items;
    pass->role = PASS_DISCOVERY;
    AUTO_WORKSPACE workspace = {0};
    AUTO(device_lock_release) device_locks devices = {0};
    if (!workspace_open(&workspace, resolved.output_root, err) || !workspace_prepare(&workspace, err) ||
        !pass_take_device(request->backend, &resolved.job, &devices, err))
        return false;
    struct pass_record *record = pass_new_record(&workspace.journal, pass, block_rows[BLOCK_DISCOVERY].id, 0);
    record->command.timeout_seconds = timeouts_of_pass(&resolved.timeouts, pass);
    if (!pass_run(&(struct pass_task){request, resolved.job, pass}, &workspace, record, err))
        return false;
    const char *reason = record->verdict.blocks[record_first_block(record)].reason;
    if (!record_usable_blocks(record))
        return fail(err, ERROR_ABORTED, "no kernel was seen: %s", reason ? reason : "the profiler gave no data");
    *out = STEAL(&record->profile);
    return true;
}
