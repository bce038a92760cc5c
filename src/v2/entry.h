/* The contract's shapes for a process, a block's entry and the preflight. */
#pragma once

#include "base/process.h"
#include "v2/account.h"

json_t *entry_process(const struct strvec *argv, const char *working_folder, const struct process_result *result);
json_t *entry_of_block(const struct account *account, enum block block);
json_t *entry_of_preflight(const struct account *account, const struct workspace *workspace);
/* What a pass's logs and command file are called. `attempt` counts from 1 and `repeat` from 0. The caller frees it. */
char *entry_pass_name(const struct request_account *request, enum block block, const char *metric, size_t attempt,
                      long repeat);
/* The name under which a block has its pass's logs. The caller frees it. */
char *entry_log_name(const json_t *record, enum block block);
/* "_internal/logs/NAME.STREAM.log". The caller frees it. */
char *entry_log_path(const char *name, const char *stream);
/* The record's command as one line. The caller frees it. */
char *entry_command_line(const json_t *record);
/* The profiler runs that this block was spared. */
long entry_passes_saved(const struct account *account, enum block block);
json_t *entry_file_fingerprint(const struct file_stamp *stamp);
