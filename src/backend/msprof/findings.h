/* What a pass learnt that later passes need, and that a later reading could not get from the files alone. */
#pragma once

#include "backend/msprof/log.h"
#include "backend/msprof/reading.h"

/* `job` is NULL for imported output. Call these before, during and after the reading of a pass's files. */
void findings_begin(const struct job *job, const struct log *log, json_t *findings);
void findings_add_launch(const struct job *job, const struct pass *pass, const struct launch_reading *launch,
                         json_t *findings);
/* Also tells the user which kernels were captured, and adds the notes to the profile's warnings. */
void findings_finish(const struct job *job, const struct log *log, struct profile *profile, json_t *findings);
