/* One pass: from its command to its verdict in a record. */
#pragma once

#include "collect/request.h"
#include "store/device_lock.h"
#include "store/workspace.h"

struct pass_task {
    const struct request *request;
    struct job job; /* with the build that this pass runs */
    const struct pass *pass;
    bool stands_in; /* for the canary, so it must reach a kernel within that one's time */
};

/* Waits until the devices that the job may use are free, and locks them. */
bool pass_take_device(const struct backend *backend, const struct job *job, device_locks *locks, struct error *err);
/* Set its time limit before it is described or run. */
struct pass_record *pass_new_record(struct journal *journal, const struct pass *pass, const char *name, long repeat);
/* Gives the record its command, and its blocks the status "planned". */
bool pass_describe(const struct pass_task *task, const struct journal *journal, struct pass_record *record,
                   struct error *err);
/* Runs and judges the pass. One that fails is a verdict, not an error. The record is left to `journal_finish`. */
bool pass_run(const struct pass_task *task, struct workspace *workspace, struct pass_record *record, struct error *err);
/* The same for imported output, which `journal_begin` has made room for and the caller has put in the run folder. */
bool pass_judge_import(const struct request *request, const struct pass *pass, struct workspace *workspace,
                       struct pass_record *record, struct error *err);
/* Copies a file, or a folder's files, to `target`. */
bool pass_copy_as(const char *source, const char *target, struct error *err);
bool pass_copy_into(const char *source, const char *folder, struct error *err);
