/* What ncu says when it fails. */
#pragma once

#include "backend/kit/symptoms.h"

struct ncu_log {
    struct symptom_scan scan;
    struct strvec errors; /* the first `==ERROR==` lines, without that mark */
    size_t error_bytes;
};

#define AUTO_NCU_LOG AUTO(ncu_log_release) struct ncu_log

/* Makes `log->scan` ready to be given files and texts. `verdict` gets ncu's warnings and errors, and may be NULL. */
void ncu_log_init(struct ncu_log *log, struct verdict *verdict);
void ncu_log_release(struct ncu_log *log);
extern const struct symptom ncu_symptoms[];
extern const char NCU_PERMISSION_FIX[];
