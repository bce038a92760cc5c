#include "store/record.h"

#include "backend/job.h"
#include "base/secret.h"
#include "base/text.h"

#include <stdlib.h>

void record_command_set(struct record_command *command, const struct strvec *argv, const char *working_folder)
{
    secret_redact_list(argv, &command->argv);
    string_replace(&command->working_folder, working_folder);
}

void record_command_release(struct record_command *command)
{
    strvec_release(&command->argv);
    free(command->working_folder);
    free(command->condition);
}

void record_free(struct pass_record *record)
{
    if (!record)
        return;
    VECTOR_EACH (file, &record->files.list)
        free(file->path);
    VECTOR_EACH (file, &record->subject.outputs)
        free(file->key);
    void *const owned[] = {record->name,
                           record->metric,
                           record->files.place,
                           record->files.mirror,
                           record->files.lone_file,
                           record->files.list.items,
                           record->subject.outputs.items,
                           record->subject.copied_file};
    for (size_t i = 0; i < ARRAY_SIZE(owned); i++)
        free(owned[i]);
    record_command_release(&record->command);
    json_decref(record->subject.provenance);
    json_decref(record->findings);
    verdict_release(&record->verdict);
    profile_free(record->profile);
    free(record);
}

const char *record_location(const struct pass_record *record)
{
    return record->files.lone_file ? record->files.lone_file : record->files.place;
}

enum block record_first_block(const struct pass_record *record)
{
    return block_next(record->blocks, 0);
}

enum block_status record_status(const struct pass_record *record, enum block block)
{
    return record && (record->blocks & BLOCK_BIT(block)) ? record->verdict.blocks[block].status : STATUS_NONE;
}

block_set record_usable_blocks(const struct pass_record *record)
{
    block_set usable = 0;
    BLOCK_EACH (block, record->blocks)
        if (status_is_usable(record_status(record, block)))
            usable |= BLOCK_BIT(block);
    return usable;
}

bool record_is_reusable(const struct pass_record *record, enum block block)
{
    const struct block_verdict *verdict = &record->verdict.blocks[block];
    return (record->blocks & BLOCK_BIT(block)) && (verdict->status == STATUS_OK || verdict->settled);
}

bool record_ran_rebuilt(const struct pass_record *record)
{
    return *record->subject.lines_id.hex && (record->blocks & LINE_BLOCKS);
}

bool record_timed_out(const struct pass_record *record)
{
    return record->command.ran && record->command.result.timed_out;
}

bool record_has_file(const struct pass_record *record, const char *relative)
{
    VECTOR_EACH (file, &record->files.list)
        if (text_equal(file->path, relative))
            return true;
    return false;
}

bool record_list_has(const record_list *list, const struct pass_record *record)
{
    VECTOR_EACH (member, list)
        if (*member == record)
            return true;
    return false;
}

void record_list_add(record_list *list, struct pass_record *record)
{
    if (!record_list_has(list, record))
        *VECTOR_PUSH(list) = record;
}

void record_list_extend(record_list *list, const record_list *more)
{
    VECTOR_EACH (record, more)
        record_list_add(list, *record);
}

struct pass_record *record_list_find(const record_list *list, const char *id)
{
    VECTOR_EACH (record, list)
        if (text_equal((*record)->id, id))
            return *record;
    return NULL;
}

void record_list_release(record_list *list)
{
    free(list->items);
    *list = (record_list){0};
}
