/* How a case last ended. It is kept in the case's private folder, for the table and for the process that waits. */
#pragma once

#include "suite/case.h"

struct case_outcome {
    bool measured; /* the collection is current, whatever the gate said */
    bool up_to_date;
    char device[128];    /* from the pool, or "" */
    char warning[1024];  /* about how it was built, for its row of the table; or "" */
    char unchecked[512]; /* the limits that the gate left unchecked, and why; or "" */
    struct error error;
    struct profile *profile; /* of a collection that this process has just made, or NULL. It is not kept */
};

#define AUTO_OUTCOME AUTO(case_outcome_release) struct case_outcome

/* False if there is none. */
bool case_outcome_read(const struct suite_case *which, struct case_outcome *out);
bool case_outcome_write(const struct suite_case *which, const struct case_outcome *outcome, struct error *err);
bool case_outcome_forget(const struct suite_case *which, struct error *err);
void case_outcome_release(struct case_outcome *outcome);
