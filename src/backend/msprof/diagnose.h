/* After a hang: what the card says, and who holds the driver's file locks. */
#pragma once

#include "backend/job.h"

void msprof_diagnose(const struct job *job, const char *folder, json_t *record);
