/* The contract's shapes for a block's entry and the preflight, and its names for a pass's files. */
#pragma once

#include "store/account.h"
#include "store/context.h"
#include "store/journal.h"

/* With no `launches`, which the manifest adds. */
json_t *v2_block_entry(const struct run_context *context, const struct account *account, enum block block);
/* For a manifest whose account lists no discovery; NULL unless a measuring pass stands in for it. */
json_t *v2_derived_discovery(const struct account *account);
json_t *v2_preflight_entry(const struct run_context *context, const struct account *account,
                           const struct journal *journal);
/* The profiler runs that this block was spared. */
long v2_passes_saved(const struct account *account, enum block block);
json_t *v2_file_fingerprint(const struct file_stamp *stamp);

/* What the logs and the command file of the next pass for `pass` are called. The caller frees it. */
char *v2_pass_name(const struct job *job, const struct backend *backend, const struct account *account,
                   const struct pass *pass, long repeat);
/* The name under which a block has its pass's logs. */
const char *v2_log_name(const struct pass_record *record, enum block block);
/* "_internal/logs/NAME.STREAM.log". The caller frees it. */
char *v2_log_path(const char *name, const char *stream);
