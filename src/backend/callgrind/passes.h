/* Which runs of Valgrind a request needs, and their command lines. */
#pragma once

#include "backend/backend.h"

#define LOG_PREFIX "valgrind.log."

struct callgrind_options {
    char *children;
    char *instruction_cache;
    char *data_cache;
    char *last_cache;
};

extern const struct option_row callgrind_option_rows[];

bool callgrind_plan(const struct job *job, block_set wanted, struct plan *out, struct error *err);
bool callgrind_invoke(const struct job *job, const struct pass *pass, const char *run_folder, const char *aside_folder,
                      struct invocation *out, struct error *err);
bool callgrind_finish(const struct job *job, const struct pass *pass, const char *run_folder, struct error *err);
