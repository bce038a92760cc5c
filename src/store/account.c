#include "store/account.h"

#include <stdlib.h>

void account_release(struct account *account)
{
    BLOCK_EACH (block, BLOCK_ALL) {
        struct block_account *entry = &account->blocks[block];
        strvec_release(&entry->requested_by);
        record_list_release(&entry->attempts);
        record_list_release(&entry->samples);
        json_decref(entry->last_good);
        free(entry->unavailable);
        free(entry->shortfall);
    }
    record_list_release(&account->new_records);
    json_decref(account->provenance);
    free(account->no_census);
    free(account->abort_reason);
    free(account->diagnostics);
    *account = (struct account){0};
}

struct pass_record *account_record(const struct account *account, enum block block)
{
    const record_list *samples = &account->blocks[block].samples;
    return samples->count ? samples->items[0] : NULL;
}

void account_list_records(const struct account *account, enum block block, record_list *out)
{
    record_list_extend(out, &account->blocks[block].samples);
    record_list_extend(out, &account->blocks[block].attempts);
}

enum block_status account_status(const struct account *account, enum block block)
{
    const struct pass_record *record = account_record(account, block);
    if (!record)
        return STATUS_UNAVAILABLE;
    enum block_status status = record_status(record, block);
    if (status != STATUS_OK)
        return status;
    if (account->blocks[block].shortfall)
        return STATUS_PARTIAL;
    if (block != record_first_block(record))
        return STATUS_ALIASED;
    if (record == account->preflight.record)
        return STATUS_REUSED;
    return account->blocks[block].reused && record->metric ? STATUS_REUSED : STATUS_OK;
}

const char *account_reason(const struct account *account, enum block block)
{
    const struct block_account *entry = &account->blocks[block];
    const struct pass_record *record = account_record(account, block);
    if (!record)
        return entry->unavailable;
    const char *reason = record->verdict.blocks[block].reason;
    return reason ? reason : entry->shortfall;
}

struct pass_record *account_census(const struct account *account)
{
    BLOCK_EACH (block, account->listed) {
        struct pass_record *record = account_record(account, block);
        if (record && record->gives_samples && !record_ran_rebuilt(record) && record->verdict.census)
            return record;
    }
    return account->census;
}

struct pass_record *account_stand_in(const struct account *account)
{
    if (!account->preflight.is_derived || account->preflight.failed_stand_in)
        return account->preflight.failed_stand_in;
    struct pass_record *reused = NULL;
    BLOCK_EACH (block, account->listed & ~BLOCK_BIT(BLOCK_DISCOVERY)) {
        struct pass_record *record = account_record(account, block);
        enum block_status status = record_status(record, block);
        if (!(status_is_usable(status) || status == STATUS_PLANNED) || record->role != PASS_MEASURE)
            continue;
        if (record_list_has(&account->new_records, record))
            return record;
        reused = reused ? reused : record;
    }
    return reused;
}

bool account_preflight_failed(const struct account *account)
{
    if (account->preflight.failed_stand_in)
        return true;
    enum block_status status = record_status(account->preflight.record, BLOCK_DISCOVERY);
    return account->preflight.record && status != STATUS_PLANNED && !status_is_usable(status);
}
