/* How long each block and pass may take. */
#pragma once

#include "collect/request.h"
#include "store/account.h"

struct timeouts {
    const struct run_request *request;
    long overrides_seconds[BLOCK_COUNT]; /* 0: none */
    double observed_seconds;             /* how long discovery took */
};

bool timeouts_init(struct timeouts *timeouts, const struct run_request *request, struct error *err);
long timeouts_of_block(const struct timeouts *timeouts, enum block block);
long timeouts_of_pass(const struct timeouts *timeouts, const struct pass *pass);
/* Notes each block's limit, as it stands now, in the account. */
void timeouts_record(const struct timeouts *timeouts, struct account *account);
