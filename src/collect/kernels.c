#include "collect/kernels.h"

#include "base/scratch.h"
#include "collect/pass.h"
#include "collect/resolve.h"

static struct pass_record *run_listing(const struct request *request, const struct resolution *resolved,
                                       struct pass *pass, struct workspace *workspace, struct error *err)
{
    pass->role = pass->role == PASS_CENSUS ? PASS_CENSUS : PASS_DISCOVERY;
    struct pass_record *record = pass_new_record(&workspace->journal, pass, block_rows[BLOCK_DISCOVERY].id, 0);
    record->command.timeout_seconds = timeouts_of_pass(&resolved->timeouts, pass);
    return pass_run(&(struct pass_task){request, resolved->job, pass, false}, workspace, record, err) ? record : NULL;
}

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

    AUTO_WORKSPACE workspace = {0};
    AUTO(device_lock_release) device_locks devices = {0};
    if (!workspace_open(&workspace, resolved.output_root, err) || !workspace_prepare(&workspace, err) ||
        !pass_take_device(request->backend, &resolved.job, &devices, err))
        return false;
    /* A census that the profiler cannot take leaves the listing to the next pass. */
    struct pass *pass = plan.passes.items;
    struct pass_record *record = run_listing(request, &resolved, pass, &workspace, err);
    if (record_status(record, BLOCK_DISCOVERY) == STATUS_UNAVAILABLE && plan.passes.count > 1)
        record = run_listing(request, &resolved, pass + 1, &workspace, err);
    if (!record)
        return false;
    const char *reason = record->verdict.blocks[record_first_block(record)].reason;
    if (!record_usable_blocks(record))
        return fail(err, ERROR_ABORTED, "no kernel was seen: %s", reason ? reason : "the profiler gave no data");
    *out = STEAL(&record->profile);
    return true;
}
