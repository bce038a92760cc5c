/* A pass's verdict, from its log and its parsed files. */
#pragma once

#include "backend/backend.h"

/* Findings. The first is true once `Has Simt` has been read, whatever it said. */
#define FINDING_SIMT_KNOWN "simt_known"
#define FINDING_SIMT "simt_evidence"
/* The ids of the missing blocks that another metric, or a pass of their own, might give. */
#define FINDING_MENDABLE "mendable_blocks"

void msprof_judge(const struct job *job, const struct pass *pass, const struct run *run, struct verdict *verdict,
                  struct profile *profile);
