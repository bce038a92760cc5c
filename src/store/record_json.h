/* record.json, and those of its parts that the manifest repeats. Its keys are a released format. */
#pragma once

#include "store/record.h"

bool record_write(const struct pass_record *record, const char *path, struct error *err);
/* Takes whatever is well formed in a document that may have been damaged or edited. */
struct pass_record *record_from_json(const json_t *document);

/* `entry` is {size, sha256}. */
struct native_file record_file_from_json(const char *relative, const json_t *entry);
json_t *record_launches_json(const struct pass_record *record, size_t limit);
json_t *record_process_json(const struct record_command *command);
/* An array of the blocks' ids. */
json_t *record_block_ids(block_set blocks);
json_t *record_ids(const record_list *records);
/* To the microsecond. */
json_t *record_seconds_json(double seconds);
