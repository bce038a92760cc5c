#include "v2/account.h"

#include "base/clock.h"
#include "base/json.h"
#include "store/journal.h"

#include <stdlib.h>

void account_init(struct account *account)
{
    *account = (struct account){
        .new_records = json_array(),
        .context.findings = json_object(),
        .timing = {.started_seconds = clock_seconds(), .started_epoch_seconds = clock_epoch_seconds()},
    };
    BLOCK_EACH (block, BLOCK_ALL) {
        account->blocks[block].attempts = json_array();
        account->blocks[block].samples = json_array();
    }
}

void account_release(struct account *account)
{
    BLOCK_EACH (block, BLOCK_ALL) {
        struct block_account *entry = &account->blocks[block];
        json_decref(entry->requested_by);
        json_decref(entry->attempts);
        json_decref(entry->samples);
        json_decref(entry->last_good);
        free(entry->unavailable);
        free(entry->shortfall);
    }
    const struct context_account *context = &account->context;
    json_t *const documents[] = {context->environment,   context->executable,       context->provenance,
                                 context->debug_symbols, context->debug_rebuild,    context->profiler_options,
                                 context->findings,      account->preflight.record, account->new_records};
    for (size_t i = 0; i < ARRAY_SIZE(documents); i++)
        json_decref(documents[i]);
    findings_release(&account->findings);
    free(account->abort_reason);
    free(account->diagnostics);
    *account = (struct account){0};
}

json_t *account_record(const struct account *account, enum block block)
{
    return json_array_get(account->blocks[block].samples, 0);
}

enum block_status account_status(const struct account *account, enum block block)
{
    const json_t *record = account_record(account, block);
    if (!record)
        return STATUS_UNAVAILABLE;
    enum block_status status = record_status(record, block);
    if (status != STATUS_OK)
        return status;
    if (account->blocks[block].shortfall)
        return STATUS_PARTIAL;
    if (block != block_next(record_blocks(record), 0))
        return STATUS_ALIASED;
    if (record == account->preflight.record)
        return STATUS_REUSED;
    return account->blocks[block].reused && json_get_text(record, "metric") ? STATUS_REUSED : STATUS_OK;
}

const char *account_reason(const struct account *account, enum block block)
{
    const struct block_account *entry = &account->blocks[block];
    const json_t *record = account_record(account, block);
    if (!record)
        return entry->unavailable;
    const char *reason = json_get_text(record_verdict(record, block), "reason");
    return reason ? reason : entry->shortfall;
}

block_set account_listed(const struct account *account)
{
    block_set listed = 0;
    BLOCK_EACH (block, BLOCK_ALL)
        listed |= account->blocks[block].requested_by ? BLOCK_BIT(block) : 0;
    return listed;
}

bool account_preflight_failed(const struct account *account)
{
    enum block_status status = record_status(account->preflight.record, BLOCK_DISCOVERY);
    return account->preflight.record && status != STATUS_PLANNED && !status_is_usable(status);
}
