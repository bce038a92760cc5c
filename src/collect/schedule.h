/* What the plan step makes: the passes that are left to run, and the account of each block so far. The functions here
 * keep the two in step as passes are taken, whether they are run or only described. */
#pragma once

#include "collect/choice.h"
#include "collect/timeouts.h"
#include "store/account.h"
#include "store/journal.h"

#define DISCOVERY BLOCK_BIT(BLOCK_DISCOVERY)

/* What the output folder holds already. */
struct earlier_work {
    const json_t *manifest; /* or NULL */
    record_list holding;    /* the passes that measured what this run would, oldest first */
    const char *lines_id;   /* of the build that source lines must come from; "" for the program itself */
};

/* Set the first five, and `account.no_reuse_reason`; the rest starts zeroed. */
struct schedule {
    const struct request *request;
    const struct job *job;
    const struct block_choice *choice;
    struct timeouts timeouts;
    struct earlier_work earlier;

    struct plan remaining;
    struct account account;
    bool owes_preflight; /* the first of `remaining` is a canary, put off for the next measuring pass to stand in for */
};

#define AUTO_SCHEDULE AUTO(schedule_release) struct schedule

/* Puts the block in the manifest. */
void schedule_list_block(struct schedule *schedule, enum block block);
/* Adds a pass's findings to the job's, and scales the limits by its time if it is the first run. */
void schedule_learn(struct schedule *schedule, const struct pass_record *record);
/* Explains the requested blocks that `plan` gives no pass. */
void schedule_take_refusals(struct schedule *schedule, const struct plan *plan);
/* Lets the back end narrow one of the remaining passes. False if it is left with no block. */
bool schedule_settle(struct schedule *schedule, struct pass *pass);
/* False if nothing was measured, a pass saw every launch, or an earlier census holds, which the account then takes. */
bool schedule_needs_census(struct schedule *schedule);
/* False for a canary that is switched off or put off, and for a first step or a census whose answer is known. */
bool schedule_needs_pass(struct schedule *schedule, const struct pass *pass);
/* Whether the pass is the one that stands in for the canary. */
bool schedule_stands_in(const struct schedule *schedule, const struct pass *pass);

/* The newest holding pass that gave `block` as repeat `repeat`, or NULL. Unless `first` is NULL, it must be a
 * repeat of that pass, or of its part that gives the samples. A block that was not asked for may be partial. */
struct pass_record *schedule_find_block(const struct schedule *schedule, enum block block, long repeat,
                                        const struct pass_record *first);
/* What an earlier run left of this pass and repeat, with all its blocks; or NULL. */
struct pass_record *schedule_find_pass(const struct schedule *schedule, const struct pass *pass, long repeat);
/* A record for the next attempt at a pass, with its name and time limit, among the account's new ones. */
struct pass_record *schedule_new_record(struct schedule *schedule, struct journal *journal, const struct pass *pass,
                                        long repeat);
/* Accounts for an attempt at the first repeat of a pass. */
void schedule_take_attempt(struct schedule *schedule, struct pass_record *record);
/* After the last pass: aborts a run in which no pass gave data. An aborted run's blocks that were not reached are
 * explained, and the earlier collection's stay listed, so that their data stays as `last_good`. */
void schedule_close(struct schedule *schedule);
void schedule_release(struct schedule *schedule);
