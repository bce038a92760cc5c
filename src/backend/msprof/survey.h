/* What the operator tree and the toolkit say before anything runs. */
#pragma once

#include "backend/job.h"
#include "base/error.h"

#define FINDING_MEMORY_INFO "memory_info_file"
#define FINDING_MEMORY_INFO_COUNT "memory_info_candidates"

bool msprof_wants_file(const struct job *job, const char *name);
bool msprof_survey(const struct job *job, struct error *err);
/* Whether KernelScale has anything to measure, or the user says so. */
bool survey_found_markers(const struct job *job);
